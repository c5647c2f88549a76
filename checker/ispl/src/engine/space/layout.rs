//! Which field of the space holds what.

use gainsay_symbolic::Field;

use crate::model::{AgentId, Input, Model, VarId};

/// How many temporal operators one path formula may have.
pub(crate) const TABLEAU_BITS: usize = 256;

/// The fields are the variables as declared, then each agent's action, then the bits for tableaux.
pub(crate) struct Layout {
    /// The first field of each agent's variables.
    offsets: Vec<Field>,
    pub(crate) state: Vec<Field>,
    pub(crate) actions: Vec<Field>,
    pub(crate) sizes: Vec<u64>,
}

impl Layout {
    pub(crate) fn new(model: &Model) -> Self {
        let (mut offsets, mut sizes) = (Vec::new(), Vec::new());
        for agent in &model.agents {
            offsets.push(sizes.len());
            sizes.extend(agent.variables.iter().map(|variable| variable.domain.size()));
        }
        let variables = sizes.len();
        sizes.extend(model.agents.iter().map(|agent| agent.actions.len().max(1) as u64));
        let actions = (variables..sizes.len()).collect();
        sizes.extend([2; TABLEAU_BITS]);
        Self { offsets, state: (0..variables).collect(), actions, sizes }
    }

    pub(crate) fn field(&self, VarId(agent, index): VarId) -> Field {
        self.offsets[agent as usize] + index as usize
    }

    pub(crate) fn action(&self, agent: AgentId) -> Field {
        self.actions[agent as usize]
    }

    pub(crate) fn input(&self, input: Input) -> Field {
        match input {
            Input::Variable(variable) => self.field(variable),
            Input::Action(agent) => self.action(agent),
        }
    }

    pub(crate) fn tableau_bit(&self, index: usize) -> Field {
        self.sizes.len() - TABLEAU_BITS + index
    }
}
