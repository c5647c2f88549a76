//! The logics by their definitions, on listed states. Slow, and meant to be obviously right.

use std::collections::BTreeSet;

use gainsay_base::{Atl, Vacuity, Verdict};
use gainsay_ispl::model::{AgentId, Formula, Knower, Quantifier, Query, Temporal};
use itertools::Itertools;

use crate::explicit::Explicit;

pub(crate) type Set = BTreeSet<usize>;

/// For each state, the coalition's moves, each with its outcomes.
type Moves = Vec<Vec<(Vec<u32>, Set)>>;

/// The most strategies that are listed. Past it, the reference has no answer.
const STRATEGIES: usize = 600;

#[derive(Clone)]
pub(crate) struct Reference<'a> {
    system: &'a Explicit<'a>,
    pub(crate) states: Set,
    fairness: Vec<Set>,
    atl: Atl,
    honest: bool,
}

fn filter(set: &Set, keep: impl Fn(usize) -> bool) -> Set {
    set.iter().copied().filter(|&state| keep(state)).collect()
}

fn fixpoint(mut set: Set, step: impl Fn(&Set) -> Set) -> Set {
    while step(&set) != set {
        set = step(&set);
    }
    set
}

/// What `start` leads to within a set, itself included.
fn reach(start: &Set, within: &Set, next: &dyn Fn(usize) -> Vec<usize>) -> Set {
    let (mut seen, mut stack) = (Set::new(), start.iter().copied().collect_vec());
    while let Some(state) = stack.pop() {
        if within.contains(&state) && seen.insert(state) {
            stack.extend(next(state));
        }
    }
    seen
}

/// The states that lead, within a set, to a cycle in it that meets each of `often`.
fn endless(within: &Set, often: &[Set], next: &dyn Fn(usize) -> Vec<usize>) -> Set {
    let later = |&state: &usize| (state, reach(&next(state).into_iter().collect(), within, next));
    let later: std::collections::BTreeMap<_, _> = within.iter().map(later).collect();
    let fair = filter(within, |state| {
        let component = filter(&later[&state], |other| later[&other].contains(&state));
        !component.is_empty() && often.iter().all(|constraint| !constraint.is_disjoint(&component))
    });
    filter(within, |state| !later[&state].is_disjoint(&fair))
}

/// The verdict, unless there are too many strategies to list.
pub(crate) fn verdict(system: &Explicit, query: &Query) -> Option<Verdict> {
    let (reference, looped) = (Reference::new(system, query.atl), system.looped());
    let literal = reference.is_true(&query.formula)?;
    let reason = if reference.states.iter().all(|&state| state >= system.initial) {
        Vacuity::Empty
    } else if literal && !Reference::new(&looped, query.atl).is_true(&query.formula)? {
        Vacuity::Stuck
    } else if (Reference { honest: true, ..reference.clone() }).is_true(&query.formula)? != literal
    {
        Vacuity::Strategy
    } else if literal && reference.has_idle_premise(&query.formula)? {
        Vacuity::Antecedent
    } else {
        return Some(if literal { Verdict::Holds } else { Verdict::Fails });
    };
    Some(Verdict::Vacuous { literal, reason })
}

impl<'a> Reference<'a> {
    pub(crate) fn new(system: &'a Explicit, atl: Atl) -> Self {
        let states = (0..system.states.len()).collect();
        let mut this = Self { system, states, fairness: Vec::new(), atl, honest: false };
        if !system.model.fairness.is_empty() {
            this.fairness =
                system.model.fairness.iter().map(|line| this.set(line).unwrap()).collect();
            this.states = this.always(&this.states);
        }
        this
    }

    fn is_true(&self, formula: &Formula) -> Option<bool> {
        Some(self.not(&self.set(formula)?).iter().all(|&state| state >= self.system.initial))
    }

    fn has_idle_premise(&self, formula: &Formula) -> Option<bool> {
        match formula {
            Formula::And(parts) => parts
                .iter()
                .map(|part| self.has_idle_premise(part))
                .fold_options(false, |a, b| a || b),
            Formula::Paths(Quantifier::All, path) => self.has_idle_premise(path),
            Formula::Branching(Quantifier::All, operator) | Formula::Path(operator) => {
                match &**operator {
                    Temporal::Always(Formula::Implies(premise, _)) => Some(
                        if premise.is_about_paths() {
                            self.some_path(premise)
                        } else {
                            self.set(premise)
                        }?
                        .is_empty(),
                    ),
                    _ => Some(false),
                }
            }
            _ => Some(false),
        }
    }

    fn not(&self, set: &Set) -> Set {
        &self.states - set
    }

