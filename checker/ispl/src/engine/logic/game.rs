//! A coalition against everyone else, with the whole state in sight.
//!
//! The opponents also resolve the choice among evolution lines. A step out of the frame's states,
//! which fairness may have cut down, is no outcome.

use std::sync::{Arc, Mutex, PoisonError};

use gainsay_symbolic::{Bdd, Direction, Field, Relation, Time, fixpoint};

use super::{Frame, Wins};
use crate::model::{AgentId, Temporal};

/// A temporal operator on sets of states.
pub(crate) type Goal = Temporal<Bdd>;

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) members: Vec<AgentId>,
    /// The members' actions. A move is a state with a value for each.
    pub(crate) fields: Vec<Field>,
    /// The moves that the coalition may make.
    pub(crate) moves: Bdd,
    /// The moves that have no outcome.
    pub(crate) blocked: Bdd,
    choices: Bdd,
    steps: Relation,
    states: Bdd,
    fairness: Vec<Bdd>,
    /// The last result of `breakout`, which the evidence asks for again.
    breakout: Arc<Mutex<Vec<Bdd>>>,
}

/// How the opponents defeat every strategy: they head for the first set of each phase in turn.
/// The sets of a phase grow, and from each they can force a step into the one before.
pub(crate) type Phases = Vec<Vec<Bdd>>;

fn note(strategy: &mut Option<&mut Bdd>, moves: impl FnOnce() -> Bdd) {
    if let Some(strategy) = strategy {
        **strategy |= moves();
    }
}

impl Game {
    pub(super) fn new(frame: &Frame, members: &[AgentId]) -> Self {
        let Frame { system, states, loops, .. } = frame;
        let fields: Vec<_> = members.iter().map(|&agent| system.layout.action(agent)).collect();
        let enabled = members.iter().map(|&agent| &system.rules[agent as usize].enabled);
        let mut moves = enabled.fold(system.alive() & states, |moves, enabled| moves & enabled);
        let mut steps = system.steps_by(members);
        if !loops.is_empty() {
            // Where the run is stuck, a member without an action idles by its first.
            let idle = |&agent: &AgentId| {
                let first = system.space.is(system.layout.action(agent), Time::Now, 0);
                &system.rules[agent as usize].enabled | (first - system.can_act(agent))
            };
            moves |= members.iter().map(idle).fold(loops & states, |moves, idle| moves & idle);
            steps = steps.with(frame.loop_steps());
        }
        // Without fairness every successor is one of the states, and not saying so is cheaper.
        let outcomes =
            if frame.fairness.is_empty() { states.constant(true) } else { states.clone() };
        Self {
            members: members.to_vec(),
            choices: system.space.cube(fields.iter().copied(), Time::Now),
            blocked: &moves - steps.preimage(&outcomes, states),
            states: states.clone(),
            fairness: frame.fairness.clone(),
            breakout: Arc::default(),
            fields,
            moves,
            steps,
        }
    }

    /// The same game with fewer moves.
    pub(crate) fn limited_to(&self, moves: &Bdd) -> Self {
        Self { moves: &self.moves & moves, breakout: Arc::default(), ..self.clone() }
    }

    /// Whether literal and honest wins can differ.
    pub(crate) fn can_cheat(&self) -> bool {
        !self.fairness.is_empty() || !self.blocked.is_empty()
    }

    /// The states that some of these moves start from.
    pub(crate) fn sources(&self, moves: &Bdd) -> Bdd {
        moves.exists(&self.choices)
    }

    /// The states that some of these moves lead to.
    pub(crate) fn outcomes(&self, moves: &Bdd) -> Bdd {
        self.steps.image(Direction::Forward, moves, &self.states)
    }

    /// Those of `moves` that have an outcome in `set`.
    pub(crate) fn risking(&self, moves: &Bdd, set: &Bdd) -> Bdd {
        self.steps.image(Direction::Backward, set, moves)
    }

    /// The moves, allowed or not, that have no outcome outside `set`. Leaving the restriction to the
    /// caller lets all actions share the work.
    pub(crate) fn safe(&self, set: &Bdd) -> Bdd {
        !self.steps.preimage(&(&self.states - set), &self.states)
    }

    /// The states of `within` where there are moves, and each has an outcome in `set`.
    fn helpless(&self, within: &Bdd, set: &Bdd) -> Bdd {
        let harmless = !self.steps.preimage(set, &self.states);
        (within & self.sources(&self.moves)) - self.moves.product(&harmless, &self.choices)
    }

