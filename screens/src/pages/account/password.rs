//! Asks for a new password, twice.

use tiltyard_protocol::client::SetPassword;

use super::sign_ins::SignInList;
use crate::ui::prelude::*;

pub(crate) struct NewPassword {
    field: Field,
    problem: String,
    /// A password that has been typed once.
    to_confirm: Option<String>,
    /// It is set, and the hall has been asked where else the player is signed in.
    is_set: bool,
}

impl NewPassword {
    pub(crate) fn open() -> Go {
        let field = Field::password();
        Go::open(Self { field, problem: String::new(), to_confirm: None, is_set: false })
    }

    fn submit(&mut self, context: &mut Context) {
        let text = self.field.text().to_owned();
        self.field.clear();
        self.problem.clear();
        match self.to_confirm.take() {
            _ if self.is_set => {}
            None => self.to_confirm = Some(text),
            Some(first) if first != text => self.problem = "The two differ. Start again.".into(),
            Some(password) => {
                self.field.is_entered = true;
                context.send(ClientMessage::SetPassword(SetPassword { password }))
            }
        }
    }
}

impl Page for NewPassword {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.on(Key::Enter, "set", Self::submit).cancel("back");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::PasswordSet => {
                self.is_set = true;
                context.send(ClientMessage::ListSignIns);
            }
            ServerMessage::SignIns(list) if list.sign_ins.len() > 1 => {
                return Some(
                    Go::open(SignInList::after_password(list.sign_ins.clone())).in_place(),
                );
            }
            ServerMessage::SignIns(_) if self.is_set => {
                context.tell(
                    "Password set. On another machine, give your name and then this password.",
                );
                return Some(Go::Back);
            }
            ServerMessage::Error(error) => self.problem.clone_from(&error.message),
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let about = match context.device.way {
            _ if self.to_confirm.is_some() => "Type it once more.",
            Way::Ssh { has_key: false, .. } => {
                "You have no SSH key, so only a password gets you your name again."
            }
            _ => "It lets you take your name to another machine. You never need it to play here.",
        };
        draw_form(buffer, area, "Set a password", about, &self.field, &self.problem);
    }
}
