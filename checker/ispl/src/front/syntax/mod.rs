//! From text to syntax, one piece at a time.

mod build;
mod guesses;
mod habits;
mod piece;
mod repair;
mod section;
pub(crate) mod token;
mod tree;

use std::sync::Arc;

use gainsay_base::{Diagnostic, Edit, MAX_NESTING, Parser, Span};

pub(crate) use habits::{foreign, unsupported};
pub(crate) use piece::{Piece, Role, cut};
pub(crate) use section::Section;
pub(crate) use tree::{Node, NodeId, Operator, Set, Shape, Statement, Syntax, Type};

use token::{TEMPORAL, Token};

/// Parses a piece as a statement of a section, with repairs where it has errors.
pub(crate) fn parse(parser: &mut Parser, piece: &Piece, section: Section) -> Syntax {
    let mut syntax = Syntax {
        text: Arc::clone(&piece.text),
        section,
        span: piece.span,
        statements: Vec::new(),
        nodes: Vec::new(),
        errors: Vec::new(),
        guessed: true,
    };
    if let Some(span) = too_deep(&piece.text, section) {
        syntax.errors.push(nesting_error(span));
        return syntax;
    }
    let mut tokens = Vec::with_capacity(piece.span.range().len() / 3);
    tokens.extend(token::code(&piece.text));
    if let Some(last) = tokens.iter().rfind(|token| token.text != ";") {
        syntax.span.end = last.span.end;
    }
    // This start of a formula of LDL could pass for a comparison.
    if let [Token { text: "LDL", .. }, Token { text: "<", .. }, ..] = tokens[..]
        && let Some(error) = habits::dialect(&tokens, section)
    {
        syntax.errors.push(error);
        return syntax;
    }
    let mut draft = Draft::new(&tokens, section);
    let tree = if let Some(tree) = parser.parse(&draft.text()) {
        syntax.guessed = false;
        Some(tree)
    } else {
        repair::repair(parser, &mut draft, &tokens, &mut syntax)
    };
    match tree.map(|tree| build::build(&tree, tokens.len(), |span| draft.place(span))) {
        Some(Ok((statements, nodes))) => (syntax.statements, syntax.nodes) = (statements, nodes),
        Some(Err(span)) => {
            syntax.errors.push(nesting_error(span));
            syntax.guessed = true;
        }
        None => {}
    }
    syntax
}

/// What tree-sitter is given: a statement inside its section, on one line and with its repairs.
#[derive(Clone)]
struct Draft {
    section: Section,
    /// The length of the heading.
    start: u32,
    /// The piece up to its last token, with spaces for all that is not a token.
    code: String,
    /// In order of position.
    repairs: Vec<Edit>,
}

impl Draft {
    fn new(tokens: &[Token], section: Section) -> Self {
        let mut code =
            String::with_capacity(tokens.last().map_or(0, |last| last.span.end as usize));
        for token in tokens {
            code.extend(std::iter::repeat_n(' ', token.span.start as usize - code.len()));
            code.push_str(token.text);
        }
        let start = Self::heading(section).map(str::len).iter().sum::<usize>() as u32;
        Self { section, start, code, repairs: Vec::new() }
    }

    fn heading(section: Section) -> [&'static str; 3] {
        if section.is_statement() { [""; 3] } else { [section.keyword(), section.colon(), " "] }
    }

    fn text(&self) -> String {
        let mut text = String::with_capacity(self.code.len() + 32);
        text.extend(Self::heading(self.section));
        let mut done = 0;
        for Edit { span, text: new } in &self.repairs {
            text.extend([&self.code[done..span.start as usize], " ", new, " "]);
            done = span.end as usize;
        }
        text.push_str(&self.code[done..]);
        if !self.section.is_statement() {
            text.extend([" end ", self.section.keyword()]);
        }
        text
    }

    /// Maps a span of [`Self::text`] to the piece. What a repair put in maps to what it took out.
    fn place(&self, span: Span) -> Span {
        let place = |offset: u32, inside: fn(Span) -> u32| {
            let mut offset = offset.saturating_sub(self.start);
            for Edit { span, text } in &self.repairs {
                let Some(past) = offset.checked_sub(span.start + 1) else { break };
                let Some(past) = past.checked_sub(text.len() as u32 + 1) else {
                    return inside(*span);
                };
                offset = span.end + past;
            }
            offset.min(self.code.len() as u32)
        };
        Span { start: place(span.start, |span| span.start), end: place(span.end, |span| span.end) }
    }
}

/// Finds plain cases of nesting past the limit, before any time or memory goes into parsing.
fn too_deep<'a>(text: &'a str, section: Section) -> Option<Span> {
    if text.len() <= MAX_NESTING {
        return None;
    }
    // The links of the chain so far and its last operator, here and outside each open bracket.
    let (mut chain, mut outer) = ((0, ""), Vec::new());
    let (mut prefixes, mut previous) = (0, "");
    let past_limit = |token: &Token<'a>| {
        let is_prefix = matches!(token.text, "!" | "~" | "-") || TEMPORAL.contains(&token.text);
        prefixes = if is_prefix { prefixes + 1 } else { 0 };
        match token.text {
            "(" => outer.push(std::mem::take(&mut chain)),
            ")" => chain = outer.pop().unwrap_or_default(),
            "U" if section.has_formulas() && !matches!(previous, "." | "U") => {
                chain = (if chain.1 == "U" { chain.0 + 1 } else { 0 }, "U");
            }
            "|" | "^" if chain.1 != "U" => {
                chain = (chain.0 + usize::from(chain.1 != token.text), token.text);
            }
            "and" | "or" | "->" | "if" | "=" | "<>" | "!=" => chain = (0, ""),
            _ => {}
        }
        previous = token.text;
        // A name or a subtraction at either end can make a run look longer than it is.
        outer.len() > MAX_NESTING || prefixes.max(chain.0) > MAX_NESTING + 2
    };
    token::code(text).find(past_limit).map(|token| token.span)
}

fn nesting_error(span: Span) -> Diagnostic {
    let message = format!("this is nested more than {MAX_NESTING} levels deep, which is the limit");
    Diagnostic::error("limit", span, message)
}
