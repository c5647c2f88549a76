//! Writes a formula as MCMAS does in its verdict lines, with every bracket.

use crate::model::{Formula, Knower, Logic, Model, Printer, Quantifier, Query, Temporal};

pub(super) fn echo(model: &Model, query: &Query) -> String {
    Echo { model, logic: query.logic }.formula(&query.formula)
}

#[derive(Clone, Copy)]
struct Echo<'a> {
    model: &'a Model,
    logic: Logic,
}

impl Echo<'_> {
    fn formula(self, formula: &Formula) -> String {
        let agent = |&agent| &self.model.agent(agent).name;
        let group = |&group| &self.model.groups[group as usize].name;
        let letter = |&quantifier| if quantifier == Quantifier::All { "A" } else { "E" };
        match formula {
            Formula::Proposition(_) | Formula::Red(_) | Formula::Green(_) => {
                Printer::new(self.model).formula(formula)
            }
            Formula::Test(condition) => {
                format!("({})", Printer::new(self.model).condition(condition))
            }
            Formula::Not(operand) => format!("(! {})", self.formula(operand)),
            Formula::And(operands) => self.chain(operands, " && "),
            Formula::Or(operands) => self.chain(operands, " || "),
            Formula::Implies(premise, conclusion) => {
                format!("({} -> {})", self.formula(premise), self.formula(conclusion))
            }
            Formula::Knows(knower, operand) => {
                let (operator, name) = match knower {
                    Knower::Agent(id) => ("K", agent(id)),
                    Knower::Everybody(id) => ("GK", group(id)),
                    Knower::Distributed(id) => ("DK", group(id)),
                    Knower::Common(id) => ("GCK", group(id)),
                };
                let text = self.formula(operand);
                if self.logic == Logic::Ltl && !matches!(**operand, Formula::Paths(..)) {
                    format!("{operator}({name}, (A {text}))")
                } else {
                    format!("{operator}({name}, {text})")
                }
            }
            Formula::Obliged(id, operand) => format!("O({}, {})", agent(id), self.formula(operand)),
            Formula::Branching(quantifier, operator) => self.temporal(letter(quantifier), operator),
            Formula::Strategic(id, operator) => {
                self.temporal(&format!("<{}>", group(id)), operator)
            }
            Formula::Paths(quantifier, path) => {
                format!("({} {})", letter(quantifier), self.formula(path))
            }
            Formula::Path(operator) => self.temporal("", operator),
        }
    }

    fn chain(self, operands: &[Formula], joint: &str) -> String {
        let mut text = "(".repeat(operands.len() - 1) + &self.formula(&operands[0]);
        for operand in &operands[1..] {
            text.extend([joint, &self.formula(operand), ")"]);
        }
        text
    }

    fn temporal(self, prefix: &str, operator: &Temporal) -> String {
        match operator.map(|operand| self.formula(operand)) {
            Temporal::Next(operand) => format!("({prefix}X {operand})"),
            Temporal::Eventually(operand) => format!("({prefix}F {operand})"),
            Temporal::Always(operand) => format!("({prefix}G {operand})"),
            Temporal::Until(left, right) => format!("{prefix}({left} U {right})"),
        }
    }
}
