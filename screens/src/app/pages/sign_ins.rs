//! The machines and browsers that can play under this name, and ending them.

use tiltyard_protocol::client::EndSignIns;
use tiltyard_protocol::server::SignIn;

use super::list::Cursor;
use super::prelude::*;

pub(super) struct SignIns {
    about: &'static str,
    list: Vec<SignIn>,
    cursor: Cursor,
}

#[derive(Clone)]
pub(super) enum Action {
    Move(isize),
    /// One, or all the others.
    End(Option<String>),
    Back,
}

impl SignIns {
    pub(super) fn new(context: &mut Context) -> Self {
        context.send(ClientMessage::ListSignIns);
        let about = "Each of these can play as you. One that is ended needs your password.";
        Self { about, list: Vec::new(), cursor: Cursor::default() }
    }

    pub(super) fn after_password(list: Vec<SignIn>) -> Self {
        let about = "Password set. These can still play as you without it. End the others?";
        Self { about, list, cursor: Cursor::default() }
    }
}

impl Keyed for SignIns {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let mut rows = Vec::new();
        if self.list.len() > 1 {
            rows.push(Binding::new('a', "end all the others", Action::End(None)));
            rows.push(Cursor::keys("choose", Action::Move));
        }
        let chosen = self.cursor.chosen(&self.list).filter(|chosen| !chosen.current);
        rows.extend(
            chosen.map(|it| Binding::new('x', "end this one", Action::End(Some(it.id.clone())))),
        );
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Move(by) => self.cursor.step(by, self.list.len()),
            Action::End(id) => context.send(ClientMessage::EndSignIns(EndSignIns { id })),
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for SignIns {
    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        let ServerMessage::SignIns(answer) = message else { return None };
        self.list.clone_from(&answer.sign_ins);
        if self.list.len() == 1 {
            self.about = "You are signed in only here.";
        }
        Some(Go::Stay)
    }

    fn click(&mut self, item: usize, _: &mut Context) -> Go {
        self.cursor.point_at(item);
        Go::Stay
    }

    fn pass_time(&mut self, _: &mut Context) {
        self.cursor.follow(&self.list, |sign_in| sign_in.id.clone());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = padded_panel(buffer, area, "Sign-ins");
        paint::put(buffer, inside, 0, 0, self.about);
        let rows = Rect { y: inside.y + 2, height: inside.height - 2, ..inside };
        self.cursor.draw(
            &self.list,
            rows,
            buffer,
            |SignIn { way, used_at, address, current, .. }| {
                let way = match &way[..] {
                    "client" => "Terminal",
                    "browser" => "Browser",
                    "ssh" => "SSH",
                    "ssh_key" => "SSH key",
                    other => other,
                };
                let when = match current {
                    true => "this one".to_owned(),
                    false => {
                        context.zone.to_datetime(*used_at).strftime("%Y-%m-%d %H:%M").to_string()
                    }
                };
                format!(
                    "{}{when:18}{}",
                    paint::pad(way, 10),
                    address.as_deref().unwrap_or_default()
                )
            },
        );
    }
}
