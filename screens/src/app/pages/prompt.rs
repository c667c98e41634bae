//! Asks for an invite code, a new password, or the name of the account to delete.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::{DeleteAccount, Join, SetPassword};

use super::form::{Action, draw_form, submit_keys};
use super::prelude::*;
use super::sign_ins::SignIns;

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
    /// The hall has been asked where else the player is signed in.
    PasswordSet,
    Deletion,
}

impl Prompt {
    fn new(purpose: Purpose, field: Field) -> Self {
        Self { purpose, field, problem: String::new(), to_confirm: None }
    }

    pub(super) fn code() -> Self {
        Self::new(Purpose::Code, Field::new("", 500))
    }

    pub(super) fn password() -> Self {
        Self::new(Purpose::Password, Field::password())
    }

    pub(super) fn deletion() -> Self {
        Self::new(Purpose::Deletion, Field::new("", 2 * Name::MAX_LENGTH))
    }
}

fn password_use(way: &Way) -> &'static str {
    match way {
        Way::Browser => {
            "It takes your name to another device, and brings it back if this browser forgets you."
        }
        Way::Ssh { has_key: false, .. } => {
            "You have no SSH key, so only a password gets you your name again."
        }
        _ => "It lets you take your name to another machine. You never need it to play here.",
    }
}

impl Keyed for Prompt {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let verb = match self.purpose {
            Purpose::Code => "join",
            Purpose::Password | Purpose::PasswordSet => "set",
            Purpose::Deletion => "delete for good",
        };
        submit_keys(verb, "back")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let text = self.field.text().to_owned();
        match (action, self.purpose) {
            (Action::Cancel, _) => return Go::Back,
            (Action::Submit, Purpose::PasswordSet) => {}
            (Action::Submit, Purpose::Deletion) => {
                context.send(ClientMessage::DeleteAccount(DeleteAccount { name: text }))
            }
            (Action::Submit, Purpose::Code) => {
                let code = Destination::code_in(&text);
                context.send(ClientMessage::Join(Join { code, ..Default::default() }));
            }
            (Action::Submit, Purpose::Password) => {
                self.field.clear();
                self.problem.clear();
                match self.to_confirm.take() {
                    None => self.to_confirm = Some(text),
                    Some(first) if first != text => {
                        self.problem = "The two differ. Start again.".into()
                    }
                    Some(password) => {
                        self.field.is_entered = true;
                        context.send(ClientMessage::SetPassword(SetPassword { password }))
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
            ServerMessage::SignIns(list) if list.sign_ins.len() > 1 => {
                Some(Go::Become(Box::new(SignIns::after_password(list.sign_ins.clone()))))
            }
            // A released server has no such list.
            ServerMessage::SignIns(_) | ServerMessage::Error(_)
                if self.purpose == Purpose::PasswordSet =>
            {
                context.tell(
                    "Password set. On another machine, give your name and then this password.",
                );
                Some(Go::Back)
            }
            ServerMessage::Error(error) => {
                self.problem.clone_from(&error.message);
                self.field.clear();
                Some(Go::Stay)
            }
            ServerMessage::PasswordSet => {
                self.purpose = Purpose::PasswordSet;
                context.send(ClientMessage::ListSignIns);
                Some(Go::Stay)
            }
            _ => None,
        }
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (title, about) = match self.purpose {
            Purpose::Code => ("Join by code", "Type your friend's code, or paste their link."),
            Purpose::Password if self.to_confirm.is_some() => {
                ("Set a password", "Type it once more.")
            }
            Purpose::Password | Purpose::PasswordSet => {
                ("Set a password", password_use(&context.way))
            }
            Purpose::Deletion => (
                "Delete your account?",
                "Your name, ratings, village and solo games go for good. Matches with others stay, nameless. Type your name to confirm.",
            ),
        };
        draw_form(buffer, area, title, about, &self.field, &self.problem);
    }
}
