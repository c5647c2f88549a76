//! The command line of MCMAS.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// What `-h` prints.
pub(super) const USAGE: &str = "\
Usage: gainsay mcmas [FLAGS] FILE

Checks an ISPL file with the flags and the output of MCMAS 1.3.0.

  -c 1..3        show traces: 1 on standard output, 2 as formulaN.dot and .info, 3 both
  -p FOLDER      write files into this folder
  -k             report a deadlock state
  -a             report an overflow
  -q             print verdicts as bare TRUE and FALSE
  -exportmodel   write the state graph as model.dot and model.info
  -atlk 0..3     2 makes strategies depend only on what each agent sees
  -uniform       call a formula TRUE if it is so under some deterministic protocols
  -ufgroup NAME  with -uniform, fix the protocols of this group only
  -h             print this

Accepted and ignored: -v -e -o -g -d -f -l -uc, each with a number, and -u -w -n -nobddcache.
";

/// The flags that change what is checked or shown.
#[derive(Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub(super) struct Flags {
    pub file: PathBuf,
    pub prints_traces: bool,
    pub writes_traces: bool,
    pub folder: PathBuf,
    pub deadlock: bool,
    pub overflow: bool,
    pub quiet: bool,
    pub export: bool,
    pub atlk: Option<u32>,
    pub uniform: bool,
    pub group: Option<String>,
}

impl Flags {
    /// Gives `None` if help is asked for.
    pub(super) fn parse(arguments: &[OsString]) -> Result<Option<Self>, String> {
        let (mut flags, mut file) = (Self::default(), None);
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let flag = argument.to_string_lossy();
            let mut value = || arguments.next().ok_or(format!("`{flag}` needs a value"));
            let mut number = |range: RangeInclusive<u32>| {
                let number = value()?.to_string_lossy().parse().ok();
                number.filter(|number| range.contains(number)).ok_or_else(|| {
                    format!("`{flag}` takes a number from {} to {}", range.start(), range.end())
                })
            };
            match &*flag {
                "-h" | "--help" => return Ok(None),
                "-c" => {
                    let choice = number(1..=3)?;
                    (flags.prints_traces, flags.writes_traces) = (choice != 2, choice != 1);
                }
                "-atlk" => flags.atlk = Some(number(0..=3)?),
                "-p" | "-cex_prefix" => flags.folder = value()?.into(),
                "-ufgroup" => flags.group = Some(value()?.to_string_lossy().into_owned()),
                "-k" => flags.deadlock = true,
                "-a" => flags.overflow = true,
                "-q" => flags.quiet = true,
                "-exportmodel" => flags.export = true,
                "-uniform" => flags.uniform = true,
                "-v" | "-e" | "-o" | "-g" | "-bddgroup" | "-d" | "-dao" | "-f" | "-fullatl"
                | "-l" | "-atlcex" | "-uc" => drop(number(0..=u32::MAX)?),
                "-u" | "-bdd_stats" | "-nobddcache" | "-w" | "-atlnewstate" | "-n"
                | "-nosubset" | "-debug" | "-newpo" => {}
                "-s" => return Err("there is no `-s`; simulate the model in an editor".into()),
                _ if flag.starts_with('-') && flag != "-" => {
                    return Err(format!("there is no flag `{flag}`"));
                }
                _ if file.is_some() => return Err("only one file can be checked at a time".into()),
                _ => file = Some(argument.into()),
            }
        }
        Ok(Some(Self { file: file.ok_or("name the file to check")?, ..flags }))
    }
}
