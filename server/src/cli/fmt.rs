//! `gainsay fmt`.

use std::path::PathBuf;

use clap::Args;
use gainsay_base::Options;

use super::input::{Input, LanguageChoice};
use super::{Exit, Refusal};
use crate::source;

#[derive(Args)]
pub(super) struct Arguments {
    /// Files, folders to search, or `-` to format standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    language: LanguageChoice,
}

pub(super) fn run(arguments: &Arguments) -> Exit {
    let inputs = arguments.language.find(&arguments.paths);
    let exit = |input| format(input, arguments).unwrap_or_else(|refusal| refusal.report(input));
    inputs.iter().map(exit).fold(Exit::Success, Exit::and)
}

fn format(input: &Input, arguments: &Arguments) -> Result<Exit, Refusal> {
    let spec = input.open(Options::default())?;
    if spec.source.lossy {
        return Err(
            "it has bytes that are not UTF-8, so it is left as it is; save it as UTF-8".into()
        );
    }
    let Some(text) = spec.document.format() else {
        return Err(Refusal::errors(
            input,
            &*spec.document,
            "it has errors, so it is left as it is",
        ));
    };
    let changes = text != spec.source.text;
    if arguments.check {
        if changes {
            super::print(format!("{} is not formatted\n", input.name()));
            return Ok(Exit::Failure);
        }
    } else if source::is_stdin(&input.path) {
        super::print(spec.source.encode(&text));
    } else if changes {
        source::replace(&input.path, &spec.source.encode(&text))
            .map_err(|error| format!("cannot write it: {error}"))?;
        super::print(format!("formatted {}\n", input.name()));
    }
    Ok(Exit::Success)
}
