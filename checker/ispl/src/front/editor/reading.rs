//! Puts a formula into words.

use itertools::Itertools;

use crate::front::syntax::{NodeId, Operator, Shape, Syntax};

/// How many operators are put into words. The parts past that are quoted.
const OPERATORS: usize = 24;

/// The reading of a node, in Markdown.
pub(super) fn read(syntax: &Syntax, node: NodeId) -> String {
    Reader { syntax, budget: OPERATORS }.clause(node).0
}

struct Reader<'a> {
    syntax: &'a Syntax,
    budget: usize,
}

/// How far a clause reaches, and so where it needs brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Word,
    /// It would take in what follows it.
    Prefix,
    /// It has a connective at its top.
    Compound,
}

impl Reader<'_> {
    /// A clause, in brackets if it reaches further than it may.
    fn operand(&mut self, node: NodeId, most: Reach) -> String {
        let (text, reach) = self.clause(node);
        if reach > most { format!("({text})") } else { text }
    }

    fn clause(&mut self, node: NodeId) -> (String, Reach) {
        let syntax = self.syntax;
        let node = syntax.unbracketed(node);
        let quoted = (format!("`{}`", syntax.excerpt(syntax[node].span)), Reach::Word);
        if self.budget == 0 {
            return quoted;
        }
        let (words, operand) = match syntax[node].shape {
            Shape::Member { owner, name } => {
                return match syntax.slice(name) {
                    "RedStates" => {
                        (format!("`{}` is in a red state", syntax.slice(owner)), Reach::Word)
                    }
                    "GreenStates" => {
                        (format!("`{}` is in a green state", syntax.slice(owner)), Reach::Word)
                    }
                    _ => quoted,
                };
            }
            Shape::Binary { operator, .. } => {
                return self.connective(node, operator).unwrap_or(quoted);
            }
            Shape::Unary { operator, operand }
                if syntax.slice(operator) == "!"
                    && matches!(syntax[operand].shape, Shape::Name) =>
            {
                return (format!("{} is false", self.clause(operand).0), Reach::Word);
            }
            Shape::Unary { operator, operand } => match prefix(syntax.slice(operator)) {
                Some(words) => (words.to_owned(), operand),
                None => return quoted,
            },
            Shape::Modal { operator, subject, operand } => {
                let subject = syntax.slice(subject);
                let words = match syntax.slice(operator) {
                    "K" => format!("`{subject}` knows that"),
                    "GK" => format!("everybody in `{subject}` knows that"),
                    "DK" => format!("the members of `{subject}` together know that"),
                    "GCK" => format!("it is common knowledge in `{subject}` that"),
                    _ => format!("in every state where `{subject}` is green,"),
                };
                (words, operand)
            }
            Shape::Coalition { group, operand } => {
                (format!("`{}` can make sure that", syntax.slice(group)), operand)
            }
            _ => return quoted,
        };
        self.budget -= 1;
        (format!("{words} {}", self.operand(operand, Reach::Prefix)), Reach::Prefix)
    }

    fn connective(&mut self, node: NodeId, operator: Operator) -> Option<(String, Reach)> {
        let (start, joint, end) = match operator {
            Operator::And => ("", " and ", " and "),
            Operator::Or => ("", " or ", " or "),
            Operator::Until => ("", "", " until "),
            Operator::Implies => ("if ", " and ", ", then "),
            _ => return None,
        };
        let operands = self.syntax.chain(node, operator);
        let (&(_, last), others) = operands.split_last()?;
        self.budget = self.budget.checked_sub(others.len())?;
        let others =
            others.iter().map(|&(_, operand)| self.operand(operand, Reach::Word)).join(joint);
        Some((
            format!("{start}{others}{end}{}", self.operand(last, Reach::Prefix)),
            Reach::Compound,
        ))
    }
}

/// What a prefix operator says of the clause that follows it.
pub(super) fn prefix(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "!" => "it is false that",
        "AG" => "on every path, always",
        "AF" => "on every path, eventually",
        "AX" => "in every next state,",
        "EG" => "on some path, always",
        "EF" => "on some path, eventually",
        "EX" => "in some next state,",
        "A" => "on every path,",
        "E" => "on some path,",
        "G" => "always",
        "F" => "eventually",
        "X" => "in the next state,",
        _ => return None,
    })
}
