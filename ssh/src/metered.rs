//! Holds all of a visitor's work (decrypting, parsing, drawing) to a share of the processor.

use std::future::poll_fn;
use std::pin::pin;
use std::task::ready;
use std::time::{Duration, Instant};

use tokio::time::sleep;

/// Times each poll of `work`, and leaves it alone for as long as `charge` then says.
pub(crate) async fn metered<T>(
    work: impl Future<Output = T>,
    charge: impl Fn(Duration) -> Duration,
) -> T {
    let (mut work, mut rest) = (pin!(work), pin!(None::<tokio::time::Sleep>));
    poll_fn(|context| {
        if let Some(resting) = rest.as_mut().as_pin_mut() {
            ready!(resting.poll(context));
        }
        let start = Instant::now();
        let poll = work.as_mut().poll(context);
        let owed = charge(start.elapsed());
        rest.set((!owed.is_zero()).then(|| sleep(owed)));
        poll
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn work_that_is_in_debt_waits_though_it_is_ready() {
        let busy = async {
            for _ in 0..3 {
                tokio::task::yield_now().await;
            }
        };
        let start = tokio::time::Instant::now();
        metered(busy, |_| Duration::from_secs(1)).await;
        assert_eq!(start.elapsed().as_secs(), 3);
    }
}
