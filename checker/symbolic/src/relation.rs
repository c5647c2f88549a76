//! Transition relations, kept in as few pieces as stay small.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use oxidd_core::VarNo;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inspect::Shape;
use crate::{Bdd, Field, Space, Time};

/// Which way a relation is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To successors.
    Forward,
    /// To predecessors.
    Backward,
}

/// A set of steps from present to next values.
///
/// It may also mention choices, such as actions, which have a present value only. Hidden ones are
/// quantified away. The others are part of what a step starts from.
#[derive(Clone)]
pub struct Relation {
    /// The union of these.
    branches: Vec<Arc<Conjunction>>,
}

/// The intersection of some pieces, without the hidden variables.
struct Conjunction {
    space: Space,
    pieces: Vec<Piece>,
    hidden: FxHashSet<VarNo>,
    /// For each direction, the pieces in the order of use, with what can be forgotten after each.
    schedules: [OnceLock<Vec<(Bdd, Bdd)>>; 2],
}

#[derive(Clone)]
struct Piece {
    set: Bdd,
    shape: Shape,
}

impl Relation {
    /// The intersection of `parts`, for some value of the `hidden` choices.
    pub fn new(space: &Space, parts: impl IntoIterator<Item = Bdd>, hidden: &[Field]) -> Self {
        let hidden = hidden.iter().flat_map(|&field| space.variables(field, Time::Now)).collect();
        let pieces = parts.into_iter().map(Piece::new).collect();
        Self { branches: vec![Conjunction::new(space, pieces, hidden)] }
    }

    /// The steps that are also in all of `parts`.
    pub fn refine(&self, parts: &[Bdd]) -> Self {
        let refine = |branch: &Arc<Conjunction>| {
            let pieces = branch.pieces.iter().cloned().chain(parts.iter().cloned().map(Piece::new));
            Conjunction::new(&branch.space, pieces.collect(), branch.hidden.clone())
        };
        Self { branches: self.branches.iter().map(refine).collect() }
    }

    /// The same from the members of `states`. From elsewhere, steps may be missing, if that lets
    /// the relation be in one piece.
    pub fn focus(&self, states: &Bdd) -> Self {
        let focus =
            |branch: &Arc<Conjunction>| branch.focus(states).unwrap_or_else(|| branch.clone());
        Self { branches: self.branches.iter().map(focus).collect() }
    }

    /// With more steps, which mention no hidden choice.
    pub fn with(&self, steps: Bdd) -> Self {
        let space = &self.branches[0].space;
        match self.whole() {
            Some(whole) => Self::new(space, [whole | steps], &[]),
            None => Self {
                branches: [&self.branches[..], &Self::new(space, [steps], &[]).branches].concat(),
            },
        }
    }

    fn whole(&self) -> Option<&Bdd> {
        self.branches.iter().exactly_one().ok()?.whole()
    }

    /// The members of `care` that are one step from `set`.
    pub fn image(&self, direction: Direction, set: &Bdd, care: &Bdd) -> Bdd {
        let images = self.branches.iter().map(|branch| branch.image(direction, set, care));
        images.reduce(|a, b| a | b).expect("a relation has a branch")
    }

    /// `set` and all that steps through `care` lead to. `report` sees the set now and then.
    pub fn closure(
        &self,
        direction: Direction,
        set: &Bdd,
        care: &Bdd,
        report: &mut dyn FnMut(&Bdd),
    ) -> Bdd {
        if let Some(whole) = self.whole() {
            return set.closure(direction, whole, care, report);
        }
        let (mut all, mut frontier) = (set.clone(), set.clone());
        while !frontier.is_empty() {
            frontier = self.image(direction, &frontier, care) - &all;
            all |= &frontier;
            report(&all);
        }
        all
    }
}

impl Piece {
    fn new(set: Bdd) -> Self {
        Self { shape: set.shape(), set }
    }
}

