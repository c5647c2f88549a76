//! Warns where MCMAS groups a formula of LTL or CTL* otherwise than the textbook.
//!
//! The rules come from comparing its echo of random formulas with their textbook trees.

use gainsay_base::{Diagnostic, Edit, Span};

use super::Checker;
use crate::front::syntax::{NodeId, Operator, Shape};
use crate::model::Logic;

impl<'a> Checker<'a> {
    pub(super) fn warn_of_other_readings(&mut self) {
        if self.logic == Logic::Ctl {
            return;
        }
        for node in &self.syntax.nodes {
            let Shape::Binary { operator, at, left, right } = node.shape else { continue };
            match operator {
                Operator::Until => {
                    if let Some(negation) = self.trailing(left).find(|&it| self.is_negation(it)) {
                        self.warn(negation, at);
                    }
                }
                Operator::And | Operator::Or | Operator::Implies
                    if self.logic == Logic::CtlStar =>
                {
                    if let Some(temporal) = self.trailing(left).find(|&it| self.runs_on(it)) {
                        self.warn(temporal, at);
                    } else if let Some(until) = self.leading_until(right)
                        && !self.is_state_formula(left)
                    {
                        self.warn(until, at);
                    }
                }
                _ => {}
            }
        }
    }

    /// Says that MCMAS lets a node reach over the operator next to it.
    fn warn(&mut self, node: NodeId, at: Span) {
        let (span, text, operator) = (self.span(node), self.quote(node), self.text(at));
        let (marked, ours) = if span < at {
            (span.to(at), format!("({text}) {operator} ..."))
        } else {
            (at.to(span), format!("... {operator} ({text})"))
        };
        let message = format!(
            "Gainsay reads this as `{ours}`, but MCMAS takes the `{operator}` inside; add brackets"
        );
        let edits = [Edit::insert(span.start, "("), Edit::insert(span.end, ")")];
        let warning = Diagnostic::warning("precedence", marked, message);
        self.report(warning.with_fix(format!("Put brackets around `{text}`"), edits));
    }

    /// The nodes that end where this one does and are in no brackets, the outermost first.
    fn trailing(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let syntax = self.syntax;
        std::iter::successors(Some(node), move |&node| match syntax[node].shape {
            Shape::Unary { operand, .. } | Shape::Binary { right: operand, .. } => Some(operand),
            _ => None,
        })
    }

    /// The innermost `U` that starts where a node does, if a state formula is on its left.
    fn leading_until(&self, mut node: NodeId) -> Option<NodeId> {
        while let Shape::Binary { operator, left, .. } = self.syntax[node].shape {
            if operator == Operator::Until && self.is_state_formula(left) {
                return Some(node);
            }
            node = left;
        }
        None
    }

    fn is_negation(&self, node: NodeId) -> bool {
        self.syntax.prefix(&self.syntax[node]) == "!"
    }

    /// Whether MCMAS lets the last operand of a node run on over a connective.
    fn runs_on(&self, node: NodeId) -> bool {
        match self.syntax[node].shape {
            Shape::Unary { operand, .. } if !self.is_negation(node) => {
                self.is_state_formula(operand)
            }
            Shape::Binary { operator: Operator::Until, right, .. } => self.is_state_formula(right),
            _ => false,
        }
    }

    /// Whether MCMAS takes a node for a state formula inside a path formula.
    fn is_state_formula(&self, node: NodeId) -> bool {
        match self.syntax[self.syntax.unbracketed(node)].shape {
            Shape::Name | Shape::Member { .. } | Shape::Modal { .. } => true,
            Shape::Unary { operator, .. } => matches!(self.text(operator), "A" | "E"),
            _ => false,
        }
    }
}
