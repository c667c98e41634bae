//! What a hall needs in order to carry on from one that ran on another node: the matches, and who
//! was waiting for what. A server that restarts alone keeps only who is to be told of a closed table.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiltyard_games::Catalog;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Object, Player, PlayerId, Seat, SeatedPlayer};
use tokio::time::Instant;

use super::{Hall, KeptTable, State, Table, Waiting, code};
use crate::matches::MatchHandle;
use crate::matches::setup::MatchSetup;

/// For those whose sockets were on the node that has gone.
const TIME_TO_RETURN: Duration = Duration::from_secs(15);

/// Those who waited in the former hall, each until when: in a queue, or else for the answer to a
/// challenge or a rematch.
pub(super) type Awaited = HashMap<PlayerId, (Option<Waiting>, Instant)>;

#[derive(Default, Serialize, Deserialize)]
struct Waits {
    tables: Vec<SavedTable>,
    queue: Vec<SavedPlace>,
    for_answers: Vec<PlayerId>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    code_and_pass: String,
    mode: [String; 2],
    options: Object,
    chairs: Vec<Option<SeatedPlayer>>,
    /// If its host is away. In seconds from 1970.
    kept_until: Option<i64>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlace {
    player: Player,
    mode: [String; 2],
    rating: Option<i32>,
    takes_programs: bool,
    keep: bool,
}

impl Hall {
    /// For a match that runs already, or is about to again. Someone who has another seat keeps that.
    pub(crate) fn enrol(&self, setup: MatchSetup, held: &[Seat]) -> Arc<MatchHandle> {
        let mut state = self.0.lock();
        let is_free =
            |it: &&SeatedPlayer| held.contains(&it.seat) && !state.seats.contains_key(&it.id);
        let seats = Vec::from_iter(setup.people().filter(is_free).map(|it| it.seat));
        state.enrol(setup, |seat| seats.contains(&seat))
    }

    /// The seats whose people have been let go from a match in which others still sit.
    pub(crate) fn seats_left(&self, setup: &MatchSetup) -> Vec<Seat> {
        let state = self.0.lock();
        let (stayed, left): (Vec<_>, Vec<_>) =
            setup.people().partition(|it| state.match_of(it.id) == Some(setup.id));
        left.iter().filter(|_| !stayed.is_empty()).map(|it| it.seat).collect()
    }

    /// As JSON.
    pub(crate) fn waits(&self) -> String {
        let (state, mut waits) = (self.0.lock(), Waits::default());
        let names = |mode: tiltyard_games::Mode| [mode.game().into(), mode.name().into()];
        for table in state.tables.values() {
            if !table.is_open() {
                waits.for_answers.extend(table.players().map(|player| player.id));
                continue;
            }
            let kept = table.players().next().and_then(|host| state.kept_tables.get(&host.id));
            let left = kept.map(|kept| kept.closes_at - Instant::now());
            waits.tables.push(SavedTable {
                code_and_pass: format!(
                    "{}{}",
                    table.code,
                    String::from_iter(table.pass.map(|it| it.to_string()))
                ),
                mode: names(table.mode),
                options: table.options.clone(),
                chairs: table.chairs.clone(),
                kept_until: left.map(|left| (Timestamp::now() + left).as_second()),
            });
        }
        let awaited = state.awaited.values().filter(|(_, until)| Instant::now() < *until);
        let queue = state.queue.iter().chain(awaited.filter_map(|(waiting, _)| waiting.as_ref()));
        waits.queue.extend(queue.map(
            |&Waiting { ref player, mode, rating, takes_programs, keep, .. }| SavedPlace {
                player: player.clone(),
                mode: names(mode),
                rating,
                takes_programs,
                keep,
            },
        ));
        serde_json::to_string(&waits).unwrap_or_default()
    }

    /// In order of id.
    pub(crate) fn at_tables(&self) -> Vec<PlayerId> {
        let state = self.0.lock();
        let seated = state.tables.values().flat_map(Table::players).filter(|it| it.bot.is_none());
        let untold = state.awaited.iter().filter(|(_, (_, until))| Instant::now() < *until);
        let mut players = Vec::from_iter(seated.map(|it| it.id).chain(untold.map(|(id, _)| *id)));
        players.sort_unstable();
        players
    }

    /// Each is told so on coming back, within the time that a table would have waited.
    pub(crate) fn note_closed_tables(&self, players: Vec<PlayerId>) {
        let mut state = self.0.lock();
        let until = Instant::now() + state.keeping;
        state.awaited.extend(players.into_iter().map(|player| (player, (None, until))));
    }

    /// Before anyone comes in, and after the matches are known.
    pub(crate) fn restore_waits(&self, json: &str, catalog: &Catalog) {
        let Waits { tables, queue, for_answers } = serde_json::from_str(json).unwrap_or_default();
        let (state, until) = (&mut *self.0.lock(), Instant::now() + TIME_TO_RETURN);
        for SavedTable { code_and_pass, mode: [game, mode], options, chairs, kept_until } in tables
        {
            let (Some((code, pass)), Ok(mode)) =
                (code::parse(&code_and_pass), catalog.find(&game, &mode))
            else {
                continue;
            };
            let table = Table { pass, ..Table::new(code, mode, options, chairs) };
            if table.players().any(|player| state.seats.contains_key(&player.id)) {
                continue;
            }
            let left =
                kept_until.and_then(|at| (at - Timestamp::now().as_second()).try_into().ok());
            let closes_at = until.max(Instant::now() + Duration::from_secs(left.unwrap_or(0)));
            for player in table.players() {
                state.kept_tables.insert(player.id, KeptTable { code, closes_at, address: None });
            }
            state.tables.insert(code, table);
        }
        state.awaited.extend(for_answers.into_iter().map(|player| (player, (None, until))));
        for SavedPlace { player, mode: [game, mode], rating, takes_programs, keep } in queue {
            let Ok(mode) = catalog.find(&game, &mode) else { continue };
            let waiting =
                Waiting { player, mode, rating, takes_programs, keep, since: Instant::now() };
            state.awaited.insert(waiting.player.id, (Some(waiting), until));
        }
    }
}

impl State {
    /// For a player who has just come in.
    pub(super) fn take_back(&mut self, player: PlayerId) {
        let awaited = self.awaited.remove(&player).filter(|(_, until)| Instant::now() < *until);
        let is_alone = self.seats.get(&player).map(|(it, _)| it.setup.solo_player().is_some());
        match (awaited, is_alone) {
            (Some((Some(waiting), _)), None) => self.queue.push(waiting),
            (Some((Some(waiting), _)), Some(true)) if waiting.keep => self.queue.push(waiting),
            (Some((None, _)), None) => {
                let message =
                    "The hall has restarted or moved, which closed your table. Ask again.";
                self.send_back(player, &Error::new(ErrorCode::TableClosed, message));
            }
            _ => {}
        }
    }
}
