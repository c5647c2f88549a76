//! The operands of comparisons and assignments, and their types.

use gainsay_base::{Diagnostic, Edit, Span};

use super::{Checker, Entity, Wanted, extension};
use crate::front::scope::{Space, integer, may_hide};
use crate::front::syntax::{NodeId, Operator, Shape};
use crate::model::{AgentId, Condition, Domain, ENVIRONMENT, Number, VarId};

/// A typed operand.
pub(super) enum Term {
    Truth(Condition),
    Number(Number),
    Enumeration(VarId),
    /// A bare name that is no variable. What it is compared with says what it means.
    Word(Span),
    /// What an agent does.
    Action(AgentId),
    /// Something that is wrong and has been reported.
    Unknown,
}

impl<'a> Checker<'a> {
    /// A value. MCMAS keeps values and conditions apart, so a condition here gets a hint.
    pub(super) fn term(&mut self, node: NodeId) -> Term {
        let node = self.syntax.unbracketed(node);
        let span = self.span(node);
        if self.is_condition(node) {
            let before = self.problems.len();
            let condition = self.condition(node);
            if self.problems.len() == before {
                self.report(extension(
                    span,
                    "a condition as a value; it has `~`, `&` and `|` for booleans",
                ));
            }
            return Term::Truth(condition);
        }
        match self.syntax[node].shape {
            Shape::Name => match self.own_variable(span) {
                Some(variable) => self.variable(variable),
                None => Term::Word(span),
            },
            Shape::Number => self.literal(span),
            Shape::Truth(truth) => Term::Truth(Condition::Constant(truth)),
            Shape::Action => self.action_term(span, self.home.map(|home| home.id)),
            Shape::Member { owner, name } => self.member_term(owner, name),
            Shape::Unary { operator, operand } if self.text(operator) == "-" => {
                if matches!(self.syntax[operand].shape, Shape::Number) {
                    return self.literal(span);
                }
                let error = Diagnostic::error(
                    "type",
                    operator,
                    "only a number can have a sign; subtract from 0",
                );
                let edits = [Edit::replace(operator, "(0 - "), Edit::insert(span.end, ")")];
                self.report(error.with_fix("Subtract from 0", edits));
                self.number(operand);
                Term::Unknown
            }
            Shape::Unary { operator, operand } if self.text(operator) == "~" => {
                if matches!(self.syntax[operand].shape, Shape::Unary { .. }) {
                    self.report(extension(operator, "an operator right after `~`"));
                }
                self.unless_wrong(|this| Term::Truth(Condition::Not(Box::new(this.truth(operand)))))
            }
            Shape::Binary { operator, .. }
                if !matches!(operator, Operator::Until | Operator::Implies) =>
            {
                self.unless_wrong(|this| this.operation(node, operator))
            }
            Shape::Binary { operator: Operator::Implies, at, .. } if !self.is_formula() => {
                self.report(Diagnostic::error(
                    "type",
                    at,
                    "only a formula can have `->`; write `!a or b` for `a -> b`",
                ));
                Term::Unknown
            }
            _ => {
                self.type_error(
                    span,
                    format!("`{}` is a formula, but a value is needed here", self.quote(node)),
                );
                Term::Unknown
            }
        }
    }

    /// An operation on wrong operands has no type, so that it draws no second error.
    fn unless_wrong(&mut self, walk: impl FnOnce(&mut Self) -> Term) -> Term {
        let before = self.problems.len();
        let term = walk(self);
        let is_wrong =
            self.problems[before..].last().is_some_and(|it| it.diagnostic.code == "type");
        if is_wrong { Term::Unknown } else { term }
    }

    fn operation(&mut self, node: NodeId, operator: Operator) -> Term {
        let operands = self.syntax.chain(node, operator);
        if let Operator::Arithmetic(_) = operator {
            let first = Box::new(self.number(operands[0].1));
            let rest = operands[1..].iter().filter_map(|&(operator, operand)| match operator {
                Operator::Arithmetic(operation) => Some((operation, self.number(operand))),
                _ => None,
            });
            return Term::Number(Number::Chain(first, rest.collect()));
        }
        let operands = operands.into_iter().map(|(_, operand)| self.truth(operand)).collect();
        Term::Truth(match operator {
            Operator::BitAnd => Condition::And(operands),
            Operator::BitOr => Condition::Or(operands),
            _ => Condition::Xor(operands),
        })
    }

