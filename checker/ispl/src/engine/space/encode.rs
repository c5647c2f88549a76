//! Turns conditions, protocols and evolutions into sets.

use std::collections::BTreeSet;
use std::sync::Arc;

use gainsay_symbolic::{Bdd, Field, Space, Time, Word};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Layout;
use super::arithmetic::Ratio;
use crate::model::{
    AgentId, Arithmetic, Comparison, Condition, Domain, Model, Number, Semantics, Value, VarId,
};

pub(crate) struct Encoder {
    pub(crate) model: Arc<Model>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) space: Space,
}

/// One agent's rules as sets.
pub(crate) struct Rules {
    /// The states with the actions that the protocol allows in them.
    pub(crate) enabled: Bdd,
    /// For each protocol line, the states where it applies.
    pub(crate) applies: Vec<Bdd>,
    /// For each evolution line, the states and joint actions for which it holds.
    pub(crate) guards: Vec<Bdd>,
    /// Together, these say what the agent's variables can be next.
    pub(crate) updates: Vec<Bdd>,
}

impl Encoder {
    pub(crate) fn rules(&self, agent: AgentId) -> Rules {
        let (applies, enabled) = self.protocol(agent);
        let lines = &self.model.agent(agent).evolution;
        let guards = lines.iter().map(|line| self.condition(&line.condition)).collect_vec();
        let fields = || self.model.variables_of(agent).map(|variable| self.layout.field(variable));
        let updates = match self.model.semantics {
            Semantics::MultiAssignment => {
                vec![self.update(agent, &guards, (0..lines.len()).collect(), fields().collect())]
            }
            Semantics::SingleAssignment => {
                let mut writers =
                    (0..lines.len()).into_group_map_by(|&l| lines[l].assignments[0].0);
                let mut take = |index| writers.remove(&index).unwrap_or_default();
                fields()
                    .zip(0..)
                    .map(|(f, i)| self.update(agent, &guards, take(i), [f].into()))
                    .collect()
            }
        };
        Rules { enabled, applies, guards, updates }
    }

    fn protocol(&self, agent: AgentId) -> (Vec<Bdd>, Bdd) {
        let (space, field) = (&self.space, self.layout.action(agent));
        let lines = &self.model.agent(agent).protocol;
        if lines.is_empty() {
            return (Vec::new(), space.valid(field, Time::Now));
        }
        let mut applies = Vec::new();
        for line in lines {
            let other = || !space.any(applies.iter().cloned());
            applies.push(line.condition.as_ref().map_or_else(other, |c| self.condition(c)));
        }
        let offers = lines.iter().zip(&applies).map(|(line, applies)| {
            applies & space.any(line.actions.iter().map(|&a| space.is(field, Time::Now, a.into())))
        });
        let enabled = space.any(offers);
        (applies, enabled)
    }

    /// One of the lines that hold fires, and all else in `fields` stays; if none holds, all stays.
    fn update(
        &self,
        agent: AgentId,
        guards: &[Bdd],
        lines: Vec<usize>,
        fields: BTreeSet<Field>,
    ) -> Bdd {
        let idle = !self.space.any(lines.iter().map(|&line| guards[line].clone()));
        let effects = lines.into_iter().map(|line| {
            let assignments = &self.model.agent(agent).evolution[line].assignments;
            let targets = assignments.iter().map(|a| self.layout.field(VarId(agent, a.0)));
            let values =
                assignments.iter().map(|(index, value)| self.assign(VarId(agent, *index), value));
            (targets.collect::<BTreeSet<_>>(), &guards[line] & self.space.all(values))
        });
        // Saying what stays only when two alternatives meet keeps this short of lines × variables.
        let either = |a: (BTreeSet<Field>, Bdd), b: (BTreeSet<Field>, Bdd)| {
            let keeping = |this: &(BTreeSet<_>, Bdd), that: &(BTreeSet<_>, Bdd)| {
                &this.1 & self.space.unchanged(that.0.difference(&this.0).copied())
            };
            (&a.0 | &b.0, keeping(&a, &b) | keeping(&b, &a))
        };
        let stay = (fields.clone(), idle & self.space.unchanged(fields));
        let fired = effects.sorted_by(|a, b| a.0.cmp(&b.0)).tree_reduce(either);
        fired.into_iter().fold(stay, either).1
    }

    /// The steps in which a variable gets a value. There are none where the value does not fit.
    fn assign(&self, target: VarId, value: &Value) -> Bdd {
        let (space, field) = (&self.space, self.layout.field(target));
        match value {
            Value::Truth(condition) => self.condition(condition) ^ space.is(field, Time::Next, 0),
            Value::Label(index) => space.is(field, Time::Next, u64::from(*index)),
            Value::Copy(source) => self.same(target, Time::Next, *source),
            Value::Number(number) => {
                self.equals(target, Time::Next, number) & space.valid(field, Time::Next)
            }
        }
    }

    pub(crate) fn condition(&self, condition: &Condition) -> Bdd {
        let space = &self.space;
        let each = |part| self.condition(part);
        match condition {
            Condition::Constant(value) => space.constant(*value),
            Condition::Is(variable, value) => {
                space.is(self.layout.field(*variable), Time::Now, (*value).into())
            }
            Condition::Same(a, b) => self.same(*a, Time::Now, *b),
            Condition::Does(agent, action) => {
                space.is(self.layout.action(*agent), Time::Now, (*action).into())
            }
            Condition::Compare(left, comparison, right) => match (&**left, comparison) {
                (Number::Variable(variable), Comparison::Equal) => {
                    self.equals(*variable, Time::Now, right)
                }
                _ => self.number(left).compare(space, *comparison, &self.number(right)),
            },
            Condition::Not(inner) => !self.condition(inner),
            Condition::And(parts) => space.all(parts.iter().map(each)),
            Condition::Or(parts) => space.any(parts.iter().map(each)),
            Condition::Xor(parts) => space.odd(parts.iter().map(each)),
        }
    }

