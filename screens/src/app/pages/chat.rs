//! A line of chat being typed in the status row. One that begins with a slash is a command.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::Say;
use tiltyard_protocol::text::CHAT_LENGTH;

use super::challenge::Challenge;
use super::form::{Action, submit_keys};
use super::prelude::*;
use crate::app::Effect;
use crate::app::talk::Said;

/// A moderator's. The server reads them from the line of chat.
const ORDERS: [&str; 5] = ["mute", "unmute", "kick", "ban", "unban"];

const CHALLENGE: &str = "challenge";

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

pub(super) struct Chat {
    field: Field,
    prompt: &'static str,
    /// A line that was held back for looking like a command. Another Enter says it.
    doubted: Option<String>,
}

enum Meaning<'a> {
    Talk,
    /// The key that opens the line is a slash too, so a command is easily typed without its own.
    Doubtful,
    Command(String, &'a str),
}

impl Chat {
    pub(super) fn new() -> Self {
        Self { field: Field::new("", CHAT_LENGTH), prompt: " Say: ", doubted: None }
    }

    pub(super) fn among_spectators() -> Self {
        Self { prompt: " Say to spectators only: ", ..Self::new() }
    }

    fn is_doubted(&self) -> bool {
        self.doubted.as_deref() == Some(self.field.text())
    }

    fn meaning(&self, context: &Context) -> Meaning<'_> {
        let order = self.field.text().strip_prefix('/');
        let line = order.unwrap_or(self.field.text()).trim();
        let (word, name) = line.split_once(' ').unwrap_or((line, ""));
        let (word, name) = (word.to_lowercase(), name.trim());
        let slips = strsim::osa_distance(&word, "mute").min(strsim::osa_distance(&word, "unmute"));
        let known = slips <= 1 && is_known(name, context);
        // A word alone, such as "cute", is too likely to be meant.
        let resembles = if name.is_empty() { slips == 0 || word == "help" } else { slips <= 1 };
        let is_order = is_moderator(context) && ORDERS.contains(&&word[..]) && !name.is_empty();
        let mut starts = name.match_indices(' ').map(|(end, _)| &name[..end]).chain([name]);
        match () {
            () if is_order && starts.any(|start| is_known(start, context)) => {
                Meaning::Command(word, name)
            }
            () if word == CHALLENGE && is_known(name, context) => Meaning::Command(word, name),
            () if order.is_some() || (slips == 0 && known) => Meaning::Command(word, name),
            () if known || is_order || (resembles && !name.contains(' ')) => Meaning::Doubtful,
            () => Meaning::Talk,
        }
    }
}

fn is_known(name: &str, context: &Context) -> bool {
    let key = Name::key_of(name);
    let mut names = context.hall.online.iter().chain(context.chat.iter().filter_map(Said::speaker));
    context.muted.contains(&key) || names.any(|name| Name::key_of(name) == key)
}

impl Keyed for Chat {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let is_command = matches!(self.meaning(context), Meaning::Command(..));
        submit_keys(if is_command { "do" } else { "say" }, "back")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let text = self.field.text().trim().to_owned();
        match (action, self.meaning(context)) {
            (Action::Cancel, _) => {}
            (_, Meaning::Command(word, name)) if word == CHALLENGE => {
                let named = Some(name.trim_start_matches('@')).filter(|name| !name.is_empty());
                if let Go::Open(page) = Challenge::open(named, "", context) {
                    return Go::Become(page);
                }
            }
            (_, Meaning::Command(word, name)) => obey(&word, name, context),
            (_, Meaning::Doubtful) if !self.is_doubted() => {
                self.doubted = Some(self.field.text().to_owned());
                return Go::Stay;
            }
            _ if text.is_empty() => {}
            _ => context.send(ClientMessage::Chat(build!(Say { text }))),
        }
        Go::Back
    }
}

fn obey(word: &str, name: &str, context: &mut Context) {
    let key = Name::key_of(name);
    match word {
        _ if is_moderator(context) && ORDERS.contains(&word) => {
            return context
                .send(ClientMessage::Chat(build!(Say { text: format!("/{word} {name}") })));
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

    fn status(&self, context: &Context, width: u16) -> Line<'static> {
        let prompt = match self.meaning(context) {
            Meaning::Command(..) => Span::styled(" Command: ", palette::GOLD.bold()),
            _ => self.prompt.into(),
        };
        let mut line = self.field.line(usize::from(width).saturating_sub(22 + prompt.width()));
        line.spans.insert(0, prompt);
        if matches!(self.field.text(), "" | "/") {
            line.push_span(Span::styled(format!("  {}", commands(context)), palette::FAINT));
        }
        line
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        if self.is_doubted() {
            let text =
                format!(" Not sent. Enter says it aloud. The commands are {}.", commands(context));
            let text = paint::pad(&text, area.width.into());
            let style = ratatui::style::Style::reset().patch(palette::GOLD.bold());
            paint::put(buffer, area, 0, i32::from(area.height) - 1, Span::styled(text, style));
        }
    }
}
