//! Cuts a text into headings, statements and `end` lines.

use std::sync::Arc;

use gainsay_base::{Diagnostic, Directive, Span};

use super::Section;
use super::habits::foreign_comment;
use super::token::{Kind, Token, Tokens, breaks_line, code, is_line_end};
use crate::front::directives::VOCABULARY;

/// A heading, a statement or an `end`, with the comments above it and the one behind it.
///
/// Spans count from the start of the piece, so it stays valid when the text before it changes.
#[derive(Debug)]
pub(crate) struct Piece {
    pub text: Arc<str>,
    pub role: Role,
    /// From its first token to its last.
    pub span: Span,
    pub first: Span,
    pub last: Span,
    /// Whether nothing else stands on its last line.
    pub ends_line: bool,
    pub directives: Vec<Directive>,
    /// What is wrong with its comments.
    pub complaints: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A heading such as `Vars:` or `Agent Bob`, or a whole section such as `Actions = {a};`.
    Open(Section),
    /// `end`, and the section that the next word names or resembles.
    Close(Option<Section>),
    /// A protocol line that starts with `Other`.
    Other,
    /// Anything else up to a `;`.
    Statement,
    /// Comments and spaces at the end of the text.
    Blank,
}

impl Piece {
    pub(crate) fn new(text: Arc<str>) -> Self {
        let (mut first, mut last) = (None, None);
        let (mut directives, mut complaints) = (Vec::new(), Vec::new());
        for token in Tokens::new(&text) {
            if token.kind != Kind::Comment {
                first.get_or_insert(token);
                last = Some(token);
            } else if token.text.starts_with("--") {
                let start = token.span.end - token.text.trim_start_matches('-').len() as u32;
                for directive in VOCABULARY.read(&text, Span { start, ..token.span }) {
                    match directive {
                        Ok(directive) => directives.push(directive),
                        Err(complaint) => complaints.push(complaint),
                    }
                }
            } else {
                complaints.push(foreign_comment(token));
            }
        }
        let role = match (first, last) {
            (Some(first), Some(last)) => role(first, last, code(&text).nth(1)),
            _ => Role::Blank,
        };
        let span_of =
            |token: Option<Token>| token.map_or(Span::at(text.len() as u32), |it| it.span);
        let (first, last) = (span_of(first), span_of(last));
        let ends_line = text.bytes().next_back().is_some_and(is_line_end);
        Self { text, role, span: first.to(last), first, last, ends_line, directives, complaints }
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub(crate) fn is_statement(&self) -> bool {
        matches!(self.role, Role::Statement | Role::Other)
    }
}

fn role(first: Token, last: Token, second: Option<Token>) -> Role {
    if !is_landmark(first, second) {
        return if first.text == "Other" { Role::Other } else { Role::Statement };
    }
    match Section::of(first.text) {
        Some(section) => Role::Open(section),
        None => Role::Close(Section::resembling(last.text)),
    }
}

/// The length of the first piece of a text.
pub(crate) fn cut(text: &str) -> usize {
    let mut tokens = code(text);
    let Some(first) = tokens.next() else { return text.len() };
    let second = tokens.clone().next();
    let on_its_line = |next: Token| !breaks_line(&text[first.span.to(next.span).range()]);
    let take_second = match Section::of(first.text) {
        _ if !is_landmark(first, second) => None,
        Some(section) if section.is_statement() => None,
        Some(Section::Agent) => Some(second.is_some_and(|name| {
            name.is_name() || (name.kind == Kind::Word && on_its_line(name) && !is_marker(name))
        })),
        Some(_) => Some(second.is_some_and(|colon| colon.text == ":")),
        // On a later line, the keyword after `end` could also be the next heading.
        None => Some(second.is_some_and(|word| {
            let closes = || is_marker(word) && tokens.clone().nth(1).is_none_or(is_marker);
            word.kind == Kind::Word && word.text != "end" && (on_its_line(word) || closes())
        })),
    };
    let last = match take_second {
        Some(true) => second.unwrap_or(first),
        Some(false) => first,
        None => end_of_statement(first, tokens),
    };
    with_rest_of_line(text, last.span.end as usize)
}

/// A statement runs to its `;` or, if that is missing, to the next heading or `end`.
fn end_of_statement<'a>(first: Token<'a>, tokens: impl Iterator<Item = Token<'a>>) -> Token<'a> {
    let (mut last, mut tokens) = (first, tokens.peekable());
    while last.text != ";"
        && let Some(token) = tokens.next()
        && (last.text == "." && token.text == "RedStates"
            || !is_landmark(token, tokens.peek().copied()))
    {
        last = token;
    }
    last
}

fn is_marker(token: Token) -> bool {
    token.kind == Kind::Word
        && (token.text == "end"
            || token.text.starts_with(char::is_uppercase) && Section::of(token.text).is_some())
}

/// Whether a token starts a heading or an `end`, and is not a keyword mistaken for a name.
fn is_landmark(token: Token, next: Option<Token>) -> bool {
    is_marker(token)
        && match next.map_or("", |next| next.text) {
            "," | "}" | ")" | "." | "and" | "or" | ";" => false,
            "if" => token.text == "Evaluation",
            "=" => Section::of(token.text).is_some_and(Section::is_statement),
            ":" => token.text != "end",
            _ => true,
        }
}

/// Extends a piece over the comment and the line end behind it, if nothing else is there.
fn with_rest_of_line(text: &str, end: usize) -> usize {
    let rest = text[end..].trim_start_matches([' ', '\t', '\x0c', '\u{feff}']);
    let rest = if rest.starts_with("--") {
        &rest[rest.bytes().position(is_line_end).unwrap_or(rest.len())..]
    } else {
        rest
    };
    match rest.as_bytes() {
        [] => text.len(),
        [b'\r', b'\n', ..] => text.len() - rest.len() + 2,
        [b'\r' | b'\n', ..] => text.len() - rest.len() + 1,
        _ => end,
    }
}
