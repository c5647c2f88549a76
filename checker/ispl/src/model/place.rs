//! The parts of a model that the engine can point at.

use gainsay_base::Anchor;

use super::{AgentId, VarId};

/// What an [`Anchor`] means in ISPL. Indices are those of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// An agent's name in its heading.
    Agent(AgentId),
    /// A declaration, from the name to the end of the type.
    Variable(VarId),
    /// An action's name in the agent's `Actions`.
    Action(AgentId, u32),
    /// The keyword that opens an agent's protocol.
    Protocol(AgentId),
    /// A whole line of a protocol.
    ProtocolLine(AgentId, u32),
    /// A whole line of an evolution.
    EvolutionLine(AgentId, u32),
    /// The condition of an agent's red states.
    RedStates(AgentId),
    /// A proposition's name in the Evaluation.
    Proposition(u32),
    /// The keyword `InitStates`.
    InitStates,
    /// A whole line of the Fairness section.
    Fairness(u32),
}

impl Place {
    /// Reads an anchor back.
    pub fn of(Anchor([kind, owner, index]): Anchor) -> Option<Self> {
        Some(match kind {
            0 => Self::Agent(owner),
            1 => Self::Variable(VarId(owner, index)),
            2 => Self::Action(owner, index),
            3 => Self::Protocol(owner),
            4 => Self::ProtocolLine(owner, index),
            5 => Self::EvolutionLine(owner, index),
            6 => Self::RedStates(owner),
            7 => Self::Proposition(index),
            8 => Self::InitStates,
            9 => Self::Fairness(index),
            _ => return None,
        })
    }
}

impl From<Place> for Anchor {
    fn from(place: Place) -> Self {
        Self(match place {
            Place::Agent(agent) => [0, agent, 0],
            Place::Variable(VarId(agent, index)) => [1, agent, index],
            Place::Action(agent, index) => [2, agent, index],
            Place::Protocol(agent) => [3, agent, 0],
            Place::ProtocolLine(agent, index) => [4, agent, index],
            Place::EvolutionLine(agent, index) => [5, agent, index],
            Place::RedStates(agent) => [6, agent, 0],
            Place::Proposition(index) => [7, 0, index],
            Place::InitStates => [8, 0, 0],
            Place::Fairness(index) => [9, 0, index],
        })
    }
}
