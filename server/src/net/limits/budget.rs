//! What a player and an address may have the server do. A reconnect finds it as it was left.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId, Tick};
use tokio::sync::{OnceCell, OwnedMutexGuard};
use tokio::time::Instant;

use super::allowance::Throttle;
use super::{Address, Allowance};
use crate::base::settings::Limits;

const BURST_SECONDS: u64 = 3;
/// A connection at its full rate pays for its messages this often.
const PAYMENTS_A_SECOND: u64 = 10;
/// A connection closes once this many messages have been refused for their rate.
const REFUSALS: u64 = 200;
const SNAPSHOT_BYTES: Share = Share { a_second: 128 << 10, at_once: 2 << 20 };
const RESUMED_TICKS: Share = Share { a_second: 200, at_once: 150_000 };
/// An unoptimised build draws this much more slowly.
const SLOWNESS: u64 = if cfg!(debug_assertions) { 15 } else { 1 };
/// The time spent on an SSH visitor: a twentieth of a core, and two fifths for an address.
const SCREEN_MICROS: Share = Share { a_second: 50_000 * SLOWNESS, at_once: 250_000 * SLOWNESS };
const SCREEN_MICROS_A_SHARE: Share =
    Share { a_second: 12_500 * SLOWNESS, at_once: 62_500 * SLOWNESS };
const WRONG_CODES: Share = Share { a_second: 10, at_once: 600 };
/// A person chose the entry code, so it is easier to guess than a table's.
const WRONG_ENTRIES: Share = Share { a_second: 1, at_once: 60 };
/// An address gets one player's messages for this many of its connections,
const CONNECTIONS_A_MESSAGE_SHARE: u64 = 4;
/// and one player's share of everything else for this many.
const CONNECTIONS_A_SHARE: u64 = 16;
/// Stored bytes do not go away, so an address has fewer shares of them.
const CONNECTIONS_A_STORAGE_SHARE: u64 = 32;
/// A lower limit on an address's connections does not shrink its shares.
pub(super) const FEWEST_CONNECTIONS: u32 = 512;
const HTTP_BYTES_A_SHARE: Share = Share { a_second: 256 << 10, at_once: 1 << 20 };
/// The time that the archive spends on an address: a quarter of it, and 8 s at once.
const READING_MICROS_A_SHARE: Share =
    Share { a_second: 7_800 * SLOWNESS, at_once: 250_000 * SLOWNESS };
/// The part of each reading that is not charged.
const FREE_READING: Duration = Duration::from_millis(100 * SLOWNESS);
const OPENINGS_A_SHARE: Share = Share { a_second: 32, at_once: 128 };
/// What a request costs before its answer is counted.
const REQUEST_BYTES: u64 = 8 << 10;

pub(super) struct Budgets {
    messages_a_second: u64,
    connections_an_address: u64,
    /// A player's.
    stored_bytes: Share,
    players: Mutex<HashMap<PlayerId, Arc<Allowances>>>,
    addresses: Mutex<HashMap<Address, Arc<AddressBudget>>>,
}

struct Allowances {
    messages: Allowance,
    refusals: Allowance,
    snapshot_bytes: Allowance,
    resumed_ticks: Allowance,
    screen_micros: Allowance,
    stored_bytes: Allowance,
}

pub(crate) struct AddressBudget {
    shared: Allowances,
    /// For connections with no name. Each takes one that no other holds, however much it has left.
    nameless: Mutex<Vec<Arc<Allowances>>>,
    connections: Throttle,
    http_bytes: Throttle,
    reading_micros: Allowance,
    reading_turn: Arc<tokio::sync::Mutex<()>>,
    wrong_codes: Allowance,
    wrong_entries: Allowance,
}

/// What one connection draws on.
#[derive(Clone)]
pub(crate) struct Budget {
    pub(crate) messages_a_second: u64,
    own: Arc<Allowances>,
    address: Arc<AddressBudget>,
}

pub(crate) enum Excess {
    Own,
    Address,
    /// So far beyond its own rate that the connection is to close.
    Flood,
}

/// How fast an allowance comes back, and how much of it can be spent at once.
#[derive(Clone, Copy)]
struct Share {
    a_second: u64,
    at_once: u64,
}

impl Share {
    fn times(self, count: u64) -> Allowance {
        Allowance::new(self.a_second * count, self.at_once * count)
    }
}

