//! Traces and state graphs in the layouts of MCMAS.

use std::fmt::Write;

use gainsay_base::{Edge, EdgeKind, Evidence, StateGraph};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::Model;

const RULE: &str = "----------------------------------------\n";

/// Numbered states and the edges between them.
pub(super) struct Trace<'a> {
    model: &'a Model,
    /// A value for each of the model's variables.
    states: Vec<Vec<String>>,
    edges: Vec<Edge>,
}

impl<'a> Trace<'a> {
    pub(super) fn of_evidence(model: &'a Model, evidence: &Evidence) -> Self {
        let mut trace = Self { model, states: Vec::new(), edges: Vec::new() };
        let mut numbers: Vec<usize> = Vec::new();
        for step in &evidence.steps {
            let from = step.parent.map(|parent| numbers[parent]);
            let to = step.repeats.map_or(trace.states.len(), |earlier| numbers[earlier]);
            if to == trace.states.len() {
                let blank = || vec![String::new(); evidence.variables.len()];
                let mut values = from.map_or_else(blank, |from| trace.states[from].clone());
                for change in &step.changes {
                    values[change.variable].clone_from(&change.value);
                }
                trace.states.push(values);
            }
            let (kind, label) = match &step.looks_alike_to {
                Some(agents) => (EdgeKind::LookAlike, agents.clone()),
                None => (EdgeKind::Move, step.label.clone()),
            };
            trace.edges.extend(from.map(|from| Edge { from, to, kind, label }));
            numbers.push(to);
        }
        trace
    }

    pub(super) fn of_graph(model: &'a Model, mut graph: StateGraph) -> Self {
        graph.edges.retain(|edge| edge.kind == EdgeKind::Move);
        Self { model, states: graph.states, edges: graph.edges }
    }

    /// The paths, then the states. A path ends where the trace branches or turns to knowledge.
    pub(super) fn text(&self) -> String {
        let goes_on = |last: &Edge, next: &Edge| {
            last.to == next.from && [last.kind, next.kind] == [EdgeKind::Move; 2]
        };
        let paths = self.edges.chunk_by(goes_on).map(|path| {
            format!("   < {} {} > \n", path[0].from, path.iter().map(|edge| edge.to).join(" "))
        });
        let mut text =
            if self.edges.is_empty() { "   < 0 > \n".into() } else { paths.collect::<String>() };
        text += "  States description: \n";
        for (number, state) in self.states.iter().enumerate() {
            write!(
                text,
                "------------- State: {number} -----------------\n{}{RULE}",
                self.values(state, "", " = ")
            )
            .ok();
        }
        text
    }

    pub(super) fn last_state(&self) -> String {
        self.states.last().map(|state| self.values(state, "", " = ") + RULE).unwrap_or_default()
    }

    pub(super) fn info(&self) -> String {
        let describe = |(number, state): (usize, &Vec<String>)| {
            format!("-- State {number} --\n{}\n", self.values(state, "  ", "="))
        };
        self.states.iter().enumerate().map(describe).collect()
    }

    /// Labels have only names of ISPL in them, which need no escaping.
    pub(super) fn dot(&self, name: &str) -> String {
        let nodes =
            (0..self.states.len()).map(|it| format!(" {it} [label=\"{it}\",shape=ellipse]\n"));
        let edges = self.edges.iter().map(|Edge { from, to, kind, label }| match kind {
            EdgeKind::Move => {
                format!("    {from} -> {to}[label=\"<{}>\"]\n", self.joint_action(label))
            }
            EdgeKind::LookAlike => {
                format!("    {from} -> {to}[label=\"{label}\", arrowhead=none, style=dotted]\n")
            }
        });
        format!("digraph {name} {{\n{}}}\n", nodes.chain(edges).collect::<String>())
    }

    /// Each agent with its variables in alphabetical order.
    fn values(&self, state: &[String], indent: &str, equals: &str) -> String {
        let (mut text, mut values) = (String::new(), state.iter());
        for agent in &self.model.agents {
            writeln!(text, "{indent}Agent {}", agent.name).ok();
            let names = agent.variables.iter().map(|variable| &variable.name);
            for (name, value) in names.zip(values.by_ref()).sorted() {
                writeln!(text, "{indent}  {name}{equals}{value}").ok();
            }
        }
        text
    }

    /// Every agent's action, from a label that leaves out the agents that have only one.
    fn joint_action(&self, label: &str) -> String {
        let named = label.split(", ").filter_map(|part| part.split_once(": "));
        let named: FxHashMap<_, _> = named.collect();
        let actions = self.model.agents.iter().filter_map(|agent| {
            let action = named.get(agent.name.as_str()).and_then(|it| it.split(' ').next());
            action.or(agent.actions.first().map(String::as_str))
        });
        actions.into_iter().join(";")
    }
}
