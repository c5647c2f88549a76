//! Comments that speak to Gainsay.

use gainsay_base::{Atl, Expectation, Language, Options, Span, decode};
use gainsay_ispl::Ispl;
use gainsay_ispl::model::Query;
use itertools::Itertools;

use crate::{LOCKER, changed, open, report, with_formulas};

fn settings(text: &str, atl: Atl) -> Vec<(Option<String>, Option<Expectation>, Atl)> {
    let plan = Ispl.open(text, Options { atl, ..Options::default() }).plan().unwrap();
    let atl = |json: &str| decode::<Query>(json).unwrap().atl;
    plan.properties.into_iter().map(|it| (it.name, it.expect, atl(it.query.json().get()))).collect()
}

#[test]
fn they_apply_to_the_line_below_or_before() {
    let text = with_formulas(
        "-- gainsay: name = two words, expect = fails
        -- prose
        served;
        stored; stored or
          served; -- gainsay: atl = uniform
        served;
        served; stored; -- gainsay: expect = vacuous",
    );
    let vacuous = (None, Some(Expectation::Vacuous), Atl::Full);
    assert_eq!(
        settings(&text, Atl::Full),
        [
            (Some("two words".into()), Some(Expectation::Fails), Atl::Full),
            (None, None, Atl::Full),
            (None, None, Atl::Uniform),
            (None, None, Atl::Full),
            vacuous.clone(),
            vacuous,
        ]
    );
}

#[test]
fn a_line_overrides_the_file_which_overrides_the_options() {
    let text = with_formulas("served;\nstored; -- gainsay: atl = uniform");
    let atl = |text: &str| settings(text, Atl::Uniform).into_iter().map(|it| it.2).collect_vec();
    assert_eq!(atl(&text), [Atl::Uniform, Atl::Uniform]);
    assert_eq!(atl(&format!("\u{feff}-- gainsay: atl = full\n{text}")), [Atl::Full, Atl::Uniform]);
}

#[test]
fn allow_covers_a_line_a_section_or_the_file() {
    let covered = |text: &str| {
        let document = open(text);
        assert_eq!(document.diagnostics(), []);
        ["stage = arrived if", "stage = gone if", "Other : {wait}", "happy = true and"].map(
            |line| {
                let span = Span::at(text.find(line).unwrap() as u32);
                assert!(!document.allows("deadlock", span));
                document.allows("never-fires", span)
            },
        )
    };
    let behind = |old: &str| changed(old, &format!("{old} -- gainsay: allow = never-fires"));
    assert_eq!(covered(LOCKER), [false; 4]);
    assert_eq!(covered(&behind("Action = drive;")), [true, false, false, false]);
    assert_eq!(
        covered(&behind("{wait};\n  end Protocol\n  Evolution:")),
        [true, true, false, false]
    );
    assert_eq!(covered(&behind("Agent Courier")), [true, true, true, false]);
    assert_eq!(covered(&format!("-- gainsay: allow = never-fires\n{LOCKER}")), [true; 4]);
}

#[test]
fn none_is_ignored() {
    let comments = [
        "gainsay: expect = fail",
        "gainsay: expct = fails",
        "gainsay: sessions = 2",
        "gainsay: expect fails",
        "gainsay:",
        "gainsay: name =",
        "gainsay: name = a expect = fails",
        "gainsay: expect = fails, expect = holds",
        "gainsay: allow = dedlock",
        "gainsay: allow = deadlock, overflow",
        "gainsay expect = fails",
        "Gainsay: expect = fails",
        "Gainsay says that this is prose",
    ];
    let on_formula =
        comments.map(|it| format!("{it}\n{}", report(&with_formulas(&format!("served; -- {it}")))));
    let misplaced = [
        format!("-- gainsay: name = all\n{LOCKER}"),
        format!("{LOCKER}-- gainsay: allow = deadlock"),
        changed("pin : 0..3;", "pin : 0..3; -- gainsay: atl = uniform"),
        with_formulas("served;\n-- gainsay: expect = fails"),
    ];
    snapshot!(on_formula.into_iter().chain(misplaced.map(|it| report(&it))).join("\n"));
}
