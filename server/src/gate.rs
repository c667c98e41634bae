//! Who may do how much: the limits for one address, one name, and the server in all.

use std::collections::HashMap;
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;
use parking_lot::Mutex;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId};

use crate::config::Config;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// Each line of hall chat is sent to everyone there, so the hall has a limit of its own.
const HALL_LINES_IN_5_SECONDS: NonZeroU32 = NonZeroU32::new(50).unwrap();
const FOUR: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// Whom a limit counts against: an IPv4 address, or an IPv6 network, since one host has a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(crate) struct Gate {
    trusted_proxies: Vec<IpNet>,
    connections: Arc<Occupancy>,
    costly_calls: Arc<Occupancy>,
    names: DefaultDirectRateLimiter,
    names_by_address: DefaultKeyedRateLimiter<Address>,
    tables_by_address: DefaultKeyedRateLimiter<Address>,
    costly_calls_by_address: DefaultKeyedRateLimiter<Address>,
    passwords_by_address: DefaultKeyedRateLimiter<Address>,
    passwords_by_player: DefaultKeyedRateLimiter<PlayerId>,
    chat_by_player: DefaultKeyedRateLimiter<PlayerId>,
    hall_chat: DefaultDirectRateLimiter,
}

/// `count` at once, coming back evenly over `period`.
pub(crate) fn quota(count: NonZeroU32, period: Duration) -> Quota {
    Quota::with_period(period / count.get()).unwrap_or(Quota::per_second(count)).allow_burst(count)
}

impl Gate {
    pub(crate) fn new(Config { limits, trusted_proxies, .. }: &Config) -> Self {
        let (chat_period, password_period) = (Duration::from_secs(5), 10 * MINUTE);
        let (costly, attempts) = (limits.costly_calls.get(), limits.password_attempts);
        let (in_all, each) = (limits.connections.get(), limits.connections_per_address.get());
        Self {
            trusted_proxies: trusted_proxies.clone(),
            connections: Occupancy::new("connections", in_all, each),
            costly_calls: Occupancy::new("costly calls at once", costly, costly.div_ceil(2)),
            names: RateLimiter::direct(quota(limits.names, HOUR)),
            names_by_address: RateLimiter::keyed(quota(limits.names_per_address, HOUR)),
            tables_by_address: RateLimiter::keyed(quota(limits.tables_per_address, MINUTE)),
            costly_calls_by_address: RateLimiter::keyed(quota(
                limits.costly_calls_per_address,
                MINUTE,
            )),
            passwords_by_address: RateLimiter::keyed(quota(
                attempts.saturating_mul(FOUR),
                password_period,
            )),
            passwords_by_player: RateLimiter::keyed(quota(attempts, password_period)),
            chat_by_player: RateLimiter::keyed(quota(limits.chat_lines, chat_period)),
            hall_chat: RateLimiter::direct(quota(HALL_LINES_IN_5_SECONDS, chat_period)),
        }
    }

