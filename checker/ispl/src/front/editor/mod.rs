//! What an editor shows and does, as methods of [`super::view::View`].

mod complete;
mod cursor;
mod format;
mod hover;
mod outline;
mod reading;
mod snippets;
mod symbols;

use itertools::Itertools;

use crate::model::Domain;

/// How many items of a list are shown.
const SHOWN: usize = 16;

/// Joins items with commas, and counts those that would make the list too long to read.
fn list(mut items: impl Iterator<Item = impl std::fmt::Display>) -> String {
    let shown = items.by_ref().take(SHOWN).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A type as it is written.
fn type_name(domain: Option<&Domain>) -> String {
    match domain {
        Some(Domain::Boolean) => "boolean".to_owned(),
        Some(Domain::Range(low, high)) => format!("{low}..{high}"),
        Some(Domain::Enumeration(labels)) => format!("{{{}}}", list(labels.iter())),
        None => String::new(),
    }
}
