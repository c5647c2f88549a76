//! Finds the tokens of any text, for the work that must go on where tree-sitter finds no tree:
//! cutting the text into pieces, explaining errors and completing.

use gainsay_base::Span;

/// A token or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    Symbol,
    Comment,
    /// Characters that ISPL has no use for.
    Foreign,
}

/// The tokens of a text, with its comments.
#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

/// The words that cannot be names.
pub(crate) const KEYWORDS: &[&str] = &[
    "Semantics",
    "Agent",
    "Obsvars",
    "Lobsvars",
    "Vars",
    "RedStates",
    "GreenStates",
    "Actions",
    "Action",
    "Protocol",
    "Other",
    "Evolution",
    "Evaluation",
    "InitStates",
    "Groups",
    "Fairness",
    "Formulae",
    "end",
    "boolean",
    "true",
    "false",
    "if",
    "and",
    "or",
    "CTL*",
];

/// The temporal operators that stand before one operand.
pub(crate) const TEMPORAL: &[&str] = &["AG", "AF", "AX", "EG", "EF", "EX", "A", "E", "G", "F", "X"];

/// The operators that take an agent or a group, and a formula.
pub(crate) const MODAL: &[&str] = &["K", "GK", "GCK", "DK", "O"];

/// Whether MCMAS reserves a word that can be a name here.
pub(crate) fn is_reserved_by_mcmas(word: &str) -> bool {
    TEMPORAL.contains(&word)
        || MODAL.contains(&word)
        || matches!(word, "U" | "LTL" | "MA" | "SA" | "MultiAssignment" | "SingleAssignment")
}

/// The tokens of a text, without its comments.
pub(crate) fn code(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    Tokens::new(text).filter(|token| token.kind != Kind::Comment)
}

/// Whether there is a line end in a text.
pub(crate) fn breaks_line(text: &str) -> bool {
    text.bytes().any(is_line_end)
}

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Token<'_> {
    /// Whether it is a word that can be a name.
    pub(crate) fn is_name(&self) -> bool {
        self.kind == Kind::Word && !KEYWORDS.contains(&self.text)
    }
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let mut rest = &self.text.as_bytes()[self.offset..];
        while let [b' ' | b'\t' | b'\n' | b'\r' | b'\x0c', tail @ ..]
        | [0xef, 0xbb, 0xbf, tail @ ..] = rest
        {
            rest = tail;
        }
        let run = |test: fn(u8) -> bool| rest.iter().take_while(|&&byte| test(byte)).count();
        let (kind, length) = match rest {
            [] => return None,
            [b'C', b'T', b'L', b'*', ..] => (Kind::Word, 4),
            [b'a'..=b'z' | b'A'..=b'Z', ..] => {
                (Kind::Word, run(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
            }
            [b'0'..=b'9', ..] => (Kind::Number, run(|byte| byte.is_ascii_digit())),
            // Other languages' comments are errors, but their words must not be taken for code.
            [b'-', b'-', ..] | [b'/', b'/', ..] | [b'#', ..] if !rest.starts_with(b"#PR") => {
                (Kind::Comment, run(|byte| !is_line_end(byte)))
            }
            [b'/', b'*', inside @ ..] => {
                let end = inside.windows(2).position(|pair| pair == b"*/");
                (Kind::Comment, end.map_or(rest.len(), |end| end + 4))
            }
            [b'<' | b'>' | b'!', b'=', ..] | [b'<' | b'-', b'>', ..] | [b'.', b'.', ..] => {
                (Kind::Symbol, 2)
            }
            [first, ..] if b"(){}<>=!:,.;+-*/&|~^".contains(first) => (Kind::Symbol, 1),
            [first, ..] => (Kind::Foreign, first.leading_ones().max(1) as usize),
        };
        let start = self.text.len() - rest.len();
        self.offset = start + length;
        Some(Token {
            kind,
            text: &self.text[start..self.offset],
            span: (start..self.offset).into(),
        })
    }
}
