//! Warns where MCMAS groups a formula of LTL or CTL* otherwise than the textbook.

use gainsay_base::{Diagnostic, Edit};

use super::Checker;
use crate::front::syntax::{NodeId, Operator, Shape};
use crate::model::Logic;

impl Checker<'_> {
    pub(super) fn warn_of_other_readings(&mut self) {
        if self.logic == Logic::Ctl {
            return;
        }
        for node in &self.syntax.nodes {
            let Shape::Binary { operator, at, left, .. } = node.shape else { continue };
            let culprit = match operator {
                Operator::Until => self.trailing(left, |this, node| {
                    matches!(this.syntax[node].shape, Shape::Unary { operator, .. } if this.text(operator) == "!")
                }),
                Operator::And | Operator::Or | Operator::Implies if self.logic == Logic::CtlStar => {
                    self.trailing(left, Self::takes_connective)
                }
                _ => None,
            };
            let Some(taker) = culprit else { continue };
            let (span, text, operator) = (self.span(taker), self.quote(taker), self.text(at));
            let message = format!(
                "Gainsay reads this as `({text}) {operator} ...`, but MCMAS takes the `{operator}` inside; add brackets"
            );
            let edits = [Edit::insert(span.start, "("), Edit::insert(span.end, ")")];
            let warning = Diagnostic::warning("precedence", span.to(at), message);
            self.report(warning.with_fix(format!("Put brackets around `{text}`"), edits));
        }
    }

    /// The outermost node that passes a test and ends where `node` does, outside any brackets.
    fn trailing(&self, mut node: NodeId, test: fn(&Self, NodeId) -> bool) -> Option<NodeId> {
        while !test(self, node) {
            node = self.last_operand(node)?;
        }
        Some(node)
    }

    fn last_operand(&self, node: NodeId) -> Option<NodeId> {
        match self.syntax[node].shape {
            Shape::Unary { operand, .. } | Shape::Binary { right: operand, .. } => Some(operand),
            _ => None,
        }
    }

    /// Whether MCMAS lets the last operand of a node run on over a connective.
    fn takes_connective(&self, node: NodeId) -> bool {
        let is_temporal = match self.syntax[node].shape {
            Shape::Unary { operator, .. } => self.text(operator) != "!",
            Shape::Binary { operator, .. } => operator == Operator::Until,
            _ => false,
        };
        is_temporal && self.last_operand(node).is_some_and(|operand| self.is_state_formula(operand))
    }

    fn is_state_formula(&self, node: NodeId) -> bool {
        match self.syntax[self.syntax.unbracketed(node)].shape {
            Shape::Name | Shape::Member { .. } | Shape::Modal { .. } => true,
            Shape::Unary { operator, .. } => matches!(self.text(operator), "A" | "E"),
            _ => false,
        }
    }
}
