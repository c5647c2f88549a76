//! Explains temporal operators by paths and lassos.

use gainsay_symbolic::{Bdd, Lasso};
use itertools::Itertools;

use super::explain::{Shown, afterwards, conjoin, requirements};
use super::proof::Run;
use super::{At, Claim, Explainer, Interpreter};
use crate::engine::logic::{Frame, Tableau};
use crate::model::{Formula, Quantifier, Temporal};

impl<'a> Explainer<'a, '_> {
    /// Explains an operator of CTL.
    pub(super) fn branching(
        &mut self,
        at: At,
        formula: &'a Formula,
        quantifier: Quantifier,
        operator: &'a Temporal,
        truth: bool,
    ) -> Shown {
        if truth != (quantifier == Quantifier::Exists) {
            let clause = match (operator, truth) {
                (Temporal::Next(p), false) => format!("no next state has {}", self.quote(p)),
                (Temporal::Eventually(q), false) => {
                    format!("no run from there reaches {}", self.quote(q))
                }
                (Temporal::Always(p), false) => {
                    format!("no run from there keeps {} for ever", self.quote(p))
                }
                _ => return self.state(at, formula, truth),
            };
            return self.assert(at, formula, truth, clause);
        }
        let Frame { graph, states, .. } = self.frame;
        let (title, outermost) = (self.title(formula), matches!(at, At::Start(_)));
        let sets = operator.map(|operand| self.evaluator.states_where(operand, truth, states));
        let (nodes, ends) = match (operator, sets) {
            (Temporal::Next(p), Temporal::Next(goal)) => {
                let node = self.settle(at, formula, truth);
                let next = graph.after(&self.states(&At::Node(node)), &goal);
                let near = Some(&self.proof.nodes[node].state[..]);
                let state = self.picker.pick(&graph.space, &next, &graph.fields, near);
                (vec![node, self.advance(node, state, None, &title)], vec![p])
            }
            (Temporal::Eventually(p), Temporal::Eventually(set))
            | (Temporal::Always(p), Temporal::Always(set)) => {
                if matches!(operator, Temporal::Always(_)) == truth {
                    return self.for_ever(&at, &set, p, truth, &title);
                }
                (self.lead(&at, states, &set, &title), vec![p])
            }
            (Temporal::Until(p, q), Temporal::Until(left, right)) => {
                let (through, goal, before, ends) = if truth {
                    (left, right, p, vec![q])
                } else {
                    (right.clone(), left & right, q, vec![p, q])
                };
                if !truth && !self.states(&at).meets(&graph.until(&through, &goal)) {
                    return self.for_ever(&at, &through, q, false, &title);
                }
                let nodes = self.lead(&at, &through, &goal, &title);
                let earlier = nodes[..nodes.len() - 1].iter();
                self.proof.claims.extend(earlier.map(|&node| Claim::Truth(node, before, truth)));
                (nodes, ends)
            }
            _ => unreachable!("the operator is the same"),
        };
        let ends = ends.into_iter().map(|operand| (operand, truth)).collect();
        let reason = self.all_of(At::Node(nodes[nodes.len() - 1]), ends).clause;
        // The steps of the outermost path are counted in front of the clause.
        let clause = if outermost || nodes.len() == 1 {
            reason
        } else {
            afterwards(nodes.len() == 2, &reason)
        };
        Shown { node: nodes[0], clause }
    }

    /// Shows a fair run that stays in `within`, where `operand` has the value `truth`.
    fn for_ever(
        &mut self,
        at: &At,
        within: &Bdd,
        operand: &'a Formula,
        truth: bool,
        title: &str,
    ) -> Shown {
        let Frame { graph, fairness, .. } = self.frame;
        let start = self.states(at);
        let lasso =
            graph.lasso(&mut self.picker, &start, &graph.forever(within, fairness), fairness);
        let run = self.run(at, lasso, title);
        self.claim_fair(&run);
        self.proof.claims.extend(run.nodes.iter().map(|&node| Claim::Truth(node, operand, truth)));
        if !operand.is_propositional() {
            self.explain(At::Node(run.nodes[run.entry]), operand, truth);
        }
        let clause = format!("{} can stay {truth} for ever", self.quote(operand));
        self.proof.remark(run.nodes[0], clause.clone());
        Shown { node: run.nodes[0], clause }
    }

    /// Adds a lasso, whose last node repeats the loop's entry and is not part of the result.
    pub(crate) fn run(
        &mut self,
        at: &At,
        Lasso { states, entry }: Lasso,
        explains: &str,
    ) -> Run<'a> {
        let mut nodes = self.follow(at, states, explains);
        let last = nodes.pop().expect("a loop has a step");
        self.proof.nodes[last].repeats = Some(nodes[entry]);
        Run { nodes, entry, given: Vec::new() }
    }

    fn claim_fair(&mut self, run: &Run) {
        if !self.frame.fairness.is_empty() {
            self.proof.claims.push(Claim::Fair(run.nodes[run.entry..].to_vec()));
        }
    }

    /// Explains `A` or `E` of CTL*.
    pub(super) fn paths(
        &mut self,
        at: At,
        formula: &'a Formula,
        quantifier: Quantifier,
        path: &'a Formula,
        truth: bool,
    ) -> Shown {
        if !path.needs_paths() {
            return self.explain(at, path, truth);
        } else if truth != (quantifier == Quantifier::Exists) {
            return self.state(at, formula, truth);
        }
        let start = self.states(&at);
        let lasso =
            Tableau::alternatives(path, truth).into_iter().find_map(|(alternative, truth)| {
                self.evaluator.runs(alternative, truth, &start).lasso(&mut self.picker)
            });
        let mut run = self.run(&at, lasso.expect("the tableau promised a run"), &self.title(path));
        self.give(&mut run, path);
        self.claim_fair(&run);
        let clause = self.along(&run, 0, path, truth);
        let node = run.nodes[0];
        self.proof.claims.push(Claim::Run(run, path, truth));
        Shown { node, clause }
    }

    /// Looks up the state subformulas that the interpreter cannot decide.
    fn give(&mut self, run: &mut Run<'a>, formula: &'a Formula) {
        if formula.is_about_paths() {
            formula.operands().into_iter().for_each(|operand| self.give(run, operand));
        } else if !formula.is_propositional() {
            let set = self.evaluator.everywhere(formula);
            let truths = run.nodes.iter().map(|&node| set.meets(&self.states(&At::Node(node))));
            run.given.push((formula, truths.collect()));
        }
    }

    /// Explains a path formula from a position of a run on.
    fn along(
        &mut self,
        run: &Run<'a>,
        position: usize,
        formula: &'a Formula,
        truth: bool,
    ) -> String {
        let node = run.nodes[position];
        let interpreter = Interpreter::new(self.printer.model);
        let truths = |this: &Self, formula| interpreter.along(&this.proof.nodes, run, formula);
        let future = || (position..run.nodes.len()).chain(run.entry..position);
        match formula {
            _ if !formula.is_about_paths() => self.explain(At::Node(node), formula, truth).clause,
            Formula::Not(inner) => self.along(run, position, inner, !truth),
            Formula::Path(operator) => {
                let (last, ends) = match (&**operator, truth) {
                    (Temporal::Next(p), _) => {
                        return afterwards(true, &self.along(run, run.after(position), p, truth));
                    }
                    (Temporal::Eventually(q) | Temporal::Until(_, q), true)
                    | (Temporal::Always(q), false) => (q, vec![q]),
                    (Temporal::Until(p, q), false) => (q, vec![p, q]),
                    (Temporal::Always(p), true) | (Temporal::Eventually(p), false) => {
                        (p, Vec::new())
                    }
                };
                let values = ends.iter().map(|end| truths(self, end)).collect_vec();
                let end = future().find(|&at| {
                    !ends.is_empty() && values.iter().all(|values| values[at] == truth)
                });
                if let Some(end) = end {
                    let clause = conjoin(ends.into_iter().map(|f| self.along(run, end, f, truth)));
                    return if end == position || position == 0 {
                        clause
                    } else {
                        afterwards(false, &clause)
                    };
                }
                let clause = format!("{} stays {truth} for ever", self.quote(last));
                self.proof.remark(node, clause.clone());
                clause
            }
            _ => {
                let (all, operands) = requirements(formula, truth);
                let fitting =
                    operands.into_iter().filter(|&(f, truth)| truths(self, f)[position] == truth);
                let fitting = fitting.take(if all { 4 } else { 1 }).collect_vec();
                conjoin(fitting.into_iter().map(|(f, truth)| self.along(run, position, f, truth)))
            }
        }
    }
}
