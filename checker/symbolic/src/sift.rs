//! Improves the order while the diagrams exist, by trying each variable in other places.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use oxidd_core::{LevelNo, LevelView, Manager};

use crate::Budget;
use crate::kernel::Nodes;

/// A variable stops moving in one direction once the diagrams are this much larger than the best.
const TOLERANCE: f64 = 1.1;

pub(crate) struct Sifter {
    /// The levels above this one stay where they are.
    first: LevelNo,
    /// From the top, the name and the number of levels of each run of levels that moves as one.
    blocks: Vec<(usize, LevelNo)>,
    threshold: usize,
}

/// One round of sifting.
struct Round<'a, 'id: 'a> {
    nodes: &'a Nodes<'id>,
    sifter: &'a mut Sifter,
    steps: &'a AtomicU64,
    size: usize,
}

impl Sifter {
    /// Takes the number of bits that stay on top, that of each block below them, and the number of
    /// live nodes at which to sift first.
    pub(crate) fn new(fixed: u32, blocks: impl Iterator<Item = u32>, threshold: usize) -> Self {
        let blocks = blocks.filter(|&bits| bits > 0).map(|bits| 2 * bits).enumerate().collect();
        Self { first: 2 * fixed, blocks, threshold }
    }

    /// The number of live nodes at which to sift next.
    pub(crate) fn threshold(&self) -> usize {
        self.threshold
    }

    /// Moves each block to its best place, the fullest first, and returns the nodes that remain.
    pub(crate) fn sift(
        &mut self,
        nodes: &mut Nodes<'_>,
        budget: &Budget,
        steps: &AtomicU64,
    ) -> usize {
        let size = nodes.reorder(|nodes| {
            nodes.gc();
            let mut round = Round { nodes, sifter: self, steps, size: nodes.num_inner_nodes() };
            let mut names: Vec<_> = (0..round.sifter.blocks.len())
                .map(|place| (round.count(place..place + 1), round.sifter.blocks[place].0))
                .collect();
            names.sort_unstable();
            for &(_, name) in names.iter().rev() {
                // A swap that runs out of nodes would abort the process.
                let crowded = 4 * round.size > budget.nodes;
                if crowded || (budget.watch)(steps.load(Relaxed), round.size).is_err() {
                    break;
                }
                round.settle(name);
            }
            round.size
        });
        self.threshold = (2 * size).max(self.threshold + self.threshold / 2);
        size
    }
}

impl Round<'_, '_> {
    fn settle(&mut self, name: usize) {
        let blocks = &self.sifter.blocks;
        let last = blocks.len() - 1;
        let start = blocks.iter().position(|block| block.0 == name).expect("blocks only move");
        let (mut place, mut best) = (start, (self.size, start));
        for end in if start < last - start { [0, last] } else { [last, 0] } {
            self.travel(&mut place, start);
            while place != end && self.size as f64 <= TOLERANCE * best.0 as f64 {
                self.step(&mut place, end);
                if self.size < best.0 {
                    best = (self.size, place);
                }
            }
        }
        self.travel(&mut place, best.1);
    }

    fn travel(&mut self, place: &mut usize, goal: usize) {
        while *place != goal {
            self.step(place, goal);
        }
    }

    /// Swaps the block at `place` with its neighbour on the side of `goal`.
    fn step(&mut self, place: &mut usize, goal: usize) {
        let upper = if goal < *place { *place - 1 } else { *place };
        *place = if goal < *place { upper } else { upper + 1 };
        let before = self.count(upper..upper + 2);
        let (top, middle, end) = (self.level(upper), self.level(upper + 1), self.level(upper + 2));
        for level in (top..middle).rev() {
            for offset in 0..end - middle {
                #[expect(
                    unsafe_code,
                    reason = "OxiDD's safe reordering clears all caches per call"
                )]
                // SAFETY: `Sifter::sift` holds the manager alone, inside `reorder`.
                unsafe {
                    oxidd_reorder::level_down(self.nodes, level + offset);
                }
            }
        }
        self.sifter.blocks.swap(upper, upper + 1);
        self.size = self.size - before + self.count(upper..upper + 2);
        self.steps.fetch_add((before as u64 + 8) * u64::from(end - top) / 4, Relaxed);
    }

    /// The first level of the block at `place`.
    fn level(&self, place: usize) -> LevelNo {
        self.sifter.first + self.sifter.blocks[..place].iter().map(|block| block.1).sum::<LevelNo>()
    }

    fn count(&self, places: std::ops::Range<usize>) -> usize {
        let levels = self.level(places.start)..self.level(places.end);
        levels.map(|level| self.nodes.level(level).len()).sum()
    }
}
