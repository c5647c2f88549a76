//! The syntax of a statement, in a form that is quick to walk and needs no recursion to drop.

use std::ops::Index;
use std::sync::Arc;

use gainsay_base::{Diagnostic, Span};
use smallvec::SmallVec;

use super::{Section, token};
use crate::model::{Arithmetic, Comparison, Logic};

/// A parsed piece. Names are spans of its text; one that a repair made up is empty.
#[derive(Debug)]
pub(crate) struct Syntax {
    pub text: Arc<str>,
    pub section: Section,
    /// From the first token to the last one before the `;`.
    pub span: Span,
    /// One statement; more if a `;` is missing, and none if no repair was found.
    pub statements: Vec<Statement>,
    /// Operands come before their operator.
    pub nodes: Vec<Node>,
    pub errors: Vec<Diagnostic>,
    /// Whether the statements rest on a guess, so that further complaints could be wrong.
    pub guessed: bool,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Semantics(Span),
    Lobsvars(Set),
    Actions(Set),
    Declaration {
        name: Span,
        domain: Type,
    },
    /// `Other` has no condition.
    Protocol {
        condition: Option<NodeId>,
        actions: Set,
    },
    Evolution {
        assignments: NodeId,
        condition: NodeId,
    },
    Condition(NodeId),
    Proposition {
        name: Span,
        condition: NodeId,
    },
    Group {
        name: Span,
        members: Set,
    },
    Formula {
        logic: Logic,
        body: NodeId,
    },
}

/// Names in braces.
#[derive(Debug)]
pub(crate) struct Set {
    pub span: Span,
    pub names: Vec<Span>,
}

#[derive(Debug)]
pub(crate) enum Type {
    Boolean(Span),
    /// Each bound with its sign.
    Range(Span, Span),
    Enumeration(Set),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(pub u32);

/// A part of a condition or formula.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Name,
    Number,
    Truth(bool),
    Action,
    Member {
        owner: Span,
        name: Span,
    },
    Brackets(NodeId),
    /// The operator is `!`, `~`, `-` or a temporal one.
    Unary {
        operator: Span,
        operand: NodeId,
    },
    Binary {
        operator: Operator,
        at: Span,
        left: NodeId,
        right: NodeId,
    },
    Modal {
        operator: Span,
        subject: Span,
        operand: NodeId,
    },
    Coalition {
        group: Span,
        operand: NodeId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Implies,
    Or,
    And,
    Until,
    Compare(Comparison),
    BitOr,
    BitXor,
    BitAnd,
    Arithmetic(Arithmetic),
}

impl Type {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Boolean(span) | Self::Enumeration(Set { span, .. }) => *span,
            Self::Range(low, high) => low.to(*high),
        }
    }
}

impl Operator {
    pub(crate) fn of(token: &str) -> Option<Self> {
        Some(match token {
            "->" => Self::Implies,
            "or" => Self::Or,
            "and" => Self::And,
            "U" => Self::Until,
            "=" => Self::Compare(Comparison::Equal),
            "<>" | "!=" => Self::Compare(Comparison::Unequal),
            "<" => Self::Compare(Comparison::Less),
            "<=" => Self::Compare(Comparison::AtMost),
            ">" => Self::Compare(Comparison::Greater),
            ">=" => Self::Compare(Comparison::AtLeast),
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "+" => Self::Arithmetic(Arithmetic::Add),
            "-" => Self::Arithmetic(Arithmetic::Subtract),
            "*" => Self::Arithmetic(Arithmetic::Multiply),
            "/" => Self::Arithmetic(Arithmetic::Divide),
            _ => return None,
        })
    }

    /// Whether the two continue one flat chain.
    pub(crate) fn chains_with(self, other: Self) -> bool {
        let is_sum = |operation| matches!(operation, Arithmetic::Add | Arithmetic::Subtract);
        match (self, other) {
            (Self::Arithmetic(one), Self::Arithmetic(other)) => is_sum(one) == is_sum(other),
            (Self::Until | Self::Compare(_), _) => false,
            _ => self == other,
        }
    }
}

impl Index<NodeId> for Syntax {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }
}

impl Syntax {
    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Some of the text without comments, with one space wherever tokens stand apart.
    pub(crate) fn one_line(&self, span: Span) -> String {
        self.shortened(span, usize::MAX)
    }

    /// Like [`Self::one_line`], but cut short enough for a message.
    pub(crate) fn excerpt(&self, span: Span) -> String {
        self.shortened(span, 60)
    }

    /// Some of the text on one line, with an ellipsis if it has more than `most` bytes.
    pub(crate) fn shortened(&self, span: Span, most: usize) -> String {
        let (mut line, mut end) = (String::new(), 0);
        for token in token::code(self.slice(span)) {
            line.extend([if token.span.start > end { " " } else { "" }, token.text]);
            end = token.span.end;
            if line.len() > most {
                line.truncate(line.floor_char_boundary(most));
                return line + "…";
            }
        }
        line
    }

    /// The prefix operator of a node, or nothing.
    pub(crate) fn prefix(&self, node: &Node) -> &str {
        if let Shape::Unary { operator, .. } = node.shape { self.slice(operator) } else { "" }
    }

    /// What is inside any brackets around a node.
    pub(crate) fn unbracketed(&self, mut node: NodeId) -> NodeId {
        while let Shape::Brackets(inner) = self[node].shape {
            node = inner;
        }
        node
    }

    /// The operands of the flat chain at a binary node, each with an operator next to it: for all
    /// but the first, the one before it.
    pub(crate) fn chain(
        &self,
        mut node: NodeId,
        head: Operator,
    ) -> SmallVec<[(Operator, NodeId); 8]> {
        let mut operands = SmallVec::new();
        let groups_right = head == Operator::Implies;
        while let Shape::Binary { operator, left, right, .. } = self[node].shape
            && (operands.is_empty() || operator.chains_with(head))
        {
            let (operand, rest) = if groups_right { (left, right) } else { (right, left) };
            operands.push((operator, operand));
            node = rest;
        }
        operands.push((head, node));
        if !groups_right {
            operands.reverse();
        }
        operands
    }

    /// The names that the piece declares in its section's name space.
    pub(crate) fn declared(&self) -> impl Iterator<Item = Span> {
        self.statements.iter().flat_map(Statement::declared).copied()
    }
}

impl Statement {
    fn declared(&self) -> &[Span] {
        match self {
            Self::Declaration { name, .. }
            | Self::Proposition { name, .. }
            | Self::Group { name, .. } => std::slice::from_ref(name),
            Self::Actions(set) | Self::Lobsvars(set) => &set.names,
            _ => &[],
        }
    }
}
