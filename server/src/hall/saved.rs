//! What a hall saves of its players' places, for the hall that follows it after a restart, or on
//! another node. Seats are not in it, since each match is saved by itself.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiltyard_games::Mode;
use tiltyard_protocol::{MatchId, Object, Player, PlayerId, SeatedPlayer};
use tokio::time::Instant;

use super::place::{Away, LastMatch, Place, RESULT_KEPT, TIME_TO_RETURN, Ticket};
use super::table::Table;
use super::{Hall, State, code};

/// The latest are saved.
const MOST_RESULTS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    tables: Vec<SavedTable>,
    queue: Vec<SavedTicket>,
    /// Those whose tables do not carry over. Release 0.2.0 saved it as `for_answers`.
    #[serde(alias = "for_answers")]
    to_tell: Vec<PlayerId>,
    /// Each with whether it is a tournament's. No rematch carries over.
    results: Vec<(MatchId, PlayerId, bool)>,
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
struct SavedTicket {
    /// Release 0.2.0 saved the whole player. Only its id is read.
    player: Player,
    mode: [String; 2],
    rating: Option<i32>,
    takes_programs: bool,
    keep: bool,
}

fn names(mode: Mode) -> [String; 2] {
    [mode.game().into(), mode.name().into()]
}

impl Hall {
    /// As JSON. Open tables and queues carry over only `with_waits`, which is for a hall whose
    /// players stay connected to other nodes.
    pub(crate) fn save(&self, with_waits: bool) -> String {
        let (state, mut saved) = (self.state.lock(), Saved::default());
        for (id, position) in state.places.all() {
            match &position.place {
                Place::Hall | Place::Seat(..) => {}
                Place::Result(last) => saved.results.push((last.id, id, last.is_of_tournament)),
                Place::Table(code) => {
                    match state.tables.get(*code).filter(|it| with_waits && it.is_open()) {
                        Some(table) if table.host() == Some(id) => {
                            saved.tables.push(save_table(table, position.away))
                        }
                        Some(_) => {}
                        None => saved.to_tell.push(id),
                    }
                }
                Place::Rematch(_) | Place::ClosedTable => saved.to_tell.push(id),
            }
            if let Some(Ticket { mode, rating, takes_programs, keep, .. }) =
                position.ticket.filter(|_| with_waits)
            {
                let player = Player { id, ..Player::default() };
                saved.queue.push(SavedTicket {
                    player,
                    mode: names(mode),
                    rating,
                    takes_programs,
                    keep,
                });
            }
        }
        drop(state);
        saved.results.sort_by_key(|(id, ..)| Reverse(*id));
        saved.results.truncate(MOST_RESULTS);
        serde_json::to_string(&saved).unwrap_or_default()
    }

    /// Before anyone comes in, and after the matches are known.
    pub(crate) fn restore(&self, json: &str) {
        let Saved { tables, queue, to_tell, results } =
            serde_json::from_str(json).unwrap_or_default();
        let state = &mut *self.state.lock();
        tables.into_iter().for_each(|table| _ = state.restore_table(table));
        for player in to_tell {
            state.await_return(player, Place::ClosedTable, state.tables.host_timeout());
        }
        for (id, player, is_of_tournament) in results {
            let last = Arc::new(LastMatch { id, is_of_tournament, rematch: None });
            state.await_return(player, Place::Result(last), RESULT_KEPT);
        }
        for SavedTicket { player, mode: [game, mode], rating, takes_programs, keep } in queue {
            if let Ok(mode) = state.catalog.find(&game, &mode)
                && (keep || state.places.seat(player.id).is_none())
            {
                let away =
                    state.places.get(player.id).away.unwrap_or(Away::for_up_to(TIME_TO_RETURN));
                state.places.set_ticket(
                    player.id,
                    Some(Ticket { mode, rating, takes_programs, keep, since: Instant::now() }),
                );
                state.places.set_away(player.id, Some(away));
            }
        }
    }
}

fn save_table(table: &Table, host_away: Option<Away>) -> SavedTable {
    SavedTable {
        code_and_pass: table.invitation(),
        mode: names(table.mode),
        options: table.options.clone(),
        chairs: table.chairs.clone(),
        kept_until: host_away
            .map(|away| (Timestamp::now() + (away.until - Instant::now())).as_second()),
    }
}

impl State {
    /// A seat is newer than anything that was saved.
    fn await_return(&mut self, player: PlayerId, place: Place, time: Duration) {
        if self.places.seat(player).is_none() {
            self.go(player, place);
            self.places.set_away(player, Some(Away::for_up_to(time)));
        }
    }

    fn restore_table(&mut self, saved: SavedTable) -> Option<()> {
        let SavedTable { code_and_pass, mode: [game, mode], options, chairs, kept_until } = saved;
        let ((code, pass), mode) =
            (code::parse(&code_and_pass)?, self.catalog.find(&game, &mode).ok()?);
        let table = Table { pass, ..Table::new(code, mode, options, chairs) };
        if table.players().any(|player| self.places.seat(player.id).is_some()) {
            return None;
        }
        let left = kept_until.and_then(|at| (at - Timestamp::now().as_second()).try_into().ok());
        let time = TIME_TO_RETURN.max(Duration::from_secs(left.unwrap_or(0)));
        table.players().for_each(|player| self.await_return(player.id, Place::Table(code), time));
        self.settle(table);
        Some(())
    }
}
