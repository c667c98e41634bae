//! The house bots as players: their names and ids, which are the same on every server.

use tiltyard_protocol::{BotLevel, Name, PlayerId, Seat, SeatedPlayer, build};
use unicode_security::skeleton;

const LEVELS: [(BotLevel, &str); 3] =
    [(BotLevel::Easy, "Easy Bot"), (BotLevel::Normal, "Normal Bot"), (BotLevel::Hard, "Hard Bot")];
/// How many bots of one level a table can hold.
const OF_A_LEVEL: usize = 8;

/// The table's bot number `ordinal` (from 0) of this level, or `None` if there is no such bot.
pub fn bot(level: BotLevel, ordinal: usize, seat: Seat) -> Option<SeatedPlayer> {
    let rank = LEVELS.iter().position(|(known, _)| *known == level)?;
    let name = match ordinal {
        0 => LEVELS[rank].1.to_owned(),
        1..OF_A_LEVEL => format!("{} {}", LEVELS[rank].1, ordinal + 1),
        _ => return None,
    };
    let id: PlayerId = format!("00000000-0000-7000-8000-00000000b0{rank}{ordinal}").parse().ok()?;
    Some(build!(SeatedPlayer { seat, id, name, bot: Some(level) }))
}

pub(crate) fn all() -> impl Iterator<Item = SeatedPlayer> {
    let of_level = |(level, _)| (0..OF_A_LEVEL).filter_map(move |n| bot(level, n, Seat(0)));
    LEVELS.into_iter().flat_map(of_level)
}

/// Whether the name is a house bot's, or would pass for one. Nobody is honestly named `Hard B0t`,
/// so here the likenesses among Latin letters and digits count too.
pub(crate) fn is_reserved(name: &Name) -> bool {
    let looks = |name: &str| {
        let [written, lower] = Name::looks_of(name);
        let any_case = skeleton(name).collect::<String>().to_lowercase();
        [written, lower, skeleton(&any_case).collect()]
    };
    let own = looks(name.as_str());
    let is_like = |kept: &str| looks(kept).iter().zip(&own).any(|(one, other)| one == other);
    is_like("House Bot") || all().any(|bot| is_like(&bot.name))
}
