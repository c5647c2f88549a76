//! Conditions and the values that they compare. Chains are flat, so length is not depth.

use serde::{Deserialize, Serialize};

use super::{AgentId, VarId};

/// Something that is true or false of a state and a joint action.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    /// `true` or `false`.
    Constant(bool),
    /// A boolean or an enumeration has the value with this number; `b` alone is `Is(b, 1)`.
    Is(VarId, u32),
    /// Two enumerations have values of the same name.
    Same(VarId, VarId),
    /// An agent takes the action with this index.
    Does(AgentId, u32),
    /// A comparison of numbers.
    Compare(Box<Number>, Comparison, Box<Number>),
    /// `!` and `~`.
    Not(Box<Condition>),
    /// `and` and `&`.
    And(Vec<Condition>),
    /// `or` and `|`.
    Or(Vec<Condition>),
    /// An odd number of them is true: `^`, and `<>` on booleans.
    Xor(Vec<Condition>),
}

/// An exact rational number. `0 / 0` is 0, and anything else over 0 is an infinity of its sign.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Number {
    /// A literal.
    Constant(i64),
    /// A variable with a range.
    Variable(VarId),
    /// Operations applied from left to right.
    Chain(Box<Number>, Vec<(Arithmetic, Number)>),
}

/// The right side of an assignment, which fits the type of the left.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    /// For a boolean.
    Truth(Condition),
    /// For a range. A value outside the range blocks the step.
    Number(Number),
    /// For an enumeration: its value with this number.
    Label(u32),
    /// For an enumeration: the value of another, all of whose names it has.
    Copy(VarId),
}

/// A relation between numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// An operation on numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}
