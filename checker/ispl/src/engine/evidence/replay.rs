//! Confirms a proof with the interpreter.

use super::proof::{Node, Run};
use super::{Claim, Interpreter, Link, Proof};
use crate::model::{Formula, Temporal};

/// How many joint actions are tried to confirm a deadlock. There can be exponentially many.
const DEADLOCK_SAMPLE: usize = 4096;

impl Interpreter<'_> {
    /// Says what is wrong with a proof, if anything.
    pub(super) fn replay(&self, proof: &Proof) -> Result<(), String> {
        for (index, node) in proof.nodes.iter().enumerate() {
            let state_of = |index: usize| &proof.nodes[index].state[..];
            let repeats = node.repeats.is_none_or(|earlier| state_of(earlier) == node.state);
            if !(repeats && self.follows(node.parent.map(state_of), &node.link, &node.state)) {
                return Err(format!("step {index} of the evidence does not replay"));
            }
        }
        match proof.claims.iter().position(|claim| !self.confirms(&proof.nodes, claim)) {
            Some(index) => Err(format!("claim {index} of the evidence does not replay")),
            None => Ok(()),
        }
    }

    fn follows(&self, before: Option<&[u64]>, link: &Link, state: &[u64]) -> bool {
        self.is_state(state)
            && match (link, before) {
                (Link::Start, None) => self.holds(&self.model.initial, state, &[]),
                (Link::Move(actions), Some(before)) => self.step(before, actions, state).is_some(),
                (Link::Stuck, Some(before)) => before == state && self.is_deadlock(state),
                (Link::Alike { agents, access }, Some(before)) => {
                    let mut seen = agents.iter().flat_map(|&agent| self.model.view(agent));
                    let reached = access.iter().try_fold(None, |before, (link, state)| {
                        self.follows(before, link, state).then_some(Some(&state[..]))
                    });
                    reached == Some(Some(state))
                        && seen.all(|v| before[self.slot(v)] == state[self.slot(v)])
                }
                _ => false,
            }
    }

    fn is_deadlock(&self, state: &[u64]) -> bool {
        self.joint_actions(state)
            .take(DEADLOCK_SAMPLE)
            .all(|actions| self.blocker(state, &actions).is_some())
    }

    fn confirms(&self, nodes: &[Node], claim: &Claim) -> bool {
        let agrees = |node: usize, formula, truth: bool| {
            self.truth(formula, &nodes[node].state) != Some(!truth)
        };
        match claim {
            Claim::Truth(node, formula, truth) => agrees(*node, formula, *truth),
            Claim::Deadlock(node) => self.is_deadlock(&nodes[*node].state),
            Claim::Fair(cycle) => self
                .model
                .fairness
                .iter()
                .all(|line| cycle.iter().any(|&node| agrees(node, line, true))),
            Claim::Run(run, formula, truth) => self.along(nodes, run, formula)[0] == *truth,
        }
    }

    /// The truth of a path formula at each position of a run.
    pub(super) fn along(&self, nodes: &[Node], run: &Run, formula: &Formula) -> Vec<bool> {
        let positions = 0..run.nodes.len();
        let along = |formula| self.along(nodes, run, formula);
        let not = |truths: Vec<bool>| truths.into_iter().map(|truth| !truth).collect::<Vec<_>>();
        let until = |p: Option<Vec<bool>>, mut truths: Vec<bool>| {
            // The first round settles the loop's entry, and the second everything else.
            for at in positions.clone().rev().chain(positions.clone().rev()) {
                truths[at] |= p.as_ref().is_none_or(|p| p[at]) && truths[run.after(at)];
            }
            truths
        };
        let any = |parts: Vec<Vec<bool>>| {
            positions.clone().map(|at| parts.iter().any(|part| part[at])).collect()
        };
        if let Some((_, truths)) = run.given.iter().find(|given| std::ptr::eq(given.0, formula)) {
            return truths.clone();
        }
        match formula {
            Formula::Not(inner) => not(along(inner)),
            Formula::Or(parts) => any(parts.iter().map(along).collect()),
            Formula::And(parts) => not(any(parts.iter().map(along).map(not).collect())),
            Formula::Implies(premise, conclusion) => {
                any(vec![not(along(premise)), along(conclusion)])
            }
            Formula::Path(operator) => match operator.map(along) {
                Temporal::Next(p) => positions.clone().map(|at| p[run.after(at)]).collect(),
                Temporal::Eventually(q) => until(None, q),
                Temporal::Always(p) => not(until(None, not(p))),
                Temporal::Until(p, q) => until(Some(p), q),
            },
            _ => run
                .nodes
                .iter()
                .map(|&node| self.truth(formula, &nodes[node].state) == Some(true))
                .collect(),
        }
    }
}

impl Run<'_> {
    pub(super) fn after(&self, position: usize) -> usize {
        if position + 1 == self.nodes.len() { self.entry } else { position + 1 }
    }
}
