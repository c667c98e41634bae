//! Who may do how much: the limits for one address, one name, and the server in all.

mod address;
mod allowance;
mod budget;
mod chat;
mod occupancy;
mod rate;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use tiltyard_protocol::PlayerId;
use tiltyard_protocol::server::Error;

pub(crate) use self::address::{Address, is_forwarded};
pub(crate) use self::allowance::Allowance;
pub(crate) use self::budget::{AddressBudget, Budget, Excess, ReadingTurn};
use self::budget::{Budgets, FEWEST_CONNECTIONS};
use self::chat::ChatLimits;
use self::occupancy::Occupancy;
pub(crate) use self::occupancy::{Peer, Permit};
use self::rate::Rate;
use crate::base::settings::Settings;

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);

pub(crate) struct Limiter {
    trusted_proxies: Vec<IpNet>,
    budgets: Budgets,
    connections: Arc<Occupancy>,
    screens: Arc<Occupancy>,
    costly_calls: Arc<Occupancy>,
    names: Rate<()>,
    names_by_address: Rate<Address>,
    costly_calls_by_address: Rate<Address>,
    passwords_by_address: Rate<Address>,
    passwords_by_player: Rate<PlayerId>,
    pub(crate) tables: Rate<Address>,
    pub(crate) challenges: Rate<PlayerId>,
    /// Tries, refused ones too. The store has the limits on reports that are kept.
    pub(crate) reports: Rate<Address>,
    pub(crate) new_tournaments: Rate<Address>,
    /// Twice the pace at which the editor saves.
    pub(crate) village_saves: Rate<PlayerId>,
    pub(crate) ghost_changes: Rate<PlayerId>,
    pub(crate) alert_changes: Rate<PlayerId>,
    pub(crate) chat: ChatLimits,
}

impl Limiter {
    pub(crate) fn new(Settings { limits, trusted_proxies, .. }: &Settings) -> Self {
        let guessing = "Too many password attempts. Try again in a few minutes.";
        let (costly, attempts) = (limits.costly_calls.get(), limits.password_attempts);
        let (in_all, each) = (limits.connections.get(), limits.connections_per_address.get());
        Self {
            trusted_proxies: trusted_proxies.clone(),
            budgets: Budgets::new(limits),
            connections: Occupancy::new("connections", in_all, each),
            screens: Occupancy::new(
                "visitors over SSH",
                limits.screens,
                each.max(FEWEST_CONNECTIONS) / 2,
            ),
            costly_calls: Occupancy::new("costly calls at once", costly, costly.div_ceil(2)),
            names: Rate::new(
                limits.names_per_hour,
                HOUR,
                "Too many new names on this server. Try again in a minute.",
            ),
            names_by_address: Rate::new(
                limits.address_names_per_hour,
                HOUR,
                "Too many new names from your address. Try again in a few minutes.",
            ),
            costly_calls_by_address: Rate::new(
                limits.address_costly_calls_per_minute,
                MINUTE,
                "Too many costly calls from your address. Try again in a minute.",
            ),
            passwords_by_address: Rate::new(
                attempts.get().saturating_mul(4),
                10 * MINUTE,
                guessing,
            ),
            passwords_by_player: Rate::new(attempts, 10 * MINUTE, guessing),
            tables: Rate::new(
                limits.address_tables_per_minute,
                MINUTE,
                "Too many tables from your address. Try again in a minute.",
            ),
            challenges: Rate::new(6_u32, MINUTE, "Too many challenges. Wait a moment."),
            reports: Rate::new(
                60_u32,
                MINUTE,
                "Too many reports from your address. Wait a moment.",
            ),
            new_tournaments: Rate::new(
                30_u32,
                HOUR,
                "Too many tournaments from your address. Try again in a few minutes.",
            ),
            village_saves: Rate::new(
                40_u32,
                10 * SECOND,
                "Too many saves of a village. Wait a moment.",
            ),
            ghost_changes: Rate::new(
                10_u32,
                10 * SECOND,
                "Too many changes to your ghost. Wait a moment.",
            ),
            alert_changes: Rate::new(
                20_u32,
                10 * SECOND,
                "Too many changes to your alerts. Wait a moment.",
            ),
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
            self.address_budget(peer.into()).begin_connection().await;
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

    pub(crate) fn address_budget(&self, from: Address) -> Arc<AddressBudget> {
        self.budgets.of_address(from)
    }

    pub(crate) fn new_name(&self, from: Address) -> Result<(), Error> {
        self.names_by_address.take(from)?;
        self.names.take(())
    }

    pub(crate) fn costly_call(&self, from: Address) -> Result<Permit, Error> {
        self.costly_calls_by_address.take(from)?;
        self.costly_calls.enter(true, Some(from))
    }

    pub(crate) fn password_attempt(&self, from: Address, player: PlayerId) -> Result<(), Error> {
        self.passwords_by_address.take(from)?;
        self.passwords_by_player.take(player)
    }

    /// Forgets everyone whose budget is full again.
    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(MINUTE).await;
            self.budgets.sweep();
        }
    }
}
