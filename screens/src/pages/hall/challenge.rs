//! Choosing whom to challenge, and to what.

use tiltyard_protocol::client::Challenge;
use tiltyard_protocol::http::ReplayPage;
use tiltyard_protocol::{ErrorCode, Name, wording};

use super::table::AtTable;
use crate::games::{MODES, all_hooks};
use crate::ui::prelude::*;

pub(crate) struct ChallengeForm {
    /// The one whom the player came to challenge.
    named: Option<String>,
    recent: Query<ReplayPage>,
    /// Among the games for two.
    game: usize,
    rated: bool,
    cursor: Cursor,
}

fn games() -> Vec<&'static Listing> {
    MODES.iter().map(|entry| entry.listing).filter(|listing| listing.seats.1 >= 2).collect()
}

impl ChallengeForm {
    pub(crate) fn open(named: Option<&str>, mode: &str, context: &mut Context) -> Go {
        let Some(own) = context.account.player() else { return Go::Stay };
        let path = recent_replays_path(&own.name);
        Go::open(Self {
            named: named.map(str::to_owned),
            recent: Query::new(path, context),
            game: games().iter().position(|listing| listing.mode == mode).unwrap_or(0),
            rated: false,
            cursor: Cursor::default(),
        })
    }

    fn is_loading(&self) -> bool {
        matches!(*self.recent, Loading::Waiting)
    }

    /// Each with a note. Recent opponents come first, then whoever else is free.
    fn candidates(&self, context: &Context) -> Vec<(String, &'static str)> {
        let hall = &context.hall;
        let replays = self.recent.ready().into_iter().flat_map(|page| &page.replays);
        let met =
            replays.flat_map(|replay| &replay.players).filter(|it| it.bot.is_none() && !it.deleted);
        // On a busy server the hall lists only some of those who are here.
        let may_be_here = |name: &&String| {
            hall.online.contains(name) || hall.online.len() < hall.online_count as usize
        };
        let met = met.map(|player| &player.name).filter(may_be_here);
        let named = self.named.iter().map(|name| (name, ""));
        let names = named.chain(met.map(|name| (name, "a recent opponent")));
        let mut seen = vec![Name::key_of(context.account.name())];
        let mut candidates = Vec::new();
        // The others wait for the recent opponents, so that the cursor starts on the first of those.
        let others = hall.online.iter().filter(|_| !self.is_loading());
        for (name, note) in names.chain(others.map(|name| (name, ""))) {
            let is_playing =
                hall.matches.iter().flat_map(|live| &live.players).any(|it| it.name == *name);
            let key = Name::key_of(name);
            if !seen.contains(&key) {
                seen.push(key);
                candidates.push((name.clone(), if is_playing { "in a match" } else { note }));
            }
        }
        candidates
    }
}

impl Page for ChallengeForm {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let (candidates, listing) = (self.candidates(context), games()[self.game]);
        if let Some((to, _)) = self.cursor.chosen(&candidates).cloned() {
            let (game, mode) = (listing.game.into(), listing.mode.into());
            let challenge = Challenge { to, game, mode, rated: self.rated, ..Default::default() };
            keys.on(Key::Enter, "challenge", |_, it| it.send(ClientMessage::Challenge(challenge)));
        }
        let count = candidates.len();
        keys.row(Cursor::keys("player"), move |page, by, _| page.cursor.step(by, count));
        let others = cycle_keys([Arrow::Left, Arrow::Right], "game", self.game, games().len());
        keys.row(others, |page, game, _| (page.game, page.rated) = (game, false));
        if listing.is_rated() {
            keys.on('r', "rated", |page, _| page.rated ^= true);
        }
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.recent]
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Table(table) => Some(Go::Replace(Box::new(AtTable(table.clone())))),
            ServerMessage::Error(error) if error.code == ErrorCode::NotFound => {
                let (absent, _) = self.cursor.chosen(&self.candidates(context))?.clone();
                let stand_in = all_hooks().find_map(|hooks| hooks.stand_in(&absent))?;
                Some(Dialog::ask("Not here", &error.message, [stand_in]))
            }
            _ => None,
        }
    }

    fn pass_time(&mut self, context: &mut Context) {
        self.cursor.follow(&self.candidates(context), |(name, _)| name.clone());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (inside, listing) =
            (paint::padded_panel(buffer, area, "Challenge a player"), games()[self.game]);
        let terms = match (listing.is_rated(), self.rated) {
            (_, true) => ", rated if they agree",
            (true, _) => ", not rated",
            _ => "",
        };
        let heading = vec![Span::styled(listing.title, palette::GOLD.bold()), terms.into()];
        paint::put(buffer, inside, 0, 0, heading);
        let candidates = self.candidates(context);
        if candidates.is_empty() && !self.is_loading() {
            paint::put(buffer, inside, 0, 2, "Nobody else is here. Invite a friend from the hall.");
        }
        let rows = Rect { y: inside.y + 2, height: inside.height - 2, width: 60, ..inside };
        self.cursor.draw(&candidates, rows, buffer, |(name, note)| {
            let name = name.clone() + wording::mark(context.hall.programs.contains(name));
            format!("{} {note}", paint::pad(&name, 36))
        });
    }
}
