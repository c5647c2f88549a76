//! Finite-domain variables, encoded in binary.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use oxidd_core::{Manager, VarNo};
use rustc_hash::FxHashSet;

use crate::sift::Sifter;
use crate::store::Store;
use crate::{Bdd, Budget, Order, Word};

/// A variable, by its index in the sizes that the space was made with. Its values count from 0.
pub type Field = usize;

/// Which side of a step is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    /// Before the step. Sets of states speak of this time.
    Now,
    /// After the step.
    Next,
}

/// Variables in an order, and the nodes of all sets over them.
#[derive(Clone)]
pub struct Space {
    store: Arc<Store>,
    sizes: Arc<[u64]>,
    /// For each field, its bits from the least significant up.
    bits: Arc<[Vec<u32>]>,
}

/// The number of bits that tell `size` values apart.
pub(crate) fn width(size: u64) -> u32 {
    size.next_power_of_two().ilog2()
}

impl Space {
    /// Makes a variable of each size. Those that `order` does not mention go on top and stay there.
    pub fn new(sizes: &[u64], order: &Order, budget: Budget) -> Self {
        let mut ordered = vec![false; sizes.len()];
        order.blocks.iter().flatten().for_each(|&field| ordered[field] = true);
        let on_top: Vec<Field> = ordered.iter().positions(|ordered| !ordered).collect();

        let mut bits = vec![Vec::new(); sizes.len()];
        let mut count = 0;
        let mut lay_out = |block: &[Field]| {
            // Bits of equal weight go together, which keeps sums and comparisons small.
            let slots = block.iter().flat_map(|&f| (0..width(sizes[f])).map(move |bit| (bit, f)));
            let start = count;
            for (_, field) in slots.sorted_by_key(|&(bit, _)| Reverse(bit)) {
                bits[field].insert(0, count);
                count += 1;
            }
            count - start
        };
        let fixed = lay_out(&on_top);
        let blocks: Vec<u32> = order.blocks.iter().map(|block| lay_out(block)).collect();
        let sifter =
            order.dynamic.then(|| Sifter::new(fixed, blocks.into_iter(), 2 * budget.small() + 64));
        let store = Arc::new(Store::new(count, budget, sifter));
        Self { store, sizes: sizes.into(), bits: bits.into() }
    }

    pub(crate) fn small(&self) -> usize {
        self.store.budget.small()
    }

    /// Everything or nothing.
    pub fn constant(&self, value: bool) -> Bdd {
        Bdd::build(&self.store, |k| Ok(k.keep(if value { k.top() } else { k.bottom() })))
    }

    /// The intersection.
    pub fn all(&self, sets: impl IntoIterator<Item = Bdd>) -> Bdd {
        combine(sets, Bdd::height, |a, b| a & b).unwrap_or_else(|| self.constant(true))
    }

    /// The union.
    pub fn any(&self, sets: impl IntoIterator<Item = Bdd>) -> Bdd {
        combine(sets, Bdd::height, |a, b| a | b).unwrap_or_else(|| self.constant(false))
    }

    /// What is in an odd number of the sets.
    pub fn odd(&self, sets: impl IntoIterator<Item = Bdd>) -> Bdd {
        combine(sets, Bdd::height, |a, b| a ^ b).unwrap_or_else(|| self.constant(false))
    }

    pub(crate) fn variables(
        &self,
        field: Field,
        time: Time,
    ) -> impl DoubleEndedIterator<Item = VarNo> {
        self.bits[field].iter().map(move |bit| 2 * bit + VarNo::from(time == Time::Next))
    }

    pub(crate) fn size(&self, field: Field) -> u64 {
        self.sizes[field]
    }

    pub(crate) fn all_variables(&self) -> impl Iterator<Item = VarNo> {
        self.bits.iter().flatten().flat_map(|bit| [2 * bit, 2 * bit + 1])
    }

    fn spell(&self, field: Field, time: Time, value: u64) -> impl Iterator<Item = (VarNo, bool)> {
        self.variables(field, time).zip(0..).map(move |(var, bit)| (var, value >> bit & 1 == 1))
    }

    pub(crate) fn literals(&self, literals: impl IntoIterator<Item = (VarNo, bool)>) -> Bdd {
        let literals = Vec::from_iter(literals);
        Bdd::build(&self.store, |k| {
            let by_level = literals.iter().map(|&(var, value)| (k.nodes.var_to_level(var), value));
            by_level.sorted_unstable().rev().dedup().try_fold(
                k.keep(k.top()),
                |rest, (level, value)| {
                    let nothing = k.keep(k.bottom());
                    k.node(level, if value { [nothing, rest] } else { [rest, nothing] })
                },
            )
        })
    }

    /// Where a variable has a value.
    pub fn is(&self, field: Field, time: Time, value: u64) -> Bdd {
        self.literals(self.spell(field, time, value))
    }

