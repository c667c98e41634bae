//! What the routes ask the hall, which may be on another node.

use serde::{Deserialize, Serialize};
use serde_json::to_string;
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use super::Hall;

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
        let state = self.0.lock();
        let json = match question {
            Question::Overview => to_string(&state.overview()),
            Question::LiveMatch(id) => {
                to_string(&state.matches.get(id).map(|it| it.setup.listing()))
            }
            Question::LiveMatches(most) => to_string(&state.live_matches(*most)),
            Question::IsOnline(player) => to_string(&state.members.contains_key(player)),
            Question::Invitation { typed, home } => to_string(&state.invitation(typed, home)),
            Question::IsPass(typed) => to_string(&state.opened_by(typed).is_some()),
            Question::PlayingIn(id) => to_string(&state.playing_in(*id)),
        };
        json.unwrap_or_default()
    }
}
