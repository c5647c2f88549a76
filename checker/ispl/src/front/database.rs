//! The inputs of the salsa queries, and how they are kept in step with the text.

use std::sync::Arc;

use gainsay_base::{Parser, Splice};
use salsa::Setter;

use super::layout::Layout;
use super::syntax::{self, Piece, Section, Syntax};
use crate::model::AgentId;

pub(crate) type Db<'a> = &'a dyn salsa::Database;

/// A statement, and the agent that it stands in.
#[salsa::input(debug)]
pub(crate) struct Line {
    pub content: (Arc<Syntax>, Option<Agent>),
}

/// The statements that declare an agent's names. Its other lines are no part of this.
#[salsa::input(debug)]
pub(crate) struct Agent {
    #[returns(copy)]
    pub id: AgentId,
    pub name: String,
    /// The Obsvars and then the Vars.
    pub variables: Declarations,
    pub lobsvars: Declarations,
    pub actions: Declarations,
}

/// The statements that declare the names outside the agents.
#[salsa::input(singleton)]
pub(crate) struct File {
    /// The agents of the model.
    pub agents: (Vec<Agent>, bool),
    pub semantics: Declarations,
    pub propositions: Declarations,
    pub groups: Declarations,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declarations {
    pub lines: Vec<Line>,
    /// Whether more could be hidden by an error in the layout.
    pub damaged: bool,
}

/// The database, with the input that stands for each piece.
pub(crate) struct Store {
    pub db: salsa::DatabaseImpl,
    /// For each piece that is a statement in a section.
    pub lines: Vec<Option<Slot>>,
    pub agents: Vec<Agent>,
    /// salsa never frees an input, so those of removed pieces are used again.
    spare: Vec<Line>,
    parser: Parser,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub line: Line,
    site: (Section, Option<Agent>),
}

/// Sets a field of an input, unless it has the value already.
macro_rules! update {
    ($db:expr, $input:expr, $get:ident, $set:ident, $value:expr) => {
        let value = $value;
        if *$input.$get($db) != value {
            $input.$set($db).to(value);
        }
    };
}

impl Store {
    pub(crate) fn new(pieces: usize) -> Self {
        let db = salsa::DatabaseImpl::new();
        let none = Declarations::default;
        File::new(&db, (Vec::new(), false), none(), none(), none());
        let parser = Parser::new(gainsay_grammar::ISPL);
        Self { db, lines: vec![None; pieces], agents: Vec::new(), spare: Vec::new(), parser }
    }

    /// Forgets the pieces that an edit removed.
    pub(crate) fn splice(&mut self, splice: &Splice) {
        let fresh = std::iter::repeat_n(None, splice.inserted.len());
        // In reverse, so that an edited statement gets its own input back.
        let removed = self.lines.splice(splice.removed.clone(), fresh).flatten().rev();
        self.spare.extend(removed.map(|slot| slot.line));
    }

    /// Parses the statements that are new or have moved to another section, and sets the inputs.
    pub(crate) fn update(&mut self, pieces: &[Piece], layout: &Layout) {
        let none = Declarations::default;
        for id in self.agents.len()..layout.agents.len() {
            let agent = Agent::new(&self.db, id as AgentId, String::new(), none(), none(), none());
            self.agents.push(agent);
        }
        let mut done = 0;
        for block in &layout.blocks {
            self.release(done..block.lines.start);
            done = block.lines.end;
            let site = (block.section, block.agent.map(|id| self.agents[id as usize]));
            for index in block.lines.clone() {
                if self.lines[index].is_none_or(|slot| slot.site != site) {
                    self.parse(index, &pieces[index], site);
                }
            }
        }
        self.release(done..pieces.len());
        self.declare(layout);
    }

    fn release(&mut self, pieces: std::ops::Range<usize>) {
        let slots = self.lines[pieces].iter_mut().filter_map(Option::take);
        self.spare.extend(slots.map(|slot| slot.line));
    }

    fn parse(&mut self, index: usize, piece: &Piece, site: (Section, Option<Agent>)) {
        // A statement that has only changed its agent keeps its syntax.
        let syntax = match self.lines[index] {
            Some(slot) if slot.site.0 == site.0 => Arc::clone(&slot.line.content(&self.db).0),
            _ => Arc::new(syntax::parse(&mut self.parser, piece, site.0)),
        };
        let content = (syntax, site.1);
        let line = match self.lines[index].map(|slot| slot.line).or_else(|| self.spare.pop()) {
            Some(line) => {
                line.set_content(&mut self.db).to(content);
                line
            }
            None => Line::new(&self.db, content),
        };
        self.lines[index] = Some(Slot { line, site });
    }

    fn declare(&mut self, layout: &Layout) {
        let Self { db, lines, agents, .. } = self;
        let declarations = |agent, sections: &[Section], damaged| {
            let pieces = sections.iter().flat_map(|&section| layout.lines(agent, section));
            Declarations { lines: pieces.filter_map(|it| Some(lines[it]?.line)).collect(), damaged }
        };
        for ((id, written), agent) in (0..).zip(&layout.agents).zip(&*agents) {
            let of = |sections| declarations(Some(id), sections, written.damaged);
            let mut actions = of(&[Section::Actions]);
            actions.damaged |= actions.lines.is_empty() && !written.pieces.is_empty();
            update!(db, agent, name, set_name, written.name.clone());
            update!(db, agent, variables, set_variables, of(&[Section::Obsvars, Section::Vars]));
            update!(db, agent, lobsvars, set_lobsvars, of(&[Section::Lobsvars]));
            update!(db, agent, actions, set_actions, actions);
        }
        let file = File::get(db);
        let of = |section| declarations(None, &[section], layout.damaged);
        let mut propositions = of(Section::Evaluation);
        propositions.damaged |= layout.block(None, Section::Evaluation).is_none();
        update!(db, file, agents, set_agents, (agents[..layout.live].to_vec(), layout.damaged));
        update!(db, file, semantics, set_semantics, of(Section::Semantics));
        update!(db, file, propositions, set_propositions, propositions);
        update!(db, file, groups, set_groups, of(Section::Groups));
    }
}
