//! The choices for a new tournament.

use tiltyard_protocol::tournament::{CreateTournament, Format, NAME_LENGTH};

use super::standings::Standings;
use crate::games::MODES;
use crate::ui::prelude::*;

/// In minutes. The usual one comes first.
const LENGTHS: [u16; 7] = [15, 20, 30, 45, 60, 5, 10];
const DELAYS: [u16; 8] = [2, 5, 10, 30, 60, 180, 1440, 0];

pub(super) struct TournamentForm {
    name: Field,
    game: usize,
    format: usize,
    delay: usize,
    /// The name of the tournament that has been asked for, until the hall answers.
    sent_name: Option<String>,
    problem: String,
}

fn games() -> Vec<&'static Listing> {
    MODES.iter().map(|entry| entry.listing).filter(|it| it.is_versus && it.has_queue()).collect()
}

/// Each format, with its length in minutes if it is timed.
fn formats() -> Vec<(Format, Option<u16>)> {
    let mut all = Vec::from(LENGTHS.map(|minutes| (Format::Timed, Some(minutes))));
    all.splice(1..1, [(Format::Knockout, None), (Format::RoundRobin, None)]);
    all
}

impl TournamentForm {
    pub(super) fn new(context: &Context) -> Self {
        let name = context.account.player().map(|own| format!("{}'s cup", own.name));
        let name = Field::new(&name.unwrap_or_default(), NAME_LENGTH);
        Self { name, game: 0, format: 0, delay: 0, sent_name: None, problem: String::new() }
    }

    fn create(&mut self, context: &mut Context) {
        if self.sent_name.is_none() {
            self.sent_name = Some(self.name.text().trim().to_owned());
            let (format, minutes) = formats()[self.format];
            context.send(ClientMessage::CreateTournament(CreateTournament {
                name: self.name.text().to_owned(),
                game: games()[self.game].game.into(),
                mode: games()[self.game].mode.into(),
                format: Some(format),
                minutes: minutes.map(f64::from),
                starts_in_minutes: DELAYS[self.delay].into(),
                ..Default::default()
            }));
        }
    }
}

impl Page for TournamentForm {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.on(Key::Enter, "create", Self::create);
        keys.on(Arrow::Up, "game", |page, _| page.game = (page.game + 1) % games().len());
        keys.on(Arrow::Down, "format", |page, _| page.format = (page.format + 1) % formats().len());
        keys.on(Key::Tab, "start time", |page, _| page.delay = (page.delay + 1) % DELAYS.len());
        keys.cancel("back");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.name)
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Tournament(about) if self.sent_name.as_ref() == Some(&about.name) => {
                Some(Go::Replace(Box::new(Standings::new(about.id, context))))
            }
            ServerMessage::Error(error) => {
                (self.sent_name, self.problem) = (None, error.message.clone());
                Some(Go::Stay)
            }
            // No answer will come to what was asked before a break in the connection.
            ServerMessage::Welcome(_) => {
                self.sent_name = None;
                None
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
        let format = match formats()[self.format] {
            (_, Some(minutes)) => format!("for {minutes} minutes"),
            (format, None) => format!("as a {}", format.title().to_lowercase()),
        };
        let about = format!("{}, {format}, starting {start}.", games()[self.game].title);
        draw_form(buffer, area, "A new tournament", &about, &self.name, &self.problem);
    }
}
