//! The meaning of a model, one state at a time. This shares nothing with the decision diagrams.

use std::cmp::Ordering;

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::model::{
    AgentId, Arithmetic, Comparison, Condition, Domain, Formula, Model, Number, Semantics, Value,
    VarId,
};

pub(crate) struct Interpreter<'a> {
    pub(crate) model: &'a Model,
    /// Where each agent's variables start in a state.
    starts: Vec<usize>,
}

/// The lines of one agent that hold in a step.
#[derive(Default)]
pub(crate) struct Firing {
    /// Those that the step took.
    pub(crate) fired: Vec<u32>,
    /// Those that it could have taken instead.
    pub(crate) passed_over: Vec<u32>,
}

/// The variants are in ascending order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Real {
    MinusInfinity,
    Finite(BigRational),
    Infinity,
}

impl<'a> Interpreter<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let sizes = model.agents.iter().map(|agent| agent.variables.len());
        let starts = sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
        Self { model, starts: starts.collect() }
    }

    pub(crate) fn slot(&self, VarId(agent, index): VarId) -> usize {
        self.starts[agent as usize] + index as usize
    }

    fn label(&self, variable: VarId, state: &[u64]) -> String {
        self.model.variable(variable).domain.label(state[self.slot(variable)])
    }

    /// Whether every variable has one of its values.
    pub(crate) fn is_state(&self, state: &[u64]) -> bool {
        let sizes =
            self.model.variables().map(|variable| self.model.variable(variable).domain.size());
        state.len() == self.model.variables().count()
            && sizes.zip(state).all(|(size, &value)| value < size)
    }

    pub(crate) fn holds(&self, condition: &Condition, state: &[u64], actions: &[u64]) -> bool {
        let holds = |part: &Condition| self.holds(part, state, actions);
        match condition {
            Condition::Constant(value) => *value,
            Condition::Is(variable, value) => state[self.slot(*variable)] == u64::from(*value),
            Condition::Same(a, b) => self.label(*a, state) == self.label(*b, state),
            Condition::Does(agent, action) => actions[*agent as usize] == u64::from(*action),
            Condition::Compare(left, comparison, right) => {
                let ordering = self.number(left, state).cmp(&self.number(right, state));
                match comparison {
                    Comparison::Equal => ordering.is_eq(),
                    Comparison::Unequal => ordering.is_ne(),
                    Comparison::Less => ordering.is_lt(),
                    Comparison::AtMost => ordering.is_le(),
                    Comparison::Greater => ordering.is_gt(),
                    Comparison::AtLeast => ordering.is_ge(),
                }
            }
            Condition::Not(inner) => !holds(inner),
            Condition::And(parts) => parts.iter().all(holds),
            Condition::Or(parts) => parts.iter().any(holds),
            Condition::Xor(parts) => parts.iter().filter(|part| holds(part)).count() % 2 == 1,
        }
    }

    /// The truth of a formula, if it is propositional.
    pub(crate) fn truth(&self, formula: &Formula, state: &[u64]) -> Option<bool> {
        let holds = |condition: &Condition| self.holds(condition, state, &[]);
        let red = |agent: &AgentId| self.model.agent(*agent).red.as_ref().is_some_and(holds);
        let truth = |part: &Formula| self.truth(part, state);
        Some(match formula {
            Formula::Proposition(index) => {
                holds(&self.model.propositions[*index as usize].condition)
            }
            Formula::Test(condition) => holds(condition),
            Formula::Red(agent) => red(agent),
            Formula::Green(agent) => !red(agent),
            Formula::Not(inner) => !truth(inner)?,
            Formula::And(parts) => parts.iter().map(truth).fold_options(true, |a, b| a && b)?,
            Formula::Or(parts) => parts.iter().map(truth).fold_options(false, |a, b| a || b)?,
            Formula::Implies(premise, conclusion) => truth(conclusion)? | !truth(premise)?,
            _ => return None,
        })
    }

    fn number(&self, number: &Number, state: &[u64]) -> Real {
        match number {
            Number::Constant(value) => Real::integer(*value),
            Number::Variable(variable) => match self.model.variable(*variable).domain {
                Domain::Range(low, _) => {
                    Real::integer(low + state[self.slot(*variable)].cast_signed())
                }
                _ => unreachable!("only ranges are numbers"),
            },
            Number::Chain(first, rest) => {
                rest.iter().fold(self.number(first, state), |left, (op, right)| {
                    left.apply(*op, &self.number(right, state))
                })
            }
        }
    }

    /// What a number comes to, as the user would write it.
    pub(crate) fn amount(&self, number: &Number, state: &[u64]) -> String {
        match self.number(number, state) {
            Real::Finite(value) => value.to_string(),
            Real::Infinity => "infinity".to_owned(),
            Real::MinusInfinity => "minus infinity".to_owned(),
        }
    }

    /// The value that a variable gets, unless it does not fit.
    pub(crate) fn assigned(&self, target: VarId, value: &Value, state: &[u64]) -> Option<u64> {
        match (value, &self.model.variable(target).domain) {
            (Value::Truth(condition), _) => Some(self.holds(condition, state, &[]).into()),
            (Value::Label(index), _) => Some((*index).into()),
            (Value::Copy(source), domain) => {
                let label = self.label(*source, state);
                (0..domain.size()).find(|&value| domain.label(value) == label)
            }
            (Value::Number(number), &Domain::Range(low, high)) => {
                match self.number(number, state) {
                    Real::Finite(value) if value.is_integer() => value
                        .to_i64()
                        .filter(|value| (low..=high).contains(value))
                        .map(|value| value.abs_diff(low)),
                    _ => None,
                }
            }
            (Value::Number(_), _) => None,
        }
    }

    /// The protocol lines of an agent that apply.
    pub(crate) fn applying(&self, agent: AgentId, state: &[u64]) -> Vec<u32> {
        let mut applying = Vec::new();
        for (line, index) in self.model.agent(agent).protocol.iter().zip(0..) {
            if line.condition.as_ref().map_or(applying.is_empty(), |c| self.holds(c, state, &[])) {
                applying.push(index);
            }
        }
        applying
    }

    /// The actions that an agent may take.
    pub(crate) fn enabled(&self, agent: AgentId, state: &[u64]) -> Vec<u64> {
        let rules = self.model.agent(agent);
        if rules.protocol.is_empty() {
            return (0..rules.actions.len().max(1) as u64).collect();
        }
        let lines =
            self.applying(agent, state).into_iter().map(|line| &rules.protocol[line as usize]);
        lines.flat_map(|line| &line.actions).map(|&action| action.into()).unique().collect()
    }

    /// The sets of an agent's variables that one line decides, each with its lines that hold.
    fn contests(
        &self,
        agent: AgentId,
        state: &[u64],
        actions: &[u64],
    ) -> Vec<(Vec<VarId>, Vec<u32>)> {
        let lines = self.model.agent(agent).evolution.iter().zip(0..);
        let holding = lines.filter(|(line, _)| self.holds(&line.condition, state, actions));
        let variables = self.model.variables_of(agent);
        match self.model.semantics {
            Semantics::MultiAssignment => {
                vec![(variables.collect(), holding.map(|line| line.1).collect())]
            }
            Semantics::SingleAssignment => {
                let mut lines =
                    holding.map(|(line, index)| (line.assignments[0].0, index)).into_group_map();
                variables
                    .map(|variable| (vec![variable], lines.remove(&variable.1).unwrap_or_default()))
                    .collect()
            }
        }
    }

    /// The next values of `variables` if a line fires, unless one does not fit.
    fn effect(&self, variables: &[VarId], line: u32, state: &[u64]) -> Option<Vec<u64>> {
        let next = |&variable: &VarId| {
            let assignments = &self.model.agent(variable.0).evolution[line as usize].assignments;
            match assignments.iter().find(|assignment| assignment.0 == variable.1) {
                Some((_, value)) => self.assigned(variable, value, state),
                None => Some(state[self.slot(variable)]),
            }
        };
        variables.iter().map(next).collect()
    }

    /// For each agent, the lines that lead from one state to the other, if the step exists.
    pub(crate) fn step(&self, from: &[u64], actions: &[u64], to: &[u64]) -> Option<Vec<Firing>> {
        let firing = |agent: AgentId| {
            self.enabled(agent, from).contains(&actions[agent as usize]).then_some(())?;
            let mut firing = Firing::default();
            for (variables, mut lines) in self.contests(agent, from, actions) {
                let values =
                    |state: &[u64]| variables.iter().map(|&v| state[self.slot(v)]).collect_vec();
                if lines.is_empty() {
                    (values(from) == values(to)).then_some(())?;
                    continue;
                }
                let fits = |&line: &u32| self.effect(&variables, line, from) == Some(values(to));
                firing.fired.push(lines.remove(lines.iter().position(fits)?));
                firing.passed_over.extend(lines);
            }
            Some(firing)
        };
        self.model.agent_ids().map(firing).collect()
    }

    /// A line that keeps a joint action from having an outcome, if there is one.
    pub(crate) fn blocker(&self, state: &[u64], actions: &[u64]) -> Option<(AgentId, u32)> {
        self.model.agent_ids().find_map(|agent| {
            self.contests(agent, state, actions).into_iter().find_map(|(variables, lines)| {
                let blocked =
                    lines.iter().all(|&line| self.effect(&variables, line, state).is_none());
                Some((agent, *lines.first().filter(|_| blocked)?))
            })
        })
    }

    /// Every joint action that the protocols allow.
    pub(crate) fn joint_actions(&self, state: &[u64]) -> impl Iterator<Item = Vec<u64>> {
        self.model.agent_ids().map(|agent| self.enabled(agent, state)).multi_cartesian_product()
    }
}

