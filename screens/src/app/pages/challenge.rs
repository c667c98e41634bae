//! Choosing whom to challenge, and to what.

use tiltyard_protocol::http::ReplayPage;

use super::list::{Cursor, ring};
use super::prelude::*;
use super::waiting::Waiting;
use crate::games::{GAMES, Listing};
use tiltyard_protocol::{Name, client, escape, wording};

pub(super) struct Challenge {
    /// The one whom the player came to challenge.
    named: Option<String>,
    recent: Loading<ReplayPage>,
    /// Among the games for two.
    game: usize,
    rated: bool,
    cursor: Cursor,
}

#[derive(Clone)]
pub(super) enum Action {
    Move(isize),
    Game(usize),
    Rated,
    Send(String),
    Back,
}

pub(super) fn challenge_key<A: Clone>(action: A) -> Binding<A> {
    Binding::new('g', "challenge", action)
}

fn games() -> Vec<&'static Listing> {
    GAMES.iter().map(|entry| entry.listing).filter(|listing| listing.seats.1 >= 2).collect()
}

impl Challenge {
    pub(super) fn open(named: Option<&str>, mode: &str, context: &mut Context) -> Go {
        let Some(own) = &context.session.player else { return Go::Stay };
        let path = format!("/api/v1/replays?limit=20&player={}", escape(&own.name));
        Go::open(Self {
            named: named.map(str::to_owned),
            recent: Loading::start(path, context),
            game: games().iter().position(|listing| listing.mode == mode).unwrap_or(0),
            rated: false,
            cursor: Cursor::default(),
        })
    }

    fn is_loading(&self) -> bool {
        matches!(self.recent, Loading::Waiting(_))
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
        let names = self
            .named
            .iter()
            .map(|name| (name, ""))
            .chain(met.map(|name| (name, "a recent opponent")));
        let mut seen =
            Vec::from_iter(context.session.player.iter().map(|own| Name::key_of(&own.name)));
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

impl Keyed for Challenge {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let chosen = self.cursor.chosen(&self.candidates(context)).cloned();
        let mut rows = Vec::from_iter(
            chosen.map(|(name, _)| Binding::new(Key::Enter, "challenge", Action::Send(name))),
        );
        rows.push(Cursor::keys("player", Action::Move));
        rows.push(
            ring([Arrow::Left, Arrow::Right], "game", self.game, games().len()).map(Action::Game),
        );
        rows.extend(
            games()[self.game].is_rated().then(|| Binding::new('r', "rated", Action::Rated)),
        );
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Move(by) => self.cursor.step(by, self.candidates(context).len()),
            Action::Game(game) => (self.game, self.rated) = (game, false),
            Action::Rated => self.rated ^= true,
            Action::Send(to) => {
                let Listing { game, mode, .. } = *games()[self.game];
                let challenge = client::Challenge {
                    to,
                    game: game.into(),
                    mode: mode.into(),
                    rated: self.rated,
                    ..Default::default()
                };
                context.send(ClientMessage::Challenge(challenge));
            }
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Challenge {
    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        let ServerMessage::Table(table) = message else { return None };
        Some(Go::Replace(Box::new(Waiting(table.clone()))))
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.recent.take(path, result).map(|()| Go::Stay)
    }

    fn click(&mut self, item: usize, _: &mut Context) -> Go {
        self.cursor.point_at(item);
        Go::Stay
    }

    fn pass_time(&mut self, context: &mut Context) {
        self.cursor.follow(&self.candidates(context), |(name, _)| name.clone());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (inside, listing) =
            (padded_panel(buffer, area, "Challenge a player"), games()[self.game]);
        let terms = match (listing.is_rated(), self.rated) {
            (_, true) => ", rated if they agree",
            (true, _) => ", not rated",
            _ => "",
        };
        paint::put(
            buffer,
            inside,
            0,
            0,
            vec![Span::styled(listing.title, palette::GOLD.bold()), terms.into()],
        );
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
