//! The recursions that model checking spends its time in.
//!
//! OxiDD's own cannot be interrupted, and need a separate pass to rename variables. These can be,
//! and do not: a bit's present value is always on an even level, with its next value right below.

use std::cell::Cell;

use oxidd::bcdd::BCDDFunction;
use oxidd_core::error::OutOfMemory;
use oxidd_core::function::{EdgeOfFunc, Function};
use oxidd_core::util::{AllocResult, EdgeDropGuard, Ref};
use oxidd_core::{
    ApplyCache, HasApplyCache, HasLevel, InnerNode, LevelNo, LevelView, Manager, Node,
};
use oxidd_rules_bdd::complement_edge::{BCDDOp, BCDDTerminal, EdgeTag};

pub(crate) type Nodes<'id> = <BCDDFunction as Function>::Manager<'id>;
pub(crate) type Edge<'a, 'id> = Ref<'a, EdgeOfFunc<'id, BCDDFunction>>;
pub(crate) type Owned<'a, 'id> = EdgeDropGuard<'a, Nodes<'id>>;
pub(crate) type Built<'a, 'id> = AllocResult<Owned<'a, 'id>>;

/// How many steps pass between two calls of [`Kernel::poll`].
pub(crate) const POLL_STEPS: u64 = 1 << 12;

// OxiDD's cache is keyed by its own operators, so ours borrow the tags of those we never call.
const PRODUCT: BCDDOp = BCDDOp::ExistAnd;
const MEETS: BCDDOp = BCDDOp::Exists;
const SHIFT: [BCDDOp; 2] = [BCDDOp::Forall, BCDDOp::Unique];
const IMAGE: [BCDDOp; 2] = [BCDDOp::ForallAnd, BCDDOp::ForallXor];
const CLOSURE: [BCDDOp; 2] = [BCDDOp::UniqueAnd, BCDDOp::UniqueXor];

/// One operation in progress.
pub(crate) struct Kernel<'a, 'id: 'a> {
    pub(crate) nodes: &'a Nodes<'id>,
    top: Owned<'a, 'id>,
    steps: Cell<u64>,
    stopped: Cell<bool>,
    /// Takes the steps so far and says whether to go on.
    poll: &'a dyn Fn(u64) -> bool,
}

pub(crate) fn not<'a, 'id>(f: Edge<'a, 'id>) -> Edge<'a, 'id> {
    f.with_tag(!f.tag())
}

impl<'a, 'id> Kernel<'a, 'id> {
    pub(crate) fn new(nodes: &'a Nodes<'id>, poll: &'a dyn Fn(u64) -> bool) -> Self {
        let top = nodes.get_terminal(BCDDTerminal).expect("the terminal takes no memory");
        let top = EdgeDropGuard::new(nodes, top);
        Self { nodes, top, steps: Cell::new(0), stopped: Cell::new(false), poll }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// Whether the operation was told to stop, rather than ran out of nodes.
    pub(crate) fn stopped(&self) -> bool {
        self.stopped.get()
    }

    pub(crate) fn top(&self) -> Edge<'_, 'id> {
        self.top.borrowed()
    }

    pub(crate) fn bottom(&self) -> Edge<'_, 'id> {
        not(self.top())
    }

    /// The level of the root; for a constant, one below all others.
    pub(crate) fn level(&self, f: Edge<'_, 'id>) -> LevelNo {
        match self.nodes.get_node(f) {
            Node::Inner(node) => node.level(),
            Node::Terminal(_) => LevelNo::MAX,
        }
    }

    /// The cofactors for 0 and 1 at a level that is not below the root.
    pub(crate) fn split<'f>(&'f self, f: Edge<'f, 'id>, level: LevelNo) -> [Edge<'f, 'id>; 2] {
        match self.nodes.get_node(f) {
            Node::Inner(node) if node.level() == level => {
                [node.child(1), node.child(0)].map(|child| child.with_tag(child.tag() ^ f.tag()))
            }
            _ => [f, f],
        }
    }

    pub(crate) fn keep(&self, f: Edge<'_, 'id>) -> Owned<'a, 'id> {
        EdgeDropGuard::new(self.nodes, self.nodes.clone_edge(f))
    }

    fn negate(&self, f: Owned<'a, 'id>) -> Owned<'a, 'id> {
        let tag = f.tag();
        EdgeDropGuard::new(self.nodes, f.into_edge().with_tag(!tag))
    }

