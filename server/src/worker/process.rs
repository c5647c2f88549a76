//! A worker process, seen from outside.

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, thread};

use gainsay_base::Payload;

use super::protocol::{Order, Reply};

/// Something that a worker did. Hand it to [`super::Runner::receive`].
pub(crate) struct Event {
    pub(super) process: u64,
    /// A reply or, once the process has ended, how it did.
    pub(super) reply: Result<Reply, String>,
}

impl Event {
    /// How the process ended, if that is what this tells.
    pub(crate) fn ending(&self) -> Option<&str> {
        self.reply.as_ref().err().map(String::as_str)
    }
}

/// Takes events from the threads that listen to workers.
pub(crate) type Sink = Arc<dyn Fn(Event) + Send + Sync>;

/// A running worker, which is killed when this is dropped. No method waits for it.
pub(super) struct Process {
    pub(super) id: u64,
    child: Arc<Mutex<Child>>,
    orders: Sender<Order<Payload>>,
}

impl Process {
    pub(super) fn start(memory: u64, sink: Sink) -> io::Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut child = Command::new(own_path()?)
            .args(["worker", &memory.to_string()])
            // The decision-diagram library would reserve a gigabyte for a pool that stays unused.
            .env("OXIDD_STACK_SIZE", "262144")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let child = Arc::new(Mutex::new(child));
        let (orders, queue) = mpsc::channel();
        crate::spawn_deep(move || write_orders(input, &queue));
        let watched = child.clone();
        thread::spawn(move || {
            read_replies(output, |reply| sink(Event { process: id, reply: Ok(reply) }));
            sink(Event { process: id, reply: Err(reap(&watched)) });
        });
        Ok(Self { id, child, orders })
    }

    pub(super) fn send(&self, order: Order<Payload>) {
        // If the worker is gone, the thread that listens to it says so.
        self.orders.send(order).ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The lock is held elsewhere only while the process is being reaped.
        if let Ok(mut child) = self.child.try_lock() {
            child.kill().ok();
        }
    }
}

/// The path of this binary, kept from the first call because an update makes it unreadable.
fn own_path() -> io::Result<&'static PathBuf> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    let path = env::current_exe()?;
    Ok(PATH.get_or_init(|| path))
}

fn write_orders(input: ChildStdin, queue: &Receiver<Order<Payload>>) -> io::Result<()> {
    let mut input = BufWriter::new(input);
    while let Ok(first) = queue.recv() {
        for order in std::iter::once(first).chain(queue.try_iter()) {
            serde_json::to_writer(&mut input, &order)?;
            input.write_all(b"\n")?;
        }
        input.flush()?;
    }
    Ok(())
}

fn read_replies(output: ChildStdout, deliver: impl Fn(Reply)) {
    BufReader::new(output)
        .lines()
        .map_while(|line| serde_json::from_str(&line.ok()?).ok())
        .for_each(deliver);
}

fn reap(child: &Mutex<Child>) -> String {
    let mut child = child.lock().expect("nothing panics under this lock");
    child.kill().ok();
    child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
}
