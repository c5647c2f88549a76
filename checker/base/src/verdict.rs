//! What an engine concludes.

use serde::{Deserialize, Serialize};

use crate::{Anchor, Evidence, Severity};

/// The answer for one property. Running out of a budget is a [`crate::Failure`], not an outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The conclusion.
    pub verdict: Verdict,
    /// What must be said wherever the verdict is shown, such as a bound that it rests on.
    pub caveat: Option<String>,
    /// Present for `Fails` and `Vacuous`, and for `Holds` if a witness was wanted and exists.
    pub evidence: Option<Evidence>,
    /// Whether asking for a witness would give one.
    pub has_witness: bool,
    /// Warnings about the parts of the model that this property uses. Others may repeat them.
    pub findings: Vec<Finding>,
}

/// A conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// The property is true.
    Holds,
    /// The property is false.
    Fails,
    /// The answer by the letter rests on a flaw in the model.
    Vacuous {
        /// The answer by the letter.
        literal: bool,
        /// The flaw.
        reason: Vacuity,
    },
}

/// A flaw that decides a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Vacuity {
    /// There is no initial state, or no fair path.
    Empty,
    /// It is true only because runs get stuck.
    Stuck,
    /// A coalition wins only by blocking the run or keeping it unfair.
    Strategy,
    /// The premise of an implication never holds.
    Antecedent,
}

/// A diagnostic that an engine makes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A warning or a hint.
    pub severity: Severity,
    /// As in [`crate::Diagnostic::code`].
    pub code: String,
    /// One sentence that stands alone.
    pub message: String,
    /// The offending part of the model.
    pub anchor: Anchor,
    /// A run that shows it.
    pub evidence: Option<Evidence>,
}
