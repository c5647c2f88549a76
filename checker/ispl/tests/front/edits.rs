//! A document that was edited says what a fresh one would.

use gainsay_base::{Document, Edit, Key};
use proptest::prelude::*;

use crate::diagnostics::tokens;
use crate::{LIFT, LOCKER, open, seeded};

fn replace(document: &mut dyn Document, old: &str, new: &str) {
    let start = document.text().to_string().find(old).unwrap();
    document.edit(&Edit::replace((start..start + old.len()).into(), new));
}

/// The key of the model, and then those of the properties.
fn keys(document: &dyn Document) -> Option<Vec<Key>> {
    let plan = document.plan()?;
    Some(
        [plan.model.key()]
            .into_iter()
            .chain(plan.properties.iter().map(|it| it.query.key()))
            .collect(),
    )
}

fn changed_keys(old: &str, new: &str) -> Vec<usize> {
    let mut document = open(LOCKER);
    let before = keys(&*document).unwrap();
    replace(&mut *document, old, new);
    let after = keys(&*document).unwrap();
    (0..before.len()).filter(|&index| before[index] != after[index]).collect()
}

#[test]
fn a_comment_or_a_line_break_changes_no_key() {
    assert_eq!(changed_keys("Action = drive;", "Action -- which?\n = drive; -- on"), [0; 0]);
    assert_eq!(changed_keys("pin : 0..3", "-- secret\npin:0..3"), [0; 0]);
    assert_eq!(changed_keys("<both>F served", "< both > F (served)"), [0; 0]);
}

#[test]
fn a_formula_changes_only_its_own_key() {
    assert_eq!(changed_keys("<both>F served", "<both>G served"), [2]);
    assert_eq!(changed_keys("F served;", "F served; -- gainsay: atl = uniform"), [2]);
}

#[test]
fn a_change_of_meaning_changes_the_key_of_the_model() {
    for (old, new) in [
        ("tries < 3", "tries < 2"),
        ("pin : 0..3", "pin : 0..2"),
        ("{full}", "{full, pin}"),
        ("end Obsvars\n  Vars:\n    pin : 0..3;", "pin : 0..3; end Obsvars Vars:"),
        ("{Courier, Customer}", "{Courier}"),
        ("  served;", "  stored;"),
    ] {
        assert_eq!(changed_keys(old, new), [0], "{new}");
    }
}

/// Asks everything at some offsets. Nothing may panic, and spans must be in the text.
fn answers(document: &dyn Document, offsets: impl Iterator<Item = u32>) -> String {
    let text = document.text().to_string();
    let diagnostics = document.diagnostics();
    for diagnostic in &diagnostics {
        let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        for span in edits.chain(diagnostic.related.iter().map(|it| it.0)).chain([diagnostic.span]) {
            assert!(text.get(span.range()).is_some(), "{diagnostic:?}");
        }
    }
    let is_refused = diagnostics.iter().any(|it| it.severity == gainsay_base::Severity::Error);
    assert_eq!(is_refused, document.plan().is_none());
    let names = document.names();
    assert!(names.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{names:?}");
    let local: Vec<_> = offsets
        .filter(|&offset| text.is_char_boundary(offset as usize))
        .map(|it| (document.hover(it), document.complete(it), document.symbol_at(it)))
        .collect();
    let whole = (keys(document), document.outline(), document.notes(), document.format());
    format!("{diagnostics:#?}{names:?}{whole:?}{local:?}")
}

const SCRAPS: &[&str] = &[
    "",
    "",
    "",
    " ",
    "\n",
    "\r\n",
    ";",
    ":",
    "(",
    ")",
    "{",
    "}",
    ",",
    ".",
    "=",
    "--",
    "/*",
    "*/",
    "é",
    "x",
    "end ",
    "end Agent",
    "Agent ",
    "Agent Courier ",
    " Vars:",
    " end Vars",
    " Evolution:",
    " if ",
    " and ",
    " Other",
    " Actions = {a};",
    "Environment",
    "-- gainsay: allow = duplicate\n",
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn random_edits_give_the_answers_of_a_fresh_open(
        example in prop::sample::select(&[LOCKER, LIFT]),
        edits in prop::collection::vec(
            (any::<u16>(), 0..4_usize, prop::sample::select(SCRAPS), any::<bool>()),
            1..6,
        ),
    ) {
        let (mut document, mut text, mut undo) = (open(example), example.to_owned(), Vec::new());
        let original = keys(&*document);
        for (place, reach, new, asks) in edits {
            let start = text.floor_char_boundary(usize::from(place) % (text.len() + 1));
            let range = start..text.floor_char_boundary(start + [0, 1, 5, 60][reach]);
            undo.push(Edit::replace((start..start + new.len()).into(), &text[range.clone()]));
            text.replace_range(range.clone(), new);
            document.edit(&Edit::replace(range.into(), new));
            if asks {
                let (from, to) = (start.saturating_sub(4), (start + 8).min(text.len() + 1));
                let near = || from as u32..to as u32;
                prop_assert_eq!(answers(&*document, near()), answers(&*open(&text), near()));
            }
        }
        for edit in undo.iter().rev() {
            document.edit(edit);
        }
        prop_assert_eq!(keys(&*document), original);
    }
}

#[test]
fn a_long_statement_is_reparsed_from_its_old_tree_to_the_same_result() {
    let long = "Environment.pin = 1 or !(Customer.tries + 1 > 2) and\n".repeat(12);
    let text = LOCKER.replace("stored if", &format!("stored if {long}"));
    let (mut document, start) = (open(&text), text.find(&long).unwrap());
    for token in
        tokens(&text).into_iter().filter(|it| (start + 200..start + 320).contains(&it.start))
    {
        for new in ["", "2", "or", &text[token.clone()]] {
            let length = document.text().len_bytes() + token.len() - text.len();
            document.edit(&Edit::replace((token.start..token.start + length).into(), new));
            let fresh = open(&document.text().to_string());
            assert_eq!(
                (document.diagnostics(), keys(&*document)),
                (fresh.diagnostics(), keys(&*fresh))
            );
        }
    }
}

#[test]
fn a_file_can_be_typed_from_the_start() {
    let mut document = open("");
    for (offset, character) in LIFT.char_indices() {
        document.edit(&Edit::insert(offset as u32, character));
        answers(&*document, [offset as u32 + 1].into_iter());
    }
    assert_eq!(keys(&*document).unwrap(), keys(&*open(LIFT)).unwrap());
}
