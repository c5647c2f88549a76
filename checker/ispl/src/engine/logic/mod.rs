//! The set of states in which a formula holds.

mod evaluate;
mod frame;
mod game;
mod tableau;
mod uniform;

pub(crate) use evaluate::{Evaluator, Wins};
pub(crate) use frame::Frame;
pub(crate) use game::{Game, Goal};
pub(crate) use tableau::Tableau;
pub(crate) use uniform::Uniform;