    fn member_term(&mut self, owner: Span, name: Span) -> Term {
        match self.text(name) {
            "Action" => {
                let Some(agent) = self.agent(owner) else { return Term::Unknown };
                if agent == ENVIRONMENT && self.home.is_some_and(|home| home.id == agent) {
                    self.needless_owner(owner, name);
                }
                self.action_term(owner.to(name), Some(agent))
            }
            colour @ ("RedStates" | "GreenStates") => {
                self.agent(owner);
                self.type_error(
                    name,
                    format!("`{colour}` is a proposition, and only a formula can use those"),
                );
                Term::Unknown
            }
            // Inside an agent, MCMAS lets `Environment.` stand before one of its values too.
            word if self.text(owner) == "Environment" && self.is_value_of_environment(word) => {
                self.agent(owner);
                Term::Word(name)
            }
            _ => self.member(owner, name).map_or(Term::Unknown, |variable| self.variable(variable)),
        }
    }

    fn is_value_of_environment(&mut self, word: &str) -> bool {
        let table = self.tables(ENVIRONMENT).variables;
        self.home.is_some_and(|home| home.id != ENVIRONMENT)
            && table.names.get(word).is_none()
            && table.values.contains_key(word)
    }

    fn action_term(&mut self, span: Span, agent: Option<AgentId>) -> Term {
        if !self.sees_actions() {
            let message = "actions are no part of a state; \
                           only the condition of an evolution line can test them";
            self.report(Diagnostic::error("not-visible", span, message));
        }
        agent.filter(|_| self.sees_actions()).map_or(Term::Unknown, Term::Action)
    }

    fn literal(&mut self, span: Span) -> Term {
        self.integer(span).map_or(Term::Unknown, |value| Term::Number(Number::Constant(value)))
    }

    pub(super) fn integer(&mut self, span: Span) -> Option<i64> {
        let value = integer(self.text(span));
        if value.is_none() {
            let message =
                format!("this number is outside the limits, {} and {}", i32::MIN, i32::MAX);
            self.report(Diagnostic::error("limit", span, message));
        }
        value
    }

    pub(super) fn domain(&mut self, VarId(agent, index): VarId) -> Option<&'a Domain> {
        self.tables(agent).variables.domains[index as usize].as_ref()
    }

    pub(super) fn variable(&mut self, variable: VarId) -> Term {
        match self.domain(variable) {
            Some(Domain::Boolean) => Term::Truth(Condition::Is(variable, 1)),
            Some(Domain::Range(..)) => Term::Number(Number::Variable(variable)),
            Some(Domain::Enumeration(_)) => Term::Enumeration(variable),
            None => Term::Unknown,
        }
    }

    pub(super) fn number(&mut self, node: NodeId) -> Number {
        match self.term(node) {
            Term::Number(number) => number,
            other => {
                self.mismatch(node, &other, "a number");
                Number::Constant(0)
            }
        }
    }

    pub(super) fn truth(&mut self, node: NodeId) -> Condition {
        match self.term(node) {
            Term::Truth(condition) => condition,
            other => {
                self.mismatch(node, &other, "a boolean");
                Condition::Constant(false)
            }
        }
    }

    /// Reports that a node is not of the `wanted` kind.
    pub(super) fn mismatch(&mut self, node: NodeId, term: &Term, wanted: &str) {
        let found = match term {
            Term::Truth(_) => "a boolean",
            Term::Number(_) => "a number",
            Term::Enumeration(_) => "an enumeration",
            Term::Action(_) => "an action",
            Term::Word(span) => return self.unknown_variable(*span),
            Term::Unknown => return,
        };
        let message = format!("`{}` is {found}, but {wanted} is needed here", self.quote(node));
        self.type_error(self.span(node), message);
    }

    /// The number of the value that a word names in an enumeration.
    pub(super) fn label(&mut self, variable: VarId, span: Span) -> u32 {
        let (word, table) = (self.text(span), self.tables(variable.0).variables);
        let value = table.value(variable.1, word);
        match value {
            Some(value) => self.mention(span, Entity::Value(variable, value)),
            None if self
                .home
                .is_some_and(|home| may_hide(self.db, Space::Variables(home.agent), word)) => {}
            None => {
                let message =
                    format!("`{word}` is not a value of `{}`", table.names.name(variable.1));
                self.unknown(span, Wanted::Value(variable), message);
            }
        }
        value.unwrap_or_default()
    }

    /// A value that the first enumeration has and the second lacks.
    pub(super) fn extra_value(&mut self, one: VarId, other: VarId) -> Option<&'a str> {
        let (labels, table) =
            (self.tables(one.0).variables.labels(one.1), self.tables(other.0).variables);
        labels.iter().map(String::as_str).find(|label| table.value(other.1, label).is_none())
    }

    /// The bounds of a number that is just a variable or a constant.
    pub(super) fn bounds(&mut self, number: &Number) -> Option<(i64, i64)> {
        match *number {
            Number::Constant(value) => Some((value, value)),
            Number::Variable(variable) => match self.domain(variable)? {
                &Domain::Range(low, high) => Some((low, high)),
                _ => None,
            },
            Number::Chain(..) => None,
        }
    }
}