    /// Where each of the variables has its value.
    pub fn point(&self, fields: &[Field], time: Time, values: &[u64]) -> Bdd {
        self.literals(fields.iter().zip(values).flat_map(|(&f, &value)| self.spell(f, time, value)))
    }

    /// The variables, in the form that quantifiers take.
    pub fn cube(&self, fields: impl IntoIterator<Item = Field>, time: Time) -> Bdd {
        self.literals(
            fields.into_iter().flat_map(|f| self.variables(f, time)).map(|var| (var, true)),
        )
    }

    /// Where each bit of a variable is set, from the least significant up.
    pub fn bits(&self, field: Field, time: Time) -> impl Iterator<Item = Bdd> {
        self.variables(field, time).map(|var| self.literals([(var, true)]))
    }

    /// A variable as a number.
    pub fn word(&self, field: Field, time: Time) -> Word {
        Word::new(self.bits(field, time).chain([self.constant(false)]).collect())
    }

    /// Where a variable's bits spell one of its values.
    pub fn valid(&self, field: Field, time: Time) -> Bdd {
        if self.sizes[field].is_power_of_two() {
            return self.constant(true);
        }
        self.word(field, time).less(&Word::constant(self, self.sizes[field].cast_signed()))
    }

    /// The steps that leave the variables as they are.
    pub fn unchanged(&self, fields: impl IntoIterator<Item = Field>) -> Bdd {
        let variables: Vec<_> =
            fields.into_iter().flat_map(|f| self.variables(f, Time::Now)).collect();
        Bdd::build(&self.store, |k| {
            let levels = variables.iter().map(|&var| k.nodes.var_to_level(var));
            levels.sorted_unstable().rev().try_fold(k.keep(k.top()), |rest, level| {
                let low = k.node(level + 1, [k.keep(rest.borrowed()), k.keep(k.bottom())])?;
                k.node(level, [low, k.node(level + 1, [k.keep(k.bottom()), rest])?])
            })
        })
    }

    /// For each list of fields, what a set over `fields` says of those alone. Halving the lists and
    /// forgetting what neither half needs costs far less than a pass over the set for each.
    pub fn projections(&self, set: &Bdd, fields: &[Field], wanted: &[Vec<Field>]) -> Vec<Bdd> {
        let needed: FxHashSet<Field> = wanted.iter().flatten().copied().collect();
        let (kept, rest): (Vec<_>, Vec<_>) =
            fields.iter().partition(|field| needed.contains(field));
        let set = set.exists(&self.cube(rest, Time::Now));
        if wanted.len() < 2 {
            return vec![set; wanted.len()];
        }
        let halves = wanted.chunks(wanted.len().div_ceil(2));
        halves.flat_map(|half| self.projections(&set, &kept, half)).collect()
    }

    /// The number of members of a set that speaks only of `fields`, and only of valid values.
    pub fn count(&self, set: &Bdd, fields: &[Field]) -> BigUint {
        set.count(fields.iter().map(|&field| self.bits[field].len()).sum())
    }

    /// The values of `fields` in the member that is most like `near`, or without it, like all zeros.
    pub fn pick(&self, set: &Bdd, fields: &[Field], near: Option<&[u64]>) -> Option<Vec<u64>> {
        let mut wishes = Vec::new();
        for (index, &field) in fields.iter().enumerate() {
            let start = wishes.len();
            wishes.extend(self.spell(field, Time::Now, near.map_or(0, |near| near[index])));
            wishes[start..].reverse();
        }
        let mut bits = set.nearest(&wishes)?.into_iter();
        let value = |&field: &Field| {
            bits.by_ref()
                .take(self.bits[field].len())
                .fold(0, |high, bit| 2 * high + u64::from(bit))
        };
        Some(fields.iter().map(value).collect())
    }

    /// The distinct values of `fields` in a set, those most like `near` first.
    pub fn members<'a>(
        &'a self,
        set: &Bdd,
        fields: &'a [Field],
        near: Option<&'a [u64]>,
    ) -> impl Iterator<Item = Vec<u64>> + use<'a> {
        let mut rest = set.clone();
        std::iter::from_fn(move || {
            let member = self.pick(&rest, fields, near)?;
            rest -= self.point(fields, Time::Now, &member);
            Some(member)
        })
    }
}

/// Combines neighbours in the order first and in a balanced tree, so that long lists stay cheap.
pub(crate) fn combine<T>(
    items: impl IntoIterator<Item = T>,
    height: impl FnMut(&T) -> u32,
    operation: impl FnMut(T, T) -> T,
) -> Option<T> {
    let mut items = Vec::from_iter(items);
    if items.len() > 2 {
        items.sort_by_cached_key(height);
    }
    items.into_iter().tree_reduce(operation)
}
