//! `gainsay mcmas`, with files and streams in memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gainsay_base::Context;
use gainsay_ispl::mcmas::{self, Host, Status};
use itertools::Itertools;

/// A cat may slip through a flap while a clock goes round.
const CAT: &str = "
Agent Environment
  Vars: hour : 0..2; end Vars
  Actions = {tick};
  Protocol: Other : {tick}; end Protocol
  Evolution: hour = hour + 1 if hour < 2; hour = 1 if hour = 2; end Evolution
end Agent
Agent Cat
  Vars: place : {in, out}; fed : boolean; end Vars
  Actions = {stay, go};
  Protocol: place = in : {go, stay}; Other : {stay}; end Protocol
  Evolution: place = out if Action = go; end Evolution
end Agent
Evaluation out if Cat.place = out; late if Environment.hour = 2; end Evaluation
InitStates Environment.hour = 0 and Cat.place = in and Cat.fed = false; end InitStates
Groups cat = {Cat}; clock = {Environment}; end Groups
";

#[derive(Default)]
struct Memory {
    text: String,
    output: String,
    errors: String,
    files: BTreeMap<String, String>,
}

impl Host for Memory {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        if path == Path::new("m.ispl") {
            Ok(self.text.clone())
        } else {
            Err("cannot read it".into())
        }
    }

    fn write(&mut self, path: &Path, text: &str) -> Result<(), String> {
        self.files.insert(path.display().to_string().replace('\\', "/"), text.into());
        Ok(())
    }

    fn print(&mut self, text: &str) {
        self.output
            .extend(text.split_inclusive('\n').filter(|it| !it.starts_with("execution time = ")));
    }

    fn complain(&mut self, text: &str) {
        self.errors += text;
    }
}

fn run(arguments: &str, model: &str, formulas: &str) -> (Status, Memory) {
    let text = format!("{model}Formulae {formulas} end Formulae");
    let mut host = Memory { text, ..Memory::default() };
    let context = Context { memory: 256 << 20, progress: Arc::new(|_| {}) };
    let arguments = arguments.split(' ').map_into().collect_vec();
    (mcmas::run(&arguments, context, &mut host), host)
}

fn everything(arguments: &str, model: &str, formulas: &str) -> String {
    let (status, host) = run(arguments, model, formulas);
    assert_eq!(status, Status::Done);
    let files = host.files.iter().map(|(name, text)| format!("==> {name}\n{text}")).join("");
    format!("{}{}{files}", host.output, host.errors)
}

fn verdicts(flags: &str, model: &str, formulas: &str) -> String {
    let output = everything(&format!("-q {flags} m.ispl"), model, formulas);
    output.lines().filter(|line| matches!(*line, "TRUE" | "FALSE")).map(|line| &line[..1]).collect()
}

#[test]
fn verdict_lines() {
    insta::assert_snapshot!(everything(
        "-v 3 -nobddcache m.ispl",
        CAT,
        "AG !late; out or late or !out -> EX Cat.GreenStates;
        A(!late U late) and <cat>(!late U out);
        <cat>G GCK(cat, O(Cat, out)); LTL G (out U K(Cat, late)); CTL* A G E F out; EF Cat.fed;"
    ));
}

#[test]
fn traces() {
    insta::assert_snapshot!(everything(
        "-c 3 -p out m.ispl",
        CAT,
        "AF out; AG (late -> K(Cat, late)); EX out; AF late;"
    ));
}

#[test]
fn the_state_graph() {
    insta::assert_snapshot!(everything("-q -k -a -exportmodel m.ispl", CAT, "out;"));
}

#[test]
fn flaws_and_the_literal_answer() {
    let overflowing = CAT.replace("if hour < 2; hour = 1 if hour = 2;", "if hour < 9;");
    insta::assert_snapshot!(everything("-k -a -c 1 m.ispl", &overflowing, "AF Cat.fed = true;"));
    let unfair = format!("{CAT} Fairness Cat.fed = true; end Fairness ");
    assert!(
        everything("m.ispl", &unfair, "out;")
            .contains("Warning: The fairness constraint does not hold")
    );
}

#[test]
fn uniform_protocols() {
    // Only a cat that saw the clock could wait an hour, and leave then.
    let formulas = "AX out; AX !out; EX out and EX !out; AX (!out and AX out); <clock>X out;";
    assert_eq!(verdicts("-ufgroup cat", CAT, formulas), "FFTFF");
    assert_eq!(verdicts("-uniform", CAT, formulas), "TTFFT");
    assert_eq!(verdicts("-uniform -ufgroup clock", CAT, formulas), "FFTFF");
    let watching = CAT.replace("Agent Cat", "Agent Cat Lobsvars = {hour};");
    assert_eq!(verdicts("-uniform", &watching, formulas), "TTFTT");
    // It leaves at one of three hours, or never; what it would do later makes no difference.
    let output = everything("-uniform m.ispl", &watching, "out;");
    assert!(
        output.ends_with("reachable states = 5\nnumber of uniform strategies = 4\n"),
        "{output}"
    );
}

#[test]
fn uniform_strategies_of_a_coalition() {
    let blind = CAT.replace("hour = 0 and", "hour < 2 and").replace(
        "late if Environment.hour = 2",
        "late if Environment.hour = 2 and Cat.place = out
            or Environment.hour = 1 and Cat.place = in",
    );
    assert_eq!(verdicts("-atlk 1", &blind, "<cat>X late;"), "T");
    assert_eq!(verdicts("-atlk 2", &blind, "<cat>X late;"), "F");
}

#[test]
fn refusals() {
    let fair = format!("{CAT} Fairness out; end Fairness ");
    let wide = CAT.replace("fed : boolean;", "fed : boolean; fleas : 0..99999;");
    let cases = [
        ("-c 9 m.ispl", CAT, "out;"),
        ("-zz m.ispl", CAT, "out;"),
        ("-s m.ispl", CAT, "out;"),
        ("-q", CAT, "out;"),
        ("other.ispl", CAT, "out;"),
        ("m.ispl", CAT, "out and;"),
        ("m.ispl", CAT, "EF uot;"),
        ("-uniform -ufgroup dog m.ispl", CAT, "out;"),
        ("-atlk 0 m.ispl", &fair, "<cat>F out;"),
        ("-uniform m.ispl", &wide, "out;"),
        ("-exportmodel m.ispl", &wide, "out;"),
    ];
    let refusal = |(arguments, model, formulas)| {
        let (status, host) = run(arguments, model, formulas);
        format!("{arguments}: {status:?}\n{}{}\n", host.output, host.errors.lines().next().unwrap())
    };
    insta::assert_snapshot!(cases.map(refusal).join("\n"));
}
