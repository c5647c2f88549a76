//! Pictures as SVG. `docs/lsp.md` lists the classes, which editors restyle.

use console::measure_text_width;
use itertools::Itertools;

use super::layout::{CHARACTER, Cell, LINE, Layout, PADDING};
use super::{Link, LinkKind, Node, Picture};

const MARGIN: f64 = 16.0;

/// A class with its colour on a light page. Attributes carry those, for viewers without CSS.
#[derive(Clone, Copy)]
struct Paint(&'static str, &'static str);

const PAPER: Paint = Paint("paper", "#ffffff");
const INK: Paint = Paint("ink", "#1f2328");
const FAINT: Paint = Paint("faint", "#59636e");
const NOTE: Paint = Paint("note", "#0550ae");
const MOVE: Paint = Paint("move", "#59636e");
const ALIKE: Paint = Paint("alike", "#8250df");
const ALIKE_INK: Paint = Paint("alike-ink", "#8250df");

const STYLE: &str = "<style>
.current .box { stroke: #0969da; stroke-width: 3 }
@media (prefers-color-scheme: dark) {
  .paper { fill: #0d1117 } .box { fill: #161b22; stroke: #656c76 } .ink { fill: #e6edf3 }
  .faint, .arrow { fill: #9198a1 } .note { fill: #79c0ff } .move { stroke: #9198a1 }
  .alike { stroke: #d2a8ff } .alike-ink { fill: #d2a8ff } .current .box { stroke: #4493f8 }
}
</style>";

const ARROW: &str = r##"<defs><marker id="arrow" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path class="arrow" fill="#59636e" d="M0 1L10 5L0 9z"/></marker></defs>"##;

pub(super) fn render(picture: &Picture, layout: &Layout) -> String {
    let caption_width = picture.caption.iter().map(|line| measure_text_width(line)).max();
    let content = layout.width.max(caption_width.unwrap_or(0) as f64 * CHARACTER);
    let top = MARGIN + picture.caption.len() as f64 * LINE + MARGIN;
    let (width, height) = (content + 2.0 * MARGIN, top + layout.height + MARGIN);

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12" role="img">"#
        ),
        format!("<title>{}</title>", escape(&picture.caption.join(" "))),
        STYLE.into(),
        ARROW.into(),
        format!(r#"<rect class="paper" fill="{}" width="100%" height="100%"/>"#, PAPER.1),
        text(MARGIN, MARGIN, picture.caption.iter().map(|line| (line, INK, false))),
        format!(r#"<g transform="translate({:.1} {top})">"#, (width - layout.width) / 2.0),
    ];
    let links = || picture.links.iter().zip(&layout.routes);
    parts.extend(links().map(|(link, (_, points))| line(link, points)));
    let labelled = links().filter(|(link, _)| !picture.label(link).is_empty());
    parts.extend(labelled.map(|(link, (cell, _))| label(link, *cell)));
    parts.extend(picture.nodes.iter().zip(&layout.nodes).map(|(it, &cell)| node(it, cell)));
    parts.push("</g></svg>\n".into());
    parts.join("\n")
}

fn node(node: &Node, cell: Cell) -> String {
    let step = node.step.map(|step| format!(r#" data-step="{step}""#)).unwrap_or_default();
    let border = if node.is_start { 2 } else { 1 };
    let lines = std::iter::once((&node.heading, FAINT, true))
        .chain(node.values.iter().map(|line| (line, INK, false)))
        .chain(node.notes.iter().map(|line| (line, NOTE, false)));
    format!(
        r##"<g class="node"{step}><rect class="box" fill="#f6f8fa" stroke="#818b98" stroke-width="{border}" rx="6" {}/>{}</g>"##,
        frame(cell),
        text(cell.x - cell.width / 2.0 + PADDING, cell.y + PADDING, lines),
    )
}

fn line(link: &Link, points: &[(f64, f64)]) -> String {
    let (Paint(class, colour), style) = match link.kind {
        LinkKind::Move => (MOVE, r#"marker-end="url(#arrow)""#),
        LinkKind::Repeat => (MOVE, r#"marker-end="url(#arrow)" stroke-dasharray="2 3""#),
        LinkKind::LookAlike => (ALIKE, r#"stroke-dasharray="7 4""#),
    };
    // Each curve leaves and arrives upright, so that the pieces join smoothly.
    let curve = |(&(x1, y1), &(x2, y2)): (&(f64, f64), &(f64, f64))| {
        // Between two points at one height, that makes a U-turn.
        let middle = f64::midpoint(y1, y2) + if (y1 - y2).abs() < 0.01 { 9.0 } else { 0.0 };
        format!("C{x1:.1} {middle:.1} {x2:.1} {middle:.1} {x2:.1} {y2:.1}")
    };
    let (x, y) = points[0];
    let title = escape(&link.label.join(" "));
    let curves = points.iter().tuple_windows().map(curve).join("");
    format!(
        r#"<path class="{class}" fill="none" stroke="{colour}" stroke-width="1.3" {style} d="M{x:.1} {y:.1}{curves}"><title>{title}</title></path>"#
    )
}

fn label(link: &Link, cell: Cell) -> String {
    let paint = if link.kind == LinkKind::LookAlike { ALIKE_INK } else { FAINT };
    let lines = link.label.iter().map(|line| (line, paint, false));
    let text = text(cell.x - cell.width / 2.0 + 2.0, cell.y + 2.0, lines);
    format!(r#"<rect class="paper" fill="{}" {}/>{text}"#, PAPER.1, frame(cell))
}

fn frame(Cell { x, y, width, height, .. }: Cell) -> String {
    format!(r#"x="{:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#, x - width / 2.0)
}

/// Lines of text below a corner, each with its paint and whether it is bold.
fn text<'a>(x: f64, top: f64, lines: impl Iterator<Item = (&'a String, Paint, bool)>) -> String {
    let element = |(index, (line, Paint(class, colour), bold)): (usize, (&String, Paint, bool))| {
        let indent = line.len() - line.trim_start().len();
        let (x, y) = (x + indent as f64 * CHARACTER, top + index as f64 * LINE + 12.0);
        let weight = if bold { r#" font-weight="bold""# } else { "" };
        let line = escape(line.trim_start());
        format!(
            r#"<text class="{class}" fill="{colour}" x="{x:.1}" y="{y:.1}"{weight}>{line}</text>"#
        )
    };
    lines.enumerate().map(element).join("")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
