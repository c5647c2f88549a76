//! Errors, warnings and hints.

use serde::{Deserialize, Serialize};

use crate::{Edit, Span};

/// Something to tell the user about a place in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name in kebab case, as in `allow = deadlock`.
    pub code: &'static str,
    /// One sentence that stands alone, with source text in backticks.
    pub message: String,
    /// The offending text.
    pub span: Span,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
    /// Ways to mend it, the likeliest first.
    pub fixes: Vec<Fix>,
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The text has no meaning, so nothing is verified.
    Error,
    /// The text probably does not mean what its author thinks.
    Warning,
    /// Worth a look.
    Hint,
}

/// A quick fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as a menu entry.
    pub title: String,
    /// Edits that do not overlap, all in offsets of the present text.
    pub edits: Vec<Edit>,
}
