//! The symbolic model checker.

use gainsay_base::{Context, Engine, Failure};

/// Takes a model's JSON.
pub fn load(_model: &str, _context: Context) -> Result<Box<dyn Engine>, Failure> {
    Err(Failure::Limit("this build cannot explore states".into()))
}
