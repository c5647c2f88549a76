//! The keystroke path: from a text to its diagnostics, its model and what an editor shows.
//!
//! The text is kept cut into pieces: headings, statements and `end` lines. After an edit,
//! [`layout`] groups them into sections, [`syntax`] parses the statements that are new, and salsa
//! has [`check`] run again for those whose text, or whose tables in [`scope`], have changed.

#![expect(dead_code, reason = "the editor features will read these")]

mod check;
mod database;
mod directives;
mod layout;
mod plan;
mod report;
mod scope;
mod syntax;
mod view;

use std::cell::{OnceCell, RefCell};

use gainsay_base::{
    Anchor, Completion, Diagnostic, Document, Edit, Hover, Note, Options, Outline, Plan, Property,
    Source, Span, Symbol, SymbolKind,
};
use ropey::Rope;

use crate::model::Place;
use database::Store;
use layout::Pieces;
use syntax::Piece;
use view::{Analysis, View};

/// An ISPL text that is being edited.
pub(crate) struct Text {
    source: Source,
    pieces: Vec<Piece>,
    options: Options,
    store: RefCell<Store>,
    /// Made at the first question after an edit, so that a run of edits is analysed once.
    analysis: OnceCell<Analysis>,
}

impl Text {
    pub(crate) fn new(text: &str, options: Options) -> Self {
        let (source, texts) = Source::new(text, syntax::cut);
        let store = RefCell::new(Store::new(texts.len()));
        let pieces = texts.into_iter().map(Piece::new).collect();
        Self { source, pieces, options, store, analysis: OnceCell::new() }
    }

    fn view(&self) -> View<'_> {
        let pieces = Pieces { source: &self.source, list: &self.pieces };
        let analysis =
            self.analysis.get_or_init(|| Analysis::new(pieces, &mut self.store.borrow_mut()));
        let (options, store) = (self.options, self.store.borrow());
        View { pieces, options, store, analysis, layout: &analysis.layout }
    }
}

impl Document for Text {
    fn text(&self) -> &Rope {
        self.source.rope()
    }

    fn edit(&mut self, edit: &Edit) {
        let splice = self.source.edit(edit);
        self.store.get_mut().splice(&splice);
        self.pieces.splice(splice.removed, splice.inserted.into_iter().map(Piece::new));
        self.analysis.take();
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.view().diagnostics()
    }

    fn allows(&self, code: &str, span: Span) -> bool {
        self.view().allows(code, span)
    }

    fn plan(&self) -> Option<Plan> {
        self.view().plan()
    }

    fn parse_properties(&self, text: &str) -> Result<Vec<Property>, Vec<Diagnostic>> {
        self.view().parse_properties(text)
    }

    fn locate(&self, anchor: Anchor) -> Option<Span> {
        self.view().locate(Place::of(anchor)?)
    }

    fn symbol_at(&self, _offset: u32) -> Option<Symbol> {
        None
    }

    fn names(&self) -> Vec<(Span, SymbolKind)> {
        Vec::new()
    }

    fn check_rename(&self, _offset: u32, _name: &str) -> Result<(), String> {
        Err("there is no name here".into())
    }

    fn outline(&self) -> Vec<Outline> {
        Vec::new()
    }

    fn complete(&self, _offset: u32) -> Vec<Completion> {
        Vec::new()
    }

    fn hover(&self, _offset: u32) -> Option<Hover> {
        None
    }

    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn format(&self) -> Option<String> {
        None
    }
}
