//! Runs tree-sitter on one piece of a text at a time.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use tree_sitter::{InputEdit, Language, LogType, ParseOptions, ParseState, Point, Tree};

/// A shorter text is parsed anew faster than its old tree can be edited and reused.
const WORTH_REUSING: usize = 512;

/// A parser that gives either a tree without errors or the place of the first error.
///
/// tree-sitter's own recovery is never used: its result depends on earlier edits, and its error
/// nodes often start well before the mistake. Texts must have their line ends blanked out.
pub struct Parser {
    parser: tree_sitter::Parser,
    /// The last long text that parsed. The next is likely an edit of it, and reuses its tree.
    last: Option<(String, Tree)>,
}

impl Parser {
    /// A parser for one grammar.
    pub fn new(language: impl Into<Language>) -> Self {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&language.into()).expect("the grammars match the library's version");
        Self { parser, last: None }
    }

    /// The tree, unless the text has an error.
    pub fn parse(&mut self, text: &str) -> Option<Tree> {
        self.parse_until(text, ParseState::has_error)
    }

    /// The tree, or else the end of the last token that a valid text could go on from.
    ///
    /// This is slower than [`Self::parse`], as only tree-sitter's log tells where it got stuck.
    pub fn parse_or_locate(&mut self, text: &str) -> Result<Tree, usize> {
        let progress = Arc::new((AtomicUsize::new(0), AtomicBool::new(false)));
        let ((offset, stuck), logged) = (&*progress, Arc::clone(&progress));
        self.parser.set_logger(Some(Box::new(move |kind, message| {
            let (offset, stuck) = &*logged;
            if kind == LogType::Lex || stuck.load(Relaxed) {
                return;
            }
            if message.starts_with("detect_error") {
                stuck.store(true, Relaxed);
            } else if message.starts_with("process")
                && let Some(Ok(column)) = message.rsplit(':').next().map(str::parse)
            {
                offset.store(column, Relaxed);
            }
        })));
        let tree = self.parse_until(text, |_| stuck.load(Relaxed));
        self.parser.set_logger(None);
        tree.ok_or_else(|| offset.load(Relaxed))
    }

    fn parse_until(&mut self, text: &str, stop: impl Fn(&ParseState) -> bool) -> Option<Tree> {
        let is_long = text.len() >= WORTH_REUSING;
        let old = self.last.as_ref().filter(|_| is_long).and_then(|(old, tree)| {
            let edit = difference(old.as_bytes(), text.as_bytes());
            (edit.new_end_byte - edit.start_byte < text.len() / 2).then(|| {
                let mut tree = tree.clone();
                tree.edit(&edit);
                tree
            })
        });
        let mut progress = |state: &ParseState| {
            if stop(state) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset, _| text.as_bytes().get(offset..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, old.as_ref(), Some(options));
        if tree.is_none() {
            self.parser.reset();
        }
        let tree = tree.filter(|tree| !tree.root_node().has_error())?;
        if is_long {
            self.last = Some((text.to_owned(), tree.clone()));
        }
        Some(tree)
    }
}

/// The one edit that turns `old` into `new`.
fn difference(old: &[u8], new: &[u8]) -> InputEdit {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tails = old[start..].iter().rev().zip(new[start..].iter().rev());
    let tail = tails.take_while(|(old, new)| old == new).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: Point::new(0, start),
        old_end_position: Point::new(0, old_end),
        new_end_position: Point::new(0, new_end),
    }
}
