//! Runs Rust work without the GIL, where Ctrl-C can stop it and a fork cannot strand it.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{LazyLock, Mutex, Once, PoisonError};
use std::time::Duration;

use bosket::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::invalid;

/// How often the waiting thread looks for Ctrl-C.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Idle pools, each with the process that made it. Every job has a pool to itself, so that Python
/// threads never queue. The lock is only taken under the GIL, so no fork can find it held.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

type Errand<'a> = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send + 'a>;

/// The Python thread that waits for a job.
pub struct Caller<'a, 'p> {
    /// Cancels the job once the caller has been interrupted.
    pub progress: Progress<'p>,
    errands: Sender<Errand<'a>>,
}

impl<'a> Caller<'a, '_> {
    /// Has it run Python code. `None` if that raised, and then [`in_pool`] raises the same.
    pub fn ask<T: Send + 'a>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'a,
    ) -> Option<T> {
        let (sender, reply) = mpsc::channel();
        self.errands.send(Box::new(move |py| sender.send(errand(py)?).map_err(invalid))).ok()?;
        reply.recv().ok()
    }
}

/// Runs a job on `n_jobs` threads, while this one attends to signals and errands.
pub fn in_pool<'a, T: Send>(
    py: Python<'_>,
    n_jobs: Option<isize>,
    job: impl FnOnce(&Caller<'a, '_>) -> PyResult<T> + Send,
) -> PyResult<T> {
    let pool = take_pool(py, threads(n_jobs)?)?;
    let (errands, inbox) = mpsc::channel::<Errand<'a>>();
    let is_stopped = &AtomicBool::new(false);
    let watch = |_| match is_stopped.load(Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let (caller, mut result) = (Caller { progress: Progress::new(&watch), errands }, None);
    let attended = py.detach(|| {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| result = Some(guarded(move || job(&caller))));
            attend(inbox).inspect_err(|_| is_stopped.store(true, Relaxed))
        })
    });
    IDLE.lock().unwrap_or_else(PoisonError::into_inner).push((std::process::id(), pool));
    attended?;
    result.expect("the scope has waited for the job")
}

/// Returns when the job has ended, or Python has raised. Errands fail from then on.
fn attend(inbox: Receiver<Errand<'_>>) -> PyResult<()> {
    loop {
        match inbox.recv_timeout(SIGNAL_POLL_INTERVAL) {
            Ok(errand) => Python::attach(errand)?,
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Runs a job on this thread. It may ask how many threads there are, but must not use them.
pub fn here<T>(job: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    // Told that there is one thread, prediction leaves the global pool alone, which a fork empties.
    static ONE_THREAD: Once = Once::new();
    ONE_THREAD.call_once(|| drop(ThreadPoolBuilder::new().num_threads(1).build_global()));
    guarded(job)
}

/// Runs a job that cannot poll for cancellation on a thread of its own. After Ctrl-C this returns
/// at once, and the job's result is discarded when it ends, so it must have no side effects.
pub fn run_in_background<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    here(|| Ok(std::thread::Builder::new().spawn(move || drop(sender.send(guarded(job))))?))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                received => return received.expect("the thread sends even if `job` panics"),
            }
        }
    })
}

fn guarded<T>(job: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("unknown");
        Err(PyRuntimeError::new_err(format!("this is a bug in bosket: {text}")))
    })
}

/// Joblib and Dask set `OMP_NUM_THREADS` in their workers, to share out the cores.
fn threads(n_jobs: Option<isize>) -> PyResult<usize> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let allowed = || std::env::var("OMP_NUM_THREADS").ok()?.parse().ok().filter(|&n| n > 0);
    let threads = match n_jobs {
        None => allowed().unwrap_or(*CORES),
        Some(0) => return Err(invalid("parameter `n_jobs` must not be 0")),
        Some(spare @ ..0) => (*CORES + 1).saturating_add_signed(spare),
        Some(threads) => threads.unsigned_abs(),
    };
    Ok(threads.clamp(1, *CORES))
}

fn take_pool(_: Python<'_>, threads: usize) -> PyResult<ThreadPool> {
    let (mut idle, process) =
        (IDLE.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    // A forked child has none of its parent's threads, so it cannot even tell them to end.
    idle.extract_if(.., |(maker, _)| *maker != process).for_each(std::mem::forget);
    match idle.iter().position(|(_, pool)| pool.current_num_threads() == threads) {
        Some(place) => Ok(idle.swap_remove(place).1),
        None => (ThreadPoolBuilder::new().num_threads(threads).build())
            .map_err(|error| PyRuntimeError::new_err(error.to_string())),
    }
}
