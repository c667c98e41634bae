//! Who may do how much: the limits for one address, one name, and the server in all.

mod address;
mod allowance;
mod budget;
mod occupancy;

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId};

pub(crate) use self::address::Address;
pub(crate) use self::allowance::Allowance;
use self::budget::Budgets;
pub(crate) use self::budget::{AddressBudget, Budget, Excess};
use self::occupancy::Occupancy;
pub(crate) use self::occupancy::Permit;
use crate::settings::Settings;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// Each line of hall chat is sent to everyone there, so the hall has a limit of its own.
const HALL_LINES_IN_5_SECONDS: NonZeroU32 = NonZeroU32::new(50).unwrap();
const FOUR: NonZeroU32 = NonZeroU32::new(4).unwrap();

pub(crate) struct Limiter {
    trusted_proxies: Vec<IpNet>,
    budgets: Budgets,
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
fn quota(count: NonZeroU32, period: Duration) -> Quota {
    Quota::with_period(period / count.get()).unwrap_or(Quota::per_second(count)).allow_burst(count)
}

impl Limiter {
    pub(crate) fn new(Settings { limits, trusted_proxies, .. }: &Settings) -> Self {
        let (chat_period, password_period) = (Duration::from_secs(5), 10 * MINUTE);
        let (costly, attempts) = (limits.costly_calls.get(), limits.password_attempts);
        let (in_all, each) = (limits.connections.get(), limits.connections_per_address.get());
        Self {
            trusted_proxies: trusted_proxies.clone(),
            budgets: Budgets::new(limits),
            connections: Occupancy::new("connections", in_all, each),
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
            chat_by_player: RateLimiter::keyed(quota(limits.chat_lines, chat_period)),
            hall_chat: RateLimiter::direct(quota(HALL_LINES_IN_5_SECONDS, chat_period)),
        }
    }

    /// A proxy's connections count in all here, and against their callers once those are known.
    pub(crate) fn connect(&self, peer: IpAddr) -> Result<Permit, Error> {
        self.connections.enter(true, (!self.is_proxy(peer)).then(|| peer.into()))
    }

    /// A connection counts whether or not it makes a request. A proxy's count by their requests.
    pub(crate) async fn pace_connection(&self, peer: IpAddr) {
        if !self.is_proxy(peer) {
            self.http_budget(peer.into()).begin_connection().await;
        }
    }

    pub(crate) fn connect_forwarded(&self, peer: IpAddr, caller: Address) -> Result<Permit, Error> {
        self.connections.enter(false, self.is_proxy(peer).then_some(caller))
    }

    pub(crate) fn connections(&self) -> u32 {
        self.connections.in_all()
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

    pub(crate) fn chat(&self, player: PlayerId) -> Result<(), Error> {
        allow(self.chat_by_player.check_key(&player), "You are chatting too fast. Wait a moment.")
    }

    pub(crate) fn hall_chat(&self) -> Result<(), Error> {
        allow(self.hall_chat.check(), "The hall is too loud just now. Wait a moment.")
    }

    /// Forgets everyone whose allowance is full again.
    pub(crate) fn sweep(&self) {
        self.budgets.sweep();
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
