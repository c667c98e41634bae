//! Asks for a name, and for its password if it turns out to be taken, or for a private hall's code.

use tiltyard_protocol::server::{Error, Table};
use tiltyard_protocol::{ErrorCode, Name};

use crate::play::summary;
use crate::ui::prelude::*;

pub(crate) struct NameForm {
    name: Field,
    /// Set while something more than the name is asked for.
    secret: Option<(Secret, Field)>,
    problem: String,
    invitation: Option<Query<Table>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Secret {
    Password,
    EntryCode,
}

impl NameForm {
    pub(crate) fn new(name: &str, problem: &str) -> Self {
        Self {
            name: Field::new(name, 2 * Name::MAX_LENGTH),
            secret: None,
            problem: problem.to_owned(),
            invitation: None,
        }
    }

    /// Finds out who invites, if the player has come to join a table.
    pub(crate) fn with_invitation(mut self, context: &mut Context) -> Self {
        if let Destination::Join(code) = &context.navigation.destination() {
            let path = format!("/api/v1/tables/{}", escape(code));
            self.invitation = Some(Query::new(path, context));
        }
        self
    }

    fn start_again(&mut self, _: &mut Context) {
        *self = Self { invitation: self.invitation.take(), ..Self::new("", "") };
    }

    fn submit(&mut self, context: &mut Context) {
        let secret = self.secret.as_ref().map(|(secret, field)| (*secret, field.text().to_owned()));
        self.problem.clear();
        match (secret, self.name.text().parse()) {
            (Some((_, typed)), _) if typed.is_empty() => self.start_again(context),
            (_, Err(cause)) => self.problem = format!("That will not do: {cause}."),
            (Some((Secret::EntryCode, code)), Ok(name)) => {
                context.credentials.set_entry_code(Some(code));
                context.sign_in(name, None);
            }
            (secret, Ok(name)) => context.sign_in(name, secret.map(|(_, password)| password)),
        }
    }

    fn table(&self) -> Option<&Table> {
        self.invitation.as_ref()?.ready()
    }

    pub(crate) fn refused(name: &Name, error: &Error) -> Self {
        let secret = match error.code {
            ErrorCode::NameTaken | ErrorCode::BadPassword => Some(Secret::Password),
            ErrorCode::EntryRequired => Some(Secret::EntryCode),
            _ => None,
        };
        let secret = secret.map(|secret| (secret, Field::password()));
        Self { secret, ..Self::new(name.as_str(), &error.message) }
    }
}

impl Page for NameForm {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let secret = self.secret.as_ref().map(|(secret, _)| *secret);
        if secret == Some(Secret::EntryCode) {
            keys.on(Key::Tab, "give a password", |page, _| {
                page.secret = Some((Secret::Password, Field::password()));
                page.problem.clear();
            });
        }
        let enter = match (secret, self.table()) {
            (Some(Secret::Password), _) => "sign in",
            (_, Some(_)) => "join",
            (_, None) => "enter the hall",
        };
        keys.on(Key::Enter, enter, Self::submit);
        if secret.is_some() {
            keys.on(Key::Esc, "another name", Self::start_again);
        } else if context.account.player().is_some() {
            keys.cancel("back");
        } else {
            keys.on(Key::Esc, "quit", |_, _| Go::Quit);
        }
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        self.invitation.iter_mut().map(|query| query as _).collect()
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(self.secret.as_mut().map_or(&mut self.name, |(_, field)| field))
    }

    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        matches!(message, ServerMessage::Welcome(welcome) if welcome.player.is_some())
            .then_some(Go::Home)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 21);
        context.look.draw_logo(Rect { x: area.x + 28, y: area.y + 1, width: 30, ..area }, buffer);
        let greeting = match self.table() {
            Some(table) => Span::styled(summary::invitation(table), palette::STRONG),
            None => {
                let name = context.site.name();
                Span::styled(name.unwrap_or("A duel, a quest, a siege and a maze"), palette::FAINT)
            }
        };
        paint::put_centred(buffer, area, 4, greeting);
        match &self.secret {
            None => {
                let about = match context.device.way {
                    Way::Terminal { .. } => {
                        "Other players will see it, and this machine remembers it."
                    }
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
                let advice = match context.device.way {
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
