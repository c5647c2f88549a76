//! Threads that take jobs from a queue: few while jobs are quick, more when hard ones block it.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::protocol::JobId;

/// How long a queue may stand still before it gets another thread.
const PATIENCE: Duration = Duration::from_millis(100);

/// Stalls add threads up to this number.
const MOST_THREADS: usize = 16;

type Task = Box<dyn FnOnce() + Send>;

pub(super) struct Pool {
    state: Mutex<State>,
    arrived: Condvar,
}

struct State {
    queue: BTreeMap<JobId, Task>,
    threads: usize,
    busy: usize,
    /// How many tasks may run at once while none is hard.
    width: usize,
    last_start: Instant,
}

impl Pool {
    pub(super) fn new(width: usize) -> Arc<Self> {
        let last_start = Instant::now();
        let state = State { queue: BTreeMap::new(), threads: 0, busy: 0, width, last_start };
        Arc::new(Self { state: Mutex::new(state), arrived: Condvar::new() })
    }

    pub(super) fn push(self: &Arc<Self>, id: JobId, task: impl FnOnce() + Send + 'static) {
        let mut state = self.lock();
        state.queue.insert(id, Box::new(task));
        if state.threads < state.width.min(state.busy + state.queue.len()) {
            self.grow(&mut state);
        }
        self.arrived.notify_one();
    }

    /// Removes a task, and says whether it was still waiting.
    pub(super) fn withdraw(&self, id: JobId) -> bool {
        self.lock().queue.remove(&id).is_some()
    }

    /// Adds a thread if hard tasks hold up the queue. Says whether there is work at all.
    pub(super) fn relieve(self: &Arc<Self>) -> bool {
        let mut state = self.lock();
        let stalled = !state.queue.is_empty() && state.last_start.elapsed() > PATIENCE;
        if stalled && state.busy == state.threads && state.threads < MOST_THREADS {
            self.grow(&mut state);
        }
        state.busy + state.queue.len() > 0
    }

    fn grow(self: &Arc<Self>, state: &mut State) {
        state.threads += 1;
        let pool = self.clone();
        crate::spawn_deep(move || pool.work());
    }

    fn work(&self) {
        let mut state = self.lock();
        loop {
            let Some((_, task)) = state.queue.pop_first() else {
                state = self.arrived.wait(state).expect("tasks run outside the lock");
                continue;
            };
            state.busy += 1;
            state.last_start = Instant::now();
            drop(state);
            task();
            state = self.lock();
            state.busy -= 1;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("tasks run outside the lock")
    }
}