    fn next(&self, set: &Set) -> Set {
        filter(&self.states, |state| {
            self.system.successors(state).iter().any(|next| set.contains(next))
        })
    }

    fn until(&self, p: &Set, q: &Set) -> Set {
        fixpoint(q.clone(), |set| set | &(p & &self.next(set)))
    }

    fn always(&self, p: &Set) -> Set {
        endless(p, &self.fairness, &|state| self.system.successors(state))
    }

    fn knows(&self, agents: &[AgentId], p: &Set) -> Set {
        let alike = |a, b| {
            agents.iter().all(|&agent| self.system.view(agent, a) == self.system.view(agent, b))
        };
        filter(&self.states, |state| self.not(p).iter().all(|&other| !alike(state, other)))
    }

    pub(crate) fn set(&self, formula: &Formula) -> Option<Set> {
        let (system, model, all) = (self.system, self.system.model, &self.states);
        let test =
            |condition| filter(all, |state| system.holds(condition, &system.states[state], &[]));
        let red = |agent: &AgentId| model.agent(*agent).red.as_ref().map(test).unwrap_or_default();
        let everybody = |group: u32, p: &Set| {
            model
                .members(group)
                .iter()
                .fold(all.clone(), |set, &agent| &set & &self.knows(&[agent], p))
        };
        let each = || {
            formula
                .operands()
                .into_iter()
                .map(|operand| self.set(operand))
                .collect::<Option<Vec<_>>>()
        };
        let goal = |operator: &Temporal| each().map(|mut sets| operator.map(|_| sets.remove(0)));
        Some(match formula {
            Formula::Proposition(index) => test(&model.propositions[*index as usize].condition),
            Formula::Test(condition) => test(condition),
            Formula::Red(agent) => red(agent),
            Formula::Green(agent) => self.not(&red(agent)),
            Formula::Not(inner) => self.not(&self.set(inner)?),
            Formula::And(_) => each()?.iter().fold(all.clone(), |a, b| &a & b),
            Formula::Or(_) => each()?.iter().fold(Set::new(), |a, b| &a | b),
            Formula::Implies(a, b) => &self.not(&self.set(a)?) | &self.set(b)?,
            Formula::Obliged(agent, inner) => {
                let obeyed = self.not(&red(agent)).is_subset(&self.set(inner)?);
                filter(all, |_| obeyed)
            }
            Formula::Knows(knower, inner) => match (*knower, self.set(inner)?) {
                (Knower::Agent(agent), p) => self.knows(&[agent], &p),
                (Knower::Distributed(group), p) => self.knows(model.members(group), &p),
                (Knower::Everybody(group), p) => everybody(group, &p),
                (Knower::Common(group), p) => {
                    fixpoint(all.clone(), |set| everybody(group, &(&p & set)))
                }
            },
            Formula::Branching(Quantifier::Exists, operator) => match goal(operator)? {
                Temporal::Next(p) => self.next(&p),
                Temporal::Eventually(q) => self.until(all, &q),
                Temporal::Always(p) => self.always(&p),
                Temporal::Until(p, q) => self.until(&p, &q),
            },
            Formula::Branching(Quantifier::All, operator) => {
                self.not(&match goal(operator)?.map(|set| self.not(set)) {
                    Temporal::Next(not_p) => self.next(&not_p),
                    Temporal::Eventually(not_q) => self.always(&not_q),
                    Temporal::Always(not_p) => self.until(all, &not_p),
                    Temporal::Until(not_p, not_q) => {
                        &self.until(&not_q, &(&not_p & &not_q)) | &self.always(&not_q)
                    }
                })
            }
            Formula::Paths(Quantifier::Exists, path) => self.some_path(path)?,
            Formula::Paths(Quantifier::All, path) => {
                self.not(&self.some_path(&Formula::Not(path.clone()))?)
            }
            Formula::Strategic(group, operator) => {
                self.strategic(model.members(*group), &goal(operator)?)?
            }
            Formula::Path(_) => unreachable!(),
        })
    }

