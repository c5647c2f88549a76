//! A relation as the intersection of pieces, of which there are as few as stay small.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use oxidd_core::VarNo;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inspect::Shape;
use crate::{Bdd, Direction, Space, Time};

/// The intersection of some pieces, without the hidden variables.
pub(crate) struct Conjunction {
    pub(crate) space: Space,
    pieces: Vec<Piece>,
    /// What the pieces imply for the choices that several of them depend on.
    guards: Vec<Piece>,
    hidden: FxHashSet<VarNo>,
    /// For each direction, the pieces in the order of use, with what can be forgotten after each.
    schedules: [OnceLock<Vec<(Bdd, Bdd)>>; 2],
}

#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) set: Bdd,
    pub(crate) shape: Shape,
}

impl Piece {
    pub(crate) fn new(set: Bdd) -> Self {
        Self { shape: set.shape(), set }
    }

    /// Whether it says nothing of next values.
    fn is_guard(&self) -> bool {
        self.shape.support.iter().all(|var| var % 2 == 0)
    }
}

impl Conjunction {
    pub(crate) fn new(space: &Space, pieces: Vec<Piece>, hidden: FxHashSet<VarNo>) -> Arc<Self> {
        Self::joining(space, pieces, hidden, space.small())
    }

    /// Joins neighbours in the order, the smallest first, and forgets a hidden variable as soon as
    /// one piece has it alone. A join must come out `small`, or not much larger than its two parts.
    pub(crate) fn joining(
        space: &Space,
        mut pieces: Vec<Piece>,
        hidden: FxHashSet<VarNo>,
        small: usize,
    ) -> Arc<Self> {
        let mut guards = pieces.iter().filter(|piece| piece.is_guard()).cloned().collect_vec();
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
            let limit = small.max(3 * (pair[0].shape.size + pair[1].shape.size) / 2);
            let joined = pair[0].set.product_within(&pair[1].set, &cube, 8 * limit as u64);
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
        guards.retain(|guard| guard.shape.support.iter().any(|var| users.get(var) > Some(&1)));
        Arc::new(Self { guards, ..Self::apart(space, pieces, hidden) })
    }

    /// Leaves the pieces as they are.
    pub(crate) fn apart(space: &Space, pieces: Vec<Piece>, hidden: FxHashSet<VarNo>) -> Self {
        Self {
            space: space.clone(),
            pieces,
            guards: Vec::new(),
            hidden,
            schedules: Default::default(),
        }
    }

    /// The same, where joins may now come out as large as `small`.
    pub(crate) fn rejoin(&self, small: usize) -> Arc<Self> {
        Self::joining(&self.space, self.pieces.clone(), self.hidden.clone(), small)
    }

    /// The same with more pieces.
    pub(crate) fn refine(&self, parts: &[Bdd]) -> Arc<Self> {
        let pieces = self.pieces.iter().cloned().chain(parts.iter().cloned().map(Piece::new));
        // Each part may double the size, and staying in one piece is worth that.
        let size: usize = self.pieces.iter().map(|piece| piece.shape.size).sum();
        let small = (size << parts.len().min(5)) + self.space.small();
        Self::joining(&self.space, pieces.collect(), self.hidden.clone(), small)
    }

    /// The relation, if it is in one piece.
    pub(crate) fn whole(&self) -> Option<&Bdd> {
        let piece = self.pieces.iter().exactly_one().ok()?;
        piece.shape.support.iter().all(|var| !self.hidden.contains(var)).then_some(&piece.set)
    }

    /// The steps from `states` in one piece, if they are in several and that is affordable.
    pub(crate) fn focus(&self, states: &Bdd) -> Option<Arc<Self>> {
        if self.whole().is_some() {
            return None;
        }
        // Every later image gains from this, so it may cost as much as all the work so far.
        let limit = (64 * (self.space.small() + states.size()) as u64).max(states.store.steps());
        self.steps_from(states, 4 * limit)
    }

    /// The steps from `states` in one piece, unless that takes more than about `limit` steps.
    pub(crate) fn steps_from(&self, states: &Bdd, limit: u64) -> Option<Arc<Self>> {
        let (mut steps, end) = (states.clone(), states.store.steps() + limit);
        let guards = self.guards.iter().map(|guard| (guard.set.clone(), states.constant(true)));
        for (piece, cube) in guards.chain(self.schedule(|var| self.hidden.contains(&var))) {
            steps = steps.product_within(&piece, &cube, end.checked_sub(states.store.steps())?)?;
        }
        Some(Self::new(&self.space, vec![Piece::new(steps)], FxHashSet::default()))
    }

    pub(crate) fn image(&self, direction: Direction, set: &Bdd, care: &Bdd) -> Bdd {
        match self.whole() {
            Some(whole) => set.image(direction, whole, care),
            None => self.image_within(direction, set, u64::MAX).expect("there is no limit") & care,
        }
    }

    /// The image piece by piece, unless one takes more than about `limit` steps.
    pub(crate) fn image_within(&self, direction: Direction, set: &Bdd, limit: u64) -> Option<Bdd> {
        let forward = direction == Direction::Forward;
        let schedule = self.schedules[usize::from(forward)].get_or_init(|| {
            self.schedule(|var| (var % 2 == 0) == forward || self.hidden.contains(&var))
        });
        let start = if forward { set.clone() } else { set.shift(Time::Next) };
        let image = schedule
            .iter()
            .try_fold(start, |set, (piece, cube)| set.product_within(piece, cube, limit))?;
        Some(if forward { image.shift(Time::Now) } else { image })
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
