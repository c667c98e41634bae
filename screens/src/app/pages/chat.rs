//! A line of chat being typed in the status row, under the history. One that begins with a slash is
//! a command.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::Say;
use tiltyard_protocol::text::CHAT_LENGTH;

use super::challenge::Challenge;
use super::list::Cursor;
use super::prelude::*;
use crate::app::Effect;
use crate::app::page::AnyPage;
use crate::app::talk::Audience;

/// A moderator's. The server reads them from the line of chat.
const ORDERS: [&str; 5] = ["mute", "unmute", "kick", "ban", "unban"];
/// The rows of history in sight. More would hide too much of a match.
const ROWS: usize = 5;

fn is_moderator(context: &Context) -> bool {
    context.session.player.as_ref().is_some_and(|player| player.moderator)
}

fn commands(context: &Context) -> &'static str {
    if is_moderator(context) {
        "/challenge /mute /kick /ban NAME"
    } else {
        "/challenge /mute /unmute NAME"
    }
}

/// The word after a line's slash, in lower case, and the rest.
fn command(line: &str) -> Option<(String, &str)> {
    let line = line.strip_prefix('/')?;
    let (word, rest) = line.split_once([' ', ',', ':']).unwrap_or((line, ""));
    Some((word.to_lowercase(), rest.trim()))
}

#[derive(Clone)]
pub(in crate::app) struct Chat {
    field: Field,
    /// Who would have heard the line when it was begun.
    meant_for: Audience,
    /// The rows of history that are below those in sight.
    scrolled: usize,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Submit,
    Scroll(isize),
    Cancel,
}

impl Chat {
    pub(in crate::app) fn new(context: &Context) -> Self {
        Self { field: Field::new("", CHAT_LENGTH), meant_for: context.audience, scrolled: 0 }
    }

    fn submit(&mut self, context: &mut Context) -> Go {
        let text = self.field.text().trim().to_owned();
        match command(self.field.text()) {
            _ if text.is_empty() => {}
            // The line is kept until it can be sent.
            _ if !context.session.is_welcomed() => return Go::Stay,
            Some((word, name)) if word == "challenge" => {
                let named = Some(name.trim_start_matches('@')).filter(|name| !name.is_empty());
                if let Go::Open(page) = Challenge::open(named, "", context) {
                    return Go::Become(page);
                }
            }
            Some((word, name)) => obey(&word, name, context),
            // The server trims a line, and would obey this one.
            None if command(&text).is_some_and(|(word, _)| ORDERS.contains(&&word[..])) => {
                context.warn("The hall would take that as an order. To say it, put a word first.");
                return Go::Stay;
            }
            None if ![Audience::Hall, context.audience].contains(&self.meant_for) => {
                self.meant_for = context.audience;
                context.warn("Not sent: others would hear it now. Enter says it all the same.");
                return Go::Stay;
            }
            None => context.send(ClientMessage::Chat(Say { text })),
        }
        Go::Back
    }
}

impl Keyed for Chat {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let verb = if command(self.field.text()).is_some() { "do" } else { "say" };
        vec![
            Cursor::keys("history", Action::Scroll).unhinted(),
            Binding::new(Key::Enter, verb, Action::Submit),
            Binding::new(Key::Esc, "back", Action::Cancel),
        ]
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Submit => self.submit(context),
            Action::Scroll(by) => {
                self.scrolled = self.scrolled.saturating_add_signed(-by);
                Go::Stay
            }
            Action::Cancel => Go::Back,
        }
    }
}

fn obey(word: &str, name: &str, context: &mut Context) {
    let key = Name::key_of(name);
    match word {
        _ if is_moderator(context) && ORDERS.contains(&word) => {
            return context.send(ClientMessage::Chat(Say { text: format!("/{word} {name}") }));
        }
        "mute" | "ignore" if !name.is_empty() => {
            context.chat.retain(|said| said.speaker().is_none_or(|from| Name::key_of(from) != key));
            context.muted.insert(key.clone());
            context.decline_muted();
            context.tell(format!("{name} is {word}d. /un{word} {name} undoes that."));
        }
        "unmute" | "unignore" if !name.is_empty() => {
            context.muted.remove(&key);
            context.tell(format!("{name} is heard again."));
        }
        _ => {
            return context
                .warn(format!("Nothing was sent. The commands are {}.", commands(context)));
        }
    }
    context.effects.push(Effect::SaveMute { muted: context.muted.contains(&key), key });
}

impl Page for Chat {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn carry_over(&self) -> Option<Box<dyn AnyPage>> {
        Some(Box::new(self.clone()))
    }

    fn pass_time(&mut self, context: &mut Context) {
        context.unread = 0;
        if self.field.text().is_empty() {
            self.meant_for = context.audience;
        }
    }

    fn status(&self, context: &Context, width: u16) -> Line<'static> {
        let prompt = match context.audience {
            _ if command(self.field.text()).is_some() => {
                Span::styled(" Command: ", palette::GOLD.bold())
            }
            Audience::Spectators(_) => " Say to spectators only: ".into(),
            Audience::Hall if !context.is_home => " Say to the hall: ".into(),
            Audience::Players(_) if self.meant_for != context.audience => {
                " Say to the match: ".into()
            }
            _ => " Say: ".into(),
        };
        let room = usize::from(width).saturating_sub(22 + prompt.width());
        let mut line = self.field.line(room);
        if matches!(self.field.text(), "" | "/") {
            let hint =
                paint::fit(&format!("  {}", commands(context)), room.saturating_sub(line.width()));
            line.push_span(Span::styled(hint, palette::FAINT));
        }
        line.spans.insert(0, prompt);
        line
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        // The hall's own page shows the last lines already.
        if context.is_home && self.scrolled == 0 {
            return;
        }
        let rows = context.chat_rows(area.width - 4);
        let earlier = rows.len().saturating_sub(ROWS);
        self.scrolled = self.scrolled.min(earlier);
        if rows.is_empty() {
            return;
        }
        let height = rows.len().min(ROWS) as u16 + 2;
        let frame = Rect { y: area.bottom() - height, height, ..area };
        let inside = padded_panel(buffer, frame, "Chat");
        if earlier > 0 {
            let hint = vec![Span::styled(" ↑↓", palette::KEY.not_dim()), " more ".into()];
            paint::put_right(buffer, frame.inner(Margin::new(1, 0)), 0, hint);
        }
        for (y, row) in (0..).zip(rows.into_iter().skip(earlier - self.scrolled)) {
            paint::put(buffer, inside, 0, y, row);
        }
    }
}
