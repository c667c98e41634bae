//! Asks the processor for memory ahead of its use.
//!
//! In the 50 ms between its ticks a match drops out of the caches, and fetching it back a line at a
//! time costs several times what the tick does. Asked for together, the lines come together.

const CACHE_LINE: usize = 64;

pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let skew = start.addr() % CACHE_LINE;
    for offset in (0..skew + size_of_val(value)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 1>(start.wrapping_add(offset));
    }
}
