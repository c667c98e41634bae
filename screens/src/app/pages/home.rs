//! The hall: the games on offer, who is here, what is being played, and the talk.

use ratatui::layout::{Constraint, Layout};

use super::archive::Archive;
use super::chat::Chat;
use super::dialog::Dialog;
use super::leaderboards::Leaderboards;
use super::list::Cursor;
use super::live::Live;
use super::prelude::*;
use super::profile::Profile;
use super::prompt::Prompt;
use super::table_form::{self, TableForm, parked};
use crate::app::Preset;
use crate::app::context::chat_line;
use crate::games::GAMES;

const CHAT_LINES: usize = 100;

pub(in crate::app) struct Home {
    form: TableForm,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Form(table_form::Action),
    Join,
    Watch,
    Replays,
    Leaderboards,
    Profile,
    Chat,
    Quit,
}

impl Home {
    pub(in crate::app) fn new(preset: Option<Preset>) -> Self {
        Self { form: TableForm::new(preset) }
    }

    fn draw_games(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "Games");
        let rows: Vec<_> = ('1'..='9').zip(GAMES).collect();
        let mut cursor = Cursor::default();
        cursor.index = self.form.game;
        cursor.draw(&rows, inside, buffer, |(key, entry)| {
            format!("{} {}", context.look.keymap.label(*key), entry.listing.title)
        });
        let saved = GAMES
            .iter()
            .filter(|entry| parked(entry.listing, context).is_some())
            .map(|entry| ("Saved", entry.listing.title.to_owned()));
        let waiting = context
            .hall
            .waiting
            .iter()
            .map(|queue| ("Queue", summary::title(&queue.game, &queue.mode)));
        for (y, (what, title)) in (rows.len() as i32 + 1..).zip(saved.chain(waiting)) {
            paint::put(
                buffer,
                inside,
                0,
                y,
                Span::styled(format!("{what}: {title}"), palette::GOLD),
            );
        }
    }
}

pub(super) fn draw_logo(context: &Context, area: Rect, buffer: &mut Buffer) {
    let rows = match context.look.ascii {
        false => ["╺┳╸╻╻ ╺┳╸╻ ╻┏━┓┏━┓┳━┓", " ┃ ┃┃  ┃ ┗┳┛┣━┫┣┳┛┃ ┃", " ╹ ╹┗━╸╹  ╹ ╹ ╹╹┗╸┻━┛"],
        true => ["", "o=|=> T I L T Y A R D", ""],
    };
    for (y, row) in (0..).zip(rows) {
        paint::put(buffer, area, 1, y, Span::styled(row, palette::GOLD.bold()));
    }
}

fn draw_chat(context: &Context, area: Rect, buffer: &mut Buffer) {
    let inside = padded_panel(buffer, area, "Chat");
    if context.chat.is_empty() {
        let key = context.look.keymap.label('/');
        return paint::put(
            buffer,
            inside,
            0,
            0,
            Span::styled(format!("All quiet. Press {key} to speak."), palette::FAINT),
        );
    }
    let lines: Vec<_> = context
        .chat
        .iter()
        .flat_map(|chat| paint::wrap(chat_line(chat), inside.width.into()))
        .collect();
    let hidden = lines.len().saturating_sub(inside.height.into());
    for (y, line) in (0..).zip(lines.into_iter().skip(hidden)) {
        paint::put(buffer, inside, 0, y, line);
    }
}

fn draw_company(context: &Context, area: Rect, buffer: &mut Buffer) {
    let hall = &context.hall;
    let [online, live] =
        Layout::vertical([Constraint::Percentage(45), Constraint::Fill(1)]).areas(area);
    let online = padded_panel(buffer, online, format!("Online: {}", hall.online_count));
    paint::prose(
        buffer,
        online,
        [Line::raw(paint::fit(
            &hall.online.join(", "),
            usize::from(online.area() as u16).saturating_sub(12),
        ))],
    );
    let live = padded_panel(buffer, live, format!("Live matches: {}", hall.match_count));
    for (y, playing) in (0..).zip(&hall.matches) {
        let title = Span::styled(
            format!("{}: ", summary::title(&playing.game, &playing.mode)),
            palette::FAINT,
        );
        let names = paint::fit(
            &summary::names(&playing.players),
            usize::from(live.width).saturating_sub(title.width()),
        );
        paint::put(buffer, live, 0, y, vec![title, names.into()]);
    }
}

impl Keyed for Home {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let quit = Binding::new('q', "quit", Action::Quit);
        if context.session.is_unused() {
            return vec![quit];
        }
        let form = self.form.keys(context).into_iter().map(|row| row.map(Action::Form));
        let own = [
            super::table_form::join_key(Action::Join).unhinted(),
            Binding::new('w', "watch", Action::Watch),
            Binding::new('r', "replays", Action::Replays),
            Binding::new('l', "leaderboards", Action::Leaderboards),
            Binding::new('p', "profile", Action::Profile),
            Binding::new('/', "chat", Action::Chat),
            quit,
        ];
        form.chain(own).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Form(action) => self.form.act(action, context),
            Action::Join => Go::open(Prompt::code()),
            Action::Watch => Go::open(Live::default()),
            Action::Replays => Go::open(Archive::new("", context)),
            Action::Leaderboards => Go::open(Leaderboards::new(self.form.game, context)),
            Action::Profile => match context.session.player.clone() {
                Some(player) => Go::open(Profile::new(&player.name, context)),
                None => Go::Stay,
            },
            Action::Chat => Go::open(Chat::new()),
            // Where others would lose their server, quitting brings a question of its own.
            Action::Quit if context.guests() > 0 => Go::Quit,
            Action::Quit => Go::open(Dialog::quit()),
        }
    }
}

impl Page for Home {
    fn guide(&self) -> &'static [&'static str] {
        self.form.listing().guide
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        let ServerMessage::Chat(chat) = message else { return None };
        context.chat.push_back(chat.clone());
        context.chat.drain(..context.chat.len().saturating_sub(CHAT_LINES));
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 110, 36);
        if context.session.is_unused() {
            paint::put_centred(buffer, area, 9, "You have connected again from somewhere else.");
            return paint::put_centred(
                buffer,
                area,
                11,
                "The server runs in this terminal, so leave it open.",
            );
        }
        let Some(player) = &context.session.player else {
            return paint::put_centred(
                buffer,
                area,
                10,
                format!("Connecting to {}…", context.address),
            );
        };
        let [head, menu, hall] =
            Layout::vertical([Constraint::Length(3), Constraint::Length(11), Constraint::Fill(1)])
                .areas(area);
        draw_logo(context, head, buffer);
        paint::put_right(
            buffer,
            head,
            1,
            Span::styled(format!("{} ", player.name), palette::STRONG),
        );
        paint::put_right(
            buffer,
            head,
            2,
            Span::styled(
                format!("{} ", paint::fit(&context.address.to_string(), 50)),
                palette::FAINT,
            ),
        );
        let [games, form] =
            Layout::horizontal([Constraint::Length(22), Constraint::Fill(1)]).areas(menu);
        self.draw_games(context, games, buffer);
        self.form.draw(context, form, buffer);
        let [chat, company] = Layout::horizontal([Constraint::Fill(1); 2]).areas(hall);
        draw_chat(context, chat, buffer);
        draw_company(context, company, buffer);
    }
}
