//! Definition, references, highlights and rename, all from the places that spell a name.

use std::collections::HashMap;

use gainsay_base::{Document, Span, Symbol};
use itertools::Itertools;
use tower_lsp_server::ls_types::{
    DocumentHighlight, DocumentHighlightKind, Location, Range, ReferenceContext, TextEdit,
    WorkspaceEdit,
};

use crate::lsp::file::File;

pub(in crate::lsp) fn definitions(
    file: &File,
    document: &dyn Document,
    offset: u32,
) -> Option<Vec<Location>> {
    Some(
        document
            .symbol_at(offset)?
            .definitions
            .into_iter()
            .map(|span| file.location(span))
            .collect(),
    )
}

pub(in crate::lsp) fn references(
    file: &File,
    document: &dyn Document,
    offset: u32,
    context: ReferenceContext,
) -> Option<Vec<Location>> {
    let mut symbol = document.symbol_at(offset)?;
    if !context.include_declaration {
        symbol.definitions.clear();
    }
    Some(places(&symbol).map(|span| file.location(span)).collect())
}

pub(in crate::lsp) fn highlights(
    file: &File,
    document: &dyn Document,
    offset: u32,
) -> Option<Vec<DocumentHighlight>> {
    let Symbol { definitions, uses, .. } = document.symbol_at(offset)?;
    let all = [(definitions, DocumentHighlightKind::WRITE), (uses, DocumentHighlightKind::READ)];
    let highlight =
        |span, kind| DocumentHighlight { range: file.text.range(span), kind: Some(kind) };
    Some(
        all.into_iter()
            .flat_map(|(spans, kind)| spans.into_iter().map(move |it| highlight(it, kind)))
            .collect(),
    )
}

/// The name under the cursor.
pub(in crate::lsp) fn name_range(
    file: &File,
    document: &dyn Document,
    offset: u32,
) -> Option<Range> {
    let span = places(&document.symbol_at(offset)?).find(|span| span.touches(offset))?;
    Some(file.text.range(span))
}

pub(in crate::lsp) fn rename(
    file: &File,
    document: &dyn Document,
    offset: u32,
    name: &str,
) -> Result<WorkspaceEdit, String> {
    document.check_rename(offset, name)?;
    let symbol = document.symbol_at(offset).ok_or("there is no name here")?;
    let edits = places(&symbol).map(|span| TextEdit::new(file.text.range(span), name.into()));
    Ok(WorkspaceEdit::new(HashMap::from([(file.uri.clone(), edits.collect())])))
}

fn places(symbol: &Symbol) -> impl Iterator<Item = Span> + use<> {
    symbol.definitions.iter().chain(&symbol.uses).copied().sorted().dedup()
}
