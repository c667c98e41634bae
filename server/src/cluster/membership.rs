//! Keeps this node's lease, ends those that have lapsed, and takes the hall if nobody has it.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::Member;
use super::bus::Bus;
use super::lease::{Lease, Roll};
use crate::db::StoreError;

const LEASE: Duration = Duration::from_secs(3);
const RENEW_EVERY: Duration = Duration::from_millis(400);
const LOOK_EVERY: Duration = Duration::from_millis(100);

struct Tenant {
    lease: Lease,
    renewed_at: Instant,
    /// Since when it has renewed without a break.
    steady_since: Instant,
}

/// Returns once the lease is lost.
pub(super) async fn run(member: Arc<Member>, lease: Lease, stopping: CancellationToken) {
    let mut tenant = Tenant { lease, renewed_at: Instant::now(), steady_since: Instant::now() };
    let mut last_contact = Instant::now();
    loop {
        match tenant.step(&member.bus, !stopping.is_cancelled()).await {
            _ if stopping.is_cancelled() => {}
            Ok(roll) if !roll.nodes.contains(&member.bus.id) => {
                return member.lose_lease("has lost its lease");
            }
            Ok(roll) => {
                member.roll.send_if_modified(|old| std::mem::replace(old, roll) != *old);
                last_contact = Instant::now();
            }
            // With NATS it would be told if the others had gone on, so PostgreSQL is down for all.
            Err(_) if !member.bus.is_cut_off() => last_contact = Instant::now(),
            Err(_) if last_contact.elapsed() > LEASE => {
                return member.lose_lease("reaches neither service");
            }
            Err(_) => {}
        }
        sleep(LOOK_EVERY).await;
    }
}

impl Tenant {
    /// A node that the others cannot talk to lets its lease lapse.
    async fn step(&mut self, bus: &Bus, stays: bool) -> Result<Roll, StoreError> {
        let (id, is_cut_off) = (bus.id, bus.is_cut_off());
        if !is_cut_off && self.renewed_at.elapsed() >= RENEW_EVERY {
            self.lease.renew().await?;
            if std::mem::replace(&mut self.renewed_at, Instant::now()).elapsed() > LEASE / 2 {
                self.steady_since = Instant::now();
            }
            // What has kept this node from renewing may have kept the others from it too.
            if self.steady_since.elapsed() >= LEASE {
                self.lease.end_those_older_than(LEASE).await?;
            }
        }
        let roll = self.lease.roll().await?;
        if roll.hall.is_some() || is_cut_off || !stays || !roll.nodes.contains(&id) {
            return Ok(roll);
        }
        self.lease.claim_hall().await?;
        self.lease.roll().await
    }
}
