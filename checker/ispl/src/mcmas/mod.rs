//! `gainsay mcmas`: the flags and the output of MCMAS, over the same document and engine.

mod echo;
mod flags;
mod run;
mod trace;
mod uniform;

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use gainsay_base::{Atl, Context, Diagnostic, Failure, Language, Options, Severity};
use ropey::Rope;

use crate::Ispl;
use flags::{Flags, USAGE};

/// The files and streams of a run. Errors are messages for the user.
pub trait Host {
    /// Reads a text file.
    fn read(&mut self, path: &Path) -> Result<String, String>;

    /// Writes a text file.
    fn write(&mut self, path: &Path, text: &str) -> Result<(), String>;

    /// Writes to standard output.
    fn print(&mut self, text: &str);

    /// Writes to standard error.
    fn complain(&mut self, text: &str);
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every formula has its verdict, true or false.
    Done = 0,
    /// The flags are wrong.
    Misused = 1,
    /// A limit was reached before every formula had its verdict.
    Unknown = 3,
    /// The model was refused, or a file could not be read or written.
    Refused = 255,
}

/// Why a run ends early.
struct Stop(Status, String);

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self(Status::Unknown, failure.to_string())
    }
}

/// Runs the command. The thread needs [`gainsay_base::STACK_BYTES`] of stack.
pub fn run(arguments: &[OsString], context: Context, host: &mut dyn Host) -> Status {
    let flags = match Flags::parse(arguments) {
        Ok(Some(flags)) => flags,
        Ok(None) => {
            host.print(USAGE);
            return Status::Done;
        }
        Err(message) => {
            host.complain(&format!("error: {message}\n\n{USAGE}"));
            return Status::Misused;
        }
    };
    check(&flags, context, host).unwrap_or_else(|Stop(status, message)| {
        host.complain(&format!("{}: error: {message}\n", flags.file.display()));
        status
    })
}

fn check(flags: &Flags, context: Context, host: &mut dyn Host) -> Result<Status, Stop> {
    let (started, file) = (Instant::now(), flags.file.display());
    let text = host.read(&flags.file).map_err(|message| Stop(Status::Refused, message))?;
    let atl = if flags.atlk == Some(2) { Atl::Uniform } else { Atl::Full };
    let document = Ispl.open(&text, Options { atl, ..Options::default() });
    let diagnostics = document.diagnostics();
    for diagnostic in diagnostics.iter().filter(|it| it.severity != Severity::Hint) {
        host.complain(&format!("{file}:{}\n", located(document.text(), diagnostic)));
    }
    let Some(plan) = document.plan() else {
        let is_syntax = diagnostics.iter().any(|it| matches!(it.code, "syntax" | "dialect"));
        host.print(&format!("{file} has {}error(s).\n", if is_syntax { "syntax " } else { "" }));
        return Ok(Status::Refused);
    };
    host.print(&format!("{file} has been parsed successfully.\n"));
    run::Run::new(flags, &plan, context, host)?.finish(started)
}

fn located(text: &Rope, diagnostic: &Diagnostic) -> String {
    let index = text.byte_to_char(diagnostic.span.start as usize);
    let line = text.char_to_line(index);
    let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    format!(
        "{}.{}: {severity}: {}",
        line + 1,
        index - text.line_to_char(line) + 1,
        diagnostic.message
    )
}
