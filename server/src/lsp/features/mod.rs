//! From the plain data of a file to the protocol's answers, one feature to a module.

pub(super) mod actions;
pub(super) mod completion;
mod controls;
pub(super) mod diagnostics;
pub(super) mod formatting;
pub(super) mod hints;
pub(super) mod hover;
pub(super) mod lenses;
pub(super) mod navigation;
pub(super) mod outline;
pub(super) mod status;
pub(super) mod tokens;

/// Joins the parts of a title that are there.
fn dotted<T: AsRef<str>>(parts: impl IntoIterator<Item = Option<T>>) -> String {
    let parts: Vec<T> = parts.into_iter().flatten().collect();
    let texts: Vec<&str> = parts.iter().map(T::as_ref).filter(|it| !it.is_empty()).collect();
    texts.join(" · ")
}
