//! Sets of states and relations between them, as decision diagrams on OxiDD.
//!
//! A [`Space`] lays finite-domain variables out in an [`Order`]. A [`Bdd`] is a set of their values,
//! and a [`Relation`] moves sets one step or as far as they go. No single order suits all models, so
//! [`race`] runs the same job under several and keeps the first to finish.
//!
//! So that formulas over sets read as formulas, an operation that cannot finish does not return an
//! error. It unwinds, without a panic message, to the nearest [`catch`].

mod bdd;
mod conjunction;
mod inspect;
mod kernel;
mod order;
mod path;
mod race;
mod relation;
mod sift;
mod space;
mod store;
#[cfg(test)]
mod tests;
mod word;

pub use bdd::{Bdd, fixpoint};
pub use order::{Dependencies, Order};
pub use path::{Graph, Lasso, Picker, State};
pub use race::race;
pub use relation::{Direction, Relation};
pub use space::{Field, Space, Time};
pub use store::{Budget, Halt, catch};
pub use word::Word;