    pub(crate) fn node(&self, level: LevelNo, [low, high]: [Owned<'a, 'id>; 2]) -> Built<'a, 'id> {
        if *low == *high {
            return Ok(low);
        }
        // The canonical form never complements the high edge.
        let (tag, low_tag) = (high.tag(), low.tag());
        let children =
            [high.into_edge().with_tag(EdgeTag::None), low.into_edge().with_tag(low_tag ^ tag)];
        let edge = self.nodes.level(level).get_or_insert(InnerNode::new(level, children))?;
        Ok(EdgeDropGuard::new(self.nodes, edge.with_tag(tag)))
    }

    #[inline]
    fn cached<const N: usize>(
        &self,
        operator: BCDDOp,
        operands: [Edge<'_, 'id>; N],
        compute: impl FnOnce() -> Built<'a, 'id>,
    ) -> Built<'a, 'id> {
        let cache = self.nodes.apply_cache();
        if let Some(result) = cache.get(self.nodes, operator, &operands) {
            return Ok(EdgeDropGuard::new(self.nodes, result));
        }
        let steps = self.steps.get() + 1;
        self.steps.set(steps);
        if self.stopped() || (steps.is_multiple_of(POLL_STEPS) && !(self.poll)(steps)) {
            self.stopped.set(true);
            return Err(OutOfMemory);
        }
        let result = compute()?;
        if !self.stopped() {
            cache.add(self.nodes, operator, &operands, result.borrowed());
        }
        Ok(result)
    }

