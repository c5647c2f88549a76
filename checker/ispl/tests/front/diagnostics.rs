//! What is said about each kind of mistake.

use gainsay_base::{Edit, Language, Options, Severity};
use gainsay_ispl::Ispl;
use itertools::Itertools;

use crate::{LIFT, LOCKER, changed, line_of, open, report, with_formulas};

/// The report on each change of the locker example.
fn catalogue(changes: &[(&str, &str)]) -> String {
    let entry =
        |(old, new): &(&str, &str)| format!("{old:?} => {new:?}\n{}", report(&changed(old, new)));
    changes.iter().map(entry).join("\n")
}

fn formulas(formulas: &[&str]) -> String {
    formulas.iter().map(|it| format!("{it}\n{}", report(&with_formulas(it)))).join("\n")
}

#[test]
fn the_examples_are_clean() {
    assert_eq!(report(LOCKER), "");
    assert_eq!(report(LIFT), "");
}

#[test]
fn syntax() {
    snapshot!(catalogue(&[
        ("pin : 0..3;", "pin : 0..3"),
        ("full : boolean;", "full : boolean"),
        ("Action = drive;", "Action = drive"),
        ("{drive, leave, wait};", "{drive, leave, wait}"),
        ("{drive, leave, wait}", "{drive leave, wait}"),
        ("{drive, leave, wait}", "{drive, leave, wait,}"),
        ("{drive, leave, wait}", "{drive, leave, wait"),
        ("{drive, wait}", "drive"),
        ("pin : 0..3", "pin 0..3"),
        ("pin : 0..3", "pin = 0..3"),
        ("pin : 0..3", "pin : 0-3"),
        ("pin : 0..3", "pin : 0.."),
        ("pin : 0..3", "pin :"),
        ("pin : 0..3", "pin : int"),
        ("pin : 0..3", "pin : {1, 2}"),
        ("pin : 0..3", "2pin : 0..3"),
        ("pin : 0..3", "pín : 0..3"),
        ("pin : 0..3", "_pin : 0..3"),
        ("pin : 0..3", "pin : {start, end}"),
        ("pin : 0..3;", "pin : 0..3;;"),
        ("pin : 0..3;", "pin : 0..3; // the end Vars; of it"),
        ("pin : 0..3;", "pin\u{a0}: 0..3;"),
        ("full : boolean", "full : bool"),
        ("tries : 0..3", "tries 0..3"),
        ("tries : 0..3", ": 0..3"),
        ("stage = driving :", "stage == driving :"),
        ("stage = driving :", "stage driving :"),
        ("stage = driving :", "stage = :"),
        ("stage = driving :", "stage = driving"),
        ("stage = driving :", "not stage = driving :"),
        ("arrived and Env", "arrived&&Env"),
        ("arrived and Env", "arrived adn Env"),
        ("arrived and Env", "arrived Env"),
        ("arrived if Action", "arrived Action"),
        ("arrived if Action = drive;", "arrived;"),
        ("arrived if Action = drive;", "arrived if"),
        ("arrived if Action = drive;", "arrived if Action = drive and"),
        ("stage = arrived if Action = drive;", "stage"),
        ("stage = arrived if Action = drive;", "stage ="),
        ("shut and full", "shut, full"),
        ("tries > 0)", "tries > 0"),
        ("(happy = false", "happy = false"),
        ("tries < 3", "0 < tries < 3"),
        ("tries < 3", "tries % 2 = 0"),
        ("stored if", "stored ="),
        ("stored if", "if"),
        ("{drive, leave, wait}", "{drive, wait,}"),
        ("shut and full", "shut\n full"),
        ("collect) and (happy", "collect)\n (happy"),
        ("Environment.full = false and\n", "Environment.full = false\n"),
        ("Environment.full = false and\n", "Environment.full = false;\n"),
    ]));
}