impl Conjunction {
    /// Joins neighbours in the order, the smallest first, and forgets a hidden variable as soon as
    /// one piece has it alone. A join must come out small, or not much larger than its two parts.
    fn new(space: &Space, mut pieces: Vec<Piece>, hidden: FxHashSet<VarNo>) -> Arc<Self> {
        pieces.sort_by_key(|piece| piece.shape.depth);
        // The full set at the end makes even a single piece go through a join.
        pieces.push(Piece::new(space.constant(true)));
        let mentions = pieces.iter().flat_map(|piece| &piece.shape.support);
        let mut users = mentions.filter(|var| hidden.contains(var)).copied().counts();
        let mut refused = vec![false; pieces.len()];
        while let Some(left) = (0..pieces.len() - 1)
            .filter(|&left| !refused[left])
            .min_by_key(|&left| pieces[left].shape.size + pieces[left + 1].shape.size)
        {
            let pair = &pieces[left..=left + 1];
            let mentions = pair.iter().flat_map(|piece| &piece.shape.support);
            let here = mentions.filter(|var| hidden.contains(var)).copied().counts();
            let private = here.iter().filter(|(var, count)| users[var] == **count);
            let cube = space.literals(private.map(|(&var, _)| (var, true)));
            let limit = space.small().max(3 * (pair[0].shape.size + pair[1].shape.size) / 2);
            let joined = pair[0].set.product_within(&pair[1].set, &cube, 16 * limit as u64);
            let Some(joined) = joined.map(Piece::new).filter(|piece| piece.shape.size <= limit)
            else {
                refused[left] = true;
                continue;
            };
            for (var, count) in here {
                let stays = usize::from(joined.shape.support.contains(&var));
                users.entry(var).and_modify(|users| *users = *users - count + stays);
            }
            pieces.splice(left..=left + 1, [joined]);
            refused.remove(left);
        }
        Arc::new(Self { space: space.clone(), pieces, hidden, schedules: Default::default() })
    }

    fn whole(&self) -> Option<&Bdd> {
        let piece = self.pieces.iter().exactly_one().ok()?;
        piece.shape.support.iter().all(|var| !self.hidden.contains(var)).then_some(&piece.set)
    }

    fn focus(&self, states: &Bdd) -> Option<Arc<Self>> {
        if self.whole().is_some() {
            return None;
        }
        let limit = 64 * (self.space.small() + states.size()) as u64;
        let mut steps = states.clone();
        for (piece, cube) in self.schedule(|var| self.hidden.contains(&var)) {
            steps = steps.product_within(&piece, &cube, limit)?;
        }
        Some(Self::new(&self.space, vec![Piece::new(steps)], FxHashSet::default()))
    }

    fn image(&self, direction: Direction, set: &Bdd, care: &Bdd) -> Bdd {
        if let Some(whole) = self.whole() {
            return set.image(direction, whole, care);
        }
        let forward = direction == Direction::Forward;
        let schedule = self.schedules[usize::from(forward)].get_or_init(|| {
            self.schedule(|var| (var % 2 == 0) == forward || self.hidden.contains(&var))
        });
        let start = if forward { set.clone() } else { set.shift(Time::Next) };
        let image = schedule.iter().fold(start, |set, (piece, cube)| set.product(piece, cube));
        (if forward { image.shift(Time::Now) } else { image }) & care
    }

    /// Orders the pieces so that the variables to forget go early and new ones come late.
    fn schedule(&self, forget: impl Fn(VarNo) -> bool) -> Vec<(Bdd, Bdd)> {
        let mut rest: Vec<&Piece> = self.pieces.iter().collect();
        let mut users: FxHashMap<VarNo, usize> =
            self.space.all_variables().map(|v| (v, 0)).collect();
        for var in rest.iter().flat_map(|piece| &piece.shape.support) {
            *users.entry(*var).or_default() += 1;
        }
        let mut present = FxHashSet::default();
        let mut schedule = Vec::new();
        while let Some(best) = rest.iter().position_min_by_key(|piece| {
            let cost = |var: &VarNo| {
                let arrives = self.hidden.contains(var) && !present.contains(var);
                i64::from(arrives) - i64::from(forget(*var) && users[var] == 1)
            };
            piece.shape.support.iter().map(cost).sum::<i64>()
        }) {
            let piece = rest.remove(best);
            for &var in &piece.shape.support {
                users.entry(var).and_modify(|users| *users -= 1);
                present.insert(var);
            }
            let done = users.extract_if(|_, users| *users == 0).filter(|&(var, _)| forget(var));
            schedule
                .push((piece.set.clone(), self.space.literals(done.map(|(var, _)| (var, true)))));
        }
        schedule
    }
}
