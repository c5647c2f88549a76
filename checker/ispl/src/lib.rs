//! ISPL, the language of interpreted systems.

pub mod model;
