//! Evidence: found on the diagrams, replayed by a plain interpreter, and only then put into words.

mod explain;
mod interpreter;
mod plays;
mod present;
mod proof;
mod replay;
mod runs;

pub(crate) use explain::{At, Explainer};
pub(crate) use interpreter::Interpreter;
pub(crate) use present::{Moment, Presenter};
pub(crate) use proof::{Claim, Link, Proof};
