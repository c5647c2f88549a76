//! Owns the nodes, and decides when to collect them, enlarge the cache, reorder or give up.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use oxidd::bcdd::{BCDDFunction, BCDDManagerRef};
use oxidd::{Function, Manager, ManagerRef};
use oxidd_cache::direct::DMApplyCache;
use oxidd_core::HasApplyCache;

use crate::kernel::{Built, Kernel, Nodes, POLL_STEPS};
use crate::sift::Sifter;

/// A node, its share of the hash tables while they grow, and its share of the cache.
const BYTES_PER_NODE: u64 = 48;
const FIRST_CACHE: usize = 1 << 14;
const LARGEST_CACHE: usize = 1 << 23;
const FIRST_COLLECTION: usize = 1 << 19;

/// OxiDD's collector hands the freed nodes back just after it has let go of the manager.
const HANDOVER: std::time::Duration = std::time::Duration::from_millis(2);

/// What a [`crate::Space`] may spend.
#[derive(Clone)]
pub struct Budget {
    pub(crate) nodes: usize,
    /// Takes the steps and nodes so far. It may block, to let others run, or call the work off.
    pub(crate) watch: Arc<dyn Fn(u64, usize) -> Result<(), Halt> + Send + Sync>,
}

/// Why an operation could not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The nodes do not fit in memory.
    Memory,
    /// Another order finished first.
    Beaten,
}

