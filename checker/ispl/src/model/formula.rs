//! Formulas of CTL, ATL, LTL and CTL*, with knowledge and obligation.

use gainsay_base::Atl;
use serde::{Deserialize, Serialize};

use super::{AgentId, Condition};

/// A property to check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Query {
    /// A state formula. `LTL f` is `Paths(All, f)`.
    pub formula: Formula,
    /// The syntax that it was written in, which matters only for printing it.
    pub logic: Logic,
    /// What its strategies may depend on.
    pub atl: Atl,
}

/// The syntax of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Logic {
    /// CTL and ATL, which need no keyword.
    Ctl,
    /// After `LTL`.
    Ltl,
    /// After `CTL*`.
    CtlStar,
}

/// A formula. It is a state formula unless it has a `Path` outside every `Paths`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Formula {
    /// An index into the model's propositions.
    Proposition(u32),
    /// A comparison or a constant, written in the formula itself.
    Test(Condition),
    /// `Agent.RedStates`.
    Red(AgentId),
    /// `Agent.GreenStates`.
    Green(AgentId),
    /// `!`.
    Not(Box<Formula>),
    /// `and`.
    And(Vec<Formula>),
    /// `or`.
    Or(Vec<Formula>),
    /// `->`. To stay shallow, `a -> b -> c -> d` is `a -> ((b and c) -> d)`.
    Implies(Box<Formula>, Box<Formula>),
    /// Knowledge of a state formula. In LTL, `K(i, F p)` is `Knows(i, Paths(All, F p))`.
    Knows(Knower, Box<Formula>),
    /// `O`: a state formula holds wherever the agent is green.
    Obliged(AgentId, Box<Formula>),
    /// An operator of CTL on state formulas, such as `AG`. Paths that get stuck count.
    Branching(Quantifier, Box<Temporal>),
    /// An operator of ATL on state formulas, for the group with this index.
    Strategic(u32, Box<Temporal>),
    /// `A` or `E` of CTL*. Only infinite paths count.
    Paths(Quantifier, Box<Formula>),
    /// A bare `X`, `F`, `G` or `U`.
    Path(Box<Temporal>),
}

/// A temporal operator with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Temporal<T = Formula> {
    /// `X`.
    Next(T),
    /// `F`.
    Eventually(T),
    /// `G`.
    Always(T),
    /// `U`.
    Until(T, T),
}

/// Which paths are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Quantifier {
    /// `A`.
    All,
    /// `E`.
    Exists,
}

/// Who knows. Groups are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Knower {
    /// `K`.
    Agent(AgentId),
    /// `GK`.
    Everybody(u32),
    /// `DK`.
    Distributed(u32),
    /// `GCK`.
    Common(u32),
}
