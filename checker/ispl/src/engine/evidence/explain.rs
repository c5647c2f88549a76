//! Shows why a state formula has its truth value, nested as the formula nests.

use gainsay_base::{Evidence, Failure};
use gainsay_symbolic::{Bdd, Picker, State};
use itertools::Itertools;

use super::{Claim, Link, Presenter, Proof};
use crate::engine::logic::{Evaluator, Frame};
use crate::model::{AgentId, Formula, Knower, Logic, Printer, quote};

/// How many operands of an `and` or an `or` are looked at one by one.
const OPERANDS: usize = 4;

/// Builds a proof. Its methods add nodes and return a clause that says what these show.
pub(crate) struct Explainer<'a, 'e> {
    pub(crate) frame: &'a Frame,
    pub(super) evaluator: &'e mut Evaluator<'a>,
    pub(super) printer: Printer<'a>,
    pub(crate) proof: Proof<'a>,
    pub(crate) picker: Picker,
}

/// Where something is to be shown.
#[derive(Clone)]
pub(crate) enum At {
    /// At whichever of these initial states shows it best. At least one does.
    Start(Bdd),
    /// At a node.
    Node(usize),
}

/// What an explanation shows, and the node that it starts from.
pub(crate) struct Shown {
    pub(crate) node: usize,
    pub(crate) clause: String,
}

impl<'a, 'e> Explainer<'a, 'e> {
    pub(crate) fn new(evaluator: &'e mut Evaluator<'a>, logic: Logic) -> Self {
        let frame = evaluator.frame;
        let printer = Printer { logic, ..Printer::new(&frame.system.model) };
        Self { frame, evaluator, printer, proof: Proof::default(), picker: Picker::default() }
    }

    /// Replays what has been built and puts it into words.
    pub(crate) fn finish(
        self,
        about: Option<&Formula>,
        summary: String,
    ) -> Result<Evidence, Failure> {
        Presenter::new(self.printer.model, about).evidence(self.proof, summary)
    }

    pub(crate) fn quote(&self, formula: &Formula) -> String {
        quote(&self.printer.formula(formula))
    }

    pub(super) fn title(&self, formula: &Formula) -> String {
        self.quote(formula).trim_matches('`').to_owned()
    }

    /// Explains a formula that has the value `truth`.
    pub(crate) fn explain(&mut self, at: At, formula: &'a Formula, truth: bool) -> Shown {
        match formula {
            Formula::Not(inner) => self.explain(at, inner, !truth),
            Formula::And(_) | Formula::Or(_) | Formula::Implies(..) => {
                let (all, operands) = requirements(formula, truth);
                if !all {
                    self.one_of(&at, operands)
                } else if operands.len() > OPERANDS && formula.is_propositional() {
                    self.state(at, formula, truth)
                } else {
                    let at = self.narrow(at, formula, truth);
                    self.all_of(at, operands)
                }
            }
            Formula::Knows(knower, inner) if !truth => self.doubt(at, formula, *knower, inner),
            Formula::Knows(knower, inner) => {
                let (model, fact) = (self.printer.model, self.quote(inner));
                let name = |group: u32| &model.groups[group as usize].name;
                let clause = match *knower {
                    Knower::Agent(agent) => format!("`{}` knows {fact}", model.agent(agent).name),
                    Knower::Everybody(group) => {
                        format!("everyone in `{}` knows {fact}", name(group))
                    }
                    Knower::Distributed(group) => format!("`{}` together know {fact}", name(group)),
                    Knower::Common(group) => {
                        format!("{fact} is common knowledge in `{}`", name(group))
                    }
                };
                self.assert(at, formula, true, clause)
            }
            Formula::Obliged(agent, inner) if !truth => self.breach(at, formula, *agent, inner),
            Formula::Branching(quantifier, operator) => {
                self.branching(at, formula, *quantifier, operator, truth)
            }
            Formula::Strategic(group, operator) => {
                self.strategic(at, formula, *group, operator, truth)
            }
            Formula::Paths(quantifier, path) => self.paths(at, formula, *quantifier, path, truth),
            _ => self.state(at, formula, truth),
        }
    }

