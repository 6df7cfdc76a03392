//! A bar on standard error, once work turns out to be long.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::thread;
use std::time::Duration;

use bosket::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Fine enough that one row in a billion still moves the bar.
const STEPS: u64 = 1 << 48;
const PATIENCE: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(100);

/// Does the work. On a terminal it shows a spinner, which becomes a bar if the work reports.
pub fn show<T>(label: &'static str, work: impl FnOnce(Progress<'_>) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(Progress::silent());
    }
    let done = &AtomicU64::new(0);
    thread::scope(|scope| {
        // Dropping the sender tells the drawing thread to stop.
        let (_working, finished) = mpsc::channel();
        scope.spawn(move || draw(label, done, &finished));
        work(Progress::new(&|step| {
            done.fetch_add((step * STEPS as f64) as u64, Relaxed);
            ControlFlow::Continue(())
        }))
    })
}

fn draw(label: &'static str, done: &AtomicU64, finished: &mpsc::Receiver<()>) {
    if finished.recv_timeout(PATIENCE) != Err(Timeout) {
        return;
    }
    let bar = ProgressBar::new(STEPS).with_message(label).with_elapsed(PATIENCE);
    while finished.recv_timeout(FRAME) == Err(Timeout) {
        let done = done.load(Relaxed);
        let template = match done {
            0 => "{msg} {spinner} {elapsed}",
            _ => "{msg} {bar:40} {percent}% {elapsed}",
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are fixed"));
        bar.set_position(done);
    }
    bar.finish_and_clear();
}
