//! Limits on things that are held for a while, in all and by address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::Address;

pub(super) struct Occupancy {
    what: &'static str,
    most_in_all: u32,
    most_by_address: u32,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    in_all: u32,
    by_address: HashMap<Address, u32>,
}

/// Holds a place until it is dropped.
pub(crate) struct Permit {
    occupancy: Arc<Occupancy>,
    in_all: bool,
    address: Option<Address>,
}

impl Occupancy {
    pub(super) fn new(what: &'static str, most_in_all: u32, most_by_address: u32) -> Arc<Self> {
        Arc::new(Self { what, most_in_all, most_by_address, counts: Mutex::default() })
    }

    pub(super) fn in_all(&self) -> u32 {
        self.counts.lock().in_all
    }

    pub(super) fn enter(
        self: &Arc<Self>,
        in_all: bool,
        address: Option<Address>,
    ) -> Result<Permit, Error> {
        let full = |whose, most| {
            let message = format!("{whose} has reached its limit of {most} {}.", self.what);
            Err(Error::new(ErrorCode::LimitReached, message))
        };
        let mut counts = self.counts.lock();
        if in_all && counts.in_all >= self.most_in_all {
            return full("This server", self.most_in_all);
        }
        if let Some(address) = address {
            let count = counts.by_address.entry(address).or_default();
            if *count >= self.most_by_address {
                return full("Your address", self.most_by_address);
            }
            *count += 1;
        }
        counts.in_all += u32::from(in_all);
        Ok(Permit { occupancy: self.clone(), in_all, address })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.occupancy.counts.lock();
        counts.in_all -= u32::from(self.in_all);
        if let Some(address) = &self.address
            && let Some(count) = counts.by_address.get_mut(address)
        {
            *count -= 1;
            if *count == 0 {
                counts.by_address.remove(address);
            }
        }
    }
}

/// The other end of a connection. It travels with each request, and outlives an upgrade.
#[derive(Clone)]
pub(crate) struct Peer {
    pub(crate) ip: IpAddr,
    pub(super) _permit: Arc<Permit>,
}
