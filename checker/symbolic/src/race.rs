//! Runs one job under several orders at once, and keeps the first result.
//!
//! Nothing is ever restarted. The runners that have cost least so far get the cores, where large
//! diagrams make every step count for more, so a bad order soon stands still.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, mpsc};
use std::thread;

use crate::order::Heuristic;
use crate::{Budget, Dependencies, Halt, Order, catch};

/// Each heuristic, and the cost that a runner ahead of it must reach for it to start.
const RUNNERS: [(Heuristic, f64); 4] = [
    (Heuristic::HubsFirst, 0.0),
    (Heuristic::Free, 2e4),
    (Heuristic::Given, 4e5),
    (Heuristic::Sifting, 2e6),
];

/// Up to this many nodes, size is not held against a runner.
const MODEST: f64 = 5e5;

/// The last winner starts first, since the next model is usually an edit of the last.
static FAVOURITE: Mutex<Heuristic> = Mutex::new(RUNNERS[0].0);

struct Track {
    runners: Mutex<Vec<Runner>>,
    changed: Condvar,
    winner: OnceLock<usize>,
    cores: usize,
    /// The nodes that all runners together may have.
    room: usize,
    dependencies: Dependencies,
    /// Heuristics often agree, and one runner for each order is enough.
    entered: Mutex<Vec<Order>>,
}

#[derive(Clone, Copy)]
struct Runner {
    cost: f64,
    steps: u64,
    nodes: usize,
    started: bool,
}

/// Gives the result of `job` for the order that suits it best, within `memory` bytes. The job
/// runs on threads with `stack` bytes of stack, and must make its space with the budget it is given.
pub fn race<T: Send + 'static>(
    memory: u64,
    stack: usize,
    dependencies: Dependencies,
    job: impl Fn(&Order, Budget) -> T + Send + Sync + 'static,
) -> Result<T, Halt> {
    let mut heuristics = RUNNERS.map(|runner| runner.0);
    let favourite = *FAVOURITE.lock().unwrap_or_else(PoisonError::into_inner);
    heuristics.sort_by_key(|&heuristic| heuristic != favourite);
    let runners =
        RUNNERS.map(|(_, cost)| Runner { cost, steps: 0, nodes: 0, started: cost == 0.0 });
    let budget = Budget::new(memory);
    let track = Arc::new(Track {
        runners: Mutex::new(runners.into()),
        changed: Condvar::new(),
        winner: OnceLock::new(),
        cores: thread::available_parallelism().map_or(1, usize::from),
        room: budget.nodes,
        dependencies,
        entered: Mutex::default(),
    });
    let job = Arc::new(job);
    let (finish, results) = mpsc::channel();
    for (lane, heuristic) in heuristics.into_iter().enumerate() {
        let (track, job, finish, nodes) =
            (track.clone(), job.clone(), finish.clone(), budget.nodes);
        let run = move || {
            let result = catch_unwind(AssertUnwindSafe(|| {
                track.wait(lane, 0, 0)?;
                let order = track.enter(heuristic)?;
                let watched = track.clone();
                let watch = Arc::new(move |steps, nodes| watched.wait(lane, steps, nodes));
                catch(|| job(&order, Budget { nodes, watch }))
            }));
            let result = result.map(Result::ok).transpose();
            if track.leave(lane, result.is_some()) {
                *FAVOURITE.lock().unwrap_or_else(PoisonError::into_inner) = heuristic;
                finish.send(result).ok();
            }
        };
        thread::Builder::new().stack_size(stack).spawn(run).map_err(|_| Halt::Memory)?;
    }
    drop(finish);
    let result = results.recv().ok().flatten().ok_or(Halt::Memory)?;
    Ok(result.unwrap_or_else(|panic| resume_unwind(panic)))
}

impl Track {
    fn enter(&self, heuristic: Heuristic) -> Result<Order, Halt> {
        let order = self.dependencies.order(heuristic);
        let mut entered = self.entered.lock().unwrap_or_else(PoisonError::into_inner);
        if entered.contains(&order) {
            return Err(Halt::Beaten);
        }
        entered.push(order.clone());
        Ok(order)
    }

    /// Takes note of a runner's progress and holds it until it is its turn.
    fn wait(&self, lane: usize, steps: u64, nodes: usize) -> Result<(), Halt> {
        if self.winner.get() == Some(&lane) {
            return Ok(());
        }
        let mut runners = self.runners.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = &mut runners[lane];
        runner.cost += steps.saturating_sub(runner.steps) as f64 * (nodes as f64 / MODEST).max(1.0);
        (runner.steps, runner.nodes) = (steps, nodes);
        let largest = runners.iter().all(|other| other.nodes <= nodes);
        if largest
            && runners.iter().map(|runner| runner.nodes).sum::<usize>() > self.room.max(nodes)
        {
            return Err(Halt::Memory);
        }
        self.changed.notify_all();
        loop {
            if self.winner.get().is_some() {
                return Err(Halt::Beaten);
            }
            let me = runners[lane];
            let ahead = |other: &&Runner| other.cost < me.cost;
            let running = || runners.iter().filter(|other| other.started && other.cost.is_finite());
            let due = me.started
                || running().count() == 0
                || running().any(|other| other.cost >= me.cost);
            if due && runners.iter().filter(ahead).count() < self.cores {
                runners[lane].started = true;
                return Ok(());
            }
            runners = self.changed.wait(runners).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Takes a runner off the track, and says whether it is the first to have finished.
    fn leave(&self, lane: usize, finished: bool) -> bool {
        let mut runners = self.runners.lock().unwrap_or_else(PoisonError::into_inner);
        runners[lane] = Runner { cost: f64::INFINITY, steps: 0, nodes: 0, started: true };
        self.changed.notify_all();
        finished && self.winner.set(lane).is_ok()
    }
}
