//! Asks for one line of text: a code, a password, or something to say.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::{Join, Say, SetPassword};
use tiltyard_protocol::text::CHAT_LENGTH;

use super::prelude::*;
use crate::app::Effect;

pub(super) struct Prompt {
    purpose: Purpose,
    field: Field,
    problem: String,
    /// A password that has been typed once.
    to_confirm: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Code,
    Password,
    Chat,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Submit,
    Cancel,
}

pub(super) fn submit_keys(submit: &'static str, cancel: &'static str) -> Vec<Binding<Action>> {
    vec![
        Binding::new(Key::Enter, submit, Action::Submit),
        Binding::new(Key::Esc, cancel, Action::Cancel),
    ]
}

/// A question, its field, and what was wrong with the last answer.
pub(super) fn draw_form(
    buffer: &mut Buffer,
    area: Rect,
    title: &str,
    about: &str,
    field: &Field,
    problem: &str,
) {
    let inside = padded_panel(buffer, paint::centred(area, 62, 9), title);
    paint::prose(buffer, Rect { height: 2, ..inside }, [Line::raw(about)]);
    paint::put(buffer, inside, 2, 3, Span::styled("›", palette::KEY));
    paint::put(buffer, inside, 4, 3, field.line(50));
    paint::prose(
        buffer,
        Rect { y: inside.y + 5, height: 2, ..inside },
        [Line::styled(problem, palette::BAD)],
    );
}

impl Prompt {
    pub(super) fn code() -> Self {
        Self {
            purpose: Purpose::Code,
            field: Field::new("", 200),
            problem: String::new(),
            to_confirm: None,
        }
    }

    pub(super) fn password() -> Self {
        Self {
            purpose: Purpose::Password,
            field: Field::password(),
            problem: String::new(),
            to_confirm: None,
        }
    }

    pub(super) fn chat() -> Self {
        Self {
            purpose: Purpose::Chat,
            field: Field::new("", CHAT_LENGTH),
            problem: String::new(),
            to_confirm: None,
        }
    }
}

impl Keyed for Prompt {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let verb = match self.purpose {
            Purpose::Code => "join",
            Purpose::Password => "set",
            Purpose::Chat => "say",
        };
        submit_keys(verb, "back")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let text = self.field.text.clone();
        match (action, self.purpose) {
            (Action::Cancel, _) => return Go::Back,
            (Action::Submit, Purpose::Chat) => {
                say(text.trim(), context);
                return Go::Back;
            }
            (Action::Submit, Purpose::Code) => {
                // The whole invitation may have been pasted.
                let code = text.rsplit("--join").next().unwrap_or_default().to_owned();
                context.send(ClientMessage::Join(build!(Join { code })));
            }
            (Action::Submit, Purpose::Password) => {
                self.field.text.clear();
                self.problem.clear();
                match self.to_confirm.take() {
                    None => self.to_confirm = Some(text),
                    Some(first) if first != text => {
                        self.problem = "The two differ. Start again.".into()
                    }
                    Some(password) => {
                        context.send(ClientMessage::SetPassword(build!(SetPassword { password })))
                    }
                }
            }
        }
        Go::Stay
    }
}

/// The key that opens chat is the slash, so `/mute Ada` may arrive with or without one.
fn say(text: &str, context: &mut Context) {
    let (word, name) = text.trim_start_matches('/').split_once(' ').unwrap_or_default();
    let key = Name::key_of(name);
    match word.to_lowercase().as_str() {
        "mute" => {
            context.chat.retain(|chat| Name::key_of(&chat.from) != key);
            context.muted.insert(key);
            context.tell(format!("{name} is muted. /unmute {name} undoes that."));
        }
        "unmute" => {
            context.muted.remove(&key);
            context.tell(format!("{name} is heard again."));
        }
        _ if text.is_empty() => return,
        _ if text.trim_start_matches('/').eq_ignore_ascii_case("help") => {
            return context.tell(format!(
                "Press {} for help. Here, /mute NAME silences someone.",
                context.look.keymap.label('?')
            ));
        }
        _ => return context.send(ClientMessage::Chat(build!(Say { text: text.to_owned() }))),
    }
    context.effects.push(Effect::SaveMuted(context.muted.clone()));
}

impl Page for Prompt {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn status(&self, _: &Context, width: u16) -> Line<'static> {
        if self.purpose != Purpose::Chat {
            return Line::default();
        }
        let mut line = self.field.line(usize::from(width).saturating_sub(28));
        line.spans.insert(0, " Say: ".into());
        if self.field.text.is_empty() {
            line.push_span(Span::styled("  or: mute NAME, unmute NAME", palette::FAINT));
        }
        line
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Error(error) if self.purpose != Purpose::Chat => {
                self.problem.clone_from(&error.message);
                self.field.text.clear();
                Some(Go::Stay)
            }
            ServerMessage::PasswordSet => {
                context.tell(
                    "Password set. On another machine, give your name and then this password.",
                );
                Some(Go::Back)
            }
            _ => None,
        }
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let (title, about) = match self.purpose {
            Purpose::Code => ("Join by code", "Type the code on your friend's screen."),
            Purpose::Password if self.to_confirm.is_some() => {
                ("Set a password", "Type it once more.")
            }
            Purpose::Password => (
                "Set a password",
                "It lets you take your name to another machine. You never need it to play here.",
            ),
            Purpose::Chat => return,
        };
        draw_form(buffer, area, title, about, &self.field, &self.problem);
    }
}
