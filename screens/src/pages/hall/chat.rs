//! A line of chat being typed in the status row, under the history. One that begins with a slash is
//! a command.

use tiltyard_protocol::client::Say;
use tiltyard_protocol::moderation::ReportPlayer;
use tiltyard_protocol::text::CHAT_LENGTH;

use super::challenge::ChallengeForm;
use crate::session::Audience;
use crate::ui::chat::history_rows;
use crate::ui::prelude::*;

/// A moderator's commands. The server reads them from the line of chat.
const ORDERS: [&str; 5] = ["mute", "unmute", "kick", "ban", "unban"];
/// The rows of history in sight. More would hide too much of a match.
const ROWS: usize = 5;

fn commands(context: &Context) -> &'static str {
    if context.account.is_moderator() {
        "/challenge /report /mute /kick /ban NAME"
    } else {
        "/challenge /report /mute /unmute NAME"
    }
}

/// The word after a line's slash, in lower case, and the rest.
fn command(line: &str) -> Option<(String, &str)> {
    let line = line.strip_prefix('/')?;
    let (word, rest) = line.split_once([' ', ',', ':']).unwrap_or((line, ""));
    Some((word.to_lowercase(), rest.trim()))
}

#[derive(Clone)]
pub(crate) struct ChatLine {
    field: Field,
    /// Who would have heard the line when it was begun.
    meant_for: Audience,
    /// The rows of history that are below those in sight.
    scrolled: usize,
}

impl ChatLine {
    pub(crate) fn new(context: &Context) -> Self {
        Self { field: Field::new("", CHAT_LENGTH), meant_for: context.chat.audience(), scrolled: 0 }
    }

    fn submit(&mut self, context: &mut Context) -> Go {
        let text = self.field.text().trim().to_owned();
        match command(self.field.text()) {
            _ if text.is_empty() => {}
            // The line is kept until it can be sent.
            _ if !context.connection.is_welcomed() => return Go::Stay,
            Some((word, name)) if word == "challenge" => {
                let named = Some(name.trim_start_matches('@')).filter(|name| !name.is_empty());
                return ChallengeForm::open(named, "", context).in_place();
            }
            Some((word, name)) => obey(&word, name, context),
            // The server trims a line, and would obey this one.
            None if command(&text).is_some_and(|(word, _)| ORDERS.contains(&&word[..])) => {
                context.warn("The hall would take that as an order. To say it, put a word first.");
                return Go::Stay;
            }
            None if ![Audience::Hall, context.chat.audience()].contains(&self.meant_for) => {
                self.meant_for = context.chat.audience();
                context.warn("Not sent: others would hear it now. Enter says it all the same.");
                return Go::Stay;
            }
            None => context.send(ClientMessage::Chat(Say { text })),
        }
        Go::Back
    }
}

fn obey(word: &str, name: &str, context: &mut Context) {
    match word {
        _ if context.account.is_moderator() && ORDERS.contains(&word) => {
            context.send(ClientMessage::Chat(Say { text: format!("/{word} {name}") }));
        }
        // A name may have spaces, so the server finds where it ends.
        "report" => {
            context.send(ClientMessage::Report(ReportPlayer { name: None, reason: name.into() }));
        }
        "mute" | "ignore" if !name.is_empty() => {
            context.chat.set_muted(name, true, &mut context.outbox);
            context.decline_muted();
            context.tell(format!("{name} is {word}d. /un{word} {name} undoes that."));
        }
        "unmute" | "unignore" if !name.is_empty() => {
            context.chat.set_muted(name, false, &mut context.outbox);
            context.tell(format!("{name} is heard again."));
        }
        _ => context.warn(format!("Nothing was sent. The commands are {}.", commands(context))),
    }
}

impl Page for ChatLine {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.row(Cursor::keys("history").unhinted(), |page, by, _| {
            page.scrolled = page.scrolled.saturating_add_signed(-by)
        });
        let verb = if command(self.field.text()).is_some() { "do" } else { "say" };
        keys.on(Key::Enter, verb, Self::submit).cancel("back");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn pass_time(&mut self, context: &mut Context) {
        context.chat.set_unread(0);
        if self.field.text().is_empty() {
            self.meant_for = context.chat.audience();
        }
    }

    fn status(&self, context: &Context, width: u16) -> Line<'static> {
        let prompt = match context.chat.audience() {
            _ if command(self.field.text()).is_some() => {
                Span::styled(" Command: ", palette::GOLD.bold())
            }
            Audience::Spectators(_) => " Say to spectators only: ".into(),
            Audience::Hall if !context.chat.is_in_sight() => " Say to the hall: ".into(),
            Audience::Players(_) if self.meant_for != context.chat.audience() => {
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
        if context.chat.is_in_sight() && self.scrolled == 0 {
            return;
        }
        let rows = history_rows(&context.chat, area.width - 4);
        let earlier = rows.len().saturating_sub(ROWS);
        self.scrolled = self.scrolled.min(earlier);
        if rows.is_empty() {
            return;
        }
        let height = rows.len().min(ROWS) as u16 + 2;
        let frame = Rect { y: area.bottom() - height, height, ..area };
        let inside = paint::padded_panel(buffer, frame, "Chat");
        if earlier > 0 {
            let hint = vec![Span::styled(" ↑↓", palette::KEY.not_dim()), " more ".into()];
            paint::put_right(buffer, frame.inner(Margin::new(1, 0)), 0, hint);
        }
        paint::put_rows(buffer, inside, rows.into_iter().skip(earlier - self.scrolled));
    }
}
