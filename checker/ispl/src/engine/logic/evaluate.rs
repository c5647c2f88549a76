//! Evaluates state formulas bottom-up.

use std::rc::Rc;

use gainsay_base::Atl;
use gainsay_symbolic::{Bdd, fixpoint};
use rustc_hash::FxHashMap;

use super::tableau::Runs;
use super::{Frame, Goal, Tableau, Uniform};
use crate::model::{AgentId, Formula, Knower, Quantifier, Temporal};

/// Which wins of a coalition count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wins {
    /// All, even those by a move without an outcome or by keeping the run unfair.
    Literal,
    /// Only those in which every move has an outcome and a fair outcome always remains.
    Honest,
}

pub(crate) struct Evaluator<'a> {
    pub(crate) frame: &'a Frame,
    pub(crate) atl: Atl,
    pub(crate) wins: Wins,
    /// For each subformula, by address, the states for which it is decided and those where it holds.
    memo: FxHashMap<*const Formula, (Bdd, Bdd)>,
    runs: FxHashMap<(*const Formula, bool, Bdd), Rc<Runs>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(frame: &'a Frame, atl: Atl, wins: Wins) -> Self {
        Self { frame, atl, wins, memo: FxHashMap::default(), runs: FxHashMap::default() }
    }

    /// Whether a formula is true in every initial state.
    pub(crate) fn is_true(&mut self, formula: &'a Formula) -> bool {
        let (formula, care) = match formula {
            // Every state is reached from some initial one.
            Formula::Branching(Quantifier::All, operator)
                if let Temporal::Always(inner) = &**operator =>
            {
                (inner, &self.frame.states)
            }
            _ => (formula, &self.frame.initial),
        };
        self.states_where(formula, false, care).is_empty()
    }

    /// The members of `care` in which a formula has this truth value.
    pub(crate) fn states_where(&mut self, formula: &'a Formula, truth: bool, care: &Bdd) -> Bdd {
        let set = self.set(formula, care);
        if truth { care & set } else { care - set }
    }

    /// The states in which a formula holds.
    pub(crate) fn everywhere(&mut self, formula: &'a Formula) -> Bdd {
        self.states_where(formula, true, &self.frame.states)
    }

    /// A set that agrees with a formula on the states of `care`, and is arbitrary elsewhere.
    /// Deciding few states can be far cheaper than deciding all.
    pub(super) fn set(&mut self, formula: &'a Formula, care: &Bdd) -> Bdd {
        let key = std::ptr::from_ref(formula);
        match self.memo.get(&key) {
            _ if care.is_empty() => care.clone(),
            Some((decided, set)) if care.within(decided) => set.clone(),
            _ => {
                let mut decided = care.clone();
                let set = self.compute(formula, &mut decided);
                self.memo.insert(key, (decided, set.clone()));
                set
            }
        }
    }

    /// Widens `care` where more states come at no cost.
    fn compute(&mut self, formula: &'a Formula, care: &mut Bdd) -> Bdd {
        let Frame { system, states, .. } = self.frame;
        let red = |agent: &AgentId| match &system.model.agent(*agent).red {
            Some(condition) => system.condition(condition),
            None => system.space.constant(false),
        };
        let set = match formula {
            Formula::Not(inner) => return !self.set(inner, care),
            Formula::And(parts) => {
                return system.space.all(parts.iter().map(|part| self.set(part, care)));
            }
            Formula::Or(parts) => {
                return system.space.any(parts.iter().map(|part| self.set(part, care)));
            }
            Formula::Implies(premise, conclusion) => {
                let premise = self.set(premise, care);
                return self.set(conclusion, &(&premise & &*care)) | !premise;
            }
            Formula::Paths(quantifier, path) => return self.paths(*quantifier, path, care),
            Formula::Strategic(group, operator) => return self.strategic(*group, operator, care),
            Formula::Proposition(index) => system.proposition(*index).clone(),
            Formula::Test(condition) => system.condition(condition),
            Formula::Red(agent) => red(agent),
            Formula::Green(agent) => !red(agent),
            Formula::Knows(knower, inner) => {
                let doubts = self.states_where(inner, false, states);
                !self.doubted(*knower, doubts)
            }
            Formula::Obliged(agent, inner) => system
                .space
                .constant(self.states_where(inner, false, &(states - red(agent))).is_empty()),
            Formula::Branching(quantifier, operator) => {
                let goal = operator.map(|operand| self.everywhere(operand));
                // A sole initial state reaches every state, so it takes no search.
                let from_source = *care == self.frame.initial && system.count(care) == 1u8.into();
                match (quantifier, &goal) {
                    (Quantifier::All, Temporal::Always(p)) if from_source => {
                        return p.constant(p == states);
                    }
                    (Quantifier::Exists, Temporal::Eventually(p)) if from_source => {
                        return p.constant(!p.is_empty());
                    }
                    _ => self.branching(*quantifier, &goal),
                }
            }
            Formula::Path(_) => unreachable!("a path formula stands under a quantifier"),
        };
        *care = states.clone();
        set
    }

    /// The states from which the knower considers one of `doubts` possible.
    fn doubted(&self, knower: Knower, doubts: Bdd) -> Bdd {
        let Frame { system, states, .. } = self.frame;
        let model = &system.model;
        match knower {
            Knower::Agent(agent) => system.look_alikes(&[agent], &doubts),
            Knower::Distributed(group) => system.look_alikes(model.members(group), &doubts),
            Knower::Everybody(group) => {
                let each =
                    model.members(group).iter().map(|&agent| system.look_alikes(&[agent], &doubts));
                system.space.any(each.map(|alike| alike & states))
            }
            Knower::Common(group) => fixpoint(doubts, |doubts| {
                let spread =
                    |doubts, &agent: &AgentId| system.look_alikes(&[agent], &doubts) & states;
                model.members(group).iter().fold(doubts.clone(), spread)
            }),
        }
    }

    fn branching(&self, quantifier: Quantifier, goal: &Goal) -> Bdd {
        let Frame { graph, states, fairness, .. } = self.frame;
        match (quantifier, goal) {
            (Quantifier::Exists, Temporal::Next(p)) => graph.before(p, states),
            (Quantifier::Exists, Temporal::Eventually(p)) => graph.until(states, p),
            (Quantifier::Exists, Temporal::Always(p)) => graph.forever(p, fairness),
            (Quantifier::Exists, Temporal::Until(p, q)) => graph.until(p, q),
            (Quantifier::All, Temporal::Next(p)) => !graph.before(&(states - p), states),
            (Quantifier::All, Temporal::Eventually(p)) => !graph.forever(&(states - p), fairness),
            (Quantifier::All, Temporal::Always(p)) => !graph.until(states, &(states - p)),
            (Quantifier::All, Temporal::Until(p, q)) => {
                let waiting = states - q;
                !(graph.until(&waiting, &(&waiting - p)) | graph.forever(&waiting, fairness))
            }
        }
    }

    fn paths(&mut self, quantifier: Quantifier, path: &'a Formula, care: &Bdd) -> Bdd {
        if !path.needs_paths() {
            return self.set(path, care);
        }
        let truth = quantifier == Quantifier::Exists;
        let mut found = self.frame.system.space.constant(false);
        for (alternative, truth) in Tableau::alternatives(path, truth) {
            let open = care - &found;
            if !open.is_empty() {
                found |= self.runs(alternative, truth, &open).states();
            }
        }
        if truth { found } else { !found }
    }

    /// The paths from `start` on which a formula has the value `truth`.
    pub(crate) fn runs(&mut self, path: &'a Formula, truth: bool, start: &Bdd) -> Rc<Runs> {
        let key = (std::ptr::from_ref(path), truth, start.clone());
        if !self.runs.contains_key(&key) {
            let runs = Tableau::new(self, path, truth).search(start);
            self.runs.insert(key.clone(), Rc::new(runs));
        }
        Rc::clone(&self.runs[&key])
    }

    fn strategic(&mut self, group: u32, operator: &'a Temporal, care: &mut Bdd) -> Bdd {
        let goal = operator.map(|operand| self.everywhere(operand));
        let game = self.frame.game(group);
        match self.atl {
            Atl::Full => game.solve(&goal, self.wins, care),
            Atl::Uniform => Uniform::new(self.frame, game, &goal, self.wins).solve(care),
        }
    }
}
