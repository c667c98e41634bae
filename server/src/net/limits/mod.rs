//! Who may do how much: the limits for one address, one name, and the server in all.

mod address;
mod allowance;
mod budget;
mod chat;
mod occupancy;

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId};

pub(crate) use self::address::{Address, Peer, is_forwarded};
pub(crate) use self::allowance::Allowance;
use self::budget::Budgets;
pub(crate) use self::budget::{AddressBudget, Budget, Excess};
use self::chat::ChatLimits;
use self::occupancy::Occupancy;
pub(crate) use self::occupancy::Permit;
use crate::base::settings::Settings;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
const CHALLENGES_A_MINUTE: NonZeroU32 = NonZeroU32::new(6).unwrap();
const TOURNAMENTS_AN_HOUR: NonZeroU32 = NonZeroU32::new(30).unwrap();
/// Twice the pace at which the editor saves.
const VILLAGES_IN_TEN_SECONDS: NonZeroU32 = NonZeroU32::new(40).unwrap();
const FOUR: NonZeroU32 = NonZeroU32::new(4).unwrap();

pub(crate) struct Limiter {
    trusted_proxies: Vec<IpNet>,
    budgets: Budgets,
    connections: Arc<Occupancy>,
    screens: Arc<Occupancy>,
    costly_calls: Arc<Occupancy>,
    names: DefaultDirectRateLimiter,
    names_by_address: DefaultKeyedRateLimiter<Address>,
    tables_by_address: DefaultKeyedRateLimiter<Address>,
    costly_calls_by_address: DefaultKeyedRateLimiter<Address>,
    passwords_by_address: DefaultKeyedRateLimiter<Address>,
    passwords_by_player: DefaultKeyedRateLimiter<PlayerId>,
    challenges_by_player: DefaultKeyedRateLimiter<PlayerId>,
    villages_by_player: DefaultKeyedRateLimiter<PlayerId>,
    tournaments_by_address: DefaultKeyedRateLimiter<Address>,
    pub(crate) chat: ChatLimits,
}

/// `count` at once, coming back evenly over `period`.
fn quota(count: NonZeroU32, period: Duration) -> Quota {
    Quota::with_period(period / count.get()).unwrap_or(Quota::per_second(count)).allow_burst(count)
}

impl Limiter {
    pub(crate) fn new(Settings { limits, trusted_proxies, .. }: &Settings) -> Self {
        let password_period = 10 * MINUTE;
        let (costly, attempts) = (limits.costly_calls.get(), limits.password_attempts);
        let (in_all, each) = (limits.connections.get(), limits.connections_per_address.get());
        Self {
            trusted_proxies: trusted_proxies.clone(),
            budgets: Budgets::new(limits),
            connections: Occupancy::new("connections", in_all, each),
            screens: Occupancy::new(
                "visitors in a browser or over SSH",
                limits.screens,
                each.max(512) / 2,
            ),
            costly_calls: Occupancy::new("costly calls at once", costly, costly.div_ceil(2)),
            names: RateLimiter::direct(quota(limits.names_per_hour, HOUR)),
            names_by_address: RateLimiter::keyed(quota(limits.address_names_per_hour, HOUR)),
            tables_by_address: RateLimiter::keyed(quota(limits.address_tables_per_minute, MINUTE)),
            costly_calls_by_address: RateLimiter::keyed(quota(
                limits.address_costly_calls_per_minute,
                MINUTE,
            )),
            passwords_by_address: RateLimiter::keyed(quota(
                attempts.saturating_mul(FOUR),
                password_period,
            )),
            passwords_by_player: RateLimiter::keyed(quota(attempts, password_period)),
            challenges_by_player: RateLimiter::keyed(quota(CHALLENGES_A_MINUTE, MINUTE)),
            villages_by_player: RateLimiter::keyed(quota(VILLAGES_IN_TEN_SECONDS, MINUTE / 6)),
            tournaments_by_address: RateLimiter::keyed(quota(TOURNAMENTS_AN_HOUR, HOUR)),
            chat: ChatLimits::new(limits.chat_lines),
        }
    }

