//! Finds orders of the variables from how they depend on each other.
//!
//! A diagram is wide where many variables above a level still matter below it. The search estimates
//! that width at every level and moves each variable to where the estimates are least. Names and
//! the order of declaration only break ties.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Field;
use crate::space::width;

/// A bound on the link visits of one search, which is about a second's worth.
const EFFORT: usize = 300_000_000;

/// An order of variables, from the top of the diagrams down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// The bits of one block's variables are interleaved.
    pub(crate) blocks: Vec<Vec<Field>>,
    /// Whether to improve it by sifting as the diagrams grow.
    pub(crate) dynamic: bool,
}

/// A way to find an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heuristic {
    /// Keep the order in which the variables were given.
    Given,
    /// Keep the variables that very many others are linked to on top, and arrange the rest.
    HubsFirst,
    /// Arrange all variables.
    Free,
    /// Start from `HubsFirst` and sift.
    Sifting,
}

/// Which variables have to do with each other.
#[derive(Clone, Debug)]
pub struct Dependencies {
    sizes: Vec<u64>,
    given: Vec<Field>,
    choices: Vec<Field>,
    links: FxHashMap<(Field, Field), f32>,
    /// A forest: variables with the same root are interleaved.
    leaders: Vec<Field>,
}

impl Dependencies {
    /// Takes the number of values of every variable, those to order as the user gave them, and
    /// which of these are choices rather than parts of the state.
    pub fn new(sizes: &[u64], given: Vec<Field>, choices: &[Field]) -> Self {
        let leaders = (0..sizes.len()).collect();
        Self {
            sizes: sizes.to_vec(),
            given,
            choices: choices.to_vec(),
            links: FxHashMap::default(),
            leaders,
        }
    }

    /// Notes that two variables should be close. Weights add up.
    pub fn link(&mut self, a: Field, b: Field, weight: f32) {
        *self.links.entry((a.min(b), a.max(b))).or_default() += weight;
    }

    /// Notes that two numbers meet in a sum or a comparison.
    pub fn align(&mut self, a: Field, b: Field) {
        // Remembering a few bits costs less than tying two variables together.
        if width(self.sizes[a].min(self.sizes[b])) > 3 {
            let (a, b) = (self.leader(a), self.leader(b));
            self.leaders[a.max(b)] = a.min(b);
        }
    }

    fn leader(&self, mut field: Field) -> Field {
        while self.leaders[field] != field {
            field = self.leaders[field];
        }
        field
    }

    /// Finds an order.
    pub(crate) fn order(&self, heuristic: Heuristic) -> Order {
        let mut groups = self.given.iter().map(|&f| (self.leader(f), f)).into_group_map();
        let blocks: Vec<_> =
            self.given.iter().filter_map(|&f| groups.remove(&self.leader(f))).collect();
        let places = match heuristic {
            Heuristic::Given => (0..blocks.len()).collect(),
            Heuristic::Free => self.network(&blocks).arrange(false),
            Heuristic::HubsFirst | Heuristic::Sifting => self.network(&blocks).arrange(true),
        };
        let blocks = places.into_iter().map(|block| blocks[block].clone()).collect();
        Order { blocks, dynamic: heuristic == Heuristic::Sifting }
    }

    fn network(&self, blocks: &[Vec<Field>]) -> Network {
        let mut block_of = vec![0; self.sizes.len()];
        for (index, block) in blocks.iter().enumerate() {
            for &field in block {
                block_of[field] = index;
            }
        }
        let bits: Vec<f32> = (blocks.iter())
            .map(|block| block.iter().map(|&field| (self.sizes[field] as f32).log2()).sum())
            .collect();
        let mut links = vec![Vec::new(); blocks.len()];
        for (&(a, b), &weight) in self.links.iter().sorted_by_key(|link| link.0) {
            let (a, b) = (block_of[a], block_of[b]);
            if a != b && bits[a] > 0.0 && bits[b] > 0.0 {
                links[a].push((b, weight));
                links[b].push((a, weight));
            }
        }
        let totals = links.iter().map(|links| links.iter().map(|link| link.1).sum()).collect();
        let choices = self.choices.iter().map(|&field| block_of[field]).collect();
        Network { bits, links, totals, choices }
    }
}

struct Network {
    bits: Vec<f32>,
    links: Vec<Vec<(usize, f32)>>,
    totals: Vec<f32>,
    choices: Vec<usize>,
}

