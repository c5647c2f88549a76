//! What conditions and formulas are made of.

use super::{AgentId, Arithmetic, Condition, Formula, Number, Temporal, Value, VarId};

/// Something that a condition or a value depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    /// The value of a variable.
    Variable(VarId),
    /// The action of an agent.
    Action(AgentId),
}

impl Condition {
    /// Visits the tests that it combines.
    pub fn for_each_test(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Not(inner) => inner.for_each_test(visit),
            Self::And(parts) | Self::Or(parts) | Self::Xor(parts) => {
                for part in parts {
                    part.for_each_test(visit);
                }
            }
            test => visit(test),
        }
    }

    /// What it depends on, without repeats.
    pub fn inputs(&self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.for_each_test(&mut |test| match test {
            Self::Is(variable, _) => inputs.push(Input::Variable(*variable)),
            Self::Same(a, b) => inputs.extend([*a, *b].map(Input::Variable)),
            Self::Does(agent, _) => inputs.push(Input::Action(*agent)),
            Self::Compare(a, _, b) => {
                inputs.extend(a.variables().into_iter().chain(b.variables()).map(Input::Variable));
            }
            _ => {}
        });
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    /// The agents whose actions it tests.
    pub fn actors(&self) -> Vec<AgentId> {
        let actor = |input| if let Input::Action(agent) = input { Some(agent) } else { None };
        self.inputs().into_iter().filter_map(actor).collect()
    }

    /// Whether it has a division.
    pub fn divides(&self) -> bool {
        let mut found = false;
        self.for_each_test(&mut |test| {
            found |= matches!(test, Self::Compare(a, _, b) if a.divides() || b.divides());
        });
        found
    }
}

impl Number {
    /// Its variables, from left to right.
    pub fn variables(&self) -> Vec<VarId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(variable) => vec![*variable],
            Self::Chain(first, rest) => {
                let rest = rest.iter().flat_map(|(_, operand)| operand.variables());
                first.variables().into_iter().chain(rest).collect()
            }
        }
    }

    /// Whether it has a division.
    pub fn divides(&self) -> bool {
        matches!(self, Self::Chain(first, rest) if first.divides()
            || rest.iter().any(|(operation, operand)| *operation == Arithmetic::Divide || operand.divides()))
    }
}

impl Value {
    /// What it depends on.
    pub fn inputs(&self) -> Vec<Input> {
        match self {
            Self::Truth(condition) => condition.inputs(),
            Self::Number(number) => number.variables().into_iter().map(Input::Variable).collect(),
            Self::Label(_) => Vec::new(),
            Self::Copy(variable) => vec![Input::Variable(*variable)],
        }
    }
}

impl<T> Temporal<T> {
    /// The operands, from left to right.
    pub fn operands(&self) -> Vec<&T> {
        match self {
            Self::Next(operand) | Self::Eventually(operand) | Self::Always(operand) => {
                vec![operand]
            }
            Self::Until(left, right) => vec![left, right],
        }
    }

    /// The same operator on other operands.
    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Temporal<U> {
        match self {
            Self::Next(operand) => Temporal::Next(convert(operand)),
            Self::Eventually(operand) => Temporal::Eventually(convert(operand)),
            Self::Always(operand) => Temporal::Always(convert(operand)),
            Self::Until(left, right) => Temporal::Until(convert(left), convert(right)),
        }
    }
}

impl Formula {
    /// Its immediate subformulas.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Proposition(_) | Self::Test(_) | Self::Red(_) | Self::Green(_) => Vec::new(),
            Self::Not(inner)
            | Self::Knows(_, inner)
            | Self::Obliged(_, inner)
            | Self::Paths(_, inner) => {
                vec![inner]
            }
            Self::And(parts) | Self::Or(parts) => parts.iter().collect(),
            Self::Implies(premise, conclusion) => vec![premise, conclusion],
            Self::Branching(_, operator) | Self::Strategic(_, operator) | Self::Path(operator) => {
                operator.operands()
            }
        }
    }

    /// All its subformulas and itself, each after its operands.
    pub fn subformulas(&self) -> Vec<&Self> {
        let (mut all, mut stack) = (Vec::new(), vec![self]);
        while let Some(formula) = stack.pop() {
            all.push(formula);
            stack.extend(formula.operands());
        }
        all.reverse();
        all
    }

    fn is_connective(&self) -> bool {
        matches!(self, Self::Not(_) | Self::And(_) | Self::Or(_) | Self::Implies(..))
    }

    /// Whether the values of one state decide it.
    pub fn is_propositional(&self) -> bool {
        let operands = self.operands();
        operands.is_empty()
            || self.is_connective() && operands.into_iter().all(Self::is_propositional)
    }

    /// Whether `A` or `E` in front of it ranges over infinite paths, or only looks at the state.
    pub fn needs_paths(&self) -> bool {
        matches!(self, Self::Path(_) | Self::Paths(..))
            || self.is_connective() && self.operands().into_iter().any(Self::needs_paths)
    }

    /// Whether it speaks of a path rather than of a state.
    pub fn is_about_paths(&self) -> bool {
        matches!(self, Self::Path(_))
            || self.is_connective() && self.operands().into_iter().any(Self::is_about_paths)
    }
}
