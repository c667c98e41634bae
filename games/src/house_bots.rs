//! The house bots as players: their names and ids, which are the same on every server.

use tiltyard_protocol::{BotLevel, PlayerId, Seat, SeatedPlayer};

pub const LEVELS: [(BotLevel, &str); 3] =
    [(BotLevel::Easy, "Easy Bot"), (BotLevel::Normal, "Normal Bot"), (BotLevel::Hard, "Hard Bot")];
/// How many bots of one level a table can hold.
const OF_A_LEVEL: usize = 8;
/// All but the last two digits.
const ID: &str = "00000000-0000-7000-8000-00000000b0";

/// The table's bot number `ordinal` (from 0) of this level, or `None` if there is no such bot.
pub fn bot(level: BotLevel, ordinal: usize, seat: Seat) -> Option<SeatedPlayer> {
    let rank = LEVELS.iter().position(|(known, _)| *known == level)?;
    let name = match ordinal {
        0 => LEVELS[rank].1.to_owned(),
        1..OF_A_LEVEL => format!("{} {}", LEVELS[rank].1, ordinal + 1),
        _ => return None,
    };
    let id: PlayerId = format!("{ID}{rank}{ordinal}").parse().ok()?;
    Some(SeatedPlayer { seat, id, name, bot: Some(level), ..Default::default() })
}

/// The one of this level that sits down after these players.
pub fn after(seated: &[SeatedPlayer], level: BotLevel, seat: Seat) -> Option<SeatedPlayer> {
    bot(level, seated.iter().filter(|player| player.bot == Some(level)).count(), seat)
}

pub fn all() -> impl Iterator<Item = SeatedPlayer> {
    let of_level = |(level, _)| (0..OF_A_LEVEL).filter_map(move |n| bot(level, n, Seat(0)));
    LEVELS.into_iter().flat_map(of_level)
}

pub fn is_one(player: PlayerId) -> bool {
    player.to_string().starts_with(ID)
}