    /// A set that agrees on `care` with the states from which the coalition wins. If it is right
    /// everywhere, `care` is widened to say so.
    pub(crate) fn solve(&self, goal: &Goal, wins: Wins, care: &mut Bdd) -> Bdd {
        let (set, complete) = match wins {
            Wins::Literal if !self.fairness.is_empty() => (self.solve_fairly(goal), true),
            Wins::Literal if let Temporal::Always(p) = goal => {
                let lost = self.breakout(p, care).pop().expect("the goal is a layer");
                (&self.states - &lost, !care.within(&lost))
            }
            Wins::Literal => self.solve_with(&self.moves, goal, Some(care), None),
            Wins::Honest => self.solve_with(&(&self.moves - &self.blocked), goal, Some(care), None),
        };
        if complete {
            *care = self.states.clone();
        }
        set
    }

    /// The states that the coalition wins from.
    pub(crate) fn winning(&self, goal: &Goal, wins: Wins) -> Bdd {
        self.solve(goal, wins, &mut self.states.clone())
    }

    /// The moves that win honestly, whichever of them is taken each time. Under fairness, keeping a
    /// fair outcome open while something stays true may take more than one of them in turn.
    pub(crate) fn strategy(&self, goal: &Goal) -> Bdd {
        let mut strategy = self.states.constant(false);
        self.solve_with(&(&self.moves - &self.blocked), goal, None, Some(&mut strategy));
        strategy
    }

    /// Wins by `moves` in which a fair outcome always remains. It may stop once `care` is decided,
    /// and says whether it went on to the end. The winning moves are added to `strategy`.
    fn solve_with(
        &self,
        moves: &Bdd,
        goal: &Goal,
        care: Option<&Bdd>,
        mut strategy: Option<&mut Bdd>,
    ) -> (Bdd, bool) {
        match goal {
            Temporal::Next(p) => {
                let winning = moves & self.safe(p);
                note(&mut strategy, || winning.clone());
                (self.sources(&winning), true)
            }
            Temporal::Always(p) => {
                let mut set = p.clone();
                while care.is_none_or(|care| care.meets(&set)) {
                    let safe = self.safe(&set);
                    let mut next = moves.product(&safe, &self.choices) & &set;
                    for constraint in &self.fairness {
                        next = self.approach(&(moves & &next & &safe), &(&next & constraint), None);
                    }
                    if next == set {
                        note(&mut strategy, || moves & &set & safe);
                        return (set, true);
                    }
                    set = next;
                }
                (set.clone(), set.is_empty())
            }
            Temporal::Eventually(q) => self.attract(moves, q, care, strategy),
            Temporal::Until(p, q) => self.attract(&(moves & p), q, care, strategy),
        }
    }

    /// The states from which some outcomes of `moves` lead to `goal`.
    fn approach(&self, moves: &Bdd, goal: &Bdd, mut strategy: Option<&mut Bdd>) -> Bdd {
        fixpoint(goal.clone(), |set| {
            let closer = self.steps.preimage(set, &self.states);
            note(&mut strategy, || (moves - set) & &closer);
            set | moves.product(&closer, &self.choices)
        })
    }

    /// The states from which `moves` bring every fair outcome to `goal`.
    fn attract(
        &self,
        moves: &Bdd,
        goal: &Bdd,
        care: Option<&Bdd>,
        mut strategy: Option<&mut Bdd>,
    ) -> (Bdd, bool) {
        // MCMAS does not iterate for a goal that holds nowhere, so not even a blocked move wins it.
        if goal.is_empty() {
            return (goal.clone(), true);
        }
        let mut won = goal.clone();
        while care.is_none_or(|care| !care.within(&won)) {
            let safe = self.safe(&won);
            note(&mut strategy, || (moves - &won) & &safe);
            let mut more = moves.product(&safe, &self.choices) - &won;
            // The coalition can also wait where a constraint is unmet, since no fair run stays there
            // for ever, as long as the way on stays open.
            for constraint in &self.fairness {
                if more.is_empty() {
                    let patient = |set: &Bdd| moves & (set - &won) & self.safe(set);
                    let region = fixpoint(&won | (&self.states - constraint), |set| {
                        self.approach(&patient(set), &won, None)
                    });
                    more = region.clone() - &won;
                    if strategy.is_some() {
                        self.approach(&patient(&region), &won, strategy.as_deref_mut());
                    }
                }
            }
            if more.is_empty() {
                return (won, true);
            }
            won |= more;
        }
        let complete = won == self.states;
        (won, complete)
    }

