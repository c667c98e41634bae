//! Spreads seeded games over every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};

/// `work` is given each item with its place. The results are in order, whatever the cores.
pub(super) fn map<T: Copy + Sync, R: Send>(
    items: &[T],
    work: impl Fn(u64, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let share = || -> Result<Vec<_>> {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < items.len());
        std::iter::from_fn(claim).map(|i| Ok((i, work(i as u64, items[i])?))).collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut results = Vec::new();
    thread::scope(|scope| {
        for worker in (0..cores).map(|_| scope.spawn(share)).collect::<Vec<_>>() {
            results.extend(worker.join().map_err(|_| anyhow!("a game panicked"))??);
        }
        anyhow::Ok(())
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
