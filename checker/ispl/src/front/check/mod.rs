//! Resolves the names of one statement, checks its types, and gives its part of the model.

mod condition;
mod declaration;
mod formula;
mod line;
mod name;
mod precedence;
mod term;

use std::sync::Arc;

use gainsay_base::{Diagnostic, Key, Payload, Property, Span};

use super::database::{Agent, Db, Line};
use super::scope::{self, Directory, Variables};
use super::syntax::{NodeId, Section, Statement, Syntax};
use crate::model::{
    AgentId, Condition, EvolutionLine, Formula, Group, Logic, Proposition, ProtocolLine, Query,
    Semantics, VarId, Variable,
};

/// All that is known about one piece. Spans count from its start.
pub(crate) struct Checked {
    pub syntax: Arc<Syntax>,
    /// Stands for nothing if the text has an error.
    pub meaning: Meaning,
    /// The fingerprint of the meaning.
    pub key: Key,
    /// For a line of the Formulae, without what directives and options add.
    pub property: Option<Property>,
    pub problems: Vec<Problem>,
    /// In order of position.
    pub mentions: Vec<Mention>,
    /// Enumerations that it compares or copies, and that so share their values.
    pub links: Vec<(VarId, VarId)>,
}

/// A statement's part of the model.
#[derive(Hash)]
pub(crate) enum Meaning {
    /// For a repeated variable, which is ignored.
    Nothing,
    Semantics(Semantics),
    /// With whether it is an Obsvar.
    Variable(Variable, bool),
    Observes(Vec<VarId>),
    Red(Condition),
    Actions(Vec<String>),
    Protocol(ProtocolLine),
    Evolution(EvolutionLine),
    Proposition(Arc<Proposition>),
    Initial(Arc<Condition>),
    Group(Group),
    Fairness(Formula),
    Query(Arc<Query>),
}

/// Something that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    Agent(AgentId),
    Variable(VarId),
    Value(VarId, u32),
    Action(AgentId, u32),
    Proposition(u32),
    Group(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub span: Span,
    pub entity: Entity,
    pub declares: bool,
}

/// A diagnostic, and what to add to it from the rest of the text when it is reported.
pub(crate) struct Problem {
    pub diagnostic: Diagnostic,
    pub advice: Option<Advice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Advice {
    /// The offending text is an unknown name: suggest another, or to declare it.
    Unknown(Wanted),
    /// Offer to add the variable to the agent's Lobsvars.
    Observe(AgentId, VarId),
    /// Point at the declaration that counts.
    See(Entity),
}

/// What an unknown name should have been.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wanted {
    Agent,
    Group,
    Proposition,
    Action(AgentId),
    /// A variable after its agent's name.
    Member(AgentId),
    /// A variable without an agent's name, inside this agent or outside all.
    Bare(Option<AgentId>),
    Value(VarId),
}

#[salsa::tracked(no_eq)]
pub(crate) fn check(db: &dyn salsa::Database, line: Line) -> Arc<Checked> {
    let (syntax, agent) = line.content(db);
    Arc::new(Checker { line: Some(line), ..Checker::new(db, syntax, *agent) }.run())
}

/// A hint about something that we read and MCMAS does not.
pub(crate) fn extension(span: Span, what: impl AsRef<str>) -> Diagnostic {
    Diagnostic::hint("extension", span, format!("MCMAS would refuse {}", what.as_ref()))
}

/// After an error, its methods give any value of the right type, and the walk goes on.
pub(crate) struct Checker<'a> {
    db: Db<'a>,
    syntax: &'a Arc<Syntax>,
    line: Option<Line>,
    /// The agent that the statement stands in.
    home: Option<Home<'a>>,
    directory: Option<&'a Directory>,
    /// The tables that were looked up last, because asking salsa costs more than a name does.
    recent: Option<Home<'a>>,
    logic: Logic,
    /// Whether the walk is on the right side of an assignment.
    assigning: bool,
    problems: Vec<Problem>,
    mentions: Vec<Mention>,
    links: Vec<(VarId, VarId)>,
}