/// Runs a job that uses decision diagrams. Real panics pass through.
pub fn catch<T>(job: impl FnOnce() -> T) -> Result<T, Halt> {
    catch_unwind(AssertUnwindSafe(job))
        .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

impl Halt {
    pub(crate) fn raise(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

impl Budget {
    /// A budget of so many bytes and any amount of time.
    pub fn new(memory: u64) -> Self {
        Self { nodes: (memory / BYTES_PER_NODE) as usize, watch: Arc::new(|_, _| Ok(())) }
    }

    /// The number of nodes up to which a diagram is of no concern. It is less if memory is tight.
    pub(crate) fn small(&self) -> usize {
        (self.nodes >> 12).min(4000)
    }
}

pub(crate) struct Store {
    manager: BCDDManagerRef,
    pub(crate) budget: Budget,
    steps: AtomicU64,
    cache: AtomicUsize,
    collect_at: AtomicUsize,
    /// Asks running operations to back off, because someone needs the manager alone.
    wanted: AtomicBool,
    /// Held during upkeep.
    sifter: Mutex<Option<Sifter>>,
}

/// How an attempt at an operation ended.
pub(crate) enum Attempt {
    Done(BCDDFunction),
    /// It was stopped, perhaps with a result that is only part of the answer.
    Cut(Option<BCDDFunction>),
}

impl Store {
    pub(crate) fn new(bits: u32, budget: Budget, sifter: Option<Sifter>) -> Self {
        let manager = oxidd::bcdd::new_manager(budget.nodes, FIRST_CACHE, 1);
        manager.with_manager_exclusive(|nodes| nodes.add_vars(2 * bits));
        let collect_at = sifter.as_ref().map_or(FIRST_COLLECTION, Sifter::threshold);
        Self {
            manager,
            steps: AtomicU64::new(0),
            cache: AtomicUsize::new(FIRST_CACHE),
            collect_at: AtomicUsize::new(collect_at.min(budget.nodes / 2)),
            wanted: AtomicBool::new(false),
            sifter: Mutex::new(sifter),
            budget,
        }
    }

    /// The work done so far.
    pub(crate) fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// Reads nodes without making any.
    pub(crate) fn read<T>(&self, read: impl for<'a, 'id> FnOnce(&Kernel<'a, 'id>) -> T) -> T {
        self.manager.with_manager_shared(|nodes| read(&Kernel::new(nodes, &|_| true)))
    }

    /// Runs an operation to its end.
    pub(crate) fn run(
        &self,
        operation: impl for<'a, 'id> Fn(&Kernel<'a, 'id>) -> Built<'a, 'id>,
    ) -> BCDDFunction {
        self.run_within(u64::MAX, operation).expect("there is no limit")
    }

    /// Runs an operation unless it takes more than `limit` steps.
    pub(crate) fn run_within(
        &self,
        limit: u64,
        operation: impl for<'a, 'id> Fn(&Kernel<'a, 'id>) -> Built<'a, 'id>,
    ) -> Option<BCDDFunction> {
        let mut quota = self.quota();
        loop {
            match self.attempt(quota.min(limit), &operation) {
                Attempt::Done(result) => return Some(result),
                Attempt::Cut(_) if quota >= limit => return None,
                Attempt::Cut(_) => quota = self.quota().max(quota.saturating_mul(4)),
            }
        }
    }

    /// The steps after which an operation has outgrown the cache, and had better start again.
    pub(crate) fn quota(&self) -> u64 {
        4 * self.cache.load(Relaxed) as u64
    }

    /// Runs an operation for at most about `quota` steps, and then does the upkeep that is due.
    pub(crate) fn attempt(
        &self,
        quota: u64,
        operation: impl for<'a, 'id> Fn(&Kernel<'a, 'id>) -> Built<'a, 'id>,
    ) -> Attempt {
        let (result, steps, stopped) = self.manager.with_manager_shared(|nodes| {
            let poll = |steps| {
                let total = self.steps.fetch_add(POLL_STEPS, Relaxed);
                let watch = (self.budget.watch)(total, nodes.approx_num_inner_nodes());
                steps < quota && watch.is_ok() && !self.wanted.load(Relaxed)
            };
            let kernel = Kernel::new(nodes, &poll);
            let result = operation(&kernel).ok();
            let result = result.map(|edge| BCDDFunction::from_edge(nodes, edge.into_edge()));
            (result, kernel.steps(), kernel.stopped())
        });
        // An operation counts for a few steps even if it takes none, or is one of OxiDD's own.
        let rest = steps % POLL_STEPS + 4;
        let total = self.steps.fetch_add(rest, Relaxed) + rest;
        if result.is_none() && !stopped {
            // The nodes ran out. OxiDD's own collector is then at work, and is waited for. Each
            // retry has a larger quota, so this gives up after a few.
            self.alone(|_| ());
            std::thread::sleep(HANDOVER);
            if 2 * self.collect() >= self.budget.nodes || quota >= 16 * self.budget.nodes as u64 {
                Halt::Memory.raise();
            }
        } else if steps >= POLL_STEPS || total % POLL_STEPS < rest {
            self.upkeep(total, steps >= self.quota());
        }
        match result {
            Some(result) if !stopped => Attempt::Done(result),
            partial => Attempt::Cut(partial),
        }
    }

    fn nodes(&self) -> usize {
        self.manager.with_manager_shared(|nodes| nodes.approx_num_inner_nodes())
    }

    fn collect(&self) -> usize {
        self.manager.with_manager_shared(|nodes| {
            nodes.gc();
            nodes.num_inner_nodes()
        })
    }

    fn upkeep(&self, steps: u64, outgrown: bool) {
        let count = self.nodes();
        (self.budget.watch)(steps, count).unwrap_or_else(|halt| halt.raise());
        let Ok(mut sifter) = self.sifter.try_lock() else { return };

        let cache = self.cache.load(Relaxed);
        if (outgrown || count > 4 * cache) && 4 * cache <= LARGEST_CACHE.min(self.budget.nodes / 4)
        {
            self.alone(|nodes| {
                #[expect(unsafe_code, reason = "OxiDD has no other way to resize its cache")]
                // SAFETY: The new cache takes the old one's place in the same manager, which tells
                // it of every collection.
                let larger = unsafe { DMApplyCache::with_capacity(4 * cache) };
                *nodes.apply_cache_mut() = larger;
            });
            self.cache.store(4 * cache, Relaxed);
        }

        if count >= self.collect_at.load(Relaxed) {
            let mut live = self.collect();
            let mut next = FIRST_COLLECTION;
            if let Some(sifter) = &mut *sifter {
                if live >= sifter.threshold() {
                    live = self.alone(|nodes| sifter.sift(nodes, &self.budget, &self.steps));
                }
                next = 2 * sifter.threshold();
            }
            let room = self.budget.nodes.saturating_sub(live);
            self.collect_at.store(next.max(3 * live).min(live + room / 2), Relaxed);
        }
    }

    fn alone<T>(&self, job: impl for<'id> FnOnce(&mut Nodes<'id>) -> T) -> T {
        self.wanted.store(true, Relaxed);
        self.manager.with_manager_exclusive(|nodes| {
            self.wanted.store(false, Relaxed);
            job(nodes)
        })
    }
}