    /// A proxy's connections count in all here, and against their callers once those are known.
    pub(crate) fn connect(&self, ip: IpAddr) -> Result<Peer, Error> {
        let permit = self.connections.enter(true, (!self.is_proxy(ip)).then(|| ip.into()))?;
        Ok(Peer { ip, _permit: permit.into() })
    }

    /// A connection counts whether or not it makes a request. A proxy's count by their requests.
    pub(crate) async fn pace_connection(&self, peer: IpAddr) {
        if !self.is_proxy(peer) {
            self.http_budget(peer.into()).begin_connection().await;
        }
    }

    /// For a caller behind a proxy.
    pub(crate) fn connect_forwarded(&self, peer: IpAddr, caller: Address) -> Result<Permit, Error> {
        self.connections.enter(false, self.is_proxy(peer).then_some(caller))
    }

    pub(crate) fn connections(&self) -> u32 {
        self.connections.in_all()
    }

    pub(crate) fn screen(&self, from: Address) -> Result<Permit, Error> {
        self.screens.enter(true, Some(from))
    }

    pub(crate) fn screens(&self) -> u32 {
        self.screens.in_all()
    }

    /// For a connection, before it has a name and after.
    pub(crate) fn budget(&self, from: Address, player: Option<PlayerId>) -> Budget {
        self.budgets.of(from, player)
    }

    pub(crate) fn http_budget(&self, from: Address) -> Arc<AddressBudget> {
        self.budgets.of_address(from)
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

    pub(crate) fn challenge(&self, player: PlayerId) -> Result<(), Error> {
        allow(self.challenges_by_player.check_key(&player), "Too many challenges. Wait a moment.")
    }

    pub(crate) fn village(&self, player: PlayerId) -> Result<(), Error> {
        allow(
            self.villages_by_player.check_key(&player),
            "Too many saves of a village. Wait a moment.",
        )
    }

    pub(crate) fn tournament(&self, from: Address) -> Result<(), Error> {
        let own = self.tournaments_by_address.check_key(&from);
        allow(own, "Too many tournaments from your address. Try again in a few minutes.")
    }

    pub(crate) fn costly_call(&self, from: Address) -> Result<Permit, Error> {
        let own = self.costly_calls_by_address.check_key(&from);
        allow(own, "Too many costly calls from your address. Try again in a minute.")?;
        self.costly_calls.enter(true, Some(from))
    }

    pub(crate) fn password_attempt(&self, from: Address, player: PlayerId) -> Result<(), Error> {
        let message = "Too many password attempts. Try again in a few minutes.";
        allow(self.passwords_by_address.check_key(&from), message)?;
        allow(self.passwords_by_player.check_key(&player), message)
    }

    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(MINUTE).await;
            self.sweep();
        }
    }

    /// Forgets everyone whose allowance is full again.
    fn sweep(&self) {
        self.budgets.sweep();
        self.chat.sweep();
        forget_idle([
            &self.passwords_by_player,
            &self.challenges_by_player,
            &self.villages_by_player,
        ]);
        forget_idle([
            &self.names_by_address,
            &self.tables_by_address,
            &self.tournaments_by_address,
            &self.costly_calls_by_address,
            &self.passwords_by_address,
        ]);
    }
}

fn forget_idle<K: Clone + Eq + Hash, const N: usize>(limiters: [&DefaultKeyedRateLimiter<K>; N]) {
    for limiter in limiters {
        limiter.retain_recent();
        limiter.shrink_to_fit();
    }
}

fn allow<E>(verdict: Result<(), E>, message: &str) -> Result<(), Error> {
    verdict.map_err(|_| Error::new(ErrorCode::RateLimited, message))
}
