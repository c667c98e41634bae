//! The archive's answers as the manual defines them, worked out from the summaries by brute force.

use std::collections::BTreeMap;

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Seat, SeatResult};

pub(super) type Filters<'a> = [(&'a str, String)];
/// Wins, losses and draws.
pub(super) type Counts = BTreeMap<Vec<String>, [u64; 3]>;

/// A seat in a round or in one turn of it, with all the values that each filter could match.
#[derive(Clone, Default)]
struct Part {
    values: BTreeMap<&'static str, Vec<String>>,
    /// 0, 1 or 2 for a win, a loss or a draw.
    result: Option<usize>,
    health: Option<u32>,
}

impl Part {
    fn set(&mut self, name: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        self.values.insert(name, values.into_iter().map(|it| it.to_string()).collect());
    }

    fn get(&self, name: &str) -> &[String] {
        self.values.get(name).map_or(&[], |values| values)
    }

    fn fits(&self, replay: &ReplaySummary, filters: &Filters) -> bool {
        filters.iter().all(|(filter, value)| match *filter {
            "since" => replay.ended_at >= value.parse().unwrap(),
            "until" => replay.ended_at < value.parse().unwrap(),
            "health_below" => self.health.is_some_and(|it| it < value.parse().unwrap()),
            _ => self.get(filter).contains(value),
        })
    }
}

fn of_seat(replay: &ReplaySummary, seat: Seat) -> Part {
    let names = |keep: &dyn Fn(Seat) -> bool| {
        let players = replay.players.iter().filter(|it| keep(it.seat) && !it.deleted);
        players.map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    let mut part = Part::default();
    part.set("player", names(&|it| it == seat));
    part.set("opponent", names(&|it| it != seat));
    part.set("winner", names(&|it| replay.outcome.winners.contains(&it)));
    part.set("game", [&replay.game]);
    part.set("mode", [&replay.mode]);
    part.set("character", replay.outcome.seats.iter().flat_map(|it| &it.characters));
    part.set("rated", [replay.rated]);
    part.set("bots", [replay.players.iter().any(|it| it.bot.is_some() || it.program)]);
    part.set("origin", [replay.origin]);
    part.set("played", [!replay.unplayed]);
    part.set("reason", [replay.outcome.reason]);
    part.set("tournament", replay.tournament);
    part.set("result", [replay.outcome.seats[seat.index()].result]);
    for (name, format) in [("day", "%F"), ("week", "%G-W%V"), ("month", "%Y-%m")] {
        part.set(name, [replay.ended_at.strftime(format)]);
    }
    part
}

fn parts(replay: &ReplaySummary, seat: Seat, of_turns: bool) -> Vec<Part> {
    let (own, mut part) = (&replay.outcome.seats[seat.index()], of_seat(replay, seat));
    if replay.game != "arena" {
        let results = [SeatResult::Win, SeatResult::Loss, SeatResult::Draw];
        part.result = results.iter().position(|it| *it == own.result);
        part.set("as", &own.characters);
        part.set("against", (replay.mode == "race").then_some("hero"));
        return if of_turns { Vec::new() } else { vec![part] };
    }
    let mut parts = Vec::new();
    for pair in replay.loadouts.chunks(2) {
        let (own, met, mut part) = (&pair[seat.index()], &pair[seat.other().index()], part.clone());
        part.set("as", [&own.class]);
        part.set("against", [&met.class]);
        part.set("weapon", [&own.weapon]);
        part.set("armor", [&own.armor]);
        for (name, it) in [("loadout", own), ("against_loadout", met)] {
            part.set(name, [format!("{}/{}/{}", it.class, it.weapon, it.armor)]);
        }
        let round = replay.rounds.iter().find(|it| it.round == own.round);
        if let Some(round) = round {
            let [own, met] = [seat, seat.other()].map(|it| &round.seats[it.index()]);
            part.result = Some(round.winner.map_or(2, |winner| usize::from(winner != seat)));
            part.health = Some(own.health).filter(|_| round.winner == Some(seat));
            part.set("map", &round.map);
            part.set("opening", own.turns.first().map(|it| &it.chosen));
            for (number, turn) in own.turns.iter().enumerate().filter(|_| of_turns) {
                let (mut part, taken) = (part.clone(), met.turns[number].damage);
                part.result =
                    Some(if turn.damage == taken { 2 } else { usize::from(turn.damage < taken) });
                part.set("move", [&turn.chosen]);
                part.set("previous_move", own.turns[..number].last().map(|it| &it.chosen));
                parts.push(part);
            }
        }
        parts.extend((!of_turns).then_some(part));
    }
    parts
}

fn fitting(replay: &ReplaySummary, filters: &Filters, by: &[&str]) -> Vec<Part> {
    let names = filters.iter().map(|(name, _)| name).chain(by);
    let of_turns = names.into_iter().any(|name| name.ends_with("move"));
    let parts = replay.players.iter().flat_map(|it| parts(replay, it.seat, of_turns));
    parts.filter(|part| part.fits(replay, filters)).collect()
}

/// Whether a search finds it.
pub(super) fn fits(replay: &ReplaySummary, filters: &Filters) -> bool {
    const OF_A_SEAT: &str = "player as against weapon armor loadout against_loadout result \
        health_below opening move previous_move";
    // With no other seat to be the opponent of, the name need only have had a seat.
    let has_seat = filters.iter().any(|(name, _)| OF_A_SEAT.split(' ').any(|it| it == *name));
    let named = |name| if name == "opponent" && !has_seat { "player" } else { name };
    let filters: Vec<_> =
        filters.iter().map(|(name, value)| (named(*name), value.clone())).collect();
    !fitting(replay, &filters, &[]).is_empty()
}

pub(super) fn insight(replays: &[ReplaySummary], filters: &Filters, by: &[&str]) -> Counts {
    let mut counts = Counts::new();
    for replay in replays.iter().filter(|it| !it.unplayed && it.from.is_none()) {
        for part in fitting(replay, filters, by) {
            let Some(result) = part.result else { continue };
            let mut keys = vec![Vec::new()];
            for name in by {
                let wanted = filters.iter().find(|(filter, _)| filter == name).map(|it| &it.1);
                let values = part.get(name).iter().filter(|it| wanted.is_none_or(|one| one == *it));
                let longer = |value: &String| {
                    keys.iter()
                        .map(|key| [&key[..], std::slice::from_ref(value)].concat())
                        .collect::<Vec<_>>()
                };
                keys = values.flat_map(longer).collect();
            }
            keys.into_iter().for_each(|key| counts.entry(key).or_default()[result] += 1);
        }
    }
    counts
}

/// As `statistics::served` reads them.
pub(super) fn stats(replays: &[ReplaySummary], filters: &Filters) -> BTreeMap<String, [u64; 3]> {
    let mut counts = BTreeMap::<_, [u64; 3]>::new();
    for replay in replays.iter().filter(|replay| fits(replay, filters)) {
        counts.entry(replay.mode.clone()).or_default()[0] += 1;
    }
    for by in [&["mode", "as"][..], &["mode", "as", "against"], &["mode", "as", "weapon", "armor"]]
    {
        counts
            .extend(insight(replays, filters, by).into_iter().map(|(key, it)| (key.join(" "), it)));
    }
    counts
}