impl Allowances {
    fn new(
        messages_a_second: u64,
        count: u64,
        screen_micros: Share,
        stored_bytes: Allowance,
    ) -> Self {
        Self {
            messages: Allowance::new(messages_a_second, messages_a_second * BURST_SECONDS),
            refusals: Allowance::new(messages_a_second, REFUSALS),
            snapshot_bytes: SNAPSHOT_BYTES.times(count),
            resumed_ticks: RESUMED_TICKS.times(count),
            screen_micros: screen_micros.times(count),
            stored_bytes,
        }
    }

    fn is_full(&self, now: Instant) -> bool {
        let Self { messages, refusals, snapshot_bytes, resumed_ticks, screen_micros, stored_bytes } =
            self;
        [messages, refusals, snapshot_bytes, resumed_ticks, screen_micros, stored_bytes]
            .iter()
            .all(|one| one.is_full(now))
    }
}

impl Budgets {
    pub(super) fn new(limits: &Limits) -> Self {
        let stored_a_day = 1_000_000 * u64::from(limits.stored_mb_per_day.get());
        Self {
            stored_bytes: Share { a_second: stored_a_day / 86_400, at_once: stored_a_day / 24 },
            messages_a_second: limits.messages_per_second.get().into(),
            connections_an_address: FEWEST_CONNECTIONS
                .max(limits.connections_per_address.get())
                .into(),
            players: Mutex::default(),
            addresses: Mutex::default(),
        }
    }

    pub(super) fn of_address(&self, address: Address) -> Arc<AddressBudget> {
        let count = self.connections_an_address / CONNECTIONS_A_SHARE;
        let messages =
            self.connections_an_address / CONNECTIONS_A_MESSAGE_SHARE * self.messages_a_second;
        let stored =
            || self.stored_bytes.times(self.connections_an_address / CONNECTIONS_A_STORAGE_SHARE);
        let new = || AddressBudget {
            shared: Allowances::new(messages, count, SCREEN_MICROS_A_SHARE, stored()),
            nameless: Mutex::default(),
            connections: Throttle::new(OPENINGS_A_SHARE.times(count)),
            http_bytes: Throttle::new(HTTP_BYTES_A_SHARE.times(count)),
            reading_micros: READING_MICROS_A_SHARE.times(count),
            reading_turn: Arc::default(),
            wrong_codes: WRONG_CODES.times(1),
            wrong_entries: WRONG_ENTRIES.times(1),
        };
        self.addresses.lock().entry(address).or_insert_with(|| new().into()).clone()
    }

    pub(super) fn of(&self, address: Address, player: Option<PlayerId>) -> Budget {
        let (address, messages_a_second) = (self.of_address(address), self.messages_a_second);
        let new = || {
            Arc::new(Allowances::new(
                messages_a_second,
                1,
                SCREEN_MICROS,
                self.stored_bytes.times(1),
            ))
        };
        let own = match player {
            Some(player) => self.players.lock().entry(player).or_insert_with(new).clone(),
            None => {
                let mut nameless = address.nameless.lock();
                let free = nameless.iter().find(|one| Arc::strong_count(one) == 1).cloned();
                free.unwrap_or_else(|| nameless.push_mut(new()).clone())
            }
        };
        Budget { messages_a_second, own, address }
    }

    /// Forgets whoever has gone, and has all their allowance back.
    pub(super) fn sweep(&self) {
        let now = Instant::now();
        let counts = |one: &Arc<Allowances>| Arc::strong_count(one) > 1 || !one.is_full(now);
        self.players.lock().retain(|_, player| counts(player));
        self.addresses.lock().retain(|_, address| {
            address.nameless.lock().retain(counts);
            let spent = !address.shared.is_full(now)
                || !address.reading_micros.is_full(now)
                || !address.wrong_codes.is_full(now)
                || !address.wrong_entries.is_full(now)
                || [&address.connections, &address.http_bytes]
                    .iter()
                    .any(|one| !one.allowance.is_full(now));
            Arc::strong_count(address) > 1 || spent || !address.nameless.lock().is_empty()
        });
    }
}

impl AddressBudget {
    /// For a new connection, and the requests that lead back to a seat. They have a line of their
    /// own, so that a neighbour's downloads cannot cost a player a match.
    pub(crate) async fn begin_connection(&self) {
        self.connections.pass(1).await;
    }

