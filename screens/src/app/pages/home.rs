//! The hall: the games on offer, who is here, what is being played, and the talk.

use ratatui::layout::{Constraint, Layout};
use tiltyard_protocol::wording::mark;

use super::archive::Archive;
use super::chat::Chat;
use super::daily::Daily;
use super::dialog::Dialog;
use super::leaderboards::Leaderboards;
use super::list::Cursor;
use super::live::Live;
use super::prelude::*;
use super::profile::Profile;
use super::prompt::Prompt;
use super::queue::InQueue;
use super::raids::Raids;
use super::table_form::{self, TableForm, parked};
use super::tournaments::Tournaments;
use crate::app::Preset;
use crate::app::ladder::{self, Suggestion};
use crate::app::talk::{Audience, Said};
use crate::games::GAMES;

pub(in crate::app) struct Home {
    form: TableForm,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Form(table_form::Action),
    Take(Suggestion),
    NewRaids,
    Join,
    Daily,
    Tournaments,
    Queue,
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

    /// The line above the games: its key's label, its text, and what the key does.
    fn advice(&self, context: &Context) -> Option<(&'static str, String, Action)> {
        if let Some(count) = context.session.new_raids {
            let text = format!("{} while you were away.", paint::count(count, "raid"));
            return Some(("see the raids", text, Action::NewRaids));
        }
        context.suggestion(self.form.listing()).map(|it| (it.label(), it.text(), Action::Take(it)))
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
        for (y, (what, title)) in (rows.len() as i32..).zip(saved.chain(waiting)) {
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

fn draw_events(context: &Context, area: Rect, buffer: &mut Buffer) {
    let is_saved = context.session.parked.iter().any(|saved| saved.day.is_some());
    let daily = if is_saved { " Daily maze: saved" } else { " Daily maze" };
    paint::put(buffer, area, 24, 1, offer(context, 'y', daily));
    let line = match (&context.engagements.tournament, &context.hall.tournament) {
        (Some(own), _) => format!(" You are in the tournament {}", paint::fit(&own.name, 26)),
        (None, Some(open)) => format!(" Tournament to enter: {}", paint::fit(&open.name, 31)),
        (None, None) => {
            return paint::put(buffer, area, 24, 2, offer(context, 't', " Tournaments"));
        }
    };
    paint::put(buffer, area, 24, 2, offer(context, 't', line).style(palette::GOLD));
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
    let lines = context.chat_rows(inside.width);
    let hidden = lines.len().saturating_sub(inside.height.into());
    for (y, line) in (0..).zip(lines.into_iter().skip(hidden)) {
        paint::put(buffer, inside, 0, y, line);
    }
}

fn draw_company(context: &Context, area: Rect, buffer: &mut Buffer) {
    let hall = &context.hall;
    let [online, live] =
        Layout::vertical([Constraint::Percentage(45), Constraint::Fill(1)]).areas(area);
    let names = hall.online.iter().map(|name| name.clone() + mark(hall.programs.contains(name)));
    let online = padded_panel(buffer, online, format!("Online: {}", hall.online_count));
    paint::prose(
        buffer,
        online,
        [Line::raw(paint::fit(
            &names.collect::<Vec<_>>().join(", "),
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
            Binding::new('y', "daily maze", Action::Daily).unhinted(),
            Binding::new('t', "tournaments", Action::Tournaments).unhinted(),
            Binding::new('w', "watch", Action::Watch),
            Binding::new('r', "replays", Action::Replays),
            Binding::new('l', "leaderboards", Action::Leaderboards),
            Binding::new('p', "profile", Action::Profile),
            Binding::new('/', "chat", Action::Chat),
        ];
        let advice =
            self.advice(context).map(|(label, _, action)| Binding::new(ladder::KEY, label, action));
        let queue = context
            .engagements
            .queue
            .as_ref()
            .map(|_| Binding::new('u', "your queue", Action::Queue));
        queue
            .into_iter()
            .chain(form)
            .chain(advice.map(Binding::unhinted))
            .chain(own)
            .chain((context.way != Way::Browser).then_some(quit))
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Form(action) => self.form.act(action, context),
            Action::Take(suggestion) => {
                suggestion.take(context);
                Go::Stay
            }
            Action::NewRaids => Go::open(Raids::new(context)),
            Action::Join => Go::open(Prompt::code()),
            Action::Daily => Go::open(Daily::new(context)),
            Action::Tournaments => Go::open(Tournaments::new(context)),
            Action::Queue => Go::open(InQueue),
            Action::Watch => Go::open(Live::default()),
            Action::Replays => Go::open(Archive::new("", context)),
            Action::Leaderboards => Go::open(Leaderboards::new(self.form.game, context)),
            Action::Profile => match context.session.player.clone() {
                Some(player) => Go::open(Profile::new(&player.name, context)),
                None => Go::Stay,
            },
            Action::Chat => Go::open(Chat::new(context)),
            // Where others would lose their server, quitting brings a question of its own.
            Action::Quit if context.guests() > 0 => Go::Quit,
            Action::Quit => Go::open(Dialog::quit(context.draft.is_saved())),
        }
    }
}

impl Page for Home {
    fn guide(&self) -> &'static [&'static str] {
        self.form.listing().guide
    }

    fn status(&self, context: &Context, _: u16) -> Line<'static> {
        let text = if context.engagements.queue.is_some() { " ● In the queue " } else { "" };
        Span::styled(text, palette::GOOD).into()
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.form.click(item, context);
        Go::Stay
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        let ServerMessage::Chat(chat) = message else { return None };
        let said = Said::Chat(chat.clone(), Audience::Hall);
        context.announce(said.line(Audience::Hall));
        context.remember(said);
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 110, 36);
        if context.session.is_unused() {
            paint::put_centred(buffer, area, 9, paint::fit(&context.session.farewell, 78));
            return paint::put_centred(
                buffer,
                area,
                11,
                "The server runs in this terminal, so leave it open.",
            );
        }
        let Some(player) = &context.session.player else {
            let text = match context.way {
                Way::Terminal { .. } => format!("Connecting to {}…", context.address),
                _ => String::new(),
            };
            return paint::put_centred(buffer, area, 10, text);
        };
        let news = self.advice(context);
        let heights = [3, news.is_some().into(), 11].map(Constraint::Length);
        let [head, advice, menu, hall] =
            Layout::vertical(heights.into_iter().chain([Constraint::Fill(1)])).areas(area);
        if let Some((_, text, action)) = news {
            let is_routine = matches!(action, Action::Take(Suggestion::Beat(..)));
            let style = if is_routine { palette::PLAIN } else { palette::GOLD.bold() };
            paint::put(
                buffer,
                advice,
                24,
                0,
                offer(context, ladder::KEY, format!(" {text}")).style(style),
            );
        }
        draw_logo(context, head, buffer);
        if let Some(name) = &context.session.hall_name {
            paint::put(buffer, head, 24, 0, Span::styled(name, palette::GOLD.bold()));
        }
        paint::put_right(
            buffer,
            head,
            1,
            Span::styled(
                format!("{}{} ", if player.moderator { "[mod] " } else { "" }, player.name),
                palette::STRONG,
            ),
        );
        draw_events(context, head, buffer);
        // Over SSH, the address by which the player came is not known.
        if !matches!(context.way, Way::Ssh { .. }) && context.hall.tournament.is_none() {
            let address = format!("{} ", paint::fit(&context.address.to_string(), 40));
            paint::put_right(buffer, head, 2, Span::styled(address, palette::FAINT));
        }
        let [games, form] =
            Layout::horizontal([Constraint::Length(22), Constraint::Fill(1)]).areas(menu);
        self.draw_games(context, games, buffer);
        self.form.draw(context, form, buffer);
        let [chat, company] = Layout::horizontal([Constraint::Fill(1); 2]).areas(hall);
        draw_chat(context, chat, buffer);
        draw_company(context, company, buffer);
    }
}
