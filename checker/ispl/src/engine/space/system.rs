//! A model's reachable states and its steps.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use gainsay_base::{Context, STACK_BYTES};
use gainsay_symbolic::{Bdd, Direction, Field, Graph, Halt, Relation, Space, State, Time, race};
use itertools::Itertools;
use num_bigint::BigUint;

use super::Layout;
use super::dependencies::dependencies;
use super::encode::{Encoder, Rules};
use crate::model::{AgentId, Model};

const REPORT_EVERY: Duration = Duration::from_millis(400);

/// Up to this many states, their steps are often cheaper to find than those of all states.
const FEW_STATES: u32 = 4096;

pub(crate) struct System {
    encoder: Encoder,
    pub(crate) rules: Vec<Rules>,
    pub(crate) initial: Bdd,
    pub(crate) reachable: Bdd,
    /// The steps from the reachable states, whatever the actions.
    pub(crate) graph: Graph,
    alive: OnceLock<Bdd>,
    deadlocks: OnceLock<Bdd>,
    propositions: Vec<OnceLock<Bdd>>,
}

impl Deref for System {
    type Target = Encoder;

    fn deref(&self) -> &Encoder {
        &self.encoder
    }
}

impl System {
    /// Finds the reachable states, under whichever variable order gets there first.
    pub(crate) fn explore(model: &Arc<Model>, context: &Context) -> Result<Self, Halt> {
        let layout = Arc::new(Layout::new(model));
        let dependencies = dependencies(model, &layout);
        let (model, progress) = (Arc::clone(model), Arc::clone(&context.progress));
        let most = Mutex::new(BigUint::ZERO);
        race(context.memory, STACK_BYTES, dependencies, move |order, budget| {
            let space = Space::new(&layout.sizes, order, budget);
            let mut reported = Instant::now();
            let mut report = |found: &Bdd| {
                if reported.elapsed() > REPORT_EVERY {
                    let count = space.count(found, &layout.state);
                    let mut most = most.lock().unwrap_or_else(PoisonError::into_inner);
                    if count > *most {
                        progress(&format!("exploring: {count} states so far"));
                        *most = count;
                    }
                    reported = Instant::now();
                }
            };
            let encoder =
                Encoder { model: model.clone(), layout: layout.clone(), space: space.clone() };
            Self::new(encoder, &mut report)
        })
    }

    fn new(encoder: Encoder, report: &mut dyn FnMut(&Bdd)) -> Self {
        let Encoder { model, layout, space } = &encoder;
        let valid = layout.state.iter().map(|&field| space.valid(field, Time::Now));
        let initial = encoder.condition(&model.initial) & space.all(valid);
        let rules = model.agent_ids().map(|agent| encoder.rules(agent)).collect_vec();
        let relation = Relation::new(space, parts(&rules), &layout.actions, &layout.actions, &[]);
        let reachable =
            relation.closure(Direction::Forward, &initial, &space.constant(true), report);
        let relation = relation.focus(&reachable);
        Self {
            graph: Graph { space: space.clone(), fields: layout.state.clone(), relation },
            propositions: vec![OnceLock::new(); model.propositions.len()],
            alive: OnceLock::new(),
            deadlocks: OnceLock::new(),
            encoder,
            rules,
            initial,
            reachable,
        }
    }

    pub(crate) fn count(&self, states: &Bdd) -> BigUint {
        self.space.count(states, &self.layout.state)
    }

    /// The steps from the reachable states, by the actions of these agents.
    pub(crate) fn steps_by(&self, agents: &[AgentId]) -> Relation {
        let others = self.model.agent_ids().filter(|agent| !agents.contains(agent));
        let hidden = others.map(|agent| self.layout.action(agent)).collect_vec();
        let Self { reachable, rules, .. } = self;
        if self.count(reachable) <= FEW_STATES.into()
            && let Some(steps) = Relation::from_few(&self.space, reachable, parts(rules), &hidden)
        {
            return steps;
        }
        let own = agents.iter().map(|&agent| rules[agent as usize].enabled.clone()).collect_vec();
        Relation::new(&self.space, parts(rules), &self.layout.actions, &hidden, &own)
            .focus(reachable)
    }

    /// The joint actions that lead from one state to another.
    pub(crate) fn actions_between(&self, from: &State, to: &State) -> Bdd {
        let point = |time, state| self.space.point(&self.layout.state, time, state);
        let both = point(Time::Now, from) & point(Time::Next, to);
        self.space.all(parts(&self.rules).map(|part| part.at(&both)))
    }

    /// The states in which an agent has an action.
    pub(crate) fn can_act(&self, agent: AgentId) -> Bdd {
        self.rules[agent as usize]
            .enabled
            .exists(&self.space.cube([self.layout.action(agent)], Time::Now))
    }

    /// The reachable states in which every agent has an action.
    pub(crate) fn alive(&self) -> &Bdd {
        self.alive.get_or_init(|| {
            self.model
                .agent_ids()
                .fold(self.reachable.clone(), |alive, agent| alive & self.can_act(agent))
        })
    }

    /// The reachable states without a successor.
    pub(crate) fn deadlocks(&self) -> &Bdd {
        self.deadlocks.get_or_init(|| {
            &self.reachable - self.graph.before(&self.space.constant(true), &self.reachable)
        })
    }

    /// The states, reachable or not, in which a proposition holds.
    pub(crate) fn proposition(&self, index: u32) -> &Bdd {
        let condition = &self.model.propositions[index as usize].condition;
        self.propositions[index as usize].get_or_init(|| self.condition(condition))
    }

    /// The states in which the protocols allow a joint action of `set`, which tests only `actors`.
    pub(crate) fn possible(&self, set: Bdd, actors: &[AgentId]) -> Bdd {
        actors.iter().fold(set, |set, &agent| {
            let action = self.space.cube([self.layout.action(agent)], Time::Now);
            set.product(&self.rules[agent as usize].enabled, &action)
        })
    }

    /// The fields that at least one of the agents sees, and those that none does.
    pub(crate) fn seen_and_hidden(&self, agents: &[AgentId]) -> (Vec<Field>, Vec<Field>) {
        let mut seen = vec![false; self.layout.state.len()];
        for variable in agents.iter().flat_map(|&agent| self.model.view(agent)) {
            seen[self.layout.field(variable)] = true;
        }
        self.layout.state.iter().partition(|&&field| seen[field])
    }

    /// What the agents together do not see, as a cube.
    pub(crate) fn hidden_from(&self, agents: &[AgentId]) -> Bdd {
        self.space.cube(self.seen_and_hidden(agents).1, Time::Now)
    }

    /// The states, reachable or not, that the agents together cannot tell from one in `set`.
    pub(crate) fn look_alikes(&self, agents: &[AgentId], set: &Bdd) -> Bdd {
        set.exists(&self.hidden_from(agents))
    }
}

fn parts(rules: &[Rules]) -> impl Iterator<Item = Bdd> {
    rules.iter().flat_map(|rules| std::iter::once(&rules.enabled).chain(&rules.updates)).cloned()
}
