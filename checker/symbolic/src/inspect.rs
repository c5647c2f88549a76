//! Walks that read a diagram without building one.

use std::hash::Hash;

use num_bigint::BigUint;
use oxidd_core::{LevelNo, Manager, VarNo};
use oxidd_rules_bdd::complement_edge::EdgeTag;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Bdd;
use crate::kernel::{Edge, Kernel};

/// The size of a diagram and what it depends on.
#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) size: usize,
    /// From the top level down.
    pub(crate) support: Vec<VarNo>,
    /// The lowest level that it mentions.
    pub(crate) depth: LevelNo,
}

impl Bdd {
    /// The level of the root, for sorting.
    pub(crate) fn height(&self) -> LevelNo {
        self.store.read(|k| k.level(self.edge(k)))
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.shape().size
    }

    pub(crate) fn shape(&self) -> Shape {
        self.store.read(|k| {
            let mut seen = FxHashSet::with_capacity_and_hasher(256, FxBuildHasher);
            let mut levels = FxHashSet::with_capacity_and_hasher(64, FxBuildHasher);
            let mut stack = vec![self.edge(k)];
            while let Some(edge) = stack.pop() {
                let level = k.level(edge);
                if level != LevelNo::MAX && seen.insert(edge.with_tag(EdgeTag::None)) {
                    levels.insert(level);
                    stack.extend(k.split(edge, level));
                }
            }
            let mut levels = Vec::from_iter(levels);
            levels.sort_unstable();
            Shape {
                size: seen.len(),
                depth: levels.last().copied().unwrap_or(0),
                support: levels.into_iter().map(|level| k.nodes.level_to_var(level)).collect(),
            }
        })
    }

    /// The number of members, over bits that include all that it depends on.
    pub(crate) fn count(&self, bits: usize) -> BigUint {
        fn count<'a, 'id>(
            k: &'a Kernel<'_, 'id>,
            edge: Edge<'a, 'id>,
            memo: &mut FxHashMap<Edge<'a, 'id>, BigUint>,
        ) -> BigUint {
            memoized(memo, edge, |memo| {
                let [low, high] = k.split(edge, k.level(edge));
                (count(k, low, memo) + count(k, high, memo)) >> 1
            })
        }
        self.store.read(|k| {
            let constants = [(k.top(), BigUint::from(1u8) << bits), (k.bottom(), BigUint::ZERO)];
            count(k, self.edge(k), &mut constants.into_iter().collect())
        })
    }

    /// The member that differs from `wishes` in the fewest bits, and then in the latest. The choice
    /// is thus the same under every order. Bits without a wish are chosen freely and not reported.
    pub(crate) fn nearest(&self, wishes: &[(VarNo, bool)]) -> Option<Vec<bool>> {
        self.store.read(|k| {
            let ranks = wishes.iter().enumerate();
            let ranks = ranks.map(|(rank, wish)| (k.nodes.var_to_level(wish.0), rank)).collect();
            let search = Nearest { k, wishes, ranks };
            let constants = [(k.top(), Some(Vec::new())), (k.bottom(), None)];
            let flips = search.flips(self.edge(k), &mut constants.into_iter().collect())?;
            let mut bits: Vec<bool> = wishes.iter().map(|wish| wish.1).collect();
            for rank in flips {
                bits[rank] ^= true;
            }
            Some(bits)
        })
    }
}

struct Nearest<'a, 'k, 'id: 'k> {
    k: &'a Kernel<'k, 'id>,
    wishes: &'a [(VarNo, bool)],
    ranks: FxHashMap<LevelNo, usize>,
}

impl<'a, 'id> Nearest<'a, '_, 'id> {
    /// The wishes that the best member goes against, in ascending order.
    fn flips(
        &self,
        edge: Edge<'a, 'id>,
        memo: &mut FxHashMap<Edge<'a, 'id>, Option<Vec<usize>>>,
    ) -> Option<Vec<usize>> {
        memoized(memo, edge, |memo| {
            let level = self.k.level(edge);
            let rank = self.ranks.get(&level).copied();
            let wish = rank.is_some_and(|rank| self.wishes[rank].1);
            let children = self.k.split(edge, level);
            let granted = self.flips(children[usize::from(wish)], memo);
            if granted.as_ref().is_some_and(Vec::is_empty) {
                return granted;
            }
            let mut refused = self.flips(children[usize::from(!wish)], memo);
            if let (Some(flips), Some(rank)) = (&mut refused, rank) {
                flips.insert(flips.partition_point(|&other| other < rank), rank);
            }
            granted.into_iter().chain(refused).min_by(|a, b| a.len().cmp(&b.len()).then(b.cmp(a)))
        })
    }
}

fn memoized<K: Hash + Eq, V: Clone>(
    memo: &mut FxHashMap<K, V>,
    key: K,
    compute: impl FnOnce(&mut FxHashMap<K, V>) -> V,
) -> V {
    if let Some(value) = memo.get(&key) {
        return value.clone();
    }
    let value = compute(memo);
    memo.insert(key, value.clone());
    value
}
