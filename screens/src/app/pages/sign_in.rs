//! Asks for a name, and for its password if it turns out to be taken.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Name};

use super::form::{Action, draw_form, submit_keys};
use super::home::draw_logo;
use super::prelude::*;

pub(in crate::app) struct SignIn {
    name: Field,
    /// Set while the name's password is asked for.
    password: Option<Field>,
    problem: String,
}

impl SignIn {
    pub(in crate::app) fn new(name: &str, problem: &str) -> Self {
        Self {
            name: Field::new(name, 2 * Name::MAX_LENGTH),
            password: None,
            problem: problem.to_owned(),
        }
    }

    pub(in crate::app) fn refused(name: &Name, error: &Error) -> Self {
        let locked = matches!(error.code, ErrorCode::NameTaken | ErrorCode::BadPassword);
        Self { password: locked.then(Field::password), ..Self::new(name.as_str(), &error.message) }
    }
}

impl Keyed for SignIn {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        match (&self.password, &context.session.player) {
            (Some(_), _) => submit_keys("sign in", "another name"),
            (None, Some(_)) => submit_keys("enter the hall", "back"),
            (None, None) => submit_keys("enter the hall", "quit"),
        }
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let password = self.password.as_ref().map(|field| field.text.clone());
        match (action, password.as_deref(), self.name.text.parse()) {
            (Action::Cancel, None, _) if context.session.player.is_some() => return Go::Back,
            (Action::Cancel, None, _) => return Go::Quit,
            (Action::Cancel, Some(_), _) | (Action::Submit, Some(""), _) => {
                *self = Self::new("", "")
            }
            (Action::Submit, _, Err(cause)) => self.problem = format!("That will not do: {cause}."),
            (Action::Submit, _, Ok(name)) => {
                self.problem.clear();
                context.sign_in(name, password);
            }
        }
        Go::Stay
    }
}

impl Page for SignIn {
    fn field(&mut self) -> Option<&mut Field> {
        Some(self.password.as_mut().unwrap_or(&mut self.name))
    }

    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        matches!(message, ServerMessage::Welcome(welcome) if welcome.player.is_some())
            .then_some(Go::Home)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 21);
        draw_logo(context, Rect { x: area.x + 28, y: area.y + 1, width: 30, ..area }, buffer);
        paint::put_centred(
            buffer,
            area,
            4,
            Span::styled("A game hall for the terminal", palette::FAINT),
        );
        match &self.password {
            None => {
                let about = "Other players will see it, and this machine remembers it.";
                draw_form(buffer, area, "What is your name?", about, &self.name, &self.problem);
            }
            Some(password) => {
                let about = "If that name is yours, type its password. If not, press Esc and choose another.";
                draw_form(buffer, area, "Password", about, password, &self.problem);
            }
        }
    }
}
