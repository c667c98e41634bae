//! The choices for a new tournament.

use tiltyard_protocol::client::CreateTournament;
use tiltyard_protocol::tournament::NAME_LENGTH;

use super::form::{self, draw_form, submit_keys};
use super::prelude::*;
use super::standings::Standings;
use crate::games::{GAMES, Listing};

/// In minutes. The usual one comes first.
const LENGTHS: [u16; 7] = [15, 20, 30, 45, 60, 5, 10];
const DELAYS: [u16; 8] = [2, 5, 10, 30, 60, 180, 1440, 0];

pub(super) struct TournamentForm {
    name: Field,
    game: usize,
    length: usize,
    delay: usize,
    is_sent: bool,
    problem: String,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Form(form::Action),
    Game,
    Length,
    Delay,
}

fn games() -> Vec<&'static Listing> {
    GAMES.iter().map(|entry| entry.listing).filter(|listing| listing.is_versus).collect()
}

impl TournamentForm {
    pub(super) fn new(context: &Context) -> Self {
        let name = context.session.player.as_ref().map(|own| format!("{}'s cup", own.name));
        let name = Field::new(&name.unwrap_or_default(), NAME_LENGTH);
        Self { name, game: 0, length: 0, delay: 0, is_sent: false, problem: String::new() }
    }
}

impl Keyed for TournamentForm {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let choices = [
            Binding::new(Arrow::Up, "game", Action::Game),
            Binding::new(Arrow::Down, "length", Action::Length),
            Binding::new(Key::Tab, "start time", Action::Delay),
        ];
        let mut rows = Vec::from_iter(
            submit_keys("create", "back").into_iter().map(|it| it.map(Action::Form)),
        );
        rows.splice(1..1, choices);
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Game => self.game = (self.game + 1) % games().len(),
            Action::Length => self.length = (self.length + 1) % LENGTHS.len(),
            Action::Delay => self.delay = (self.delay + 1) % DELAYS.len(),
            Action::Form(form::Action::Cancel) => return Go::Back,
            Action::Form(_) if std::mem::replace(&mut self.is_sent, true) => {}
            Action::Form(_) => context.send(ClientMessage::CreateTournament(CreateTournament {
                name: self.name.text().to_owned(),
                game: games()[self.game].game.into(),
                mode: games()[self.game].mode.into(),
                minutes: LENGTHS[self.length].into(),
                starts_in_minutes: DELAYS[self.delay].into(),
                ..Default::default()
            })),
        }
        Go::Stay
    }
}

impl Page for TournamentForm {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.name)
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Tournament(about)
                if self.is_sent && about.name == self.name.text().trim() =>
            {
                Some(Go::Replace(Box::new(Standings::new(about.id, context))))
            }
            ServerMessage::Error(error) => {
                (self.is_sent, self.problem) = (false, error.message.clone());
                Some(Go::Stay)
            }
            _ => None,
        }
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let start = match DELAYS[self.delay] {
            0 => "now".into(),
            minutes @ ..60 => format!("in {minutes} minutes"),
            minutes => format!("in {}", paint::count(minutes / 60, "hour")),
        };
        let about = format!(
            "{}, for {} minutes, starting {start}.",
            games()[self.game].title,
            LENGTHS[self.length]
        );
        draw_form(buffer, area, "A new tournament", &about, &self.name, &self.problem);
    }
}
