//! The player as the hall knows them: their name, saves, settings and progress.

use tiltyard_protocol::server::{MatchInfo, Parked, Progress, Snapshot, Welcome};
use tiltyard_protocol::{Alerts, BotLevel, Listing, MatchId, Player};

use super::bounds;

#[derive(Default)]
pub(crate) struct Account {
    player: Option<Player>,
    parked: Vec<Parked>,
    has_password: bool,
    alerts: Alerts,
    progress: Vec<Progress>,
    seated: Option<Seated>,
}

/// The running match in which the player has a seat.
#[derive(Clone, Copy)]
struct Seated {
    match_id: MatchId,
    is_lesson: bool,
}

impl Account {
    pub(crate) fn welcome(&mut self, welcome: &Welcome) {
        *self = Self {
            player: welcome.player.clone(),
            parked: welcome.parked.clone(),
            has_password: welcome.has_password,
            alerts: welcome.alerts.unwrap_or_default(),
            progress: welcome.progress.clone().unwrap_or_default(),
            seated: None,
        };
    }

    /// `None` for someone who only watches.
    pub(crate) fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    pub(crate) fn name(&self) -> &str {
        self.player().map_or("", |player| &player.name)
    }

    pub(crate) fn is_moderator(&self) -> bool {
        self.player().is_some_and(|player| player.moderator)
    }

    pub(crate) fn set_player(&mut self, player: Player) {
        self.player = Some(player);
    }

    pub(crate) fn has_password(&self) -> bool {
        self.has_password
    }

    pub(crate) fn note_password(&mut self) {
        self.has_password = true;
    }

    pub(crate) fn alerts(&self) -> Alerts {
        self.alerts
    }

    pub(crate) fn set_alerts(&mut self, alerts: Alerts) {
        self.alerts = alerts;
    }

    /// The newest comes first.
    pub(crate) fn parked(&self) -> &[Parked] {
        &self.parked
    }

    pub(crate) fn is_parked(&self, id: MatchId) -> bool {
        self.parked.iter().any(|saved| saved.match_id == id)
    }

    pub(crate) fn add_parked(&mut self, saved: Parked) {
        self.parked.insert(0, saved);
        self.parked.truncate(bounds::LISTED);
    }

    pub(crate) fn note_snapshot(&mut self, snapshot: &Snapshot) {
        let id = snapshot.match_id;
        self.parked.retain(|saved| saved.match_id != id);
        self.seated =
            snapshot.seat.map(|_| Seated { match_id: id, is_lesson: self.lesson() == Some(id) });
    }

    pub(crate) fn note_info(&mut self, info: &MatchInfo) {
        if let Some(seated) = self.seated.as_mut().filter(|it| it.match_id == info.match_id) {
            seated.is_lesson = info.slot.as_deref() == Some(Self::LESSON_SLOT);
        }
    }

    pub(crate) const LESSON_SLOT: &str = "lesson";

    /// The lesson that is being taken.
    pub(crate) fn lesson(&self) -> Option<MatchId> {
        self.seated.filter(|it| it.is_lesson).map(|it| it.match_id)
    }

    /// Says whether the player's own match was `saved`. A spectator is told of that too.
    pub(crate) fn leave_seat(&mut self, saved: Option<&Parked>) -> bool {
        let own = self.seated.take().map(|it| it.match_id);
        let Some(saved) = saved.filter(|saved| own == Some(saved.match_id)) else { return false };
        self.parked
            .retain(|it| (&it.game, it.day, &it.slot) != (&saved.game, saved.day, &saved.slot));
        self.add_parked(saved.clone());
        true
    }

    /// The house bots that the player has beaten in a mode. `None` if they have never played it.
    pub(crate) fn beaten(&self, listing: &Listing) -> Option<&[BotLevel]> {
        let found =
            self.progress.iter().find(|it| it.game == listing.game && it.mode == listing.mode);
        found.map(|progress| &progress.beaten[..])
    }

    /// The server counts a result in the same way, but tells of it only in the next welcome.
    pub(crate) fn add_progress(&mut self, listing: &Listing, bots: impl Iterator<Item = BotLevel>) {
        let mut beaten = self.beaten(listing).unwrap_or_default().to_vec();
        beaten.extend(bots.filter(|bot| self.beaten(listing).is_none_or(|old| !old.contains(bot))));
        self.progress.retain(|it| it.game != listing.game || it.mode != listing.mode);
        self.progress.push(Progress {
            game: listing.game.into(),
            mode: listing.mode.into(),
            beaten,
        });
    }
}
