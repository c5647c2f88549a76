//! ISPL, the language of interpreted systems.

pub mod engine;
pub mod model;