    /// The literal wins under fairness: the opponents cannot force a fair run against the goal.
    fn solve_fairly(&self, goal: &Goal) -> Bdd {
        let states = &self.states;
        let widest = |mut layers: Vec<Bdd>| layers.pop().expect("the goal is a layer");
        let lost = match goal {
            Temporal::Next(p) => self.helpless(states, &(self.dragged_on(states) - p)),
            Temporal::Eventually(q) => self.dragged_on(&(states - q)),
            Temporal::Always(p) => widest(self.dragged_to(states, states - p, states)),
            Temporal::Until(p, q) => {
                let waiting = states - q;
                widest(self.dragged_to(&waiting, self.spoiled(p, q), states))
                    | self.dragged_on(&waiting)
            }
        };
        states - lost
    }

    /// Where `p U q` has failed and the opponents can force a fair run.
    fn spoiled(&self, p: &Bdd, q: &Bdd) -> Bdd {
        let failed = &self.states - p - q;
        if failed.is_empty() { failed } else { failed & self.dragged_on(&self.states) }
    }

    /// The growing sets from which the opponents force `goal`, through `within`, in so many steps.
    /// They end with the first that has all of `wanted`.
    fn dragged_to(&self, within: &Bdd, goal: Bdd, wanted: &Bdd) -> Vec<Bdd> {
        let mut layers = Vec::new();
        fixpoint(goal, |set| {
            layers.push(set.clone());
            if wanted.within(set) { set.clone() } else { set | self.helpless(&(within - set), set) }
        });
        layers
    }

    /// How the opponents force the run out of `p` or to a halt, from all of `wanted` if they can.
    fn breakout(&self, p: &Bdd, wanted: &Bdd) -> Vec<Bdd> {
        let goal = &self.states - (p & self.sources(&self.moves));
        let last = || self.breakout.lock().unwrap_or_else(PoisonError::into_inner);
        let mut layers =
            Some(last().clone()).filter(|layers| layers.first() == Some(&goal)).unwrap_or_default();
        let from = layers.pop().unwrap_or(goal);
        layers.extend(self.dragged_to(&self.states, from, wanted));
        last().clone_from(&layers);
        layers
    }

    /// The states from which the opponents force a fair run inside `within`.
    fn dragged_on(&self, within: &Bdd) -> Bdd {
        fixpoint(within.clone(), |set| {
            self.fairness.iter().fold(set.clone(), |set, constraint| {
                let layers = self.dragged_to(&set, &set & constraint, &set);
                self.helpless(&set, &layers[layers.len() - 1])
            })
        })
    }

    /// How the opponents win from `start`, and the states at which they have. `lost` gives all the
    /// states that the coalition loses from.
    pub(crate) fn refutation(
        &self,
        goal: &Goal,
        start: &Bdd,
        lost: impl FnOnce() -> Bdd,
    ) -> (Phases, Bdd) {
        let states = &self.states;
        let fair = !self.fairness.is_empty();
        let finite = |layers: Vec<Bdd>| (vec![layers.clone()], layers[0].clone());
        let endless = |waiting: &Bdd| {
            let region = self.dragged_on(waiting);
            let phases = self
                .fairness
                .iter()
                .map(|constraint| self.dragged_to(&region, &region & constraint, &region));
            (phases.collect(), states.constant(false))
        };
        match goal {
            Temporal::Next(p) if fair => finite(vec![self.dragged_on(states) - p]),
            Temporal::Next(p) => finite(vec![states - p]),
            Temporal::Always(p) => (vec![self.breakout(p, start)], states - p),
            Temporal::Eventually(q) if fair => endless(&(states - q)),
            Temporal::Until(p, q) if fair => {
                let layers = self.dragged_to(&(states - q), self.spoiled(p, q), start);
                if start.meets(&layers[layers.len() - 1]) {
                    finite(layers)
                } else {
                    endless(&(states - q))
                }
            }
            Temporal::Eventually(_) => (vec![vec![lost()]], states.constant(false)),
            Temporal::Until(p, _) => {
                let lost = lost();
                (vec![vec![&lost - p, lost.clone()]], lost - p)
            }
        }
    }
}