/// A level of the order, with some blocks above it.
struct Cut<'a> {
    network: &'a Network,
    above: Vec<bool>,
    /// For each block, the weight of its links to blocks below.
    open: Vec<f32>,
    /// For each block above, what it adds to the width.
    loads: Vec<f32>,
    width: f32,
}

impl Network {
    fn arrange(&self, hubs_first: bool) -> Vec<usize> {
        let count = self.bits.len();
        let sweep = count + self.links.iter().map(Vec::len).sum::<usize>();
        let passes = EFFORT / (1 + 2 * count * sweep);
        if passes == 0 {
            return (0..count).collect();
        }
        let hubs = self.hubs();
        let pinned = if hubs_first { hubs.len() } else { 0 };
        let mut order = self.grow(hubs);
        for _ in 0..passes.min(6) {
            let before = order.clone();
            for &block in &before {
                self.settle(&mut order, block, pinned);
            }
            if order == before {
                break;
            }
        }
        order
    }

    /// The blocks that very many others are linked to, the most linked first.
    fn hubs(&self) -> Vec<usize> {
        let degrees =
            self.links.iter().map(Vec::len).filter(|&degree| degree > 0).sorted().collect_vec();
        let median = degrees.get(degrees.len() / 2).copied().unwrap_or(0);
        let many = (3 * median).min(2 * degrees.len() / 3).max(6);
        // A choice among many variables must come before them, even if they are as linked as it is.
        let selects = |block| {
            self.choices.contains(&block) && self.links[block].len() > 5.max(degrees.len() / 2)
        };
        let hubs =
            (0..self.links.len()).filter(|&block| self.links[block].len() > many || selects(block));
        hubs.sorted_by_key(|&hub| std::cmp::Reverse(self.links[hub].len())).collect()
    }

    /// Goes on from `order` by always adding the block that widens the diagrams least.
    fn grow(&self, mut order: Vec<usize>) -> Vec<usize> {
        let mut rest = (0..self.bits.len()).filter(|block| !order.contains(block)).collect_vec();
        let mut cut = Cut::new(self);
        for &hub in &order {
            cut.pass(hub);
        }
        while let Some(best) = rest.iter().map(|&b| cut.growth(b)).position_min_by(f32::total_cmp) {
            order.push(rest.remove(best));
            cut.pass(order[order.len() - 1]);
        }
        order
    }

    /// Moves one block to its best place on its own side of the first `pinned`.
    fn settle(&self, order: &mut Vec<usize>, block: usize, pinned: usize) {
        let old = order.iter().position(|&other| other == block).expect("it is in the order");
        order.remove(old);
        let (mut without, mut with) = (Cut::new(self), Cut::new(self));
        with.pass(block);
        // Moving the block down past another changes the one level between them.
        let mut costs = vec![0.0];
        for &other in &*order {
            without.pass(other);
            costs.push(costs[costs.len() - 1] + without.cost() - with.cost());
            with.pass(other);
        }
        let places = if old < pinned { 0..pinned } else { pinned..costs.len() };
        let best = places.min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(old);
        order.insert(if costs[best] < costs[old] - 1e-2 { best } else { old }, block);
    }
}

impl<'a> Cut<'a> {
    fn new(network: &'a Network) -> Self {
        let count = network.bits.len();
        let (above, loads) = (vec![false; count], vec![0.0; count]);
        Self { network, above, open: network.totals.clone(), loads, width: 0.0 }
    }

    fn cost(&self) -> f32 {
        self.width * self.width
    }

    /// How much of a block must be remembered while some weight of its links lies below.
    fn load(&self, block: usize, open: f32) -> f32 {
        let share = open / self.network.totals[block];
        if share > 1e-5 { self.network.bits[block] * share.sqrt() } else { 0.0 }
    }

    /// How much wider the level would be with a block above it.
    fn growth(&self, block: usize) -> f32 {
        let waiting = self.network.links[block].iter().filter(|link| self.above[link.0]);
        let relief =
            waiting.map(|&(b, weight)| self.loads[b] - self.load(b, self.open[b] - weight));
        self.load(block, self.open[block]) - relief.sum::<f32>()
    }

    /// Moves the level to below a block.
    fn pass(&mut self, block: usize) {
        self.above[block] = true;
        for &(other, weight) in self.network.links[block].iter().chain([&(block, 0.0)]) {
            self.open[other] -= weight;
            if self.above[other] {
                let load = self.load(other, self.open[other]);
                self.width += load - std::mem::replace(&mut self.loads[other], load);
            }
        }
    }
}