#[test]
fn structure() {
    snapshot!(catalogue(&[
        ("  end Vars\n", ""),
        ("end Vars", "end"),
        ("end Vars", "Vars"),
        ("end Vars", "End Vars"),
        ("end Vars", "end Var"),
        ("end Vars", "end Protocol"),
        ("end Vars", "end Vars;"),
        ("  Vars:\n", ""),
        ("  Vars:", "  Vars"),
        ("  Vars:", "  vars:"),
        ("Evolution:", "Evolutoin:"),
        ("Evaluation\n", "Evaluation:\n"),
        ("end Agent\n", ""),
        ("end Agent", "Agent"),
        ("Agent Courier", "Courier"),
        ("Agent Courier", "agent Courier"),
        ("Agent Courier", "Agent"),
        ("Agent Courier\n", ""),
        ("Actions = {drive", "Action = {drive"),
        ("Lobsvars =", "Lobsvar ="),
        ("  Actions = {collect, wait};\n", ""),
        ("{collect, wait};\n  Protocol", "{};\n  Protocol"),
        ("Lobsvars = {full};", "Lobsvars = {full}; Obsvars: end Obsvars"),
        ("stage = driving : {drive", "Other : {drive"),
        (
            "Agent Customer",
            "Agent Courier Vars: end Vars Actions = {a}; Protocol: Other : {a}; \
             end Protocol Evolution: end Evolution end Agent Agent Customer"
        ),
        ("Groups\n", "Fairness end Fairness Groups\n"),
        ("end Formulae", "end Formulae the rest"),
        ("\nFormulae", "\nFormulas"),
        ("end Formulae\n", ""),
        ("Agent Environment", "Semantics = Single; Agent Environment"),
        ("Agent Environment", "Semantics = SA; Agent Environment"),
    ]));
}

#[test]
fn names_and_types() {
    snapshot!(catalogue(&[
        ("stage = driving :", "stgae = driving :"),
        ("stage = driving :", "stage = drivng :"),
        ("stage = driving :", "door = open :"),
        ("stage = driving :", "Courier.stage = driving :"),
        ("stage = driving :", "Customer.happy = true :"),
        ("stage = driving :", "Environment.pin = 0 :"),
        ("stage = driving :", "Enviroment.door = open :"),
        ("stage = driving :", "Action = drive :"),
        ("stage = driving :", "stage < driving :"),
        ("stage = driving :", "stage = 1 :"),
        ("stage = driving :", "stage = Environment.door :"),
        ("stage = driving :", "stage :"),
        ("stage = driving :", "stage = driving -> stage = gone :"),
        ("tries < 3", "Environment.pin = tries"),
        ("tries < 3", "happy + 1 = 2"),
        ("tries < 3", "(tries & happy) = true"),
        ("tries < 3", "happy = True"),
        ("tries < 3", "-tries < 0"),
        ("tries < 3", "tries < 99999999999999999999"),
        ("{drive, wait}", "{drive, rest}"),
        ("Customer.Action = collect", "Customer.Action = colect"),
        ("Customer.Action", "Customer.action"),
        ("tries = tries + 1", "tries = 4"),
        ("tries = tries + 1", "tries = happy"),
        ("tries = tries + 1", "happy = false"),
        ("tries = tries + 1", "Environment.door = open"),
        ("true and tries", "true or tries"),
        ("Lobsvars = {full}", "Lobsvars = {full, door}"),
        ("Lobsvars = {full}", "Lobsvars = {full, pn}"),
        ("pin : 0..3", "door : 0..3"),
        ("pin : 0..3", "pin : 3..0"),
        ("pin : 0..3", "pin : 0..4294967296"),
        ("pin : 0..3", "pin : {}"),
        ("pin : 0..3", "pin : {a, b, a}"),
        ("pin : 0..3;", "pin : 0..3; pin : boolean;"),
        ("tries : 0..3;", "tries : 0..3; shut : boolean;"),
        ("served if", "stored if Customer.tries = 1; served if"),
        ("Customer.happy = true", "happy = true"),
        ("Customer.happy = true", "stored"),
        ("{Courier, Customer}", "{Courier, Costumer}"),
        ("  served;", "  <both>F served;"),
    ]));
}

#[test]
fn logics() {
    snapshot!(formulas(&[
        "AG sreved;",
        "AG;",
        "AG served\n  EF stored;",
        "AG served\n  <both>X stored;",
        "AG (served -> );",
        "AG (served;",
        "ag served;",
        "AGEF served;",
        "LTL GF served;",
        "CTL AG served;",
        "A[served U stored];",
        "served <-> stored;",
        "K(Courier served);",
        "K(both, served);",
        "GK(Courier, served);",
        "<Courier>X served;",
        "<both> served;",
        "<both>F;",
        "G served;",
        "G F served;",
        "A G served;",
        "served U stored;",
        "E(F served and G stored);",
        "LTL AG served;",
        "LTL <both>X served;",
        "CTL* AG served;",
        "CTL* F served;",
        "CTL* K(Courier, F served);",
        "LTL !served U stored;",
        "LTL G !served U stored;",
        "CTL* E(F served and G stored);",
        "CTL* E(F !served and stored);",
        "CTL* E(!served and stored U served);",
        "LDL [served*]stored;",
        "LDL <served; stored>served;",
        "<<x>> (Courier, x) F served;",
        "Tr(Courier, Customer, served, stored);",
    ]));
}

