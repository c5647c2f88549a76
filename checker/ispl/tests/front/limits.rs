//! Deep nesting is refused, and long chains are not nesting.

use gainsay_base::{MAX_NESTING, STACK_BYTES, decode};
use gainsay_ispl::model::{Model, Query};

use crate::{changed, open, with_formulas};

/// The codes of a text's errors, after it has been through everything that walks it.
fn errors(text: String) -> Vec<&'static str> {
    let work = move || {
        let document = open(&text);
        if let Some(plan) = document.plan() {
            decode::<Model>(plan.model.json().get()).unwrap();
            decode::<Query>(plan.properties[0].query.json().get()).unwrap();
            document.hover(plan.properties[0].span.end - 1).unwrap();
            document.format().unwrap();
        }
        let errors = document
            .diagnostics()
            .into_iter()
            .filter(|it| it.severity == gainsay_base::Severity::Error);
        errors.map(|it| it.code).collect()
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

fn nested(levels: usize) -> Vec<String> {
    let wrap = |open: &str, core: &str, close: &str| {
        [&open.repeat(levels), core, &close.repeat(levels)].concat()
    };
    let conditions = [
        wrap("(", "tries < 3", ")"),
        wrap("!(", "tries < 3", ")"),
        wrap("! ", "tries < 3", ""),
        wrap("tries = 0 or tries = 1 and (", "tries < 3", ")"),
        wrap("1 + 2 * (", "tries", ")") + " < 3",
        format!(
            "happy{}",
            (0..=levels).map(|it| [" | happy", " ^ happy"][it % 2]).collect::<String>()
        ),
    ];
    let formulas = [
        wrap("AG ", "served", ""),
        wrap("K(Courier, ", "served", ")"),
        wrap("A(stored U stored -> ", "served", ")"),
        format!("LTL served U {}", wrap("stored U ", "served", "")),
    ];
    let conditions = conditions.into_iter().map(|it| changed("tries < 3", &it));
    conditions.chain(formulas.map(|it| with_formulas(&(it + ";")))).collect()
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    for (index, text) in nested(MAX_NESTING).into_iter().enumerate() {
        assert_eq!(errors(text), [""; 0], "{index}");
    }
    for levels in [MAX_NESTING + 1, 20 * MAX_NESTING] {
        for (index, text) in nested(levels).into_iter().enumerate() {
            assert_eq!(errors(text), ["limit"], "{index}");
        }
    }
}

#[test]
fn chains_of_100_000_are_flat() {
    let chain = |link: &str| link.repeat(100_000);
    let text = with_formulas(&format!("{}served;", chain("stored -> ")))
        .replace("tries < 3", &format!("{}tries{} < 3", chain("happy or "), chain(" + 1")));
    assert_eq!(errors(text), [""; 0]);
}