    pub(crate) async fn begin_request(&self) {
        self.http_bytes.pass(REQUEST_BYTES).await;
    }

    /// Looks for something by its code. Only a miss is counted, so a link's previews cost nothing.
    pub(crate) fn try_code<T>(&self, find: impl FnOnce() -> Option<T>) -> Result<Option<T>, Error> {
        guess(&self.wrong_codes, find)
    }

    /// As [`Self::try_code`], for the way into a private hall.
    pub(crate) fn try_entry<T>(
        &self,
        find: impl FnOnce() -> Option<T>,
    ) -> Result<Option<T>, Error> {
        guess(&self.wrong_entries, find)
    }

    pub(crate) fn charge_answer(&self, bytes: u64) {
        self.http_bytes.allowance.charge(bytes, Instant::now());
    }
}

/// An address asks the archive one thing at a time. A request keeps the turn from its first reading
/// to its last, so that those in line hold no half-made answers.
pub(crate) struct ReadingTurn {
    address: Arc<AddressBudget>,
    held: OnceCell<OwnedMutexGuard<()>>,
}

impl ReadingTurn {
    pub(crate) fn of(address: Arc<AddressBudget>) -> Self {
        Self { address, held: OnceCell::new() }
    }

    pub(crate) fn another(&self) -> Self {
        Self::of(self.address.clone())
    }

    /// Before each reading. It also waits while the address has had too much.
    pub(crate) async fn wait(&self) {
        self.held.get_or_init(|| self.address.reading_turn.clone().lock_owned()).await;
        // Those in line came in before the answers ahead of them were charged.
        self.address.http_bytes.allowance.refill().await;
        self.address.reading_micros.refill().await;
    }

    pub(crate) async fn charge_for<T>(&self, reading: impl Future<Output = T>) -> T {
        let (start, read) = (Instant::now(), reading.await);
        let micros = start.elapsed().saturating_sub(FREE_READING).as_micros() as u64;
        self.address.reading_micros.charge(micros, Instant::now());
        read
    }
}

impl Budget {
    /// Pays for the next few messages, and says how many. That spares most of them a look at memory
    /// that is shared. What is refused costs the address nothing, so a flood silences no neighbour.
    pub(crate) fn take_messages(&self) -> Result<u64, Excess> {
        let (now, count) = (Instant::now(), self.messages_a_second.div_ceil(PAYMENTS_A_SECOND));
        let (own, shared) = (&self.own.messages, &self.address.shared.messages);
        if !own.wait(now).is_zero() {
            return Err(if self.own.refusals.take(now) { Excess::Own } else { Excess::Flood });
        }
        if !shared.wait(now).is_zero() {
            own.charge(1, now);
            return Err(Excess::Address);
        }
        own.charge(count, now);
        shared.charge(count, now);
        Ok(count)
    }

    /// Before a request that is answered with a snapshot, or the like.
    pub(crate) fn check_snapshots(&self) -> Result<(), Error> {
        self.check_own_snapshots()?;
        check(&self.address.shared.snapshot_bytes, "Your address has opened too many matches")
    }

    /// Before a return to a seat, which a neighbour must not be able to prevent.
    pub(crate) fn check_own_snapshots(&self) -> Result<(), Error> {
        check(&self.own.snapshot_bytes, "You have opened too many matches")
    }

    pub(crate) fn charge_snapshot(&self, bytes: usize) {
        for allowances in [&*self.own, &self.address.shared] {
            allowances.snapshot_bytes.charge(bytes as u64, Instant::now());
        }
    }

    /// Before anything that will be stored.
    pub(crate) fn check_storage(&self) -> Result<(), Error> {
        check(&self.own.stored_bytes, "You have stored too much here")?;
        check(&self.address.shared.stored_bytes, "Your address has stored too much here")
    }

    pub(crate) fn charge_storage(&self, bytes: usize) {
        for allowances in [&*self.own, &self.address.shared] {
            allowances.stored_bytes.charge(bytes as u64, Instant::now());
        }
    }

    /// Says how long it is until there is time to spend again.
    pub(crate) fn charge_screen(&self, busy: Duration) -> Duration {
        let now = Instant::now();
        let [own, shared] = [&*self.own, &self.address.shared].map(|allowances| {
            allowances.screen_micros.charge(busy.as_micros() as u64, now);
            allowances.screen_micros.wait(now)
        });
        own.max(shared)
    }