    fn is_proxy(&self, ip: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    /// Who a request is from. Each proxy appends whom it heard, so the caller is the last one
    /// named by a trusted proxy; whatever stands before that, the caller may have made up.
    pub(crate) fn caller(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        let values = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = values.flat_map(|value| value.as_bytes().rsplit(|&byte| byte == b','));
        let mut caller = peer;
        while self.is_proxy(caller)
            && let Some(Ok(ip)) = hops.next().map(|hop| String::from_utf8_lossy(hop).trim().parse())
        {
            caller = ip;
        }
        caller.into()
    }

    /// A proxy's connections count in all here, and against their callers once those are known.
    pub(crate) fn connect(&self, peer: IpAddr) -> Result<Pass, Error> {
        self.connections.enter(true, (!self.is_proxy(peer)).then(|| peer.into()))
    }

    pub(crate) fn connect_forwarded(&self, peer: IpAddr, caller: Address) -> Result<Pass, Error> {
        self.connections.enter(false, self.is_proxy(peer).then_some(caller))
    }

    pub(crate) fn connections(&self) -> u32 {
        self.connections.counts.lock().in_all
    }

    pub(crate) fn new_name(&self, from: Address) -> Result<(), Error> {
        let own = self.names_by_address.check_key(&from);
        allow(own, "Too many new names from your address. Try again in a few minutes.")?;
        allow(self.names.check(), "Too many new names on this server. Try again in a minute.")
    }

    pub(crate) fn table(&self, from: Address) -> Result<(), Error> {
        let own = self.tables_by_address.check_key(&from);
        allow(own, "Too many tables from your address. Try again in a minute.")
    }

    pub(crate) fn costly_call(&self, from: Address) -> Result<Pass, Error> {
        let own = self.costly_calls_by_address.check_key(&from);
        allow(own, "Too many costly calls from your address. Try again in a minute.")?;
        self.costly_calls.enter(true, Some(from))
    }

    pub(crate) fn password_attempt(&self, from: Address, player: PlayerId) -> Result<(), Error> {
        let message = "Too many password attempts. Try again in a few minutes.";
        allow(self.passwords_by_address.check_key(&from), message)?;
        allow(self.passwords_by_player.check_key(&player), message)
    }

    pub(crate) fn chat(&self, player: PlayerId) -> Result<(), Error> {
        allow(self.chat_by_player.check_key(&player), "You are chatting too fast. Wait a moment.")
    }

    pub(crate) fn hall_chat(&self) -> Result<(), Error> {
        allow(self.hall_chat.check(), "The hall is too loud just now. Wait a moment.")
    }

    /// Forgets everyone whose allowance is full again.
    pub(crate) fn sweep(&self) {
        for limiter in [
            &self.names_by_address,
            &self.tables_by_address,
            &self.costly_calls_by_address,
            &self.passwords_by_address,
        ] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
        for limiter in [&self.passwords_by_player, &self.chat_by_player] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

fn allow<E>(verdict: Result<(), E>, message: &str) -> Result<(), Error> {
    verdict.map_err(|_| Error::new(ErrorCode::RateLimited, message))
}

/// Counts things that are held for a while.
struct Occupancy {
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
pub(crate) struct Pass {
    occupancy: Arc<Occupancy>,
    in_all: bool,
    address: Option<Address>,
}

impl Occupancy {
    fn new(what: &'static str, most_in_all: u32, most_by_address: u32) -> Arc<Self> {
        Arc::new(Self { what, most_in_all, most_by_address, counts: Mutex::default() })
    }

    fn enter(self: &Arc<Self>, in_all: bool, address: Option<Address>) -> Result<Pass, Error> {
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
        Ok(Pass { occupancy: self.clone(), in_all, address })
    }
}

impl Drop for Pass {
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

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn caller(peer: &str, forwarded: &str) -> String {
        let config = Config::parse_from(["server", "--trusted-proxies", "127.0.0.1, 127.1.0.0/16"]);
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            forwarded.parse().unwrap(),
        )]);
        Gate::new(&config).caller(peer.parse().unwrap(), &headers).to_string()
    }

    #[test]
    fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
        assert_eq!(caller("127.0.0.1", "192.0.2.7"), "192.0.2.7");
        assert_eq!(caller("127.0.0.2", "192.0.2.7"), "127.0.0.2");
    }

    #[test]
    fn what_the_caller_wrote_before_the_proxies_is_ignored() {
        assert_eq!(caller("127.0.0.1", "192.0.2.1, 192.0.2.7, 127.1.2.3"), "192.0.2.7");
        assert_eq!(caller("127.0.0.1", "192.0.2.1, nonsense"), "127.0.0.1");
    }

    #[test]
    fn an_ipv6_network_is_one_address() {
        assert_eq!(caller("127.0.0.1", "2001:db8:1:2:3:4:5:6"), "2001:db8:1:2::");
    }
}
