//! The pages that ask for a line of text.

use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::ServerMessage;

use super::context::Context;
use super::field::Field;
use super::keys::Key;
use super::look::prelude::*;
use super::page::{Go, Keys, Layer, Page};

/// Sends its one line in a message, and shows why if the hall refuses that.
pub(crate) struct Prompt {
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    pub(crate) verb: &'static str,
    pub(crate) message: fn(String) -> ClientMessage,
}

struct OpenPrompt {
    prompt: Prompt,
    field: Field,
    problem: String,
}

impl Prompt {
    /// The line holds `limit` characters.
    pub(crate) fn open(self, limit: usize) -> Go {
        Go::open(OpenPrompt { prompt: self, field: Field::new("", limit), problem: String::new() })
    }
}

impl Page for OpenPrompt {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        let message = (self.prompt.message)(self.field.text().to_owned());
        keys.on(Key::Enter, self.prompt.verb, |_, context| context.send(message)).cancel("back");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        let ServerMessage::Error(error) = message else { return None };
        self.problem.clone_from(&error.message);
        self.field.clear();
        Some(Go::Stay)
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        draw_form(buffer, area, self.prompt.title, self.prompt.about, &self.field, &self.problem);
    }
}

/// A question, its field, and what was wrong with the last answer.
pub(crate) fn draw_form(
    buffer: &mut Buffer,
    area: Rect,
    title: &str,
    about: &str,
    field: &Field,
    problem: &str,
) {
    let about: Vec<_> = about.lines().flat_map(|line| paint::wrap(line.into(), 58, "")).collect();
    let rows = about.len().max(2) as u16;
    // A long question grows downwards, and leaves what is above it in sight.
    let frame = Rect { height: rows + 7, ..paint::centred(area, 62, 9) };
    let inside = paint::padded_panel(buffer, frame, title);
    paint::put_rows(buffer, inside, about);
    paint::put(buffer, inside, 2, (rows + 1).into(), Span::styled("›", palette::KEY));
    paint::put(buffer, inside, 4, (rows + 1).into(), field.line(50));
    paint::prose(buffer, paint::below(inside, rows + 3), [Line::styled(problem, palette::BAD)]);
}