    /// Labels each position of a path with the temporal subformulas that are true there.
    fn some_path(&self, path: &Formula) -> Option<Set> {
        fn parts<'f>(
            formula: &'f Formula,
            temporal: &mut Vec<&'f Formula>,
            plain: &mut Vec<&'f Formula>,
        ) {
            if !formula.is_about_paths() {
                return plain.push(formula);
            }
            temporal.extend(matches!(formula, Formula::Path(_)).then_some(formula));
            formula.operands().into_iter().for_each(|operand| parts(operand, temporal, plain));
        }
        fn truth(formula: &Formula, atom: &dyn Fn(&Formula) -> Option<bool>) -> bool {
            atom(formula).unwrap_or_else(|| match formula {
                Formula::Not(inner) => !truth(inner, atom),
                Formula::And(parts) => parts.iter().all(|part| truth(part, atom)),
                Formula::Or(parts) => parts.iter().any(|part| truth(part, atom)),
                Formula::Implies(a, b) => !truth(a, atom) || truth(b, atom),
                _ => unreachable!(),
            })
        }
        let (mut temporal, mut plain) = (Vec::new(), Vec::new());
        parts(path, &mut temporal, &mut plain);
        let labels = 1 << temporal.len();
        if !path.needs_paths() {
            return self.set(path);
        } else if labels * self.states.len() > 200 {
            return None;
        }
        let sets = plain.iter().map(|formula| self.set(formula)).collect::<Option<Vec<_>>>()?;
        let at = |node: usize, formula: &Formula| {
            truth(formula, &|formula| {
                let index =
                    |list: &[&Formula]| list.iter().position(|other| std::ptr::eq(*other, formula));
                let labelled = index(&temporal).map(|bit| node >> bit & 1 == 1);
                labelled.or(index(&plain).map(|index| sets[index].contains(&(node / labels))))
            })
        };
        let operator = |formula: &'_ Formula| match formula {
            Formula::Path(operator) => operator.map(std::ptr::from_ref),
            _ => unreachable!(),
        };
        let operands = |formula: &Formula, node| {
            formula.operands().into_iter().map(|f| at(node, f)).collect_vec()
        };
        let consistent = |node: usize, next: usize| {
            temporal.iter().all(|formula| {
                let (now, later) = (operands(formula, node), at(next, formula));
                at(node, formula)
                    == match operator(formula) {
                        Temporal::Next(_) => operands(formula, next)[0],
                        Temporal::Eventually(_) => now[0] || later,
                        Temporal::Always(_) => now[0] && later,
                        Temporal::Until(..) => now[1] || now[0] && later,
                    }
            })
        };
        let labellings = |states: Vec<usize>| {
            states.into_iter().flat_map(|state| state * labels..(state + 1) * labels)
        };
        let nodes: Set = labellings(self.states.iter().copied().collect()).collect();
        let next = |node: usize| {
            labellings(self.system.successors(node / labels))
                .filter(|&next| consistent(node, next))
                .collect_vec()
        };
        let next = (0..labels * self.system.states.len()).map(next).collect_vec();
        let mut often = self
            .fairness
            .iter()
            .map(|set| filter(&nodes, |node| set.contains(&(node / labels))))
            .collect_vec();
        often.extend(temporal.iter().map(|formula| {
            filter(&nodes, |node| match operator(formula) {
                Temporal::Next(_) => true,
                Temporal::Always(_) => at(node, formula) || !operands(formula, node)[0],
                _ => !at(node, formula) || *operands(formula, node).last().unwrap(),
            })
        }));
        let fair = endless(&nodes, &often, &|node| next[node].clone());
        Some(fair.into_iter().filter(|&node| at(node, path)).map(|node| node / labels).collect())
    }

    fn strategic(&self, members: &[AgentId], goal: &Temporal<Set>) -> Option<Set> {
        let moves = self.system.steps.iter().map(|steps| {
            let by_choice = steps.iter().into_group_map_by(|step| {
                members.iter().map(|&m| step.0[m as usize]).collect_vec()
            });
            let outcomes = |steps: Vec<&(_, Vec<usize>)>| {
                &steps.iter().flat_map(|step| step.1.clone()).collect::<Set>() & &self.states
            };
            by_choice.into_iter().map(|(choice, steps)| (choice, outcomes(steps))).collect_vec()
        });
        let moves: Moves = moves.collect();
        let can_cheat =
            !self.fairness.is_empty() || moves.iter().flatten().any(|choice| choice.1.is_empty());
        let judge = |strategy: &Moves| {
            if self.honest { self.honestly(strategy, goal) } else { self.literally(strategy, goal) }
        };
        let wins = match self.atl {
            Atl::Uniform => self
                .uniform(members, &moves)?
                .iter()
                .map(|strategy| self.knows(members, &judge(strategy)))
                .collect(),
            Atl::Full if self.honest && can_cheat => {
                self.positional(&moves, goal)?.iter().map(judge).collect()
            }
            Atl::Full => vec![self.literally(&moves, goal)],
        };
        Some(wins.iter().fold(Set::new(), |a, b| &a | b))
    }

    /// Every way to keep one move in each state. To stay safe and meet several constraints, a
    /// strategy may have to take turns among moves, so then any number is kept.
    fn positional(&self, moves: &Moves, goal: &Temporal<Set>) -> Option<Vec<Moves>> {
        let several = self.fairness.len() > 1 && matches!(goal, Temporal::Always(_));
        let options = moves.iter().map(|moves| {
            let distinct = moves.iter().cloned().unique_by(|choice| choice.1.clone()).collect_vec();
            let sizes = 1.min(distinct.len())..=if several { distinct.len() } else { 1 };
            sizes.flat_map(|size| distinct.iter().cloned().combinations(size)).collect_vec()
        });
        let all = options.multi_cartesian_product().take(STRATEGIES + 1).collect_vec();
        (all.len() <= STRATEGIES).then_some(all)
    }

    /// Every way to give each member one action for each of its views.
    fn uniform(&self, members: &[AgentId], moves: &Moves) -> Option<Vec<Moves>> {
        let view = |member: usize, state: usize| (member, self.system.view(members[member], state));
        let options =
            self.states.iter().cartesian_product(0..members.len()).flat_map(|(&state, member)| {
                moves[state].iter().map(move |choice| (view(member, state), choice.0[member]))
            });
        let options = options.unique().into_group_map();
        let tables =
            options.values().multi_cartesian_product().take(STRATEGIES + 1).map(|actions| {
                let table: std::collections::HashMap<_, _> = options.keys().zip(actions).collect();
                let follows = |state, choice: &[u32]| {
                    (0..members.len()).all(|m| table.get(&view(m, state)) == Some(&&choice[m]))
                };
                moves
                    .iter()
                    .enumerate()
                    .map(|(state, moves)| {
                        moves.iter().filter(|c| follows(state, &c.0)).cloned().collect()
                    })
                    .collect()
            });
        Some(tables.collect_vec()).filter(|all| all.len() <= STRATEGIES)
    }

    /// MCMAS's fixpoints.
    fn literally(&self, moves: &Moves, goal: &Temporal<Set>) -> Set {
        let all = &self.states;
        let force = |set: &Set| {
            filter(all, |state| moves[state].iter().any(|choice| choice.1.is_subset(set)))
        };
        if self.fairness.is_empty() {
            let until = |p: &Set, q: &Set| {
                if q.is_empty() {
                    Set::new()
                } else {
                    fixpoint(q.clone(), |set| q | &(p & &force(set)))
                }
            };
            return match goal {
                Temporal::Next(p) => force(p),
                Temporal::Always(p) => fixpoint(p.clone(), |set| p & &force(set)),
                Temporal::Eventually(q) => until(all, q),
                Temporal::Until(p, q) => until(p, q),
            };
        }
        let pre = |set: &Set| &self.next(set) - &force(&self.not(set));
        let until = |p: &Set, q: &Set| fixpoint(q.clone(), |set| q | &(p & &pre(set)));
        let always = |p: &Set| {
            fixpoint(p.clone(), |set| {
                self.fairness.iter().fold(p.clone(), |z, c| &z & &pre(&until(p, &(set & c))))
            })
        };
        let fair = always(all);
        self.not(&match goal {
            Temporal::Next(p) => pre(&(&fair - p)),
            Temporal::Eventually(q) => always(&(&fair - q)),
            Temporal::Always(p) => until(all, &self.not(p)),
            Temporal::Until(p, q) => {
                &until(&self.not(q), &(&(&fair - p) - q)) | &always(&self.not(q))
            }
        })
    }

    /// Where a fixed strategy wins with an outcome for each move, and never shuts out the fair ones.
    fn honestly(&self, strategy: &Moves, goal: &Temporal<Set>) -> Set {
        let all = &self.states;
        let next =
            |state: usize| strategy[state].iter().flat_map(|choice| choice.1.clone()).collect_vec();
        let moves_on = |state: usize| {
            !strategy[state].is_empty() && strategy[state].iter().all(|choice| !choice.1.is_empty())
        };
        let (p, q) = match goal {
            Temporal::Next(p) => {
                return filter(all, |state| {
                    moves_on(state) && next(state).iter().all(|next| p.contains(next))
                });
            }
            Temporal::Always(p) => {
                let good = filter(&(p & &endless(all, &self.fairness, &next)), moves_on);
                return filter(all, |state| reach(&[state].into(), all, &next).is_subset(&good));
            }
            Temporal::Eventually(q) => (all, q),
            Temporal::Until(p, q) => (p, q),
        };
        let waiting = self.not(q);
        let good = filter(&(p - &endless(&waiting, &self.fairness, &next)), |state| {
            moves_on(state) && !reach(&[state].into(), all, &next).is_disjoint(q)
        });
        filter(all, |state| reach(&[state].into(), &waiting, &next).is_subset(&good))
    }
}
