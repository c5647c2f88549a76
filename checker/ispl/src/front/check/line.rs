//! The lines of protocols and evolutions.

use gainsay_base::{Diagnostic, Span};
use itertools::Itertools;
use smallvec::SmallVec;

use super::term::Term;
use super::{Checker, Home, Meaning, extension};
use crate::front::scope;
use crate::front::syntax::{NodeId, Operator, Set, Shape};
use crate::model::{
    Comparison, Domain, EvolutionLine, Number, ProtocolLine, Semantics, Value, VarId,
};

/// The assignments of a line, each with the span of its variable.
type Targets = SmallVec<[(Span, u32, Value); 4]>;

impl<'a> Checker<'a> {
    pub(super) fn protocol_line(
        &mut self,
        home: Home,
        condition: Option<NodeId>,
        set: &Set,
    ) -> Meaning {
        self.require_names(set, "a protocol line needs at least one action");
        let actions =
            set.names.iter().filter_map(|&it| self.action(home.id, it)).unique().collect();
        Meaning::Protocol(ProtocolLine {
            condition: condition.map(|it| self.condition(it)),
            actions,
        })
    }

    pub(super) fn evolution_line(
        &mut self,
        home: Home<'a>,
        left: NodeId,
        condition: NodeId,
    ) -> Meaning {
        let mut targets = Targets::new();
        self.assigning = true;
        self.assignments(home, left, &mut targets);
        self.assigning = false;

        if let [_, (second, ..), ..] = targets[..] {
            if scope::semantics(self.db) == Semantics::SingleAssignment {
                let message = "under `SingleAssignment`, a line assigns one variable";
                self.report(Diagnostic::error("assignment", second, message));
            }
            let mut sorted: SmallVec<[_; 8]> = targets.iter().map(|it| (it.1, it.0)).collect();
            sorted.sort_unstable();
            for span in sorted.windows(2).filter(|it| it[0].0 == it[1].0).map(|it| it[1].1) {
                let message = format!("this line assigns `{}` twice", self.text(span));
                self.report(Diagnostic::error("assignment", span, message));
            }
        }
        let assignments =
            targets.into_iter().map(|(_, variable, value)| (variable, value)).collect();
        Meaning::Evolution(EvolutionLine { assignments, condition: self.condition(condition) })
    }

    fn assignments(&mut self, home: Home<'a>, node: NodeId, targets: &mut Targets) {
        let node = self.syntax.unbracketed(node);
        let (span, message) = match self.syntax[node].shape {
            Shape::Binary { operator: Operator::And, .. } => {
                for (_, operand) in self.syntax.chain(node, Operator::And) {
                    self.assignments(home, operand, targets);
                }
                return;
            }
            Shape::Binary {
                operator: Operator::Compare(Comparison::Equal), left, right, ..
            } if matches!(self.syntax[left].shape, Shape::Name | Shape::Member { .. }) => {
                let variable = self.target(home, left);
                let term = self.term(right);
                let value = variable.and_then(|variable| self.value((variable, left), term, right));
                return targets
                    .extend(variable.zip(value).map(|(it, value)| (self.span(left), it.1, value)));
            }
            Shape::Binary { operator: Operator::Compare(_), at, left, .. }
                if self.is_chained(left, at) =>
            {
                return;
            }
            Shape::Binary { operator: Operator::Or, at, .. } => {
                (at, "assignments are joined by `and`; for a choice, write two lines")
            }
            _ => (self.span(node), "expected an assignment, `variable = value`"),
        };
        self.report(Diagnostic::error("assignment", span, message));
    }

    fn target(&mut self, home: Home<'a>, node: NodeId) -> Option<VarId> {
        let span = self.span(node);
        let Shape::Member { owner, name } = self.syntax[node].shape else {
            return self.variable_of(home.id, span);
        };
        if self.agent(owner)? == home.id {
            self.needless_owner(owner, name);
            return self.variable_of(home.id, name);
        }
        let agent = home.agent.name(self.db);
        let message =
            format!("`{agent}` can assign only its own variables, and not `{}`", self.quote(node));
        self.report(Diagnostic::error("assignment", span, message));
        None
    }

    fn value(
        &mut self,
        (variable, left): (VarId, NodeId),
        term: Term,
        right: NodeId,
    ) -> Option<Value> {
        let (domain, span) = (self.domain(variable)?, self.span(right));
        let wanted = match (domain, term) {
            (Domain::Boolean, Term::Truth(condition)) => return Some(Value::Truth(condition)),
            (&Domain::Range(low, high), Term::Number(number)) => {
                if self.bounds(&number).is_some_and(|(least, most)| most < low || high < least) {
                    let verb = if let Number::Constant(_) = number { "is" } else { "is always" };
                    let (value, name) = (self.quote(right), self.quote(left));
                    self.type_error(
                        span,
                        format!("`{value}` {verb} outside the range of `{name}`, `{low}..{high}`"),
                    );
                }
                return Some(Value::Number(number));
            }
            (Domain::Enumeration(_), Term::Word(word)) => {
                return Some(Value::Label(self.label(variable, word)));
            }
            (Domain::Enumeration(_), Term::Enumeration(source)) => {
                if let Some(extra) = self.extra_value(source, variable) {
                    let (value, name) = (self.quote(right), self.quote(left));
                    self.type_error(
                        span,
                        format!("`{value}` can be `{extra}`, which is not a value of `{name}`"),
                    );
                } else if self.extra_value(variable, source).is_some() {
                    self.report(extension(span, "an assignment between enumerations that differ"));
                }
                self.links.push((variable, source));
                return Some(Value::Copy(source));
            }
            (Domain::Boolean, term) => (term, "a boolean".to_owned()),
            (Domain::Range(..), term) => (term, "a number".to_owned()),
            (Domain::Enumeration(_), term) => (term, format!("a value of `{}`", self.quote(left))),
        };
        self.mismatch(right, &wanted.0, &wanted.1);
        None
    }
}
