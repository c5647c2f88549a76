//! Navigation, renaming, the outline and notes.

use gainsay_base::{Edit, Outline, SymbolKind};
use itertools::Itertools;

use crate::{LIFT, LOCKER, apply, at_cursor, changed, line_of, open, slice};

/// The kind of the name at the cursor, and the lines of its definitions and uses.
fn symbol(old: &str, marked: &str) -> (SymbolKind, Vec<usize>, Vec<usize>) {
    let (document, offset) = at_cursor(&changed(old, marked));
    let symbol = document.symbol_at(offset).unwrap();
    let lines = |spans: &[_]| spans.iter().map(|&span| line_of(&*document, span)).collect();
    (symbol.kind, lines(&symbol.definitions), lines(&symbol.uses))
}

#[test]
fn a_symbol_has_its_own_uses_only() {
    assert_eq!(
        symbol("full :", "full$ :"),
        (SymbolKind::Variable, vec![8], vec![15, 16, 16, 21, 31, 58, 63])
    );
    assert_eq!(symbol("leave, wait", "leave, $wait"), (SymbolKind::Action, vec![28], vec![30, 32]));
    assert_eq!(
        symbol("Agent Courier", "Agent Cou$rier"),
        (SymbolKind::Component, vec![20], vec![15, 64, 69, 77, 79])
    );
    assert_eq!(symbol("<both>", "<$both>"), (SymbolKind::Group, vec![69], vec![78, 79]));
}

#[test]
fn enumerations_that_meet_share_their_values() {
    assert_eq!(
        symbol("door = shut", "door = $shut"),
        (SymbolKind::Value, vec![4, 43], vec![15, 48])
    );
    assert_eq!(
        symbol("saw = Environment.door", "saw = $shut"),
        (SymbolKind::Value, vec![43], vec![53])
    );
}

#[test]
fn names_are_found_in_a_line_with_an_error() {
    let found = symbol("stage = arrived if Action = drive;", "$stage = arrived if Action = ;");
    assert_eq!(found.1, [23]);
}

#[test]
fn any_name_can_be_renamed_without_a_change_of_meaning() {
    for text in [LOCKER, LIFT] {
        let document = open(text);
        let json = document.plan().unwrap().model.json().to_string();
        for (span, kind) in document.names() {
            let symbol = document.symbol_at(span.start).unwrap();
            assert_eq!(symbol.kind, kind);
            if symbol.name == "Environment" || symbol.definitions[0] != span {
                continue;
            }
            assert_eq!(document.check_rename(span.start, "fresh"), Ok(()));
            let spans = symbol.definitions.iter().chain(&symbol.uses);
            let renamed =
                apply(text, &spans.map(|&span| Edit::replace(span, "fresh")).collect_vec());
            let after = open(&renamed).plan().unwrap().model.json().to_string();
            assert_eq!(after.replace("fresh", &symbol.name), json);
        }
    }
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let refusals = [
        ("pin :", "$pin :", "full"),
        ("tries :", "$tries :", "shut"),
        ("driving,", "$driving,", "gone"),
        ("driving,", "$driving,", "stage"),
        ("stored if", "$stored if", "served"),
        ("Agent Courier", "Agent $Courier", "Customer"),
        ("Agent Environment", "Agent $Environment", "World"),
        ("pin :", "$pin :", "end"),
        ("pin :", "$pin :", "AG"),
        ("pin :", "$pin :", "my pin"),
        ("pin :", "$pin :", ""),
        ("Vars:", "$Vars:", "x"),
        (
            "stage = driving : {drive",
            "stage = = = driving ) : {drive};\n$stage = gone : {drive",
            "phase",
        ),
    ];
    let refusal = |(old, new, name)| {
        let (document, offset) = at_cursor(&changed(old, new));
        document.check_rename(offset, name).unwrap_err()
    };
    snapshot!(refusals.map(refusal).join("\n"));
}

#[test]
fn outline() {
    fn print(entries: &[Outline], indent: &str) -> String {
        let print = |it: &Outline| {
            assert!(it.span.start <= it.focus.start && it.focus.end <= it.span.end);
            let line = format!("{indent}{:?} {}  {}", it.kind, it.name, it.detail);
            format!("{}\n{}", line.trim_end(), print(&it.children, &format!("{indent}  ")))
        };
        entries.iter().map(print).collect()
    }
    snapshot!(print(&open(LIFT).outline(), ""));
}

#[test]
fn a_variable_without_an_initial_value_gets_a_note() {
    let document = open(LOCKER);
    let [note] = &document.notes()[..] else { panic!() };
    assert_eq!(
        slice(&*document, (note.offset as usize - 11..note.offset as usize).into()),
        "pin : 0..3;"
    );
    assert_eq!(note.text, "starts with any value");
}
