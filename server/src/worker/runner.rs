//! Jobs, and the worker that does them.

use std::sync::Arc;
use std::time::Duration;

use gainsay_base::{Failure, Key, Language, Payload};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::process::{Event, Process, Sink};
use super::protocol::{Answer, Job, JobId, Order, Reply};
use crate::verdict::{self, Cause, Unknown};

/// A model to ask about.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) language: &'static dyn Language,
    pub(crate) model: Payload,
}

/// The end of a job.
pub(crate) struct Done<T> {
    pub(crate) tag: T,
    pub(crate) answer: Result<Answer, Unknown>,
    /// How long the worker spent on it.
    pub(crate) time: Duration,
}

/// Keeps one model warm in a worker. Each job carries a tag `T`, which comes back with its answer.
pub(crate) struct Runner<T> {
    /// The cap for the next worker, in megabytes.
    pub(crate) memory: u64,
    sink: Sink,
    process: Option<Process>,
    loaded: Option<Key>,
    next_id: JobId,
    wanted: FxHashMap<JobId, T>,
    /// Jobs that nobody waits for any more, but that may still be running.
    abandoned: FxHashSet<JobId>,
    progress: String,
}

/// Stands in for the process of an event that says that none could be started.
const NO_PROCESS: u64 = u64::MAX;

impl<T> Runner<T> {
    pub(crate) fn new(memory: u64, sink: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            memory,
            sink: Arc::new(sink),
            process: None,
            loaded: None,
            next_id: 0,
            wanted: FxHashMap::default(),
            abandoned: FxHashSet::default(),
            progress: String::new(),
        }
    }

    /// Starts the worker ahead of the first job.
    pub(crate) fn prepare(&mut self) {
        if self.process.is_none() {
            match Process::start(self.memory, self.sink.clone()) {
                Ok(process) => self.process = Some(process),
                Err(error) => (self.sink)(Event {
                    process: NO_PROCESS,
                    reply: Err(format!("it could not be started: {error}")),
                }),
            }
        }
    }

    /// Starts a job. Jobs on another model are forgotten.
    pub(crate) fn start(&mut self, subject: &Subject, job: Job, tag: T) {
        if !self.has(subject) {
            if self.is_working() {
                self.stop(&Cause::Stopped);
            }
            self.prepare();
            self.loaded = Some(subject.model.key());
            self.progress.clear();
            let language = subject.language.name().into();
            self.send(Order::Load { language, model: subject.model.clone() });
        }
        self.next_id += 1;
        self.wanted.insert(self.next_id, tag);
        self.send(Order::Start(self.next_id, job));
    }

    /// Gives up the jobs whose tags are picked. Those that have begun run on unheard.
    pub(crate) fn abandon(&mut self, mut pick: impl FnMut(&T) -> bool) {
        for (id, _) in self.wanted.extract_if(|_, tag| pick(tag)).collect_vec() {
            self.abandoned.insert(id);
            self.send(Order::Withdraw(id));
        }
    }

    /// Takes in an event, and gives the jobs that it ends. Those of past workers are ignored.
    pub(crate) fn receive(&mut self, event: Event) -> Vec<Done<T>> {
        if event.process != self.process.as_ref().map_or(NO_PROCESS, |process| process.id) {
            return Vec::new();
        }
        match event.reply {
            Ok(Reply::Progress(phrase)) => self.progress = phrase,
            Ok(Reply::Withdrawn(id)) => drop(self.abandoned.remove(&id)),
            Ok(Reply::Done(id, answer, time)) => {
                self.abandoned.remove(&id);
                if let Ok(Answer::States(Some(count))) = &answer {
                    self.progress = format!("explored {}", verdict::states(count));
                }
                let answer = answer.map_err(|failure| self.unknown(self.cause(failure)));
                return Vec::from_iter(self.wanted.remove(&id).map(|tag| Done {
                    tag,
                    answer,
                    time,
                }));
            }
            Ok(Reply::OutOfMemory) => return self.stop(&Cause::Memory(self.memory)),
            Err(ending) => return self.stop(&Cause::Crashed(ending)),
        }
        Vec::new()
    }

    /// Kills the worker, which ends every job.
    pub(crate) fn stop(&mut self, cause: &Cause) -> Vec<Done<T>> {
        self.process = None;
        self.loaded = None;
        self.abandoned.clear();
        let unknown = self.unknown(cause.clone());
        self.progress.clear();
        let jobs = self.wanted.drain().sorted_by_key(|(id, _)| *id);
        jobs.map(|(_, tag)| Done { tag, answer: Err(unknown.clone()), time: Duration::ZERO })
            .collect()
    }

    /// Whether the worker holds this model.
    pub(crate) fn has(&self, subject: &Subject) -> bool {
        self.loaded == Some(subject.model.key())
    }

    /// Whether a worker exists.
    pub(crate) fn is_alive(&self) -> bool {
        self.process.is_some()
    }

    /// Whether an answer is awaited.
    pub(crate) fn is_awaited(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Whether the worker is at work, be it on abandoned jobs.
    pub(crate) fn is_working(&self) -> bool {
        self.is_awaited() || !self.abandoned.is_empty()
    }

    /// The engine's latest phrase on how far it has got.
    pub(crate) fn progress(&self) -> &str {
        &self.progress
    }

    fn send(&self, order: Order<Payload>) {
        if let Some(process) = &self.process {
            process.send(order);
        }
    }

    fn cause(&self, failure: Failure) -> Cause {
        match failure {
            Failure::Memory => Cause::Memory(self.memory),
            Failure::Limit(limit) => Cause::Limit(limit),
            Failure::Internal(fault) => Cause::Internal(fault),
        }
    }

    fn unknown(&self, cause: Cause) -> Unknown {
        Unknown { cause, progress: self.progress.clone() }
    }
}