impl Real {
    fn integer(value: i64) -> Self {
        Self::Finite(BigRational::from_integer(value.into()))
    }

    fn sign(&self) -> i8 {
        self.cmp(&Self::integer(0)) as i8
    }

    fn infinity(sign: i8) -> Self {
        match sign.cmp(&0) {
            Ordering::Less => Self::MinusInfinity,
            Ordering::Equal => Self::integer(0),
            Ordering::Greater => Self::Infinity,
        }
    }

    fn apply(self, operation: Arithmetic, other: &Self) -> Self {
        let beyond = |real: &Self| if matches!(real, Self::Finite(_)) { 0 } else { real.sign() };
        match (operation, &self, other) {
            (Arithmetic::Add, Self::Finite(a), Self::Finite(b)) => Self::Finite(a + b),
            (Arithmetic::Subtract, Self::Finite(a), Self::Finite(b)) => Self::Finite(a - b),
            (Arithmetic::Multiply, Self::Finite(a), Self::Finite(b)) => Self::Finite(a * b),
            (Arithmetic::Divide, Self::Finite(a), Self::Finite(b)) if !b.is_zero() => {
                Self::Finite(a / b)
            }
            (Arithmetic::Add, ..) => Self::infinity(beyond(&self) + beyond(other)),
            (Arithmetic::Subtract, ..) => Self::infinity(beyond(&self) - beyond(other)),
            (Arithmetic::Multiply, ..) => Self::infinity(self.sign() * other.sign()),
            (Arithmetic::Divide, _, Self::Finite(b)) => {
                Self::infinity(if b.is_negative() { -self.sign() } else { self.sign() })
            }
            (Arithmetic::Divide, ..) => Self::integer(0),
        }
    }
}