    /// The conjunction, if it takes no recursion.
    fn plain_and<'f>(&'f self, f: Edge<'f, 'id>, g: Edge<'f, 'id>) -> Option<Edge<'f, 'id>> {
        if f == g || g == self.top() {
            Some(f)
        } else if f == self.top() {
            Some(g)
        } else if f == not(g) || f == self.bottom() || g == self.bottom() {
            Some(self.bottom())
        } else {
            None
        }
    }

    pub(crate) fn and(&self, f: Edge<'_, 'id>, g: Edge<'_, 'id>) -> Built<'a, 'id> {
        if let Some(result) = self.plain_and(f, g) {
            return Ok(self.keep(result));
        }
        self.cached(BCDDOp::And, [f.min(g), f.max(g)], || {
            let level = self.level(f).min(self.level(g));
            let (f, g) = (self.split(f, level), self.split(g, level));
            self.node(level, [self.and(f[0], g[0])?, self.and(f[1], g[1])?])
        })
    }

    pub(crate) fn or(&self, f: Edge<'_, 'id>, g: Edge<'_, 'id>) -> Built<'a, 'id> {
        Ok(self.negate(self.and(not(f), not(g))?))
    }

    /// A constant that says whether the conjunction is satisfiable. This builds no node.
    pub(crate) fn meets(&self, f: Edge<'_, 'id>, g: Edge<'_, 'id>) -> Built<'a, 'id> {
        if let Some(both) = self.plain_and(f, g) {
            return Ok(self.keep(if both == self.bottom() { both } else { self.top() }));
        }
        self.cached(MEETS, [f.min(g), f.max(g)], || {
            let level = self.level(f).min(self.level(g));
            let (f, g) = (self.split(f, level), self.split(g, level));
            let low = self.meets(f[0], g[0])?;
            if low.borrowed() == self.top() { Ok(low) } else { self.meets(f[1], g[1]) }
        })
    }

    /// `∃ cube. f ∧ g`.
    pub(crate) fn product(
        &self,
        f: Edge<'_, 'id>,
        g: Edge<'_, 'id>,
        cube: Edge<'_, 'id>,
    ) -> Built<'a, 'id> {
        let (f, g) = match self.plain_and(f, g) {
            Some(both) if self.level(both) == LevelNo::MAX => return Ok(self.keep(both)),
            Some(both) => (both, self.top()),
            None => (f.min(g), f.max(g)),
        };
        let level = self.level(f).min(self.level(g));
        let mut cube = cube;
        while self.level(cube) < level {
            cube = self.split(cube, self.level(cube))[1];
        }
        if cube == self.top() {
            return self.and(f, g);
        }
        self.cached(PRODUCT, [f, g, cube], || {
            let (f, g) = (self.split(f, level), self.split(g, level));
            let rest = self.split(cube, level)[1];
            let low = self.product(f[0], g[0], rest)?;
            if rest == cube {
                self.node(level, [low, self.product(f[1], g[1], rest)?])
            } else if low.borrowed() == self.top() {
                Ok(low)
            } else {
                self.or(low.borrowed(), self.product(f[1], g[1], rest)?.borrowed())
            }
        })
    }

    /// Moves a set from present to next values, or back. It must mention only the one kind.
    pub(crate) fn shift(&self, f: Edge<'_, 'id>, to_next: bool) -> Built<'a, 'id> {
        let level = self.level(f);
        if level == LevelNo::MAX {
            return Ok(self.keep(f));
        }
        self.cached(SHIFT[usize::from(to_next)], [f], || {
            let [low, high] = self.split(f, level);
            let children = [self.shift(low, to_next)?, self.shift(high, to_next)?];
            self.node(level & !1 | LevelNo::from(to_next), children)
        })
    }

    /// The four parts of a relation at one bit, by the value moved from and the value moved to.
    fn quarter<'f, const FORWARD: bool>(
        &'f self,
        relation: Edge<'f, 'id>,
        level: LevelNo,
    ) -> [[Edge<'f, 'id>; 2]; 2] {
        let [[a, b], [c, d]] = self.split(relation, level).map(|half| self.split(half, level + 1));
        if FORWARD { [[a, b], [c, d]] } else { [[a, c], [b, d]] }
    }

    /// The members of `care` that are one step from `set`.
    pub(crate) fn image<const FORWARD: bool>(
        &self,
        set: Edge<'_, 'id>,
        relation: Edge<'_, 'id>,
        care: Edge<'_, 'id>,
    ) -> Built<'a, 'id> {
        if [set, relation, care].contains(&self.bottom()) {
            return Ok(self.keep(self.bottom()));
        } else if relation == self.top() {
            return Ok(self.keep(care));
        }
        self.cached(IMAGE[usize::from(FORWARD)], [set, relation, care], || {
            let level = self.level(set).min(self.level(relation)).min(self.level(care)) & !1;
            let (set, care) = (self.split(set, level), self.split(care, level));
            let relation = self.quarter::<FORWARD>(relation, level);
            let arriving = |to: usize| {
                let from_low = self.image::<FORWARD>(set[0], relation[0][to], care[to])?;
                if from_low.borrowed() == care[to] {
                    return Ok(from_low);
                }
                let from_high = self.image::<FORWARD>(set[1], relation[1][to], care[to])?;
                self.or(from_low.borrowed(), from_high.borrowed())
            };
            self.node(level, [arriving(0)?, arriving(1)?])
        })
    }

    /// `set` and all that steps through `care` lead to; if stopped, the part found so far.
    ///
    /// Moves that leave the top bit alone are exhausted before one that flips it is made. This is
    /// saturation on a single relation: it counts to 2ⁿ in n rounds, and avoids the ragged sets
    /// that breadth-first search meets when components move in turn.
    pub(crate) fn closure<const FORWARD: bool>(
        &self,
        set: Edge<'_, 'id>,
        relation: Edge<'_, 'id>,
        care: Edge<'_, 'id>,
    ) -> Built<'a, 'id> {
        if [set, not(set), relation, care].contains(&self.bottom()) || set == care {
            return Ok(self.keep(set));
        } else if relation == self.top() {
            return self.or(set, care);
        }
        self.cached(CLOSURE[usize::from(FORWARD)], [set, relation, care], || {
            let level = self.level(set).min(self.level(relation)).min(self.level(care)) & !1;
            let mut halves = self.split(set, level).map(|half| self.keep(half));
            let care = self.split(care, level);
            let relation = self.quarter::<FORWARD>(relation, level);
            let mut saturate = || {
                let mut grown = [true, true];
                while let Some(from) = grown.iter().position(|&grown| grown) {
                    let to = 1 - from;
                    let start = halves[from].borrowed();
                    halves[from] =
                        self.closure::<FORWARD>(start, relation[from][from], care[from])?;
                    let closed = halves[from].borrowed();
                    let flipped = self.image::<FORWARD>(closed, relation[from][to], care[to])?;
                    let union = self.or(halves[to].borrowed(), flipped.borrowed())?;
                    grown[from] = false;
                    grown[to] |= *union != *halves[to];
                    halves[to] = union;
                }
                Ok(())
            };
            match saturate() {
                Err(OutOfMemory) if !self.stopped() => Err(OutOfMemory),
                _ => self.node(level, halves),
            }
        })
    }
}
