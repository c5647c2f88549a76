//! Groups the pieces of a text into sections and agents.
//!
//! This looks only at the roles of the pieces, so it is quick enough to run again after any edit.

mod reader;
mod rules;

use std::ops::Range;

use gainsay_base::{Diagnostic, Source, Span};

use super::syntax::{Piece, Section};
use crate::model::AgentId;

/// The structure of a text. Numbers are indices of pieces.
#[derive(Default)]
pub(crate) struct Layout {
    /// The Environment, then the model's other agents, then those that repeat a name.
    pub agents: Vec<Agent>,
    /// How many of the agents are in the model.
    pub live: usize,
    /// The agents that stand in the text, in order of position.
    pub written: Vec<AgentId>,
    /// Every section but the agents, in order of position.
    pub blocks: Vec<Block>,
    pub diagnostics: Vec<Diagnostic>,
    /// Statements whose errors would only repeat one of the layout's.
    pub muted: Vec<usize>,
    /// Whether agents, groups or propositions may be hidden in text that could not be placed.
    pub damaged: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Agent {
    /// Empty if it is missing.
    pub name: String,
    /// From its heading to its `end`; empty for an Environment that is left out.
    pub pieces: Range<usize>,
    /// Indices into the layout's blocks.
    pub blocks: Range<usize>,
    /// Whether declarations may be hidden in text that could not be placed.
    pub damaged: bool,
}

/// A section.
#[derive(Clone)]
pub(crate) struct Block {
    pub section: Section,
    pub agent: Option<AgentId>,
    /// From its heading to its `end`, or as much of that as there is.
    pub pieces: Range<usize>,
    /// Its statements.
    pub lines: Range<usize>,
}

/// A text as the layout sees it.
#[derive(Clone, Copy)]
pub(crate) struct Pieces<'a> {
    pub source: &'a Source,
    pub list: &'a [Piece],
}

impl Layout {
    pub(crate) fn new(pieces: Pieces) -> Self {
        let mut layout = reader::read(pieces);
        rules::check(&mut layout, pieces);
        layout
    }

    /// The blocks of an agent or, without one, those outside the agents.
    pub(crate) fn blocks_of(&self, agent: Option<AgentId>) -> impl Iterator<Item = &Block> {
        let all = 0..self.blocks.len();
        let range = agent.map_or(all, |agent| self.agents[agent as usize].blocks.clone());
        self.blocks[range].iter().filter(move |block| block.agent == agent)
    }

    pub(crate) fn block(&self, agent: Option<AgentId>, section: Section) -> Option<&Block> {
        self.blocks_of(agent).find(|block| block.section == section)
    }

    /// The statements of a section, also if it is there twice.
    pub(crate) fn lines(
        &self,
        agent: Option<AgentId>,
        section: Section,
    ) -> impl Iterator<Item = usize> {
        let blocks = self.blocks_of(agent).filter(move |block| block.section == section);
        blocks.flat_map(|block| block.lines.clone())
    }

    pub(crate) fn block_at(&self, piece: usize) -> Option<&Block> {
        let index = self.blocks.partition_point(|block| block.pieces.end <= piece);
        self.blocks.get(index).filter(|block| block.pieces.contains(&piece))
    }

    pub(crate) fn agent_at(&self, piece: usize) -> Option<AgentId> {
        let pieces = |id: AgentId| &self.agents[id as usize].pieces;
        let index = self.written.partition_point(|&id| pieces(id).end <= piece);
        self.written.get(index).copied().filter(|&id| pieces(id).contains(&piece))
    }
}

impl Pieces<'_> {
    /// Moves a span from a piece to the whole text.
    pub(crate) fn place(&self, piece: usize, span: Span) -> Span {
        span.shifted(self.source.start(piece))
    }

    /// From a piece's first token to its last.
    pub(crate) fn span(&self, piece: usize) -> Span {
        self.place(piece, self.list[piece].span)
    }

    pub(crate) fn first(&self, piece: usize) -> Span {
        self.place(piece, self.list[piece].first)
    }

    pub(crate) fn last(&self, piece: usize) -> Span {
        self.place(piece, self.list[piece].last)
    }

    /// From the first token of some pieces to their last.
    pub(crate) fn extent(&self, pieces: &Range<usize>) -> Span {
        self.span(pieces.start).to(self.span(pieces.end - 1))
    }

    /// A line end, and the indentation of the line that a piece's first token is on.
    pub(crate) fn new_line(&self, piece: usize) -> String {
        let rope = self.source.rope();
        let line = rope.line(rope.byte_to_line(self.first(piece).start as usize));
        let indentation = line.chars().take_while(|character| matches!(character, ' ' | '\t'));
        self.source.line_end().chars().chain(indentation).collect()
    }
}
