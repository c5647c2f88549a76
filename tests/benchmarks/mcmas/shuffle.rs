//! Reorders a spec without changing its meaning, so that no tool gains from the author's order.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

/// Shuffles the agents other than the Environment, their declarations and their evolution lines.
pub(crate) fn shuffle(text: &str) -> String {
    let code = text.lines().filter_map(|line| line.split("--").next());
    let mut text = code.flat_map(str::split_whitespace).join(" ").replace(" :", ":");
    for section in ["Obsvars", "Vars", "Evolution"] {
        let (open, close) = (format!("{section}:"), format!("end {section}"));
        let mut pieces = text.split(&open);
        let head = pieces.next().unwrap_or_default().to_owned();
        let rest = pieces.map(|piece| match piece.split_once(&close) {
            Some((body, tail)) => format!("{} {close}{tail}", scrambled(body.split_inclusive(';'))),
            None => piece.to_owned(),
        });
        text = std::iter::once(head).chain(rest).join(&open);
    }
    let mut agents = text.split_inclusive("end Agent").collect_vec();
    let tail = agents.pop().unwrap_or_default();
    // The first piece also has the semantics, and stays in front with the Environment.
    let first = agents.drain(..agents.len().min(1)).join("");
    format!("{first} {}{tail}", scrambled(agents.into_iter())).replace(';', ";\n")
}

fn scrambled<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let fingerprint = |item: &&str| {
        let mut hasher = DefaultHasher::new();
        item.hash(&mut hasher);
        hasher.finish()
    };
    items.sorted_by_key(fingerprint).join(" ")
}
