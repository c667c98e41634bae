//! Replays as CSV, with a row for each seat.

use std::io;

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::text::for_spreadsheet as text;
use tiltyard_protocol::{SeatOutcome, SeatedPlayer};

type Cell = fn(&ReplaySummary, &SeatedPlayer, &SeatOutcome) -> String;

const COLUMNS: [(&str, Cell); 22] = [
    ("replay", |replay, _, _| replay.id.to_string()),
    ("game", |replay, _, _| text(&replay.game)),
    ("mode", |replay, _, _| text(&replay.mode)),
    ("origin", |replay, _, _| replay.origin.to_string()),
    ("rated", |replay, _, _| replay.rated.to_string()),
    ("started_at", |replay, _, _| format!("{:.6}", replay.started_at)),
    ("ended_at", |replay, _, _| format!("{:.6}", replay.ended_at)),
    ("ticks", |replay, _, _| replay.ticks.to_string()),
    ("reason", |replay, _, _| replay.outcome.reason.to_string()),
    ("seat", |_, player, _| player.seat.0.to_string()),
    ("player", |_, player, _| text(&player.name)),
    ("player_id", |_, player, _| player.id.to_string()),
    ("bot", |_, player, _| or_blank(player.bot)),
    ("result", |_, _, seat| seat.result.to_string()),
    ("score", |_, _, seat| seat.score.to_string()),
    ("characters", |_, _, seat| text(&seat.characters.join(" "))),
    ("classes", |replay, _, seat| by_round(replay, seat, 0)),
    ("weapons", |replay, _, seat| by_round(replay, seat, 1)),
    ("armors", |replay, _, seat| by_round(replay, seat, 2)),
    ("rating_before", |_, _, seat| or_blank(seat.rating.map(|rating| rating.before))),
    ("rating_after", |_, _, seat| or_blank(seat.rating.map(|rating| rating.after))),
    ("program", |_, player, _| player.program.to_string()),
];

/// Without the byte order mark, Excel reads the file in the machine's own code page.
pub(super) fn head() -> Vec<u8> {
    format!("\u{feff}{}\r\n", COLUMNS.map(|(name, _)| name).join(",")).into()
}

pub(super) fn rows<'a>(replays: impl Iterator<Item = &'a ReplaySummary>) -> io::Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for replay in replays {
        for (player, seat) in replay.players.iter().zip(&replay.outcome.seats) {
            writer.write_record(COLUMNS.map(|(_, cell)| cell(replay, player, seat)))?;
        }
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn by_round(replay: &ReplaySummary, own: &SeatOutcome, part: usize) -> String {
    let rounds = replay.loadouts.iter().filter(|loadout| loadout.seat == own.seat);
    text(
        &rounds
            .map(|it| &[&it.class, &it.weapon, &it.armor][part][..])
            .collect::<Vec<_>>()
            .join(" "),
    )
}
