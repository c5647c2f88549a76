//! Verification in a second process.
//!
//! A decision-diagram operation cannot be interrupted, so only a process gives an instant stop, a
//! memory cap, and an editor that survives a crash. The command line and the language server both
//! hold a [`Runner`], which starts this binary again and speaks JSON lines to [`serve`].

mod pool;
mod process;
mod protocol;
mod runner;
mod serve;

pub(crate) use process::Event;
pub(crate) use protocol::{Answer, Job};
pub(crate) use runner::{Done, Runner, Subject};
pub(crate) use serve::serve;

/// The memory that a worker gets unless the user says otherwise, in megabytes.
pub(crate) const DEFAULT_MEMORY: u64 = 4096;
