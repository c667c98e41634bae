//! What the routes ask the hall, which may be on another node.

use serde::{Deserialize, Serialize};
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use super::{Hall, State};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Question {
    Overview,
    LiveMatch(MatchId),
    /// At most so many.
    LiveMatches(usize),
    IsOnline(PlayerId),
    Invitation {
        typed: String,
        home: String,
    },
    IsPass(String),
    PlayingIn(TournamentId),
}

impl Hall {
    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.0.lock().members.contains_key(&player)
    }

    /// As JSON.
    pub(crate) fn answer(&self, question: &Question) -> String {
        match question {
            Question::Overview => self.json(State::overview),
            Question::LiveMatch(id) => {
                self.json(|hall| hall.matches.get(id).map(|it| it.setup.listing()))
            }
            Question::LiveMatches(most) => self.json(|hall| hall.live_matches(*most)),
            Question::IsOnline(player) => self.is_online(*player).to_string(),
            Question::Invitation { typed, home } => self.json(|hall| hall.invitation(typed, home)),
            Question::IsPass(typed) => self.json(|hall| hall.opened_by(typed).is_some()),
            Question::PlayingIn(id) => self.json(|hall| hall.playing_in(*id)),
        }
    }

    /// The lock is free again before the JSON is written.
    fn json<T: Serialize>(&self, read: impl FnOnce(&State) -> T) -> String {
        let answer = read(&self.0.lock());
        serde_json::to_string(&answer).unwrap_or_default()
    }
}
