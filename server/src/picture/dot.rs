//! Pictures in Graphviz's language.

use itertools::Itertools;

use super::{LinkKind, Picture};

pub(super) fn render(picture: &Picture) -> String {
    let mut out = format!(
        "digraph {{\n  graph [label={}, labelloc=t, labeljust=l, fontname=monospace];\n  \
         node [shape=box, style=rounded, fontname=monospace, fontsize=11];\n  \
         edge [fontname=monospace, fontsize=10];\n",
        quoted(&picture.caption),
    );
    for (index, node) in picture.nodes.iter().enumerate() {
        let border = if node.is_start { ", penwidth=2" } else { "" };
        out += &format!("  n{index} [label={}{border}];\n", quoted(node.lines()));
    }
    for link in &picture.links {
        let style = match link.kind {
            LinkKind::Move => "",
            LinkKind::LookAlike => ", style=dashed, dir=none, color=purple, fontcolor=purple",
            LinkKind::Repeat => ", style=dotted, constraint=false",
        };
        out +=
            &format!("  n{} -> n{} [label={}{style}];\n", link.from, link.to, quoted(&link.label));
    }
    out + "}\n"
}

/// Left-aligned lines as one string. Graphviz reads entities even in plain strings.
fn quoted<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let escape =
        |line: &String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(|line| escape(line) + r"\l").join(""))
}
