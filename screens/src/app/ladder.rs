//! What the hall suggests: the lesson to a newcomer, and then the next bot or village.

use tiltyard_protocol::client::{ClientMessage, Create};
use tiltyard_protocol::server::{Progress, Snapshot};
use tiltyard_protocol::{BotLevel, Object, Outcome};

use super::context::Context;
use super::sieges::Partner;
use crate::games::{GAMES, Listing, NINE};

pub(super) const BOTS: [BotLevel; 3] = [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard];
/// It takes the suggestion, in the hall and after a match.
pub(super) const KEY: char = 'x';
/// The mode that the lesson teaches.
const TAUGHT: (&str, &str) = ("arena", "tactical");

#[derive(Clone, Copy)]
pub(super) enum Suggestion {
    Lesson,
    Beat(BotLevel, &'static Listing),
    Village(u8, Partner),
}

impl Suggestion {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Lesson => "take the lesson",
            Self::Beat(..) => "next bot",
            Self::Village(..) => "next village",
        }
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Lesson => "New here? Learn the tactical duel in two minutes.".into(),
            Self::Village(level, _) => {
                format!("On to village {level}: {}.", NINE[usize::from(level) - 1].0)
            }
            Self::Beat(level, listing) => {
                format!("Next to beat: the {level} bot, in the {}.", listing.title.to_lowercase())
            }
        }
    }

    pub(super) fn take(self, context: &mut Context) {
        let create = match self {
            Self::Village(level, partner) => return context.besiege(level, partner),
            // With a seed it is practice, and counts for nothing.
            Self::Lesson => Create {
                game: TAUGHT.0.into(),
                mode: TAUGHT.1.into(),
                options: Some(Object::from_iter([("lesson".to_owned(), true.into())])),
                bot: Some(BotLevel::Easy),
                seed: Some("lesson".into()),
                ..Default::default()
            },
            Self::Beat(level, Listing { game, mode, .. }) => Create {
                game: game.to_string(),
                mode: mode.to_string(),
                bot: Some(level),
                ..Default::default()
            },
        };
        context.send(ClientMessage::Create(create));
    }
}

/// After one of the nine villages, beside the same bot if there was one.
pub(super) fn next_village(state: &Snapshot) -> Option<Suggestion> {
    let level = state.view.status.get("number")?.as_u64().filter(|it| *it < NINE.len() as u64)?;
    let partner =
        state.players.iter().find_map(|player| player.bot).map_or(Partner::Nobody, Partner::Bot);
    Some(Suggestion::Village(level as u8 + 1, partner))
}

pub(super) fn is_lesson(state: &Snapshot) -> bool {
    state.seat.is_some() && state.view.status.contains_key("lesson")
}

impl Context {
    fn progress_in(&self, listing: &Listing) -> Option<&Progress> {
        let mut all = self.session.progress.iter().flatten();
        all.find(|it| it.game == listing.game && it.mode == listing.mode)
    }

    pub(super) fn has_lesson(&self, listing: &Listing) -> bool {
        self.session.progress.is_some() && (listing.game, listing.mode) == TAUGHT
    }

    pub(super) fn has_beaten(&self, level: BotLevel, listing: &Listing) -> bool {
        self.progress_in(listing).is_some_and(|progress| progress.beaten.contains(&level))
    }

    /// In the mode at hand, unless its hardest bot is beaten.
    pub(super) fn suggestion(&self, at_hand: &'static Listing) -> Option<Suggestion> {
        self.session.progress.as_ref()?;
        let listings = [at_hand].into_iter().chain(GAMES.iter().map(|entry| entry.listing));
        listings.filter(|listing| listing.is_versus).find_map(|listing| {
            if self.has_lesson(listing) && self.progress_in(listing).is_none() {
                return Some(Suggestion::Lesson);
            }
            let best = BOTS.iter().rposition(|&level| self.has_beaten(level, listing));
            Some(Suggestion::Beat(*BOTS.get(best.map_or(0, |best| best + 1))?, listing))
        })
    }

    /// The server counts a result in the same way, and tells of it at the next sign-in.
    pub(super) fn note_result(&mut self, state: &Snapshot, outcome: &Outcome) -> Option<()> {
        let (all, seat) = (self.session.progress.as_mut()?, state.seat?);
        let (game, mode) = (state.game.clone(), state.mode.clone());
        let known = all.iter().position(|it| it.game == game && it.mode == mode);
        let mut progress =
            known.map_or(Progress { game, mode, ..Default::default() }, |place| all.remove(place));
        if outcome.winners.contains(&seat) && !is_lesson(state) {
            let losers = state.players.iter().filter(|it| !outcome.winners.contains(&it.seat));
            let beaten = |level: &BotLevel| {
                progress.beaten.contains(level) || losers.clone().any(|it| it.bot == Some(*level))
            };
            progress.beaten = BOTS.into_iter().filter(beaten).collect();
        }
        all.insert(0, progress);
        all.truncate(crate::bounds::LISTED);
        Some(())
    }
}
