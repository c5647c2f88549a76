//! scratch
#![allow(clippy::all, clippy::pedantic)]
use gainsay_base::*;
use std::sync::Arc;
fn cpu() -> f64 {
    let mut t = 0.0;
    for e in std::fs::read_dir("/proc/self/task").unwrap() {
        if let Ok(s) = std::fs::read_to_string(e.unwrap().path().join("schedstat")) {
            t += s.split(' ').next().unwrap().parse::<f64>().unwrap();
        }
    }
    t / 1e6
}
fn main() {
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| {
            let f = std::env::args().nth(1).unwrap();
            let text = String::from_utf8_lossy(&std::fs::read(&f).unwrap()).to_string();
            let w = std::time::Instant::now();
            let mut t = cpu();
            let mut lap = |n: &str| {
                let u = cpu();
                eprint!("{n}={:.0} ", (u - t).max(0.0));
                t = u;
            };
            let d = gainsay_ispl::Ispl.open(&text, Options::default());
            let p = d.plan().unwrap();
            let j = p.model.json();
            let e = gainsay_ispl::Ispl
                .load(
                    j.get(),
                    Context {
                        memory: 4 << 30,
                        progress: Arc::new(|s| {
                            if std::env::var("V").is_ok() {
                                eprintln!("{s}")
                            }
                        }),
                    },
                )
                .unwrap();
            lap("front");
            let w0 = w.elapsed();
            e.states().unwrap();
            eprint!("reach(wall)={} ", (w.elapsed() - w0).as_millis());
            lap("");
            if std::env::var("R").is_ok() {
                eprintln!();
                std::process::exit(0)
            }
            e.findings().unwrap();
            lap("find");
            for q in &p.properties {
                let o = e.check(q.query.json().get(), Want::default()).unwrap();
                lap(&format!("{:?}", o.verdict)[..1]);
            }
            eprintln!();
            std::process::exit(0)
        })
        .unwrap()
        .join()
        .unwrap()
}
