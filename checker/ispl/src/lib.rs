//! ISPL, the language of interpreted systems.

pub mod engine;
mod front;
pub mod mcmas;
pub mod model;

use gainsay_base::{Context, Document, Engine, Failure, Language, Options};

/// The language.
pub struct Ispl;

impl Language for Ispl {
    fn name(&self) -> &'static str {
        "ispl"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["ispl"]
    }

    fn open(&self, text: &str, options: Options) -> Box<dyn Document> {
        Box::new(front::Text::new(text, options))
    }

    fn load(&self, model: &str, context: Context) -> Result<Box<dyn Engine>, Failure> {
        engine::load(model, context)
    }
}
