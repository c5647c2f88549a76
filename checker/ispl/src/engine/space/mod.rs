//! The state space of a model as decision diagrams.

mod arithmetic;
mod dependencies;
mod encode;
mod layout;
mod system;

pub(crate) use layout::{Layout, TABLEAU_BITS};
pub(crate) use system::System;
