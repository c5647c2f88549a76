//! What an ISPL text means: resolved, typed, and free of spans.
//!
//! The front end builds this and the engine reads it. Everything here is well formed: indices are
//! in range, operands have the right types, and nesting is within [`gainsay_base::MAX_NESTING`].

mod expression;
mod formula;
mod place;
mod print;
mod question;
mod walk;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use expression::{Arithmetic, Comparison, Condition, Number, Value};
pub use formula::{Formula, Knower, Logic, Quantifier, Query, Temporal};
pub use place::Place;
pub use print::{Printer, quote};
pub use question::Question;
pub use walk::Input;

/// An index into [`Model::agents`].
pub type AgentId = u32;

/// The Environment, which is there even if the text leaves it out.
pub const ENVIRONMENT: AgentId = 0;

/// A variable: its agent, and an index into that agent's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VarId(pub AgentId, pub u32);

/// An interpreted system. Parts are shared, so that an edit rebuilds only what it touches.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Model {
    /// How evolution lines combine.
    pub semantics: Semantics,
    /// The Environment, then the others as written.
    pub agents: Vec<Arc<Agent>>,
    /// The Evaluation section. Of two with one name, formulas refer to the later.
    pub propositions: Vec<Arc<Proposition>>,
    /// What holds in the initial states.
    pub initial: Arc<Condition>,
    /// The Groups section. Of two with one name, formulas refer to the later.
    pub groups: Vec<Group>,
    /// State formulas, without coalitions, that a fair path meets infinitely often.
    pub fairness: Vec<Formula>,
}

/// How evolution lines combine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Semantics {
    /// Each agent fires one of its lines that hold.
    #[default]
    MultiAssignment,
    /// Each variable fires one of its lines that hold. A line has one assignment.
    SingleAssignment,
}

/// An agent or the Environment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Agent {
    /// Its name.
    pub name: String,
    /// Its own variables; for the Environment, the Obsvars and then the Vars.
    pub variables: Vec<Variable>,
    /// The Environment's variables that it sees: the Obsvars and its Lobsvars, without repeats.
    /// Empty for the Environment.
    pub observes: Vec<VarId>,
    /// Its red states; without a condition, none is red.
    pub red: Option<Condition>,
    /// Its actions, without repeats. Only the Environment may have none, and then never blocks.
    pub actions: Vec<String>,
    /// Its protocol. An Environment without a line may take any of its actions.
    pub protocol: Vec<ProtocolLine>,
    /// Its evolution.
    pub evolution: Vec<EvolutionLine>,
}

/// A declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub domain: Domain,
}

/// The values of a variable, which are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Domain {
    /// `false`, then `true`.
    Boolean,
    /// From the first bound to the second, which is not smaller. Both fit in 32 bits.
    Range(i64, i64),
    /// At least one name, without repeats.
    Enumeration(Vec<String>),
}

/// A line of a protocol.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProtocolLine {
    /// When it applies. `Other` has no condition, and is the last line.
    pub condition: Option<Condition>,
    /// Indices into the agent's actions.
    pub actions: Vec<u32>,
}

/// A line of an evolution.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EvolutionLine {
    /// Distinct variables of this agent, by index, and their next values.
    pub assignments: Vec<(u32, Value)>,
    /// When it may fire. This is the only place where actions are tested.
    pub condition: Condition,
}

/// A named condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Proposition {
    /// Its name.
    pub name: String,
    /// Where it is true.
    pub condition: Condition,
}

/// A named set of agents.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group {
    /// Its name.
    pub name: String,
    /// At least one, without repeats.
    pub members: Vec<AgentId>,
}

impl Model {
    /// Looks up an agent.
    pub fn agent(&self, agent: AgentId) -> &Agent {
        &self.agents[agent as usize]
    }

    /// Looks up a variable.
    pub fn variable(&self, VarId(agent, index): VarId) -> &Variable {
        &self.agent(agent).variables[index as usize]
    }

    /// Every agent.
    pub fn agent_ids(&self) -> std::ops::Range<AgentId> {
        0..self.agents.len() as AgentId
    }

    /// An agent's own variables.
    pub fn variables_of(&self, agent: AgentId) -> impl Iterator<Item = VarId> + use<> {
        (0..self.agent(agent).variables.len() as u32).map(move |index| VarId(agent, index))
    }

    /// Every variable, in the order of declaration.
    pub fn variables(&self) -> impl Iterator<Item = VarId> {
        self.agent_ids().flat_map(|agent| self.variables_of(agent))
    }

    /// The variables that an agent sees.
    pub fn view(&self, agent: AgentId) -> impl Iterator<Item = VarId> {
        self.agent(agent).observes.iter().copied().chain(self.variables_of(agent))
    }

    /// The members of a group.
    pub fn members(&self, group: u32) -> &[AgentId] {
        &self.groups[group as usize].members
    }
}

impl Domain {
    /// How many values there are.
    pub fn size(&self) -> u64 {
        match self {
            Self::Boolean => 2,
            Self::Range(low, high) => high.abs_diff(*low) + 1,
            Self::Enumeration(names) => names.len() as u64,
        }
    }

    /// A value as the user writes it.
    pub fn label(&self, value: u64) -> String {
        match self {
            Self::Boolean => (value == 1).to_string(),
            Self::Range(low, _) => (low + value.cast_signed()).to_string(),
            Self::Enumeration(names) => names[value as usize].clone(),
        }
    }
}
