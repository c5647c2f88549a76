//! Messages with a piece of the source under them.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use gainsay_base::{Diagnostic, Severity, Span};
use ropey::Rope;

use crate::source;

/// The most lines of one span that are shown.
const MOST_LINES: usize = 6;

/// The most bytes that are looked at on either side of its start.
const MOST_BYTES: usize = 1000;

/// A text and what to call it.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a Rope,
}

/// The width to lay text out in.
pub(super) fn width() -> usize {
    console::Term::stdout().size_checked().map_or(100, |(_, columns)| usize::from(columns).max(60))
}

/// A message about a whole file.
pub(super) fn plain(severity: Severity, name: &str, message: &str) -> String {
    render(&[Group::with_title(level(severity).primary_title(format!("{name}: {message}")))])
}

impl Named<'_> {
    pub(super) fn diagnostic(self, diagnostic: &Diagnostic) -> String {
        let Diagnostic { severity, code, message, span, related, fixes } = diagnostic;
        let mut group = self.group(*severity, code, message, *span);
        for (span, label) in related.iter().take(4) {
            group = group.elements(self.snippet(AnnotationKind::Context, *span, label));
        }
        if let Some(fix) = fixes.first() {
            group = group.element(Level::HELP.message(&fix.title));
        }
        render(&[group])
    }

    pub(super) fn message(self, severity: Severity, code: &str, text: &str, span: Span) -> String {
        render(&[self.group(severity, code, text, span)])
    }

    /// A labelled piece of the source, without a message above it.
    pub(super) fn quote(self, span: Span, label: &str) -> String {
        let snippet = self.snippet(AnnotationKind::Primary, span, label);
        render(&[Group::with_level(Level::NOTE).elements(snippet)])
    }
}

impl<'a> Named<'a> {
    fn group(self, severity: Severity, code: &'a str, message: &'a str, span: Span) -> Group<'a> {
        let title = level(severity).primary_title(message).id(code);
        title.elements(self.snippet(AnnotationKind::Primary, span, ""))
    }

    /// Only the text around the span is handed over, so the cost does not grow with the file.
    fn snippet(self, kind: AnnotationKind, span: Span, label: &'a str) -> Vec<Element<'a>> {
        let text = self.text;
        let [start, end] = [span.start, span.end].map(|at| (at as usize).min(text.len_bytes()));
        let first = text.byte_to_line(start);
        let last = text.byte_to_line(end).min(first + MOST_LINES - 1);
        let boundary = |byte: usize| text.char_to_byte(text.byte_to_char(byte));
        let from = boundary(text.line_to_byte(first).max(start.saturating_sub(MOST_BYTES)));
        let to = boundary(text.line_to_byte(last + 1).min(start + MOST_BYTES));
        let lines = text.byte_slice(from..to).to_string();
        // A lone CR ends a line for Gainsay but not for the renderer. Both swaps keep the offsets.
        let lines = lines.trim_end_matches(['\r', '\n']).replace("\r\n", " \n").replace('\r', "\n");
        let range = (start - from).min(lines.len())..(end - from).min(lines.len());
        let annotation = kind.span(range).label((!label.is_empty()).then_some(label));
        let lines = if lines.is_empty() { " ".into() } else { lines };
        let snippet = Snippet::source(lines).line_start(first + 1).annotation(annotation);
        if from == text.line_to_byte(first) {
            return vec![snippet.path(self.name).into()];
        }
        // The renderer would count the column from where the line was cut.
        let origin = Origin::path(self.name).line(first + 1);
        vec![origin.char_column(source::column(text, span.start)).into(), snippet.into()]
    }
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    }
}

fn render(groups: &[Group<'_>]) -> String {
    let renderer = if console::colors_enabled() { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(width()).render(groups) + "\n"
}
