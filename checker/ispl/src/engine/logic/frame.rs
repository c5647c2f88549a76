//! The states and steps that formulas range over.

use std::sync::{Arc, OnceLock};

use gainsay_base::Atl;
use gainsay_symbolic::{Bdd, Graph};

use super::{Evaluator, Game, Wins};
use crate::engine::space::System;

/// One reading of a system: with or without fairness, and with deadlocks as ends or as loops.
pub(crate) struct Frame {
    pub(crate) system: Arc<System>,
    pub(crate) graph: Graph,
    /// The reachable states; with fairness, those that have a fair path.
    pub(crate) states: Bdd,
    pub(crate) initial: Bdd,
    /// What a fair path meets infinitely often.
    pub(crate) fairness: Vec<Bdd>,
    /// The states that have been given a step to themselves.
    pub(crate) loops: Bdd,
    games: Vec<OnceLock<Game>>,
}

impl Frame {
    /// The system as it is, without fairness.
    pub(crate) fn plain(system: &Arc<System>) -> Self {
        Self {
            graph: system.graph.clone(),
            states: system.reachable.clone(),
            initial: system.initial.clone(),
            fairness: Vec::new(),
            loops: system.space.constant(false),
            games: system.model.groups.iter().map(|_| OnceLock::new()).collect(),
            system: Arc::clone(system),
        }
    }

    /// Lets each state without a successor loop on itself.
    pub(crate) fn looped(mut self) -> Self {
        self.loops = self.system.deadlocks().clone();
        self.graph.relation = self.graph.relation.with(self.loop_steps());
        self
    }

    pub(super) fn loop_steps(&self) -> Bdd {
        &self.loops & self.system.space.unchanged(self.graph.fields.iter().copied())
    }

    /// Keeps only the states that have a fair path.
    pub(crate) fn fair(mut self) -> Self {
        let constraints = &self.system.model.fairness;
        if !constraints.is_empty() {
            let mut evaluator = Evaluator::new(&self, Atl::Full, Wins::Literal);
            let fairness: Vec<Bdd> =
                constraints.iter().map(|line| evaluator.everywhere(line)).collect();
            self.states = self.graph.forever(&self.states, &fairness);
            self.initial &= &self.states;
            self.fairness = fairness;
        }
        self
    }

    /// The game of a group against everyone else.
    pub(crate) fn game(&self, group: u32) -> &Game {
        self.games[group as usize].get_or_init(|| Game::new(self, self.system.model.members(group)))
    }
}
