//! A line of chat being typed in the status row, which can also mute someone.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::Say;
use tiltyard_protocol::text::CHAT_LENGTH;

use super::form::{Action, submit_keys};
use super::prelude::*;
use crate::app::Effect;

pub(super) struct Chat(Field);

impl Chat {
    pub(super) fn new() -> Self {
        Self(Field::new("", CHAT_LENGTH))
    }
}

impl Keyed for Chat {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        submit_keys("say", "back")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        if let Action::Submit = action {
            say(self.0.text.trim(), context);
        }
        Go::Back
    }
}

/// The key that opens chat is the slash, so `/mute Ada` may arrive with or without one.
fn say(text: &str, context: &mut Context) {
    let order = text.trim_start_matches('/');
    let (word, name) = order.split_once(' ').unwrap_or((order, ""));
    let key = Name::key_of(name);
    match (word.to_lowercase().as_str(), name) {
        ("mute" | "unmute" | "help", "") => {
            let help = context.look.keymap.label('?');
            return context
                .tell(format!("Press {help} for help. Here, /mute NAME silences someone."));
        }
        ("mute", _) => {
            context.chat.retain(|chat| Name::key_of(&chat.from) != key);
            context.muted.insert(key.clone());
            context.tell(format!("{name} is muted. /unmute {name} undoes that."));
        }
        ("unmute", _) => {
            context.muted.remove(&key);
            context.tell(format!("{name} is heard again."));
        }
        _ if text.is_empty() => return,
        _ => return context.send(ClientMessage::Chat(build!(Say { text: text.to_owned() }))),
    }
    context.effects.push(Effect::SaveMute { muted: context.muted.contains(&key), key });
}

impl Page for Chat {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.0)
    }

    fn status(&self, _: &Context, width: u16) -> Line<'static> {
        let mut line = self.0.line(usize::from(width).saturating_sub(28));
        line.spans.insert(0, " Say: ".into());
        if self.0.text.is_empty() {
            line.push_span(Span::styled("  or: mute NAME, unmute NAME", palette::FAINT));
        }
        line
    }

    fn draw(&mut self, _: &Context, _: Rect, _: &mut Buffer) {}
}
