//! A model's reachable states and steps, listed one by one.

use gainsay_ispl::model::{
    AgentId, Arithmetic, Comparison, Condition, Domain, Model, Number, Semantics, Value, VarId,
};
use itertools::Itertools;

/// The number of each variable's value, by agent.
pub(crate) type State = Vec<Vec<u64>>;

#[derive(Clone)]
pub(crate) struct Explicit<'a> {
    pub(crate) model: &'a Model,
    /// The initial states come first.
    pub(crate) states: Vec<State>,
    pub(crate) initial: usize,
    /// For each state, the joint actions that the protocols allow, each with its outcomes.
    pub(crate) steps: Vec<Vec<(Vec<u32>, Vec<usize>)>>,
}

fn read(state: &State, VarId(agent, index): VarId) -> u64 {
    state[agent as usize][index as usize]
}

impl<'a> Explicit<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let mut this = Self { model, states: Vec::new(), initial: 0, steps: Vec::new() };
        let locals = model.agents.iter().map(|agent| {
            agent
                .variables
                .iter()
                .map(|variable| 0..variable.domain.size())
                .multi_cartesian_product()
        });
        this.states = locals
            .multi_cartesian_product()
            .filter(|state| this.holds(&model.initial, state, &[]))
            .collect();
        this.initial = this.states.len();
        while let Some(state) = this.states.get(this.steps.len()).cloned() {
            let mut steps = Vec::new();
            for actions in
                model.agent_ids().map(|agent| this.enabled(agent, &state)).multi_cartesian_product()
            {
                let nexts = model.agent_ids().map(|agent| this.evolve(agent, &state, &actions));
                let outcomes =
                    nexts.multi_cartesian_product().collect_vec().into_iter().map(|next| {
                        this.states.iter().position(|known| *known == next).unwrap_or_else(|| {
                            this.states.push(next);
                            this.states.len() - 1
                        })
                    });
                steps.push((actions.clone(), outcomes.collect()));
            }
            this.steps.push(steps);
        }
        this
    }

    /// The same with a step from each state without a successor to itself, whatever the agents do.
    pub(crate) fn looped(&self) -> Self {
        let mut looped = self.clone();
        for (index, state) in
            self.states.iter().enumerate().filter(|&(index, _)| self.successors(index).is_empty())
        {
            let options = self.model.agent_ids().map(|agent| {
                Some(self.enabled(agent, state))
                    .filter(|actions| !actions.is_empty())
                    .unwrap_or(vec![0])
            });
            looped.steps[index] =
                options.multi_cartesian_product().map(|actions| (actions, vec![index])).collect();
        }
        looped
    }

    pub(crate) fn successors(&self, state: usize) -> Vec<usize> {
        self.steps[state].iter().flat_map(|step| step.1.clone()).unique().collect()
    }

    pub(crate) fn view(&self, agent: AgentId, state: usize) -> Vec<u64> {
        self.model.view(agent).map(|variable| read(&self.states[state], variable)).collect()
    }

    fn enabled(&self, agent: AgentId, state: &State) -> Vec<u32> {
        let mut actions = Vec::new();
        for line in &self.model.agent(agent).protocol {
            if line
                .condition
                .as_ref()
                .map_or(actions.is_empty(), |condition| self.holds(condition, state, &[]))
            {
                actions.extend(&line.actions);
            }
        }
        actions.into_iter().unique().collect()
    }

    fn evolve(&self, agent: AgentId, state: &State, actions: &[u32]) -> Vec<Vec<u64>> {
        let now = &state[agent as usize];
        let lines = self
            .model
            .agent(agent)
            .evolution
            .iter()
            .filter(|line| self.holds(&line.condition, state, actions));
        let fire_one = |lines: Vec<&gainsay_ispl::model::EvolutionLine>| -> Vec<Vec<u64>> {
            if lines.is_empty() {
                return vec![now.clone()];
            }
            let results = lines.into_iter().filter_map(|line| {
                let mut next = now.clone();
                for (index, value) in &line.assignments {
                    next[*index as usize] = self.value(VarId(agent, *index), value, state)?;
                }
                Some(next)
            });
            results.collect()
        };
        if self.model.semantics == Semantics::MultiAssignment {
            return fire_one(lines.collect());
        }
        let each = (0..now.len()).map(|index| {
            let own = lines.clone().filter(|line| line.assignments[0].0 as usize == index);
            fire_one(own.collect()).into_iter().map(|next| next[index]).collect_vec()
        });
        each.multi_cartesian_product().collect()
    }

    fn label(&self, variable: VarId, state: &State) -> String {
        self.model.variable(variable).domain.label(read(state, variable))
    }

    fn value(&self, target: VarId, value: &Value, state: &State) -> Option<u64> {
        let domain: &Domain = &self.model.variable(target).domain;
        (0..domain.size()).find(|&candidate| match value {
            Value::Truth(condition) => (candidate == 1) == self.holds(condition, state, &[]),
            Value::Label(label) => candidate == u64::from(*label),
            Value::Copy(source) => domain.label(candidate) == self.label(*source, state),
            Value::Number(number) => {
                let candidate: f64 = domain.label(candidate).parse().unwrap();
                (self.number(number, state) - candidate).abs() < 1e-9
            }
        })
    }

    fn number(&self, number: &Number, state: &State) -> f64 {
        match number {
            Number::Constant(value) => *value as f64,
            Number::Variable(variable) => self.label(*variable, state).parse().unwrap(),
            Number::Chain(first, rest) => {
                rest.iter().fold(self.number(first, state), |a, (operation, b)| {
                    let b = self.number(b, state);
                    let result = match operation {
                        Arithmetic::Add => a + b,
                        Arithmetic::Subtract => a - b,
                        Arithmetic::Multiply => a * b,
                        Arithmetic::Divide => a / b,
                    };
                    // What has no value is 0, and 0 has no sign.
                    if result.is_nan() || result.abs() < 1e-9 { 0.0 } else { result }
                })
            }
        }
    }

    pub(crate) fn holds(&self, condition: &Condition, state: &State, actions: &[u32]) -> bool {
        let holds = |part: &Condition| self.holds(part, state, actions);
        match condition {
            Condition::Constant(value) => *value,
            Condition::Is(variable, value) => read(state, *variable) == u64::from(*value),
            Condition::Same(a, b) => self.label(*a, state) == self.label(*b, state),
            Condition::Does(agent, action) => actions[*agent as usize] == *action,
            Condition::Not(inner) => !holds(inner),
            Condition::And(parts) => parts.iter().all(holds),
            Condition::Or(parts) => parts.iter().any(holds),
            Condition::Xor(parts) => parts.iter().fold(false, |odd, part| odd != holds(part)),
            Condition::Compare(a, comparison, b) => {
                let (a, b) = (self.number(a, state), self.number(b, state));
                let (less, greater) = (a < b - 1e-9, a > b + 1e-9);
                match comparison {
                    Comparison::Equal => !less && !greater,
                    Comparison::Unequal => less || greater,
                    Comparison::Less => less,
                    Comparison::AtMost => !greater,
                    Comparison::Greater => greater,
                    Comparison::AtLeast => !less,
                }
            }
        }
    }
}