    fn same(&self, a: VarId, time: Time, b: VarId) -> Bdd {
        let labels = |variable| {
            let domain = &self.model.variable(variable).domain;
            (0..domain.size()).map(|value| (domain.label(value), value))
        };
        let of_b: FxHashMap<_, _> = labels(b).collect();
        self.space.any(labels(a).filter_map(|(label, value)| {
            let b_has_it = self.space.is(self.layout.field(b), Time::Now, *of_b.get(&label)?);
            Some(self.space.is(self.layout.field(a), time, value) & b_has_it)
        }))
    }

    pub(crate) fn bounds(&self, variable: VarId) -> (i64, i64) {
        match self.model.variable(variable).domain {
            Domain::Range(low, high) => (low, high),
            _ => unreachable!("only ranges are numbers"),
        }
    }

    fn equals(&self, variable: VarId, time: Time, number: &Number) -> Bdd {
        let (low, high) = self.bounds(variable);
        match *number {
            Number::Constant(value) if (low..=high).contains(&value) => {
                self.space.is(self.layout.field(variable), time, value.abs_diff(low))
            }
            _ => self.variable(variable, time).compare(
                &self.space,
                Comparison::Equal,
                &self.number(number),
            ),
        }
    }

    fn variable(&self, variable: VarId, time: Time) -> Ratio {
        let offset = self.space.word(self.layout.field(variable), time);
        match self.bounds(variable).0 {
            0 => offset.into(),
            low => offset.plus(&Word::constant(&self.space, low)).into(),
        }
    }

    fn number(&self, number: &Number) -> Ratio {
        match number {
            Number::Constant(value) => Word::constant(&self.space, *value).into(),
            Number::Variable(variable) => self.variable(*variable, Time::Now),
            Number::Chain(first, rest) => self.integer_sum(first, rest).unwrap_or_else(|| {
                rest.iter().fold(self.number(first), |left, (operation, right)| {
                    left.apply(&self.space, *operation, &self.number(right))
                })
            }),
        }
    }

    /// Integers can be added in any order, and a good one is far cheaper than the written one.
    fn integer_sum(&self, first: &Number, rest: &[(Arithmetic, Number)]) -> Option<Ratio> {
        let terms =
            || std::iter::once((Arithmetic::Add, first)).chain(rest.iter().map(|(o, n)| (*o, n)));
        if terms().any(|(o, term)| {
            matches!(o, Arithmetic::Multiply | Arithmetic::Divide) || term.divides()
        }) {
            return None;
        }
        let [added, subtracted] = [Arithmetic::Add, Arithmetic::Subtract].map(|sign| {
            let words =
                terms().filter(|term| term.0 == sign).map(|term| self.number(term.1).numerator);
            Word::sum(&self.space, words)
        });
        Some(added.minus(&subtracted).into())
    }

    /// Where a number is outside a variable's range, and where it is none of its values at all.
    pub(crate) fn misfits(&self, target: VarId, number: &Number) -> (Bdd, Bdd) {
        let ((low, high), ratio) = (self.bounds(target), self.number(number));
        let beyond = |comparison, bound| {
            ratio.compare(&self.space, comparison, &self.number(&Number::Constant(bound)))
        };
        let outside = beyond(Comparison::Less, low) | beyond(Comparison::Greater, high);
        if !number.divides() {
            return (outside.clone(), outside);
        }
        let next = self.space.cube([self.layout.field(target)], Time::Next);
        (outside, !self.assign(target, &Value::Number(number.clone())).exists(&next))
    }

    /// Where a number is computed by dividing by zero.
    pub(crate) fn zero_division(&self, number: &Number) -> Bdd {
        let Number::Chain(first, rest) = number else { return self.space.constant(false) };
        let divisors = rest.iter().filter(|(operation, _)| *operation == Arithmetic::Divide);
        let here = divisors.map(|(_, divisor)| self.number(divisor).numerator.zero());
        let operands = rest.iter().map(|(_, operand)| operand).chain([&**first]);
        self.space.any(here.chain(operands.map(|operand| self.zero_division(operand))))
    }

    /// Where a condition divides by zero, and its other parts do not already decide it.
    pub(crate) fn decisive_zero_division(&self, condition: &Condition) -> Bdd {
        match condition {
            Condition::Compare(left, _, right) => {
                self.zero_division(left) | self.zero_division(right)
            }
            Condition::Not(inner) => self.decisive_zero_division(inner),
            Condition::And(parts) | Condition::Or(parts) | Condition::Xor(parts)
                if condition.divides() =>
            {
                let (risky, safe): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.divides());
                let safe = safe.into_iter().map(|part| self.condition(part));
                let undecided = match condition {
                    Condition::And(_) => self.space.all(safe),
                    Condition::Or(_) => !self.space.any(safe),
                    _ => self.space.constant(true),
                };
                undecided
                    & self
                        .space
                        .any(risky.into_iter().map(|part| self.decisive_zero_division(part)))
            }
            _ => self.space.constant(false),
        }
    }
}
