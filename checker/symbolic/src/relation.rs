//! Transition relations, and the shapes in which they are cheapest to follow.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use oxidd_core::VarNo;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conjunction::{Conjunction, Piece};
use crate::inspect::Shape;
use crate::{Bdd, Field, Space, Time};

/// The most cases that a relation is split into.
const CASES: u64 = 16;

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
    variants: Option<Arc<Variants>>,
}

/// Other shapes of the same relation, which are tried once a preimage gets costly.
struct Variants {
    parts: Vec<Piece>,
    hidden: FxHashSet<VarNo>,
    assumed: Vec<Bdd>,
    /// Set once they have been tried: to the one that won, if any did.
    better: OnceLock<Option<Arc<Conjunction>>>,
}

impl Relation {
    /// The intersection of `parts`, for some value of those `choices` that are `hidden`. The
    /// parts that are `assumed` are those that users of [`Self::preimage`] apply themselves.
    pub fn new(
        space: &Space,
        parts: impl IntoIterator<Item = Bdd>,
        choices: &[Field],
        hidden: &[Field],
        assumed: &[Bdd],
    ) -> Self {
        let parts = Vec::from_iter(parts);
        let bits: FxHashSet<_> =
            hidden.iter().flat_map(|&field| space.variables(field, Time::Now)).collect();
        let pieces = parts.iter().cloned().map(Piece::new).collect_vec();
        let Some(scheduler) = scheduler(space, &pieces, choices) else {
            let branches = vec![Conjunction::new(space, pieces.clone(), bits.clone())];

            let variants = Variants {
                parts: pieces,
                hidden: bits,
                assumed: assumed.to_vec(),
                better: OnceLock::new(),
            };
            return Self { branches, variants: Some(Arc::new(variants)) };
        };
        let case = |value| {
            let case = space.is(scheduler, Time::Now, value);
            let pieces = parts.iter().map(|part| part.at(&case)).chain([case.clone()]);
            Conjunction::new(space, pieces.map(Piece::new).collect(), bits.clone())
        };
        Self::union(space, (0..space.size(scheduler)).map(case).collect())
    }

    /// The steps of [`Self::new`] from a few states, unless that takes more than a little work. The
    /// parts are never joined, which for other states than these could be most of the work.
    pub fn from_few(
        space: &Space,
        states: &Bdd,
        parts: impl IntoIterator<Item = Bdd>,
        hidden: &[Field],
    ) -> Option<Self> {
        let hidden = hidden.iter().flat_map(|&field| space.variables(field, Time::Now)).collect();
        let apart = Conjunction::apart(space, parts.into_iter().map(Piece::new).collect(), hidden);
        Some(Self::of(vec![apart.steps_from(states, 8 * space.small() as u64)?]))
    }

    fn of(branches: Vec<Arc<Conjunction>>) -> Self {
        Self { branches, variants: None }
    }

    fn union(space: &Space, branches: Vec<Arc<Conjunction>>) -> Self {
        let (wholes, mut branches): (Vec<_>, Vec<_>) =
            branches.into_iter().partition(|branch| branch.whole().is_some());
        if !wholes.is_empty() {
            let whole = space.any(wholes.iter().filter_map(|branch| branch.whole().cloned()));
            branches.push(Conjunction::new(space, vec![Piece::new(whole)], FxHashSet::default()));
        }
        Self::of(branches)
    }

    /// The steps that are also in all of `parts`.
    pub fn refine(&self, parts: &[Bdd]) -> Self {
        Self::of(self.branches.iter().map(|branch| branch.refine(parts)).collect())
    }

    /// The same from the members of `states`. From elsewhere, steps may be missing, if that lets
    /// the relation be in one piece.
    pub fn focus(&self, states: &Bdd) -> Self {
        let focus =
            |branch: &Arc<Conjunction>| branch.focus(states).unwrap_or_else(|| branch.clone());
        let focused =
            Self::union(&self.branches[0].space, self.branches.iter().map(focus).collect());
        Self { variants: self.variants.clone(), ..focused }
    }

    /// With more steps, which mention no hidden choice.
    pub fn with(&self, steps: Bdd) -> Self {
        let space = &self.branches[0].space;
        let more = Conjunction::new(space, vec![Piece::new(steps)], FxHashSet::default());
        Self::union(space, self.branches.iter().cloned().chain([more]).collect())
    }

    fn whole(&self) -> Option<&Bdd> {
        self.branches.iter().exactly_one().ok()?.whole()
    }

