//! Writes parts of a model back as ISPL, for messages.

use itertools::Itertools;

use super::{
    AgentId, Arithmetic, Comparison, Condition, Formula, Knower, Logic, Model, Number, Quantifier,
    Temporal, VarId,
};

/// The longest text that is quoted whole, in characters.
const QUOTE_LENGTH: usize = 80;

/// Writes with as few brackets as keep the meaning plain.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    /// The model that the parts belong to.
    pub model: &'a Model,
    /// The agent whose own names need no qualifier.
    pub inside: Option<AgentId>,
    /// The syntax for formulas.
    pub logic: Logic,
}

/// Puts source text in backticks, cut short if it is long.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTE_LENGTH) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

fn bracket(text: String, needed: bool) -> String {
    if needed { format!("({text})") } else { text }
}

impl<'a> Printer<'a> {
    /// A printer for CTL, outside every agent.
    pub fn new(model: &'a Model) -> Self {
        Self { model, inside: None, logic: Logic::Ctl }
    }

    fn qualify(self, agent: AgentId, name: &str) -> String {
        if self.inside == Some(agent) {
            name.to_owned()
        } else {
            format!("{}.{name}", self.model.agent(agent).name)
        }
    }

    /// A variable's name.
    pub fn variable(self, variable: VarId) -> String {
        self.qualify(variable.0, &self.model.variable(variable).name)
    }

    /// A variable and the value with this number.
    pub fn equation(self, variable: VarId, value: u64) -> String {
        format!(
            "{} = {}",
            self.variable(variable),
            self.model.variable(variable).domain.label(value)
        )
    }

    /// A condition.
    pub fn condition(self, condition: &Condition) -> String {
        let join = |parts: &[Condition], word| {
            let compound = |part: &Condition| match part {
                Condition::Or(_) | Condition::And(_) | Condition::Xor(_) => true,
                _ => word == " ^ ",
            };
            parts.iter().map(|part| bracket(self.condition(part), compound(part))).join(word)
        };
        match condition {
            Condition::Constant(value) => value.to_string(),
            Condition::Is(variable, value) => self.equation(*variable, u64::from(*value)),
            Condition::Same(a, b) => format!("{} = {}", self.variable(*a), self.variable(*b)),
            Condition::Does(agent, action) => {
                let name = &self.model.agent(*agent).actions[*action as usize];
                format!("{} = {name}", self.qualify(*agent, "Action"))
            }
            Condition::Compare(left, comparison, right) => {
                let symbol = match comparison {
                    Comparison::Equal => "=",
                    Comparison::Unequal => "<>",
                    Comparison::Less => "<",
                    Comparison::AtMost => "<=",
                    Comparison::Greater => ">",
                    Comparison::AtLeast => ">=",
                };
                format!("{} {symbol} {}", self.number(left), self.number(right))
            }
            Condition::Not(inner) => format!("!({})", self.condition(inner)),
            Condition::And(parts) => join(parts, " and "),
            Condition::Or(parts) => join(parts, " or "),
            Condition::Xor(parts) => join(parts, " ^ "),
        }
    }

    /// A number.
    pub fn number(self, number: &Number) -> String {
        let operand =
            |number: &Number| bracket(self.number(number), matches!(number, Number::Chain(..)));
        match number {
            Number::Constant(value) => value.to_string(),
            Number::Variable(variable) => self.variable(*variable),
            Number::Chain(first, rest) => {
                let (mut text, mut is_sum) = (operand(first), false);
                for (operation, right) in rest {
                    let (symbol, adds) = match operation {
                        Arithmetic::Add => (" + ", true),
                        Arithmetic::Subtract => (" - ", true),
                        Arithmetic::Multiply => (" * ", false),
                        Arithmetic::Divide => (" / ", false),
                    };
                    text = bracket(text, is_sum && !adds) + symbol + &operand(right);
                    is_sum = adds;
                }
                text
            }
        }
    }

    /// A formula.
    pub fn formula(self, formula: &Formula) -> String {
        let agent = |agent: &AgentId| &self.model.agent(*agent).name;
        let group = |group: &u32| &self.model.groups[*group as usize].name;
        let letter = |quantifier| if quantifier == Quantifier::All { "A" } else { "E" };
        match formula {
            Formula::Proposition(index) => self.model.propositions[*index as usize].name.clone(),
            Formula::Test(condition) => self.condition(condition),
            Formula::Red(owner) => format!("{}.RedStates", agent(owner)),
            Formula::Green(owner) => format!("{}.GreenStates", agent(owner)),
            Formula::Not(inner) => format!("!{}", self.operand(inner)),
            Formula::And(parts) => parts.iter().map(|part| self.operand(part)).join(" and "),
            Formula::Or(parts) => parts.iter().map(|part| self.operand(part)).join(" or "),
            Formula::Implies(a, b) => format!("{} -> {}", self.operand(a), self.operand(b)),
            Formula::Knows(knower, inner) => {
                let (operator, name) = match knower {
                    Knower::Agent(owner) => ("K", agent(owner)),
                    Knower::Everybody(index) => ("GK", group(index)),
                    Knower::Distributed(index) => ("DK", group(index)),
                    Knower::Common(index) => ("GCK", group(index)),
                };
                format!("{operator}({name}, {})", self.formula(inner))
            }
            Formula::Obliged(owner, inner) => {
                format!("O({}, {})", agent(owner), self.formula(inner))
            }
            Formula::Branching(quantifier, operator) => {
                self.temporal(letter(*quantifier), operator)
            }
            Formula::Strategic(index, operator) => {
                self.temporal(&format!("<{}>", group(index)), operator)
            }
            Formula::Paths(_, inner) if self.logic == Logic::Ltl => self.formula(inner),
            Formula::Paths(quantifier, inner) => {
                format!("{}({})", letter(*quantifier), self.formula(inner))
            }
            Formula::Path(operator) => self.temporal("", operator),
        }
    }

    fn operand(self, formula: &Formula) -> String {
        let loose = match formula {
            Formula::Test(condition) => !matches!(condition, Condition::Constant(_)),
            Formula::And(_) | Formula::Or(_) | Formula::Implies(..) => true,
            Formula::Path(operator) => matches!(**operator, Temporal::Until(..)),
            _ => false,
        };
        bracket(self.formula(formula), loose)
    }

    fn temporal(self, prefix: &str, operator: &Temporal) -> String {
        let (letter, operand) = match operator {
            Temporal::Next(operand) => ("X", operand),
            Temporal::Eventually(operand) => ("F", operand),
            Temporal::Always(operand) => ("G", operand),
            Temporal::Until(left, right) => {
                let until = format!("{} U {}", self.operand(left), self.operand(right));
                return prefix.to_owned() + &bracket(until, !prefix.is_empty());
            }
        };
        let operand = self.operand(operand);
        format!("{prefix}{letter}{}{operand}", if operand.starts_with('(') { "" } else { " " })
    }
}
