//! Data that a language sends from its document to its engine, and the server only carries.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::Xxh3Default;

use crate::Failure;

/// A value with a fingerprint. It is written out only when it has to be sent.
#[derive(Clone)]
pub struct Payload {
    key: Key,
    encode: Arc<dyn Fn() -> Box<RawValue> + Send + Sync>,
}

/// A fingerprint, wide enough that equal keys stand for equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u64; 2]);

impl Key {
    /// Takes the fingerprint of a value.
    pub fn of(value: &impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        let digest = hasher.digest128();
        Self([(digest >> 64) as u64, digest as u64])
    }
}

impl Payload {
    /// Wraps a value.
    pub fn new(value: impl Serialize + Hash + Send + Sync + 'static) -> Self {
        Self::with_key(Key::of(&value), value)
    }

    /// Wraps a value whose fingerprint is known from those of its parts.
    pub fn with_key(key: Key, value: impl Serialize + Send + Sync + 'static) -> Self {
        let encode =
            move || serde_json::value::to_raw_value(&value).expect("models are plain data");
        Self { key, encode: Arc::new(encode) }
    }

    /// The fingerprint.
    pub fn key(&self) -> Key {
        self.key
    }

    /// The value as JSON on one line.
    pub fn json(&self) -> Box<RawValue> {
        (self.encode)()
    }
}

impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.fmt(f)
    }
}

/// Reads back what [`Payload::json`] wrote.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    let mut reader = serde_json::Deserializer::from_str(json);
    // The front ends bound the depth, at more than the library's default.
    reader.disable_recursion_limit();
    T::deserialize(&mut reader).map_err(|error| Failure::Internal(error.to_string()))
}