#[derive(Clone, Copy)]
struct Home<'a> {
    id: AgentId,
    agent: Agent,
    variables: &'a Variables,
}

impl<'a> Home<'a> {
    fn of(db: Db<'a>, agent: Agent) -> Self {
        let variables = scope::variables(db, agent);
        Self { id: variables.agent, agent, variables }
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn new(db: Db<'a>, syntax: &'a Arc<Syntax>, agent: Option<Agent>) -> Self {
        Self {
            db,
            syntax,
            line: None,
            home: agent.map(|agent| Home::of(db, agent)),
            directory: None,
            recent: None,
            logic: Logic::Ctl,
            assigning: false,
            problems: Vec::new(),
            mentions: Vec::with_capacity(syntax.nodes.len() * 3 / 4),
            links: Vec::new(),
        }
    }

    pub(crate) fn run(mut self) -> Checked {
        let syntax = self.syntax;
        let mut meaning = Meaning::Nothing;
        for (nth, statement) in syntax.statements.iter().enumerate() {
            meaning = self.statement(statement, nth);
        }
        if syntax.guessed {
            self.problems.clear();
        }
        for error in &syntax.errors {
            self.report(error.clone());
        }
        self.mentions.sort_unstable_by_key(|mention| mention.span);
        let key = Key::of(&meaning);
        let property = match &meaning {
            Meaning::Query(query) => {
                let (span, query) = (syntax.span, Payload::with_key(key, Arc::clone(query)));
                Some(Property {
                    text: syntax.one_line(span),
                    span,
                    name: None,
                    expect: None,
                    query,
                })
            }
            _ => None,
        };
        let Self { problems, mentions, links, .. } = self;
        Checked { syntax: Arc::clone(syntax), meaning, key, property, problems, mentions, links }
    }

    fn statement(&mut self, statement: &'a Statement, nth: usize) -> Meaning {
        let section = self.syntax.section;
        match (statement, self.home) {
            (&Statement::Semantics(name), _) => self.semantics(name),
            (Statement::Lobsvars(set), _) => self.lobsvars(set),
            (Statement::Actions(set), Some(home)) => self.actions(home, set),
            (Statement::Declaration { name, domain }, Some(home)) => {
                self.declaration(home, *name, domain, nth)
            }
            (Statement::Protocol { condition, actions }, Some(home)) => {
                self.protocol_line(home, *condition, actions)
            }
            (&Statement::Evolution { assignments, condition }, Some(home)) => {
                self.evolution_line(home, assignments, condition)
            }
            (&Statement::Condition(node), Some(_)) => Meaning::Red(self.condition(node)),
            (&Statement::Condition(node), None) => Meaning::Initial(Arc::new(self.condition(node))),
            (&Statement::Proposition { name, condition }, _) => {
                self.proposition(name, condition, nth)
            }
            (Statement::Group { name, members }, _) => self.group(*name, members, nth),
            (&Statement::Formula { logic, body }, _) if section == Section::Fairness => {
                Meaning::Fairness(self.fairness(logic, body))
            }
            (&Statement::Formula { logic, body }, _) => {
                Meaning::Query(Arc::new(self.query(logic, body)))
            }
            (_, None) => unreachable!("the layout puts an agent around an agent's sections"),
        }
    }

    fn text(&self, span: Span) -> &'a str {
        self.syntax.slice(span)
    }

    fn span(&self, node: NodeId) -> Span {
        self.syntax[node].span
    }

    /// A node's text for a message.
    fn quote(&self, node: NodeId) -> String {
        self.syntax.excerpt(self.span(node))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.problems.push(Problem { diagnostic, advice: None });
    }

    fn advise(&mut self, diagnostic: Diagnostic, advice: Advice) {
        self.problems.push(Problem { diagnostic, advice: Some(advice) });
    }

    fn type_error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error("type", span, message));
    }

    fn mention(&mut self, span: Span, entity: Entity) {
        self.mentions.push(Mention { span, entity, declares: false });
    }

    fn declare(&mut self, span: Span, entity: Entity) {
        self.mentions.push(Mention { span, entity, declares: true });
    }
}
