//! Completion on half-typed text.

use itertools::Itertools;

use crate::{at_cursor, changed};

fn labels(text: &str) -> String {
    let (document, offset) = at_cursor(text);
    document.complete(offset).iter().map(|it| &it.label).join(", ")
}

/// The menu at the `$` of some text that is typed on a new line, above the line that has `below`.
fn above(below: &str, typed: &str) -> String {
    labels(&changed(below, &format!("{typed}\n{below}")))
}

#[test]
fn an_agent_is_offered_what_it_sees() {
    assert_eq!(above("stage = driving :", "Environment.$"), "door, full");
    assert_eq!(above("Environment.door = shut and tries", "Environment.d$"), "door");
    assert_eq!(above("stage = gone if", "stage = gone if Environment.$"), "door, full, Action");
    assert_eq!(above("stage = gone if", "stage = gone if Customer.$"), "Action");
    assert_eq!(above("stage = driving :", "Customer.$"), "");
    assert_eq!(
        above("stage = driving :", "$"),
        "stage, Environment.door, Environment.full, Other, end Protocol"
    );
    assert_eq!(above("stage = gone if", "st$"), "stage, line, end Evolution");
    assert_eq!(
        above("stage = gone if", "stage = gone if\n  $"),
        "stage, Environment.door, Environment.full, Action, Environment.Action, Customer.Action"
    );
    assert_eq!(above("served if", "p if Environment.$"), "door, pin, full");
}

#[test]
fn a_comparison_is_offered_its_type() {
    assert_eq!(above("stage = driving :", "stage = $"), "driving, arrived, gone");
    assert_eq!(above("stage = driving :", "Environment.full <>$"), "true, false");
    assert_eq!(above("happy = true and", "saw = $"), "open, shut, Environment.door");
    assert_eq!(
        above("served if", "p if Customer.tries > $"),
        "0, 1, 2, 3, Environment.pin, Customer.tries"
    );
    assert_eq!(above("stage = gone if", "stage = gone if Action = $"), "drive, leave, wait");
    assert_eq!(above("stage = gone if", "stage = gone if Customer.Action = c$"), "collect, wait");
    assert_eq!(above("stage = gone if", "stage = gone $"), "if, and");
}

#[test]
fn a_set_is_offered_what_it_lacks() {
    assert_eq!(above("stage = driving :", "stage = gone : {drive, $"), "leave, wait");
    assert_eq!(labels(&changed("{full}", "{full, $}")), "pin");
    assert_eq!(above("both =", "g = {$"), "Environment, Courier, Customer");
    assert_eq!(above("pin :", "x : {$"), "");
    assert_eq!(above("pin :", "x : $"), "boolean, range, enumeration");
}

#[test]
fn formulas() {
    let typed = |text| above("<both>F", text);
    assert_eq!(typed("AG K($"), "Environment, Courier, Customer");
    assert_eq!(typed("GCK(b$"), "both");
    assert_eq!(typed("AG <$"), "both");
    assert_eq!(typed("<both>$"), "F, G, X, U");
    assert_eq!(typed("Courier.$"), "RedStates, GreenStates, stage");
    assert_eq!(typed("Courier.stage = $"), "driving, arrived, gone");
    assert!(typed("AG $").starts_with("stored, served, AG, EF,"));
    assert!(typed("LTL G (stored -> $").starts_with("stored, served, G, F, X, K,"));
    assert_eq!(typed("served; -- gainsay: $"), "name, expect, atl, allow");
    assert_eq!(typed("-- gainsay: name = a, expect = f$"), "holds, fails, vacuous");
    assert_eq!(typed("-- prose about $"), "");
}

#[test]
fn headings() {
    assert_eq!(labels("$"), "Semantics, Agent");
    assert_eq!(labels("Ag$"), "Semantics, Agent");
    assert_eq!(labels("Agent $"), "Environment");
    assert_eq!(
        labels("Agent Bob\n  $"),
        "Lobsvars, Vars, RedStates, Actions, Protocol, Evolution, end Agent"
    );
    assert_eq!(labels("Agent Bob\n  Vars:\n  end $"), "Vars");
    assert_eq!(above("Actions = {collect", "Re$"), "RedStates, end Agent");
    assert_eq!(above("Agent Customer", "$"), "Agent");
}
