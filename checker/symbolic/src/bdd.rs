//! Sets, with the operators of logic: `&`, `|`, `^`, `!`, and `-` for difference.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub, SubAssign};
use std::sync::Arc;

use oxidd::bcdd::BCDDFunction;
use oxidd::{BooleanFunction, Function};
use oxidd_core::util::EdgeDropGuard;

use crate::kernel::{Built, Edge, Kernel, not};
use crate::store::{Attempt, Store};
use crate::{Direction, Time};

/// A set of assignments to the variables of one [`crate::Space`]. Cloning and comparing are cheap.
#[derive(Clone)]
pub struct Bdd {
    function: BCDDFunction,
    pub(crate) store: Arc<Store>,
}

impl Bdd {
    pub(crate) fn build(
        store: &Arc<Store>,
        operation: impl for<'a, 'id> Fn(&Kernel<'a, 'id>) -> Built<'a, 'id>,
    ) -> Self {
        Self { function: store.run(operation), store: Arc::clone(store) }
    }

    fn sibling(&self, function: BCDDFunction) -> Self {
        Self { function, store: Arc::clone(&self.store) }
    }

    pub(crate) fn edge<'id>(&self, kernel: &Kernel<'_, 'id>) -> Edge<'_, 'id> {
        self.function.as_edge(kernel.nodes)
    }

    /// Everything or nothing, in the same space.
    pub fn constant(&self, value: bool) -> Self {
        Self::build(&self.store, |k| Ok(k.keep(if value { k.top() } else { k.bottom() })))
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        !self.function.satisfiable()
    }

    /// Whether it holds everywhere.
    pub fn is_full(&self) -> bool {
        self.function.valid()
    }

    /// Whether the two have a member in common. This is cheaper than building the intersection.
    pub fn meets(&self, other: &Self) -> bool {
        self.store.run(|k| k.meets(self.edge(k), other.edge(k))).valid()
    }

    /// Whether it is a subset of `other`.
    pub fn within(&self, other: &Self) -> bool {
        !self.store.run(|k| k.meets(self.edge(k), not(other.edge(k)))).valid()
    }

    /// `then` inside this set and `otherwise` outside it.
    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        Self::build(&self.store, |k| {
            let edge =
                BCDDFunction::ite_edge(k.nodes, self.edge(k), then.edge(k), otherwise.edge(k));
            Ok(EdgeDropGuard::new(k.nodes, edge?))
        })
    }

    /// Gives some variables the values that they have in a [`crate::Space::point`].
    pub fn at(&self, point: &Self) -> Self {
        Self::build(&self.store, |k| {
            let edge = BCDDFunction::restrict_edge(k.nodes, self.edge(k), point.edge(k));
            Ok(EdgeDropGuard::new(k.nodes, edge?))
        })
    }

    /// Forgets the variables of a [`crate::Space::cube`].
    pub fn exists(&self, cube: &Self) -> Self {
        self.product(self, cube)
    }

    /// Intersects and forgets the variables of a cube, in one pass.
    pub fn product(&self, other: &Self, cube: &Self) -> Self {
        Self::build(&self.store, |k| k.product(self.edge(k), other.edge(k), cube.edge(k)))
    }

    /// The same, unless it takes more than about `limit` steps.
    pub(crate) fn product_within(&self, other: &Self, cube: &Self, limit: u64) -> Option<Self> {
        let result =
            self.store.run_within(limit, |k| k.product(self.edge(k), other.edge(k), cube.edge(k)));
        result.map(|function| self.sibling(function))
    }

    /// Makes a set that speaks of one time only speak of `time`.
    pub fn shift(&self, time: Time) -> Self {
        Self::build(&self.store, |k| k.shift(self.edge(k), time == Time::Next))
    }

    pub(crate) fn image(&self, direction: Direction, relation: &Self, care: &Self) -> Self {
        Self::build(&self.store, |k| match direction {
            Direction::Forward => k.image::<true>(self.edge(k), relation.edge(k), care.edge(k)),
            Direction::Backward => k.image::<false>(self.edge(k), relation.edge(k), care.edge(k)),
        })
    }

    /// All that `relation` leads to through `care`. `report` sees the set whenever work pauses.
    pub(crate) fn closure(
        &self,
        direction: Direction,
        relation: &Self,
        care: &Self,
        report: &mut dyn FnMut(&Self),
    ) -> Self {
        let (mut set, mut quota) = (self.clone(), self.store.quota());
        loop {
            let attempt = self.store.attempt(quota, |k| {
                let (set, relation, care) = (set.edge(k), relation.edge(k), care.edge(k));
                match direction {
                    Direction::Forward => k.closure::<true>(set, relation, care),
                    Direction::Backward => k.closure::<false>(set, relation, care),
                }
            });
            match attempt {
                Attempt::Done(all) => return self.sibling(all),
                Attempt::Cut(Some(part)) => set = self.sibling(part),
                Attempt::Cut(None) => {}
            }
            report(&set);
            quota = self.store.quota().max(quota + quota / 2);
        }
    }
}

/// Applies a monotone `step` until the set no longer changes.
pub fn fixpoint(start: Bdd, mut step: impl FnMut(&Bdd) -> Bdd) -> Bdd {
    let mut set = start;
    loop {
        let next = step(&set);
        if next == set {
            return set;
        }
        set = next;
    }
}

impl PartialEq for Bdd {
    fn eq(&self, other: &Self) -> bool {
        self.function == other.function
    }
}

impl Eq for Bdd {}

impl Hash for Bdd {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.function.hash(state);
    }
}

impl Not for &Bdd {
    type Output = Bdd;

    fn not(self) -> Bdd {
        Bdd::build(&self.store, |k| Ok(k.keep(not(self.edge(k)))))
    }
}

impl Not for Bdd {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}

/// Defines an operator for owned and borrowed operands alike.
macro_rules! operator {
    ($trait:ident $method:ident $(, $assign_trait:ident $assign:ident)?: |$k:ident, $f:ident, $g:ident| $body:expr) => {
        impl<Other: std::borrow::Borrow<Bdd>> $trait<Other> for &Bdd {
            type Output = Bdd;

            fn $method(self, other: Other) -> Bdd {
                fn apply(left: &Bdd, right: &Bdd) -> Bdd {
                    Bdd::build(&left.store, |$k| {
                        let ($f, $g) = (left.edge($k), right.edge($k));
                        $body
                    })
                }
                apply(self, other.borrow())
            }
        }

        impl<Other: std::borrow::Borrow<Bdd>> $trait<Other> for Bdd {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                (&self).$method(other)
            }
        }

        $(impl<Other: std::borrow::Borrow<Bdd>> $assign_trait<Other> for Bdd {
            fn $assign(&mut self, other: Other) {
                *self = (&*self).$method(other);
            }
        })?
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign: |k, f, g| k.and(f, g));
operator!(BitOr bitor, BitOrAssign bitor_assign: |k, f, g| k.or(f, g));
operator!(Sub sub, SubAssign sub_assign: |k, f, g| k.and(f, not(g)));
operator!(BitXor bitxor: |k, f, g| {
    Ok(EdgeDropGuard::new(k.nodes, BCDDFunction::xor_edge(k.nodes, f, g)?))
});
