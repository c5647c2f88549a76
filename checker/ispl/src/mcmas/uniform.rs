//! The versions of a model in which protocols leave no choice, for `-uniform`.

use std::sync::Arc;

use gainsay_base::{Failure, StateGraph};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Interpreter;
use crate::model::{AgentId, Comparison, Condition, Domain, Model, Number, ProtocolLine, VarId};

/// How many views an agent may have.
const MOST_VIEWS: u64 = 100_000;

/// What an agent may see, and the several actions that it may take then, in ascending order.
struct Choice {
    agent: AgentId,
    view: Condition,
    actions: Vec<u64>,
    /// The index of the action that the present version takes.
    pick: usize,
    is_decided: bool,
}

/// A depth-first walk over the versions. It leaves out those that differ from an earlier one only
/// in views which that one never reaches, as they behave the same.
pub(super) struct Versions<'a> {
    model: &'a Model,
    choices: Vec<Choice>,
    /// For each agent, its choices by the labels of their views.
    by_view: Vec<(AgentId, FxHashMap<Vec<String>, usize>)>,
    /// The choices that the versions so far have depended on, in the order they were met.
    decided: Vec<usize>,
}

impl<'a> Versions<'a> {
    pub(super) fn new(model: &'a Model, agents: &[AgentId]) -> Result<Self, Failure> {
        let mut versions =
            Self { model, choices: Vec::new(), by_view: Vec::new(), decided: Vec::new() };
        for &agent in agents.iter().filter(|&&agent| model.agent(agent).actions.len() > 1) {
            versions.add_choices(agent)?;
        }
        Ok(versions)
    }

    fn add_choices(&mut self, agent: AgentId) -> Result<(), Failure> {
        let model = self.model;
        let sizes =
            model.view(agent).map(|variable| model.variable(variable).domain.size()).collect_vec();
        if sizes.iter().copied().fold(1, u64::saturating_mul) > MOST_VIEWS {
            let name = &model.agent(agent).name;
            return Err(Failure::Limit(format!(
                "`{name}` has more than {MOST_VIEWS} views, the limit of `-uniform`"
            )));
        }
        let (interpreter, mut state) =
            (Interpreter::new(model), vec![0; model.variables().count()]);
        let mut by_view = FxHashMap::default();
        for values in sizes.into_iter().map(|size| 0..size).multi_cartesian_product() {
            let values = || model.view(agent).zip(values.iter().copied());
            for (variable, value) in values() {
                state[interpreter.slot(variable)] = value;
            }
            let actions = interpreter.enabled(agent, &state).into_iter().sorted().collect_vec();
            if actions.len() > 1 {
                let labels =
                    values().map(|(variable, value)| model.variable(variable).domain.label(value));
                by_view.insert(labels.collect(), self.choices.len());
                let view = Condition::And(values().map(|it| equation(model, it)).collect());
                self.choices.push(Choice { agent, view, actions, pick: 0, is_decided: false });
            }
        }
        self.by_view.push((agent, by_view));
        Ok(())
    }

    /// How many versions there are, counting those that behave the same.
    pub(super) fn count(&self) -> usize {
        self.choices.iter().map(|choice| choice.actions.len()).fold(1, usize::saturating_mul)
    }

    /// The present version.
    pub(super) fn model(&self) -> Model {
        let mut model = self.model.clone();
        for choices in self.choices.chunk_by(|one, next| one.agent == next.agent) {
            let agent = Arc::make_mut(&mut model.agents[choices[0].agent as usize]);
            agent.protocol = deterministic(&agent.protocol, choices);
        }
        model
    }

    /// Goes on to the next version, if there is one. Without the graph of the present one, any
    /// view may have been reached.
    pub(super) fn advance(&mut self, graph: Option<&StateGraph>) -> bool {
        for index in graph.map_or_else(|| (0..self.choices.len()).collect(), |it| self.reached(it))
        {
            if !std::mem::replace(&mut self.choices[index].is_decided, true) {
                self.decided.push(index);
            }
        }
        while let Some(&last) = self.decided.last() {
            let choice = &mut self.choices[last];
            choice.pick = (choice.pick + 1) % choice.actions.len();
            if choice.pick > 0 {
                return true;
            }
            choice.is_decided = false;
            self.decided.pop();
        }
        false
    }

    fn reached(&self, graph: &StateGraph) -> Vec<usize> {
        let interpreter = Interpreter::new(self.model);
        let meetings = graph.states.iter().cartesian_product(&self.by_view);
        let reached = meetings.filter_map(|(state, (agent, by_view))| {
            let labels = self.model.view(*agent).map(|it| state[interpreter.slot(it)].clone());
            by_view.get(&labels.collect_vec())
        });
        reached.copied().collect()
    }
}

/// A protocol that takes the picked actions, and elsewhere the first that is enabled. Few picks are
/// not the first, so this stays about as small as the original.
fn deterministic(protocol: &[ProtocolLine], choices: &[Choice]) -> Vec<ProtocolLine> {
    let line = |condition, action| ProtocolLine { condition, actions: vec![action] };
    let first = |line: &ProtocolLine| line.actions.iter().copied().min().unwrap_or_default();
    let (mut lines, mut earlier) = (Vec::new(), Vec::new());
    for choice in choices.iter().filter(|choice| choice.pick > 0) {
        lines.push(line(Some(choice.view.clone()), choice.actions[choice.pick] as u32));
        earlier.push(choice.view.clone());
    }
    let by_first = protocol.iter().filter_map(|it| Some((first(it), it.condition.clone()?)));
    for (action, conditions) in by_first.into_group_map().into_iter().sorted_by_key(|it| it.0) {
        let (applies, taken) = (Condition::Or(conditions), Condition::Or(earlier.clone()));
        let condition = Condition::And(vec![applies.clone(), Condition::Not(Box::new(taken))]);
        lines.push(line(Some(condition), action));
        earlier.push(applies);
    }
    // An Environment without a protocol may take any action.
    if protocol.last().is_none_or(|last| last.condition.is_none()) {
        lines.push(line(None, protocol.last().map_or(0, first)));
    }
    lines
}

fn equation(model: &Model, (variable, value): (VarId, u64)) -> Condition {
    let Domain::Range(low, _) = model.variable(variable).domain else {
        return Condition::Is(variable, value as u32);
    };
    let constant = Number::Constant(low + value.cast_signed());
    Condition::Compare(Box::new(Number::Variable(variable)), Comparison::Equal, Box::new(constant))
}
