//! Allocations that fail with an error where `vec!` would abort the process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

/// Querying the operating system costs more than a smaller allocation does.
const MIN_CHECKED_BYTES: u128 = 1 << 26;

/// [`check_growth`] queries the operating system each time this much more has been allocated.
pub const GROWTH_CHECK_INTERVAL: u64 = 1 << 24;

/// An operation needs more memory than is available.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of memory: cannot allocate {bytes} bytes ({:.1} GiB)", *bytes as f64 / f64::from(1 << 30))]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The requested size.
    pub bytes: u128,
}

impl OutOfMemory {
    /// The error for a request of `bytes`.
    #[doc(hidden)]
    pub fn new(bytes: u128) -> Self {
        Self { bytes }
    }
}

/// Allocates a zero for each element of an array of the given `shape`.
pub fn try_zeroed_vec<T: Zeroable>(shape: &[usize]) -> Result<Vec<T>, OutOfMemory> {
    let count = shape.iter().fold(1_u128, |count, &length| count.saturating_mul(length as u128));
    let bytes = count.saturating_mul(size_of::<T>() as u128);
    check_available(bytes)?;
    let values = usize::try_from(count).ok().and_then(|n| bytemuck::try_zeroed_vec(n).ok());
    values.ok_or(OutOfMemory { bytes })
}

/// Like `vec![value; count]`.
pub fn try_filled_vec<T: Clone>(value: T, count: usize) -> Result<Vec<T>, OutOfMemory> {
    let (bytes, mut values) = (count as u128 * size_of::<T>() as u128, Vec::new());
    check_available(bytes)?;
    values.try_reserve_exact(count).map_err(|_| OutOfMemory { bytes })?;
    values.resize(count, value);
    Ok(values)
}

/// Call before allocating `bytes` for a structure that grows in many steps, such as a tree.
///
/// Small steps of all threads are counted together and checked periodically. A check requires
/// headroom for the steps until the next one, and for scratch buffers, so that an ordinary
/// infallible allocation is not the first to fail.
pub fn check_growth(bytes: usize) -> Result<(), OutOfMemory> {
    static UNCHECKED_BYTES: AtomicU64 = AtomicU64::new(0);
    let step = (bytes as u64).min(GROWTH_CHECK_INTERVAL);
    if UNCHECKED_BYTES.fetch_add(step, Relaxed) + step < GROWTH_CHECK_INTERVAL {
        return Ok(());
    }
    // After a failure the counter stays high, so that the other threads stop at their next step.
    check_available(bytes as u128 + MIN_CHECKED_BYTES)?;
    UNCHECKED_BYTES.store(0, Relaxed);
    Ok(())
}

/// Fails if the machine, container or process has fewer than `bytes` available.
pub fn check_available(bytes: u128) -> Result<(), OutOfMemory> {
    let is_too_large = bytes >= MIN_CHECKED_BYTES
        && query_available_bytes().is_some_and(|available| bytes > available.into());
    if is_too_large { Err(OutOfMemory { bytes }) } else { Ok(()) }
}

/// Linux overcommits: an allocation succeeds, and the kernel kills the process that writes to it.
#[cfg(target_os = "linux")]
fn query_available_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // The total is 0 if `/proc` is not mounted.
    let mut available = (system.total_memory() > 0).then(|| system.available_memory())?;
    if let Some(cgroup) = system.cgroup_limits() {
        // `cgroup.free_memory` would exclude the page cache, which is reclaimable.
        available = available.min(cgroup.total_memory.saturating_sub(cgroup.rss));
    }
    let available = available.saturating_add(system.free_swap());
    Some(query_process_limits().map_or(available, |remaining| remaining.min(available)))
}

/// The bytes that `ulimit -v` and `ulimit -d` still allow, if either is set. A trial allocation
/// would tell too, but could make a concurrent one fail.
#[cfg(target_os = "linux")]
fn query_process_limits() -> Option<u64> {
    let parse_field = |text: &str, name: &str| {
        let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let query_remaining = |(limit_name, usage_name)| {
        let limit = parse_field(&limits, limit_name)?;
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        Some(limit.saturating_sub(1024 * parse_field(&status, usage_name)?))
    };
    let fields = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
    fields.into_iter().filter_map(query_remaining).min()
}

#[cfg(not(target_os = "linux"))]
fn query_available_bytes() -> Option<u64> {
    None
}