#[test]
fn dialects_of_the_model() {
    snapshot!(catalogue(&[
        ("{Courier, Customer}", "{min: 1; max: 2; agents: Courier}"),
        ("Agent Customer\n", "Agent Customer\n  StrType:\n    IR;\n  end StrType\n"),
    ]));
}

const EXTENSIONS: &[(&str, &str)] = &[
    ("stage = driving :", "stage != gone :"),
    ("happy = false or", "happy or"),
    ("stage = driving :", "true :"),
    ("tries < 3", "tries < 4"),
    ("tries < 3", "1 < 2"),
    ("!(Action = collect)", "Action <> collect"),
    ("happy = true and", "happy = (tries > 1) and"),
    ("Customer.tries = 0", "Customer.tries < 2"),
    ("<both>F served", "<both>F Customer.tries = 1"),
    ("Courier.RedStates", "false"),
    ("pin : 0..3", "K : 0..3"),
    ("saw : {open, shut}", "saw : {open, shut, nothing}"),
    ("    stage = arrived if Action = drive;\n    stage = gone if Action = leave;\n", ""),
    (
        "Evaluation\n",
        "Agent Clock Actions = {tick}; Protocol: Other : {tick}; end Protocol \
         Evolution: end Evolution end Agent\nEvaluation\n",
    ),
];

#[test]
fn extensions() {
    snapshot!(catalogue(EXTENSIONS));
}

#[test]
fn strict_refuses_each_extension_even_if_it_is_allowed() {
    for (old, new) in EXTENSIONS {
        let text = format!("-- gainsay: allow = extension\n{}", changed(old, new));
        let lenient = open(&text);
        assert!(lenient.plan().is_some() && lenient.diagnostics().is_empty(), "{new}");
        let strict = Ispl.open(&text, Options { strict: true, ..Options::default() });
        assert!(strict.plan().is_none(), "{new}");
        assert_eq!(strict.diagnostics()[0].severity, Severity::Error, "{new}");
    }
}

#[test]
fn every_independent_error_is_reported() {
    let text = changed("pin : 0..3;", "pin : 0..3")
        .replace("stage = driving :", "stage = :")
        .replace("Action = leave;\n  end", "Action = laeve\n  end")
        .replace("tries < 3", "Environment.pin < 3")
        .replace("<both>F served", "<both>F sevred");
    snapshot!(report(&text));
}

#[test]
fn empty_binary_and_truncated_texts_get_one_error() {
    let binary: String = (0..4000_u32).map(|it| char::from((it * 37 % 251) as u8)).collect();
    let cut = |at| &LOCKER[..LOCKER.find(at).unwrap()];
    let texts = [
        "",
        " \n",
        "-- soon\n",
        "hello",
        &binary,
        cut("ived if"),
        cut("Agent Customer"),
        cut("\nFormulae"),
    ];
    snapshot!(texts.map(|it| report(it).replace('\0', "")).concat());
}

#[test]
fn no_part_of_a_file_is_a_file() {
    for end in 0..LOCKER.trim_end().len() {
        let document = open(&LOCKER[..end]);
        assert!(document.plan().is_none(), "{end}");
        assert!(document.diagnostics().iter().any(|it| it.severity == Severity::Error), "{end}");
    }
}

/// The spans of the tokens of an example.
pub(crate) fn tokens(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length =
            match ["CTL*", "->", "..", "<>", "<=", ">="].iter().find(|it| rest.starts_with(**it)) {
                Some(symbol) => symbol.len(),
                None if rest.starts_with("--") => rest.find('\n').unwrap(),
                None => rest.find(|it: char| !it.is_alphanumeric()).unwrap().max(1),
            };
        if !first.is_whitespace() && !rest.starts_with("--") {
            tokens.push(start..start + length);
        }
        start += length;
    }
    tokens
}

#[test]
fn a_deleted_token_gives_one_error_close_by() {
    let (mut broken, mut near, mut single) = (0, 0, 0);
    for text in [LOCKER, LIFT] {
        for token in tokens(text) {
            let mut document = open(text);
            let line = line_of(&*document, token.clone().into());
            document.edit(&Edit::replace(token.into(), " "));
            let mut errors = document.diagnostics();
            errors.retain(|it| it.severity == Severity::Error);
            let Some(first) = errors.first() else { continue };
            broken += 1;
            near += usize::from(line_of(&*document, first.span).abs_diff(line) <= 1);
            single += usize::from(errors.len() == 1);
        }
    }
    println!("of {broken} broken texts, {near} have the first error close by, {single} one error");
    assert!(broken > 600 && near * 100 >= broken * 99 && single * 100 >= broken * 97);
}