    /// Only states the truth value, because there is no more to say or no single path shows it.
    pub(super) fn state(&mut self, at: At, formula: &'a Formula, truth: bool) -> Shown {
        let clause = format!("{} is {truth}", self.quote(formula));
        self.assert(at, formula, truth, clause)
    }

    /// The same in the given words.
    pub(super) fn assert(
        &mut self,
        at: At,
        formula: &'a Formula,
        truth: bool,
        clause: String,
    ) -> Shown {
        let node = self.settle(at, formula, truth);
        self.proof.claims.push(Claim::Truth(node, formula, truth));
        self.proof.remark(node, clause.clone());
        Shown { node, clause }
    }

    /// Shows the operand that takes the fewest steps to show.
    fn one_of(&mut self, at: &At, operands: Vec<(&'a Formula, bool)>) -> Shown {
        let here = self.states(at);
        let fitting = operands
            .into_iter()
            .filter(|&(f, truth)| !self.evaluator.states_where(f, truth, &here).is_empty());
        let fitting = fitting.take(OPERANDS).collect_vec();
        // Comparing at every level of a deep formula would multiply the work.
        if let (At::Start(_), true) =
            (at, fitting.len() > 1 && fitting.iter().all(|f| f.0.operands().len() < 2))
        {
            let picker = self.picker.clone();
            let attempts = fitting.into_iter().map(|(formula, truth)| {
                let before = self.proof.clone();
                self.picker = picker.clone();
                let shown = self.explain(at.clone(), formula, truth);
                (std::mem::replace(&mut self.proof, before), self.picker.clone(), shown)
            });
            let best =
                attempts.min_by_key(|attempt| attempt.0.nodes.len()).expect("there are several");
            (self.proof, self.picker) = (best.0, best.1);
            return best.2;
        }
        let &(formula, truth) = fitting.first().expect("some operand has the value");
        self.explain(at.clone(), formula, truth)
    }

    /// Shows all operands at one state, which the last temporal one gets to choose.
    pub(super) fn all_of(&mut self, at: At, mut operands: Vec<(&'a Formula, bool)>) -> Shown {
        if operands.len() > OPERANDS {
            operands.sort_by_key(|operand| operand.0.is_propositional());
            operands.truncate(OPERANDS);
            self.proof.partial = true;
        }
        let chooser = operands.iter().rposition(|operand| !operand.0.is_propositional());
        let chooser = chooser.filter(|_| matches!(at, At::Start(_))).unwrap_or(0);
        let first = self.explain(at, operands[chooser].0, operands[chooser].1);
        let clause = |(index, (formula, truth))| {
            if index == chooser {
                first.clause.clone()
            } else {
                self.explain(At::Node(first.node), formula, truth).clause
            }
        };
        Shown { node: first.node, clause: conjoin(operands.into_iter().enumerate().map(clause)) }
    }

    /// Leads through look-alike states to one where `inner` is false.
    fn doubt(&mut self, at: At, formula: &'a Formula, knower: Knower, inner: &'a Formula) -> Shown {
        let Frame { system, states, graph, .. } = self.frame;
        let model = &system.model;
        let (observers, who): (Vec<Vec<AgentId>>, _) = match knower {
            Knower::Agent(agent) => (vec![vec![agent]], None),
            Knower::Distributed(group) => (vec![model.members(group).to_vec()], Some(group)),
            Knower::Everybody(group) | Knower::Common(group) => {
                (model.members(group).iter().map(|&agent| vec![agent]).collect(), None)
            }
        };
        let start = self.settle(at, formula, false);
        let alike = |set: &Bdd| {
            system.space.any(observers.iter().map(|o| system.look_alikes(o, set) & states))
        };
        let doubts = self.evaluator.states_where(inner, false, states);
        let mut rings = vec![graph.point(&self.proof.nodes[start].state)];
        while let Some(ring) = rings.last().filter(|ring| !ring.meets(&doubts)) {
            rings.push(alike(ring));
        }
        let mut chain: Vec<State> = Vec::new();
        let mut options = doubts;
        for ring in rings[1..].iter().rev() {
            let near = Some(&self.proof.nodes[start].state[..]);
            chain.push(self.picker.pick(&system.space, &(&options & ring), &graph.fields, near));
            options = alike(&graph.point(&chain[chain.len() - 1]));
        }
        let (mut node, mut clause) = (start, String::new());
        for state in chain.into_iter().rev() {
            let same = |&field: &usize| self.proof.nodes[node].state[field] == state[field];
            let agents = observers.iter().find(|o| system.seen_and_hidden(o).0.iter().all(same));
            let agents = agents.expect("the states look alike to someone").clone();
            let name = who
                .map_or(&model.agent(agents[0]).name, |group| &model.groups[group as usize].name);
            clause += &format!("`{name}` cannot rule out that ");
            node = self.look_alike(node, agents, state, formula);
        }
        if node == start {
            self.proof.remark(start, format!("{} is false", self.quote(formula)));
        }
        Shown { node: start, clause: clause + &self.explain(At::Node(node), inner, false).clause }
    }

    /// Shows a run to a green state where `inner` is false. `O` says the same of every state, so the
    /// run has a start of its own.
    fn breach(
        &mut self,
        at: At,
        formula: &'a Formula,
        agent: AgentId,
        inner: &'a Formula,
    ) -> Shown {
        let Frame { system, states, initial, .. } = self.frame;
        let agent = system.model.agent(agent);
        let green = agent.red.as_ref().map_or(states.clone(), |red| states - system.condition(red));
        let breaches = self.evaluator.states_where(inner, false, &green);
        let nodes = self.lead(&At::Start(initial.clone()), states, &breaches, &self.title(formula));
        let reason = self.explain(At::Node(nodes[nodes.len() - 1]), inner, false).clause;
        let node = match at {
            At::Start(set) if set.meets(&self.states(&At::Node(nodes[0]))) => nodes[0],
            at => self.state(at, formula, false).node,
        };
        Shown { node, clause: format!("`{}` can be green while {reason}", agent.name) }
    }

    pub(super) fn states(&self, at: &At) -> Bdd {
        match at {
            At::Start(set) => set.clone(),
            At::Node(node) => self.frame.graph.point(&self.proof.nodes[*node].state),
        }
    }

    /// Keeps the starts at which a formula has the value `truth`.
    pub(super) fn narrow(&mut self, at: At, formula: &'a Formula, truth: bool) -> At {
        match at {
            At::Start(set) => At::Start(self.evaluator.states_where(formula, truth, &set)),
            node @ At::Node(_) => node,
        }
    }

    /// The node at which to show a formula, which is added if it is a start.
    pub(super) fn settle(&mut self, at: At, formula: &'a Formula, truth: bool) -> usize {
        match self.narrow(at, formula, truth) {
            At::Start(set) => {
                self.lead(&At::Start(set.clone()), &set, &set, &self.title(formula))[0]
            }
            At::Node(node) => node,
        }
    }

    /// Adds a shortest path that stays in `through` until it is in `goal`, and returns its nodes.
    pub(crate) fn lead(
        &mut self,
        at: &At,
        through: &Bdd,
        goal: &Bdd,
        explains: &str,
    ) -> Vec<usize> {
        let start = self.states(at);
        let path = self.frame.graph.path(&mut self.picker, &start, through, goal);
        self.follow(at, path.expect("the fixpoint promised a path"), explains)
    }

    /// Adds a path whose first state is that of `at`, and returns its nodes.
    pub(super) fn follow(&mut self, at: &At, path: Vec<State>, explains: &str) -> Vec<usize> {
        let mut nodes = Vec::new();
        for state in path {
            nodes.push(match (nodes.last(), at) {
                (Some(&parent), _) => self.advance(parent, state, None, explains),
                (None, At::Node(node)) => *node,
                (None, At::Start(_)) => self.proof.add(None, Link::Start, state, explains),
            });
        }
        nodes
    }

    /// Adds a successor, reached by one of `actions` if they are given.
    pub(super) fn advance(
        &mut self,
        parent: usize,
        state: State,
        actions: Option<&Bdd>,
        explains: &str,
    ) -> usize {
        let link =
            link(self.frame, &mut self.picker, &self.proof.nodes[parent].state, &state, actions);
        self.proof.add(Some(parent), link, state, explains)
    }

    /// Adds a reachable state that the agents cannot tell from the parent's.
    pub(super) fn look_alike(
        &mut self,
        parent: usize,
        agents: Vec<AgentId>,
        state: State,
        formula: &Formula,
    ) -> usize {
        let Frame { graph, initial, states, .. } = self.frame;
        let picker = &mut Picker::default();
        let path = graph
            .path(picker, initial, states, &graph.point(&state))
            .expect("the state is reachable");
        let links =
            path.iter().tuple_windows().map(|(from, to)| link(self.frame, picker, from, to, None));
        let access = std::iter::once(Link::Start).chain(links).zip(path.iter().cloned()).collect();
        self.proof.add(Some(parent), Link::Alike { agents, access }, state, &self.title(formula))
    }
}

/// Joins clauses with "and", and says "`a` and `b` are true" rather than saying it of each.
pub(super) fn conjoin(clauses: impl IntoIterator<Item = String>) -> String {
    let clauses = Vec::from_iter(clauses);
    let plain = |clause: &str, truth: &str| {
        let subject = clause.strip_suffix(truth)?.strip_suffix(" is ")?;
        (subject.starts_with('`') && subject.matches('`').count() == 2).then(|| subject.to_owned())
    };
    let runs = clauses.iter().chunk_by(|clause| {
        ["true", "false"].into_iter().find(|truth| plain(clause, truth).is_some())
    });
    let merged = runs.into_iter().map(|(truth, run)| match (truth, run.collect_vec()) {
        (Some(truth), run) if run.len() > 1 => {
            format!(
                "{} are {truth}",
                run.iter().filter_map(|clause| plain(clause, truth)).format(" and ")
            )
        }
        (_, run) => run.iter().join(" and "),
    });
    merged.collect_vec().join(" and ")
}

/// Says that something is so after one step, or after some.
pub(super) fn afterwards(next: bool, clause: &str) -> String {
    match clause.strip_prefix("next ").or(clause.strip_prefix("later ")) {
        Some(rest) => format!("later {rest}"),
        None => format!("{} {clause}", if next { "next" } else { "later" }),
    }
}

/// What it takes for a connective to have the value `truth`: whether all or only one of the
/// operands must have the values that are listed with them.
pub(super) fn requirements(formula: &Formula, truth: bool) -> (bool, Vec<(&Formula, bool)>) {
    match formula {
        Formula::Implies(premise, conclusion) if truth => {
            (false, vec![(conclusion, true), (premise, false)])
        }
        Formula::Implies(premise, conclusion) => (true, vec![(premise, true), (conclusion, false)]),
        _ => (
            matches!(formula, Formula::And(_)) == truth,
            formula.operands().into_iter().map(|f| (f, truth)).collect(),
        ),
    }
}

fn link(
    frame: &Frame,
    picker: &mut Picker,
    from: &State,
    to: &State,
    wanted: Option<&Bdd>,
) -> Link {
    let system = &frame.system;
    let actions = system.actions_between(from, to);
    match wanted.map_or(actions.clone(), |wanted| actions & wanted) {
        actions if actions.is_empty() => Link::Stuck,
        actions => Link::Move(picker.pick(&system.space, &actions, &system.layout.actions, None)),
    }
}