    /// A saved match is resumed by playing all of it again.
    pub(crate) fn resume(&self, Tick(ticks): Tick) -> Result<(), Error> {
        check(&self.own.resumed_ticks, "You have resumed too much play")?;
        check(&self.address.shared.resumed_ticks, "Your address has resumed too much play")?;
        for allowances in [&*self.own, &self.address.shared] {
            allowances.resumed_ticks.charge(ticks.into(), Instant::now());
        }
        Ok(())
    }
}

fn guess<T>(misses: &Allowance, find: impl FnOnce() -> Option<T>) -> Result<Option<T>, Error> {
    check(misses, "Your address has tried too many wrong codes")?;
    let found = find();
    misses.charge(found.is_none().into(), Instant::now());
    Ok(found)
}

fn check(allowance: &Allowance, excess: &str) -> Result<(), Error> {
    match allowance.wait(Instant::now()) {
        wait if wait.is_zero() => Ok(()),
        wait => {
            let message = format!("{excess} just now. Try again in {} s.", wait.as_secs() + 1);
            Err(Error::new(ErrorCode::RateLimited, message))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use clap::Parser;

    use super::*;
    use crate::base::settings::Settings;

    fn budgets() -> (Budgets, [Address; 2]) {
        let addresses = [1, 2].map(|last| IpAddr::from([127, 0, 0, last]).into());
        (Budgets::new(&Settings::parse_from(["server"]).limits), addresses)
    }

    fn messages(budget: &Budget) -> u64 {
        (0..).map_while(|_| budget.take_messages().ok()).sum()
    }

    #[tokio::test(start_paused = true)]
    async fn a_budget_outlasts_its_connection_until_it_is_full_again() {
        let ((budgets, [home, away]), ada) = (budgets(), Some(PlayerId::generate()));
        assert_eq!([messages(&budgets.of(home, ada)), messages(&budgets.of(home, None))], [180; 2]);
        budgets.sweep();
        assert_eq!([messages(&budgets.of(away, ada)), messages(&budgets.of(home, None))], [0; 2]);
        tokio::time::advance(Duration::from_secs(4)).await;
        budgets.sweep();
        assert_eq!((budgets.players.lock().len(), budgets.addresses.lock().len()), (0, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn many_names_share_their_address_s_budget() {
        let (budgets, [home, away]) = budgets();
        let new_player = |address| budgets.of(address, Some(PlayerId::generate()));
        assert_eq!((0..200).map(|_| messages(&new_player(home))).sum::<u64>(), 3 * 7680);
        let resumes = (0..200).filter(|_| new_player(home).resume(Tick(48_000)).is_ok());
        assert_eq!(resumes.count(), 100);
        (0..32).for_each(|_| new_player(home).charge_snapshot(3 << 20));
        assert!(new_player(home).check_snapshots().is_err());
        assert!(new_player(home).check_own_snapshots().is_ok());
        assert!(messages(&new_player(away)) == 180 && new_player(away).check_snapshots().is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn an_address_s_requests_wait_for_what_it_has_been_sent() {
        let ((budgets, [home, away]), start) = (budgets(), Instant::now());
        budgets.of_address(home).charge_answer(48 << 20);
        budgets.of_address(away).begin_request().await;
        budgets.of_address(home).begin_connection().await;
        assert_eq!(start.elapsed(), Duration::ZERO);
        budgets.of_address(home).begin_request().await;
        assert_eq!(start.elapsed().as_secs(), 2);
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_is_answered_and_charged_before_the_next_one_reads() {
        let ((budgets, [home, _]), start) = (budgets(), Instant::now());
        let readings = Mutex::new(Vec::new());
        let request = async |name| {
            let turn = ReadingTurn::of(budgets.of_address(home));
            for _ in 0..2 {
                turn.wait().await;
                turn.charge_for(tokio::task::yield_now()).await;
                readings.lock().push((name, start.elapsed().as_secs()));
            }
            budgets.of_address(home).charge_answer(48 << 20);
        };
        tokio::join!(request('a'), request('b'));
        assert_eq!(*readings.lock(), [('a', 0), ('a', 0), ('b', 2), ('b', 2)]);
    }
}
