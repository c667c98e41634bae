//! The machines and browsers that can play under this name, and ending them.

use tiltyard_protocol::client::EndSignIns;
use tiltyard_protocol::server::SignIn;

use crate::ui::prelude::*;

pub(crate) struct SignInList {
    about: &'static str,
    list: Vec<SignIn>,
    cursor: Cursor,
}

impl SignInList {
    pub(crate) fn new(context: &mut Context) -> Self {
        context.send(ClientMessage::ListSignIns);
        let about = "Each of these can play as you. One that is ended needs your password.";
        Self { about, list: Vec::new(), cursor: Cursor::default() }
    }

    pub(super) fn after_password(list: Vec<SignIn>) -> Self {
        let about = "Password set. These can still play as you without it. End the others?";
        Self { about, list, cursor: Cursor::default() }
    }
}

impl Page for SignInList {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        let end = |id| {
            |_: &mut Self, context: &mut Context| {
                context.send(ClientMessage::EndSignIns(EndSignIns { id }))
            }
        };
        if self.list.len() > 1 {
            keys.on('a', "end all the others", end(None));
            keys.row(Cursor::keys("choose"), |page, by, _| page.cursor.step(by, page.list.len()));
        }
        if let Some(chosen) = self.cursor.chosen(&self.list).filter(|chosen| !chosen.current) {
            keys.on('x', "end this one", end(Some(chosen.id.clone())));
        }
        keys.back();
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        if let ServerMessage::Welcome(_) = message {
            context.send(ClientMessage::ListSignIns);
        }
        let ServerMessage::SignIns(answer) = message else { return None };
        self.list.clone_from(&answer.sign_ins);
        if self.list.len() == 1 {
            self.about = "You are signed in only here.";
        }
        Some(Go::Stay)
    }

    fn pass_time(&mut self, _: &mut Context) {
        self.cursor.follow(&self.list, |sign_in| sign_in.id.clone());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::padded_panel(buffer, area, "Sign-ins");
        paint::put(buffer, inside, 0, 0, self.about);
        self.cursor.draw(&self.list, paint::below(inside, 2), buffer, |it| {
            let way = match &it.way[..] {
                "client" => "Terminal",
                "browser" => "Browser",
                "ssh" => "SSH",
                "ssh_key" => "SSH key",
                other => other,
            };
            let used_at = context.device.zone.to_datetime(it.used_at).strftime("%Y-%m-%d %H:%M");
            let when = if it.current { "this one".to_owned() } else { used_at.to_string() };
            format!("{}{when:18}{}", paint::pad(way, 10), it.address.as_deref().unwrap_or_default())
        });
    }
}
