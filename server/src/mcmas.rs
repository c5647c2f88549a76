//! The files and streams of `gainsay mcmas`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use gainsay_base::Context;
use gainsay_ispl::mcmas::{self, Host};

use crate::source::Source;
use crate::{cli, worker};

/// There is no budget of time to enforce and no editor to keep alive, so it needs no worker.
pub(crate) fn run(arguments: &[OsString]) -> ExitCode {
    let context = Context { memory: worker::DEFAULT_MEMORY << 20, progress: Arc::new(|_| {}) };
    ExitCode::from(mcmas::run(arguments, context, &mut Machine) as u8)
}

struct Machine;

impl Host for Machine {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        Ok(Source::read(path)?.text)
    }

    fn write(&mut self, path: &Path, text: &str) -> Result<(), String> {
        fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    fn print(&mut self, text: &str) {
        cli::print(text);
    }

    fn complain(&mut self, text: &str) {
        eprint!("{text}");
    }
}