    /// The members of `care` that are one step from `set`.
    pub fn image(&self, direction: Direction, set: &Bdd, care: &Bdd) -> Bdd {
        let images = self.branches.iter().map(|branch| branch.image(direction, set, care));
        images.reduce(|a, b| a | b).expect("a relation has a branch")
    }

    /// What has a step into `set`. This is arbitrary outside `care` and outside the assumed parts.
    pub fn preimage(&self, set: &Bdd, care: &Bdd) -> Bdd {
        if let Some(better) =
            self.variants.as_ref().and_then(|variants| variants.better.get()?.as_ref())
        {
            return better.image(Direction::Backward, set, &set.constant(true));
        }
        let care = if self.whole().is_some() { &care.constant(true) } else { care };
        let (space, start) = (&self.branches[0].space, set.store.steps());
        let image = self.image(Direction::Backward, set, care);
        let cost = set.store.steps() - start;
        if let Some(variants) = self.variants.as_ref().filter(|_| cost > 16 * space.small() as u64)
        {
            variants.better.get_or_init(|| variants.cheaper(space, set, cost));
        }
        image
    }

    /// `set` and all that steps through `care` lead to. `report` sees the set now and then.
    pub fn closure(
        &self,
        direction: Direction,
        set: &Bdd,
        care: &Bdd,
        report: &mut dyn FnMut(&Bdd),
    ) -> Bdd {
        let (mut all, mut frontier) = (set.clone(), set.clone());
        let (mut relation, start) = (self.clone(), set.store.steps());
        let space = &self.branches[0].space;
        let mut small = 4 * space.small().max(1);
        while !frontier.is_empty() {
            if let Some(whole) = relation.whole() {
                return all.closure(direction, whole, care, report);
            }
            frontier = relation.image(direction, &frontier, care) - &all;
            all |= &frontier;
            report(&all);
            // The longer the search takes, the more it is worth to try again for one piece.
            if set.store.steps() - start > 64 * small as u64 {
                let rejoined =
                    relation.branches.iter().map(|branch| branch.rejoin(small)).collect();
                let rejoined = Self::union(space, rejoined);
                if rejoined.whole().is_some() {
                    relation = rejoined;
                }
                small *= 4;
            }
        }
        all
    }
}

impl Variants {
    /// The variant that finds the preimage of `set` in the fewest steps, if that is well below `cost`.
    fn cheaper(&self, space: &Space, set: &Bdd, cost: u64) -> Option<Arc<Conjunction>> {
        // Without the parts that restrict choices, all choices that change nothing share work.
        let unguarded =
            self.parts.iter().filter(|piece| !self.assumed.contains(&piece.set)).cloned().collect();
        // Components that move at once and independently can be cheaper to take one by one.
        let shapes = [(unguarded, space.small()), (self.parts.clone(), 0)];
        let trials = shapes.into_iter().filter_map(|(parts, small)| {
            let variant = Conjunction::joining(space, parts, self.hidden.clone(), small);
            let start = set.store.steps();
            variant.image_within(Direction::Backward, set, cost)?;
            Some((set.store.steps() - start, variant))
        });
        trials
            .filter(|trial| 4 * trial.0 < 3 * cost)
            .min_by_key(|trial| trial.0)
            .map(|trial| trial.1)
    }
}

/// A choice that says whose turn it is: once it is made, most others matter to far fewer pieces, and
/// can be forgotten before they multiply.
fn scheduler(space: &Space, pieces: &[Piece], choices: &[Field]) -> Option<Field> {
    let bits = choices
        .iter()
        .flat_map(|&field| space.variables(field, Time::Now).map(move |var| (var, field)));
    let owners: FxHashMap<VarNo, Field> = bits.collect();
    let mentioned = |shape: &Shape| {
        shape.support.iter().filter_map(|var| owners.get(var).copied()).unique().collect_vec()
    };
    let mentions = pieces.iter().flat_map(|piece| mentioned(&piece.shape)).counts();
    let (&field, _) =
        mentions.iter().max_by_key(|&(field, count)| (count, std::cmp::Reverse(field)))?;
    let ties = |shape: &Shape| mentioned(shape).into_iter().filter(|&other| other != field).count();
    let involved =
        pieces.iter().filter(|piece| mentioned(&piece.shape).contains(&field)).collect_vec();
    let before: usize = involved.iter().map(|piece| ties(&piece.shape)).sum();
    let frees = |value| {
        let case = space.is(field, Time::Now, value);
        let after: usize = involved.iter().map(|piece| ties(&piece.set.at(&case).shape())).sum();
        3 * after < 2 * before
    };
    (space.size(field) <= CASES && (0..space.size(field)).all(frees)).then_some(field)
}
