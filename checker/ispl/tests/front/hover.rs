//! Hovers, and the questions that they leave to the engine.

use gainsay_base::decode;
use gainsay_ispl::model::{Formula, Question};
use itertools::Itertools;

use crate::{at_cursor, changed, slice};

/// The hover at the `$` of a part of the locker example.
fn hover(marked: &str) -> Option<(String, String, Option<Question>)> {
    let (document, offset) = at_cursor(&changed(&marked.replace('$', ""), marked));
    let hover = document.hover(offset)?;
    let question = hover.question.map(|it| decode(it.json().get()).unwrap());
    Some((slice(&*document, hover.span), hover.markdown, question))
}

#[test]
fn descriptions() {
    let places = [
        "Agent $Courier",
        "Agent $Environment",
        "<$both>",
        "$door :",
        "$full :",
        "$pin :",
        "stage = $gone",
        "{$leave}",
        "F $served",
        "$AG (stored",
        "stored $-> K",
        "<both>$F",
        "!served $U",
        "stored) $and GCK",
        "$GCK",
        "$LTL",
        "-> $F served",
        "CTL* $E",
    ];
    let describe = |place| {
        let (text, markdown, question) = hover(place).unwrap();
        let asks = if question.is_some() { ", and asks" } else { "" };
        format!("== {place} marks «{text}»{asks}\n{markdown}\n")
    };
    snapshot!(places.into_iter().map(describe).join("\n"));
}

#[test]
fn questions() {
    let question = |marked| hover(marked).and_then(|it| it.2);
    assert_eq!(question("K($Courier"), Some(Question::Agent(1)));
    assert_eq!(question("stage = gone $if"), Some(Question::EvolutionLine(1, 1)));
    assert_eq!(question("stage$ = gone if"), Some(Question::EvolutionLine(1, 1)));
    assert_eq!(question("$Other : {wait}"), Some(Question::ProtocolLine(1, 2)));
    let Some(Question::Formula(query)) = question("E($!served") else { panic!() };
    assert_eq!(query.formula, Formula::Not(Box::new(Formula::Proposition(1))));
    assert!(hover("-- A $courier").is_none());
    assert!(hover("$  Other : {wait}").is_none());
}

#[test]
fn a_text_with_an_error_is_described_but_asks_nothing() {
    let (document, offset) = at_cursor(&changed("pin : 0..3;", "$pin : 0..3"));
    let hover = document.hover(offset).unwrap();
    assert!(hover.markdown.contains("Environment.pin : 0..3") && hover.question.is_none());
}
