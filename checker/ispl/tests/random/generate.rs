//! Small random models and formulas, and their text.

use std::sync::Arc;

use gainsay_base::Atl;
use gainsay_ispl::model::{
    Agent, AgentId, Arithmetic, Comparison, Condition, Domain, EvolutionLine, Formula, Group,
    Knower, Logic, Model, Number, Printer, Proposition, ProtocolLine, Quantifier, Query, Semantics,
    Temporal, Value, VarId, Variable,
};
use itertools::Itertools;
use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

pub(crate) struct Generator {
    rng: TestRng,
    pub(crate) model: Model,
}

impl Generator {
    /// Makes a model of at most `most` states.
    pub(crate) fn new(rng: TestRng, most: u64) -> Self {
        let model = Model {
            semantics: Semantics::MultiAssignment,
            agents: Vec::new(),
            propositions: Vec::new(),
            initial: Arc::new(Condition::Constant(true)),
            groups: Vec::new(),
            fairness: Vec::new(),
        };
        let mut this = Self { rng, model };
        if this.one_in(2) {
            this.model.semantics = Semantics::SingleAssignment;
        }
        this.declare(most);
        for agent in this.model.agent_ids() {
            this.behave(agent);
        }
        let all = this.model.variables().collect_vec();
        for index in 0..3 {
            let condition = this.condition(&all, false, 1);
            this.model
                .propositions
                .push(Arc::new(Proposition { name: format!("p{index}"), condition }));
            let members = this.some(this.model.agents.len());
            this.model.groups.push(Group { name: format!("g{index}"), members });
        }
        let mut tests = all.iter().map(|&variable| this.has_value(variable)).collect_vec();
        tests.truncate(1.max(tests.len() - this.below(2)));
        let initial =
            if this.one_in(8) { this.condition(&all, false, 1) } else { Condition::And(tests) };
        this.model.initial = Arc::new(initial);
        for _ in 0..this.below(5).saturating_sub(2) {
            let line = if this.one_in(6) { this.state_formula(1, false) } else { this.atom() };
            this.model.fairness.push(line);
        }
        this
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn index(&mut self, bound: usize) -> u32 {
        self.below(bound) as u32
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn among<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// At least one of the numbers below `bound`.
    fn some(&mut self, bound: usize) -> Vec<u32> {
        (0..=self.below(bound)).map(|_| self.index(bound)).sorted().dedup().collect()
    }

    fn declare(&mut self, mut room: u64) {
        let domains = [
            Domain::Boolean,
            Domain::Boolean,
            Domain::Range(0, 2),
            Domain::Range(-1, 2),
            Domain::Range(3, 4),
            Domain::Enumeration(["red", "green", "blue"].map(String::from).into()),
            Domain::Enumeration(["blue", "red", "green"].map(String::from).into()),
        ];
        for name in &["Environment", "Ann", "Bob"][..2 + self.below(2)] {
            let mut variables = Vec::new();
            for index in 0..=self.below(2) {
                let domain = Some(self.among(&domains)).filter(|domain| domain.size() <= room);
                let domain =
                    domain.unwrap_or(if room > 1 { Domain::Boolean } else { Domain::Range(1, 1) });
                room /= domain.size();
                variables.push(Variable { name: format!("v{index}"), domain });
            }
            let shared =
                self.model.agents.first().map_or(0, |environment| environment.variables.len());
            let observes = (0..shared as u32)
                .filter(|_| self.one_in(2))
                .map(|index| VarId(0, index))
                .collect();
            let actions = (0..=self.below(3)).map(|index| format!("a{index}")).collect();
            let agent = Agent {
                name: (*name).to_owned(),
                variables,
                observes,
                actions,
                ..Agent::default()
            };
            self.model.agents.push(Arc::new(agent));
        }
    }

    fn behave(&mut self, id: AgentId) {
        let mut agent = self.model.agent(id).clone();
        let view = self.model.view(id).collect_vec();
        for _ in 0..self.below(3) {
            let condition = Some(self.condition(&view, false, 1));
            agent
                .protocol
                .push(ProtocolLine { condition, actions: self.some(agent.actions.len()) });
        }
        if agent.protocol.is_empty() || !self.one_in(8) {
            let actions =
                (0..agent.actions.len() as u32).skip(self.below(agent.actions.len()) / 2).collect();
            agent.protocol.push(ProtocolLine { condition: None, actions });
        }
        for _ in 0..2 + self.below(4) {
            let mut targets = self.some(agent.variables.len());
            if self.model.semantics == Semantics::SingleAssignment {
                targets = vec![self.among(&targets)];
            }
            let assignments = targets
                .into_iter()
                .map(|index| (index, self.value(VarId(id, index), &view)))
                .collect();
            agent
                .evolution
                .push(EvolutionLine { assignments, condition: self.condition(&view, true, 1) });
        }
        agent.red = self.one_in(3).then(|| self.condition(&view, false, 0));
        self.model.agents[id as usize] = Arc::new(agent);
    }

    fn like(&self, variable: VarId, scope: &[VarId]) -> Vec<VarId> {
        let kind = |variable: VarId| std::mem::discriminant(&self.model.variable(variable).domain);
        scope.iter().copied().filter(|&other| kind(other) == kind(variable)).collect()
    }

    fn value(&mut self, target: VarId, scope: &[VarId]) -> Value {
        let peers = self.like(target, scope);
        match self.model.variable(target).domain.clone() {
            Domain::Boolean if self.one_in(3) => Value::Truth(Condition::Is(self.among(&peers), 1)),
            Domain::Boolean => Value::Truth(Condition::Constant(self.one_in(2))),
            Domain::Enumeration(_) if self.one_in(4) => Value::Copy(self.among(&peers)),
            Domain::Enumeration(names) => Value::Label(self.index(names.len())),
            Domain::Range(..) if self.one_in(4) => Value::Number(self.number(&peers, 1)),
            Domain::Range(low, high) => {
                Value::Number(Number::Constant(self.among(&(low..=high).collect_vec())))
            }
        }
    }

    fn number(&mut self, variables: &[VarId], depth: u32) -> Number {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let first = Number::Variable(self.among(variables));
        if depth == 0 {
            return first;
        }
        let rest = (0..=self.below(2)).map(|_| {
            let operand = if self.one_in(2) {
                Number::Constant(self.among(&[-2, 0, 1, 1, 2]))
            } else {
                self.number(variables, depth - 1)
            };
            (self.among(&[Add, Add, Subtract, Subtract, Multiply, Divide]), operand)
        });
        Number::Chain(Box::new(first), rest.collect())
    }

    fn has_value(&mut self, variable: VarId) -> Condition {
        let domain = self.model.variable(variable).domain.clone();
        let value = self.index(domain.size() as usize);
        let Domain::Range(low, _) = domain else { return Condition::Is(variable, value) };
        let constant = Number::Constant(low + i64::from(value));
        Condition::Compare(
            Box::new(Number::Variable(variable)),
            Comparison::Equal,
            Box::new(constant),
        )
    }

    fn condition(&mut self, scope: &[VarId], actions: bool, depth: u32) -> Condition {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        if depth > 0 && self.one_in(2) {
            let parts = vec![
                self.condition(scope, actions, depth - 1),
                self.condition(scope, actions, depth),
            ];
            return if self.one_in(3) { Condition::Or(parts) } else { Condition::And(parts) };
        } else if self.one_in(6) {
            return Condition::Not(Box::new(self.condition(scope, actions, depth)));
        } else if actions && !self.one_in(3) {
            let agent = self.index(self.model.agents.len());
            return Condition::Does(agent, self.index(self.model.agent(agent).actions.len()));
        }
        let variable = self.among(scope);
        let peers = self.like(variable, scope);
        match self.model.variable(variable).domain.clone() {
            Domain::Range(..) if self.one_in(2) => {
                let (depth, comparison) =
                    (self.index(3), self.among(&[AtLeast, AtMost, Equal, Greater, Less, Unequal]));
                Condition::Compare(
                    Box::new(self.number(&peers, depth)),
                    comparison,
                    Box::new(self.number(&peers, depth / 2)),
                )
            }
            Domain::Enumeration(_) if self.one_in(4) => {
                Condition::Same(variable, self.among(&peers))
            }
            _ => self.has_value(variable),
        }
    }

    pub(crate) fn query(&mut self) -> Query {
        let (logic, formula) = match self.below(8) {
            0 | 1 => (
                Logic::Ltl,
                Formula::Paths(Quantifier::All, Box::new(self.path_formula(3, Logic::Ltl))),
            ),
            2 => (Logic::CtlStar, self.quantified(3)),
            3 | 4 => {
                (Logic::Ctl, Formula::Strategic(self.index(3), self.temporal(Self::atom).into()))
            }
            _ => (Logic::Ctl, self.state_formula(3, true)),
        };
        Query { formula, logic, atl: if self.one_in(2) { Atl::Uniform } else { Atl::Full } }
    }

    fn atom(&mut self) -> Formula {
        match self.below(12) {
            0 => Formula::Red(self.index(self.model.agents.len())),
            1 => Formula::Green(self.index(self.model.agents.len())),
            2..5 => Formula::Not(Box::new(Formula::Proposition(self.index(3)))),
            _ => Formula::Proposition(self.index(3)),
        }
    }

    fn temporal(&mut self, mut operand: impl FnMut(&mut Self) -> Formula) -> Temporal {
        match self.below(4) {
            0 => Temporal::Next(operand(self)),
            1 => Temporal::Eventually(operand(self)),
            2 => Temporal::Always(operand(self)),
            _ => Temporal::Until(operand(self), operand(self)),
        }
    }

    fn connective(&mut self, mut operand: impl FnMut(&mut Self) -> Formula) -> Formula {
        match self.below(4) {
            0 => Formula::Not(Box::new(operand(self))),
            1 => Formula::And(vec![operand(self), operand(self)]),
            2 => Formula::Or(vec![operand(self), operand(self)]),
            _ => Formula::Implies(Box::new(operand(self)), Box::new(operand(self))),
        }
    }

    fn knows(&mut self, inner: Formula) -> Formula {
        let (agent, group) = (self.index(self.model.agents.len()), self.index(3));
        let knowers = [
            Knower::Agent(agent),
            Knower::Everybody(group),
            Knower::Distributed(group),
            Knower::Common(group),
        ];
        Formula::Knows(self.among(&knowers), Box::new(inner))
    }

    fn quantifier(&mut self) -> Quantifier {
        self.among(&[Quantifier::All, Quantifier::Exists])
    }

    fn state_formula(&mut self, depth: u32, coalitions: bool) -> Formula {
        let operand = |this: &mut Self| this.state_formula(depth - 1, coalitions);
        match if depth == 0 { 0 } else { self.below(14) } {
            0 => self.atom(),
            1..5 => self.connective(operand),
            5 | 6 => {
                let inner = operand(self);
                self.knows(inner)
            }
            7 => Formula::Obliged(self.index(self.model.agents.len()), Box::new(operand(self))),
            8 | 9 if coalitions => Formula::Strategic(self.index(3), self.temporal(operand).into()),
            _ => Formula::Branching(self.quantifier(), self.temporal(operand).into()),
        }
    }

    fn quantified(&mut self, depth: u32) -> Formula {
        Formula::Paths(self.quantifier(), Box::new(self.path_formula(depth, Logic::CtlStar)))
    }

    fn path_formula(&mut self, depth: u32, logic: Logic) -> Formula {
        let operand = |this: &mut Self| this.path_formula(depth - 1, logic);
        match if depth == 0 { 0 } else { self.below(10) } {
            0 => self.atom(),
            1..4 => self.connective(operand),
            4 if logic == Logic::Ltl => {
                let inner = Formula::Paths(
                    Quantifier::All,
                    Box::new(Formula::Path(self.temporal(operand).into())),
                );
                self.knows(inner)
            }
            4 => self.quantified(depth - 1),
            _ => Formula::Path(self.temporal(operand).into()),
        }
    }
}

/// A model and its formulas as ISPL.
pub(crate) fn text(model: &Model, queries: &[Query]) -> String {
    let printer = Printer::new(model);
    let mut lines = vec![format!("Semantics = {:?};", model.semantics)];
    lines.extend(model.agent_ids().flat_map(|agent| agent_text(model, agent)));
    let mut section = |name: &str, body: Vec<String>| {
        lines.push(format!(
            "{name}\n{}end {name}",
            body.iter().format_with("", |line, f| f(&format_args!("  {line};\n")))
        ));
    };
    let propositions = model
        .propositions
        .iter()
        .map(|p| format!("{} if {}", p.name, printer.condition(&p.condition)));
    section("Evaluation", propositions.collect());
    section("InitStates", vec![printer.condition(&model.initial)]);
    let names =
        |group: &Group| group.members.iter().map(|&agent| &model.agent(agent).name).join(", ");
    section(
        "Groups",
        model.groups.iter().map(|group| format!("{} = {{{}}}", group.name, names(group))).collect(),
    );
    section("Fairness", model.fairness.iter().map(|line| printer.formula(line)).collect());
    let formula = |query: &Query| {
        let keyword = match query.logic {
            Logic::Ctl => "",
            Logic::Ltl => "LTL ",
            Logic::CtlStar => "CTL* ",
        };
        let directive =
            if query.atl == Atl::Uniform { "-- gainsay: atl = uniform\n  " } else { "" };
        format!(
            "{directive}{keyword}{}",
            Printer { logic: query.logic, ..printer }.formula(&query.formula)
        )
    };
    section("Formulae", queries.iter().map(formula).collect());
    lines.join("\n")
}

fn agent_text(model: &Model, id: AgentId) -> Vec<String> {
    let (agent, printer) = (model.agent(id), Printer { inside: Some(id), ..Printer::new(model) });
    let mut lines = vec![format!("Agent {}", agent.name)];
    if id > 0 {
        lines.push(format!(
            "Lobsvars = {{{}}};",
            agent.observes.iter().map(|&v| &model.variable(v).name).join(", ")
        ));
    }
    lines.push("Vars:".into());
    lines.extend(agent.variables.iter().map(|Variable { name, domain }| match domain {
        Domain::Boolean => format!("  {name} : boolean;"),
        Domain::Range(low, high) => format!("  {name} : {low} .. {high};"),
        Domain::Enumeration(names) => format!("  {name} : {{{}}};", names.join(", ")),
    }));
    lines.push("end Vars".into());
    lines.extend(
        agent.red.iter().map(|red| format!("RedStates: {}; end RedStates", printer.condition(red))),
    );
    lines.push(format!("Actions = {{{}}};\nProtocol:", agent.actions.join(", ")));
    for line in &agent.protocol {
        let condition = line
            .condition
            .as_ref()
            .map_or("Other".into(), |condition| printer.condition(condition));
        lines.push(format!(
            "  {condition} : {{{}}};",
            line.actions.iter().map(|&a| &agent.actions[a as usize]).join(", ")
        ));
    }
    lines.push("end Protocol\nEvolution:".into());
    for line in &agent.evolution {
        let assignments = line.assignments.iter().map(|(index, value)| {
            let target = &agent.variables[*index as usize];
            let value = match value {
                Value::Truth(Condition::Is(source, _)) | Value::Copy(source) => {
                    printer.variable(*source)
                }
                Value::Truth(constant) => printer.condition(constant),
                Value::Number(number) => printer.number(number),
                Value::Label(label) => target.domain.label(u64::from(*label)),
            };
            format!("{} = {value}", target.name)
        });
        lines.push(format!(
            "  {} if {};",
            assignments.format(" and "),
            printer.condition(&line.condition)
        ));
    }
    lines.push("end Evolution\nend Agent".into());
    lines
}
