//! The last hour of chat, from every place, for a report to quote. It is held only in memory.

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::{MatchId, PlayerId};

const KEPT: SignedDuration = SignedDuration::from_hours(1);
const MOST_LINES: usize = 20_000;
/// The matches that a player is remembered to have watched.
const MOST_WATCHED: usize = 8;
/// A client's history is as long, so a report has whatever its reporter can still scroll back to.
const QUOTED: usize = 100;
/// Other speakers' lines in a report.
const CONTEXT: usize = 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Room {
    Hall,
    /// With the people who have its seats.
    Match(MatchId, Vec<PlayerId>),
    Spectators(MatchId),
}

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) at: Timestamp,
    pub(crate) speaker: PlayerId,
    pub(crate) room: Room,
    pub(crate) text: String,
}

/// In each list, the oldest comes first.
#[derive(Default)]
pub(super) struct ChatLog {
    lines: Vec<Line>,
    /// Each match with when the player began to watch it, or an hour ago if that is later.
    watched: HashMap<PlayerId, Vec<(MatchId, Timestamp)>>,
}

impl ChatLog {
    pub(super) fn add(&mut self, speaker: PlayerId, room: Room, text: String) {
        if self.lines.len() == MOST_LINES {
            self.thin();
        }
        self.lines.push(Line { at: Timestamp::now(), speaker, room, text });
    }

    /// Drops a quarter of the lines. Those who have said most lose theirs first, so that a flood
    /// does not push out what someone else has said.
    fn thin(&mut self) {
        let mut later_lines: HashMap<PlayerId, usize> = HashMap::new();
        let mut ranks = Vec::from_iter(self.lines.iter().enumerate().rev().map(|(index, line)| {
            let count = later_lines.entry(line.speaker).or_default();
            *count += 1;
            (*count, Reverse(index))
        }));
        let limit = *ranks.clone().select_nth_unstable(MOST_LINES / 4 * 3).1;
        self.lines.retain(|_| ranks.pop().is_some_and(|rank| rank < limit));
    }

    pub(super) fn note_watcher(&mut self, player: PlayerId, id: MatchId) {
        let watched = self.watched.entry(player).or_default();
        if watched.iter().all(|(known, _)| *known != id) {
            watched.push((id, Timestamp::now()));
            watched.drain(..watched.len().saturating_sub(MOST_WATCHED));
        }
    }

    pub(super) fn forget_speaker(&mut self, player: PlayerId) {
        self.lines.retain(|line| line.speaker != player);
    }

    pub(super) fn forget_old(&mut self, is_running: impl Fn(MatchId) -> bool) {
        let oldest = Timestamp::now() - KEPT;
        self.lines.retain(|line| line.at > oldest);
        self.watched.retain(|_, watched| {
            // `since` stops moving when a match ends, and its last lines go an hour after that.
            for (_, since) in watched.iter_mut().filter(|(id, _)| is_running(*id)) {
                *since = (*since).max(oldest);
            }
            watched.iter().any(|(_, since)| *since > oldest - KEPT)
        });
    }

    /// The hall's chat is open to all. A match's is for those who sat in it or had begun to watch.
    fn is_open_to(&self, player: PlayerId, line: &Line) -> bool {
        let mut watched = self.watched.get(&player).into_iter().flatten();
        match &line.room {
            Room::Hall => true,
            Room::Match(_, seated) if seated.contains(&player) => true,
            Room::Match(id, _) | Room::Spectators(id) => {
                watched.any(|(watched, since)| watched == id && *since <= line.at)
            }
        }
    }

    /// The speaker's last lines that were open to the listener, each with the two before it and the
    /// one after it in the same room.
    pub(super) fn quote(&self, speaker: PlayerId, listener: PlayerId) -> Vec<Line> {
        let mut open = Vec::from_iter(
            self.lines.iter().enumerate().filter(|(_, line)| self.is_open_to(listener, line)),
        );
        open.sort_by_key(|(_, line)| &line.room);
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for room in open.chunk_by(|(_, one), (_, next)| one.room == next.room) {
            for (place, &(index, line)) in room.iter().enumerate() {
                let mut near = room[place.saturating_sub(1)..room.len().min(place + 3)].iter();
                if line.speaker == speaker {
                    own.push(index);
                } else if near.any(|(_, line)| line.speaker == speaker) {
                    others.push(index);
                }
            }
        }
        let mut quoted = [last(own, QUOTED), last(others, CONTEXT)].concat();
        quoted.sort_unstable();
        quoted.into_iter().map(|index| self.lines[index].clone()).collect()
    }
}

fn last(mut indexes: Vec<usize>, count: usize) -> Vec<usize> {
    indexes.sort_unstable();
    indexes.split_off(indexes.len().saturating_sub(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_pushes_out_only_its_own_lines() {
        let (mut log, [rude, noisy, ada]) =
            (ChatLog::default(), [(); 3].map(|()| PlayerId::generate()));
        log.add(rude, Room::Hall, "rude".into());
        (0..3 * MOST_LINES).for_each(|number| log.add(noisy, Room::Hall, number.to_string()));
        assert!(log.lines.len() <= MOST_LINES);
        assert_eq!(log.quote(rude, ada)[0].text, "rude");
        let quoted = log.quote(noisy, ada);
        assert_eq!(quoted.iter().filter(|line| line.speaker == noisy).count(), QUOTED);
        assert_eq!(quoted[quoted.len() - 1].text, (3 * MOST_LINES - 1).to_string());
    }

    #[test]
    fn a_line_goes_after_an_hour_and_a_watcher_stays_while_the_match_runs() {
        let (mut log, [rude, ada]) = (ChatLog::default(), [(); 2].map(|()| PlayerId::generate()));
        let id = MatchId::generate();
        log.watched.insert(ada, vec![(id, Timestamp::now() - 5 * KEPT)]);
        for text in ["old", "new"] {
            log.add(rude, Room::Spectators(id), text.into());
        }
        log.lines[0].at -= KEPT;
        log.forget_old(|_| true);
        log.forget_old(|_| false);
        assert_eq!(Vec::from_iter(log.quote(rude, ada).into_iter().map(|it| it.text)), ["new"]);
    }
}
