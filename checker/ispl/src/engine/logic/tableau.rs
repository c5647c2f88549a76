//! Finds fair paths that satisfy a path formula.
//!
//! Each temporal operator gets a bit that promises something of the next state. The steps keep the
//! promises, and fairness constraints stop an `U` from being put off for ever.

use gainsay_symbolic::{Bdd, Field, Graph, Lasso, Picker, Time};
use rustc_hash::FxHashMap;

use super::{Evaluator, Frame};
use crate::model::{Formula, Temporal};

pub(crate) struct Tableau<'a> {
    frame: &'a Frame,
    /// The states and promises with which a wanted path starts.
    start: Bdd,
    bits: Vec<Field>,
    steps: Vec<Bdd>,
    often: Vec<Bdd>,
    /// The promise bit for each pair of operands of an `U`, and each operand of an `X`.
    promises: FxHashMap<(Bdd, Option<Bdd>), Bdd>,
}

/// The wanted paths from some states.
pub(crate) struct Runs {
    graph: Graph,
    bits: Vec<Field>,
    start: Bdd,
    fair: Bdd,
    often: Vec<Bdd>,
}

impl<'a> Tableau<'a> {
    /// Formulas with truth values, of which a path must have one for `path` to have `truth`.
    /// Several small tableaux cost less than one large one.
    pub(crate) fn alternatives(path: &Formula, truth: bool) -> Vec<(&Formula, bool)> {
        let each = |parts: &'_ [Formula]| parts.iter().any(Formula::is_about_paths);
        match (path, truth) {
            (Formula::Not(inner), _) => Self::alternatives(inner, !truth),
            (Formula::Or(parts), true) | (Formula::And(parts), false) if each(parts) => {
                parts.iter().flat_map(|part| Self::alternatives(part, truth)).collect()
            }
            _ => vec![(path, truth)],
        }
    }

    /// How many bits the tableau of a formula takes at most.
    pub(crate) fn size(path: &Formula) -> usize {
        if !path.is_about_paths() {
            return 0;
        }
        let operands = path.operands().into_iter().map(Self::size);
        operands.sum::<usize>() + usize::from(matches!(path, Formula::Path(_)))
    }

    /// Gets ready to look for paths on which `path` has the value `truth`.
    pub(crate) fn new(evaluator: &mut Evaluator<'a>, path: &'a Formula, truth: bool) -> Self {
        let frame = evaluator.frame;
        let mut tableau = Self {
            frame,
            start: frame.states.clone(),
            bits: Vec::new(),
            steps: Vec::new(),
            often: frame.fairness.clone(),
            promises: FxHashMap::default(),
        };
        tableau.start = tableau.claim(evaluator, path, truth);
        tableau
    }

    /// Where the state and the promises say that a formula has the value `truth`.
    fn claim(&mut self, evaluator: &mut Evaluator<'a>, formula: &'a Formula, truth: bool) -> Bdd {
        let space = &self.frame.system.space;
        let mut claim = |formula, truth| self.claim(evaluator, formula, truth);
        match formula {
            _ if !formula.is_about_paths() => {
                let set = evaluator.set(formula, &self.frame.states);
                if truth { set } else { !set }
            }
            Formula::Not(inner) => claim(inner, !truth),
            Formula::And(parts) | Formula::Or(parts) => {
                let parts = parts.iter().map(|part| claim(part, truth));
                if matches!(formula, Formula::And(_)) == truth {
                    space.all(parts)
                } else {
                    space.any(parts)
                }
            }
            Formula::Implies(premise, conclusion) => {
                let (premise, conclusion) = (claim(premise, !truth), claim(conclusion, truth));
                if truth { premise | conclusion } else { premise & conclusion }
            }
            Formula::Path(operator) => {
                let always = space.constant(true);
                match (operator.map(|operand| claim(operand, truth)), truth) {
                    (Temporal::Next(p), _) => self.promise((p.clone(), None), |_| p),
                    (Temporal::Eventually(q), true) | (Temporal::Always(q), false) => {
                        self.until(&always, q)
                    }
                    (Temporal::Always(p), true) | (Temporal::Eventually(p), false) => {
                        !self.weak(&always, &!p)
                    }
                    (Temporal::Until(p, q), true) => self.until(&p, q),
                    (Temporal::Until(not_p, not_q), false) => !self.weak(&!not_p, &!not_q),
                }
            }
            _ => unreachable!("the others are state formulas"),
        }
    }

    /// `p U q` as far as single steps can tell, which lets `q` be put off for ever.
    fn weak(&mut self, p: &Bdd, q: &Bdd) -> Bdd {
        let unfold = |later: &Bdd| q | (p & later);
        unfold(&self.promise((p.clone(), Some(q.clone())), unfold))
    }

    fn until(&mut self, p: &Bdd, q: Bdd) -> Bdd {
        let claimed = self.weak(p, &q);
        let settled = q | !&claimed;
        if !self.often.contains(&settled) {
            self.often.push(settled);
        }
        claimed
    }

    /// A bit that is set exactly if the next state is in `next`, which may mention the bit.
    fn promise(&mut self, key: (Bdd, Option<Bdd>), next: impl FnOnce(&Bdd) -> Bdd) -> Bdd {
        let system = &self.frame.system;
        let new = || {
            let field = system.layout.tableau_bit(self.bits.len());
            let bit = system.space.is(field, Time::Now, 1);
            self.bits.push(field);
            self.steps.push(!&bit ^ next(&bit).shift(Time::Next));
            bit
        };
        self.promises.entry(key).or_insert_with(new).clone()
    }

    pub(crate) fn search(self, from: &Bdd) -> Runs {
        let mut graph = self.frame.graph.clone();
        graph.fields.extend(&self.bits);
        graph.relation = graph.relation.refine(&self.steps);
        let start = self.start & from;
        let fair = graph.forever(&graph.reachable(&start, &self.frame.states), &self.often);
        Runs { graph, bits: self.bits, start: start & &fair, fair, often: self.often }
    }
}

impl Runs {
    /// The states that have such a path.
    pub(crate) fn states(&self) -> Bdd {
        self.start.exists(&self.graph.space.cube(self.bits.iter().copied(), Time::Now))
    }

    /// One of the paths, if there is any.
    pub(crate) fn lasso(&self, picker: &mut Picker) -> Option<Lasso> {
        (!self.start.is_empty()).then(|| {
            let mut lasso = self.graph.lasso(picker, &self.start, &self.fair, &self.often);
            let length = self.graph.fields.len() - self.bits.len();
            lasso.states.iter_mut().for_each(|state| state.truncate(length));
            lasso
        })
    }
}
