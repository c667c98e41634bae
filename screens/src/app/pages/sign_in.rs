//! Asks for a name, and for its password if it turns out to be taken, or for a private hall's code.

use tiltyard_protocol::server::{Error, Table};

use super::form::{self, draw_form, submit_keys};
use super::home::draw_logo;
use super::prelude::*;
use tiltyard_protocol::{ErrorCode, Name, escape};

pub(in crate::app) struct SignIn {
    name: Field,
    /// Set while something more than the name is asked for.
    secret: Option<(Secret, Field)>,
    problem: String,
    invitation: Option<Loading<Table>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Secret {
    Password,
    EntryCode,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Form(form::Action),
    AskForPassword,
}

impl SignIn {
    pub(in crate::app) fn new(name: &str, problem: &str) -> Self {
        Self {
            name: Field::new(name, 2 * Name::MAX_LENGTH),
            secret: None,
            problem: problem.to_owned(),
            invitation: None,
        }
    }

    /// Finds out who invites, if the player has come to join a table.
    pub(in crate::app) fn with_invitation(mut self, context: &mut Context) -> Self {
        if let Destination::Join(code) = &context.session.destination {
            let path = format!("/api/v1/tables/{}", escape(code));
            self.invitation = Some(Loading::start(path, context));
        }
        self
    }

    fn table(&self) -> Option<&Table> {
        self.invitation.as_ref()?.ready()
    }

    pub(in crate::app) fn refused(name: &Name, error: &Error) -> Self {
        let secret = match error.code {
            ErrorCode::NameTaken | ErrorCode::BadPassword => Some(Secret::Password),
            ErrorCode::EntryRequired => Some(Secret::EntryCode),
            _ => None,
        };
        let secret = secret.map(|secret| (secret, Field::password()));
        Self { secret, ..Self::new(name.as_str(), &error.message) }
    }
}

impl Keyed for SignIn {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let enter = if self.table().is_some() { "join" } else { "enter the hall" };
        let form = match (&self.secret, &context.session.player) {
            (Some((Secret::EntryCode, _)), _) => submit_keys(enter, "another name"),
            (Some(_), _) => submit_keys("sign in", "another name"),
            (None, Some(_)) => submit_keys(enter, "back"),
            (None, None) if context.way == Way::Browser => {
                vec![Binding::new(Key::Enter, enter, form::Action::Submit)]
            }
            (None, None) => submit_keys(enter, "quit"),
        };
        let password = matches!(self.secret, Some((Secret::EntryCode, _)))
            .then(|| Binding::new(Key::Tab, "give a password", Action::AskForPassword));
        password.into_iter().chain(form.into_iter().map(|row| row.map(Action::Form))).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        use form::Action::{Cancel, Submit};
        let Action::Form(action) = action else {
            (self.secret, self.problem) =
                (Some((Secret::Password, Field::password())), String::new());
            return Go::Stay;
        };
        let (secret, typed) =
            self.secret.as_ref().map(|(secret, field)| (*secret, field.text().to_owned())).unzip();
        match (action, typed.as_deref(), self.name.text().parse()) {
            (Cancel, None, _) if context.session.player.is_some() => return Go::Back,
            (Cancel, None, _) => return Go::Quit,
            (Cancel, Some(_), _) | (Submit, Some(""), _) => {
                *self = Self { invitation: self.invitation.take(), ..Self::new("", "") }
            }
            (Submit, _, Err(cause)) => self.problem = format!("That will not do: {cause}."),
            (Submit, _, Ok(name)) if secret == Some(Secret::EntryCode) => {
                self.problem.clear();
                context.session.entry_code = typed;
                context.sign_in(name, None);
            }
            (Submit, _, Ok(name)) => {
                self.problem.clear();
                context.sign_in(name, typed);
            }
        }
        Go::Stay
    }
}

impl Page for SignIn {
    fn field(&mut self) -> Option<&mut Field> {
        Some(self.secret.as_mut().map_or(&mut self.name, |(_, field)| field))
    }

    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        matches!(message, ServerMessage::Welcome(welcome) if welcome.player.is_some())
            .then_some(Go::Home)
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.invitation.as_mut()?.take(path, result).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 21);
        draw_logo(context, Rect { x: area.x + 28, y: area.y + 1, width: 30, ..area }, buffer);
        let greeting = match self.table() {
            Some(table) => Span::styled(summary::invitation(table), palette::STRONG),
            None => {
                let name = context.session.hall_name.as_deref();
                Span::styled(name.unwrap_or("A duel, a siege and a maze"), palette::FAINT)
            }
        };
        paint::put_centred(buffer, area, 4, greeting);
        match &self.secret {
            None => {
                let about = match context.way {
                    Way::Terminal { .. } => {
                        "Other players will see it, and this machine remembers it."
                    }
                    Way::Browser => "Other players will see it, and this browser remembers it.",
                    Way::Ssh { has_key: true, .. } => {
                        "Other players will see it, and your SSH key will sign you in. To tie the key to a name you have, type that."
                    }
                    Way::Ssh { .. } => {
                        "Other players will see it. You have no SSH key, so set a password in your profile to keep it."
                    }
                };
                draw_form(buffer, area, "What is your name?", about, &self.name, &self.problem);
            }
            Some((Secret::EntryCode, code)) => {
                let about =
                    "Type the code that the host gave you. If you have a password here, press Tab.";
                draw_form(buffer, area, "Entry code", about, code, &self.problem);
            }
            Some((Secret::Password, password)) => {
                let advice = match context.way {
                    Way::Ssh { has_key: true, .. } => {
                        "Your ssh offered a key that is not tied to the name. The password ties it. Or connect with the key that is:\n  ssh -o IdentitiesOnly=yes -i KEY_FILE …"
                    }
                    _ => "No password yet? Set one in your profile, where you are signed in.",
                };
                let about = format!(
                    "If that name is yours, type its password. If not, press Esc and choose another.\n\n{advice}"
                );
                draw_form(buffer, area, "Password", &about, password, &self.problem);
            }
        }
    }
}
