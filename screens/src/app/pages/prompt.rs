//! Asks for an invite code or a new password.

use tiltyard_protocol::client::{Join, SetPassword};

use super::form::{Action, draw_form, submit_keys};
use super::prelude::*;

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
}

impl Keyed for Prompt {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let verb = match self.purpose {
            Purpose::Code => "join",
            Purpose::Password => "set",
        };
        submit_keys(verb, "back")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let text = self.field.text.clone();
        match (action, self.purpose) {
            (Action::Cancel, _) => return Go::Back,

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

impl Page for Prompt {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Error(error) => {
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
        };
        draw_form(buffer, area, title, about, &self.field, &self.problem);
    }
}
