//! What a hover asks of the state space.

use serde::{Deserialize, Serialize};

use super::{AgentId, Query, VarId};

/// The subject of a hover. The engine adds only what the text alone cannot tell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    /// How many situations it tells apart; at a step, what it knows of the hidden variables.
    Agent(AgentId),
    /// The same for the members of a group together.
    Group(u32),
    /// Its reachable values and who can deduce it; at a step, who does.
    Variable(VarId),
    /// A proposition or another state formula: where it holds; at a step, whether and why.
    Formula(Query),
    /// At a step, whether this protocol line applied, and if not, why.
    ProtocolLine(AgentId, u32),
    /// At a step, whether this evolution line fired, and if not, why.
    EvolutionLine(AgentId, u32),
}
