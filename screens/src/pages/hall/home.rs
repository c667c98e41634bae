//! The hall: the games on offer, who is here, what is being played, and the talk.

use tiltyard_protocol::wording::mark;

use super::live::LiveList;
use super::queue::InQueue;
use super::table_form::{Preset, TableForm, parked};
use crate::games::{self, DAILY, MODES, Suggestion};
use crate::pages::events::{DailyPage, TournamentList};
use crate::pages::records::{Archive, Leaderboards, Profile};
use crate::play::{ladder, summary};
use crate::session::ConnectionState;
use crate::ui::chat::history_rows;
use crate::ui::prelude::*;

pub(crate) struct Home {
    form: TableForm,
}

impl Home {
    pub(crate) fn new(preset: Option<Preset>) -> Self {
        Self { form: TableForm::new(preset) }
    }

    /// The line above the games.
    fn suggestion(&self, context: &Context) -> Option<Suggestion> {
        let news = games::all_hooks().find_map(|hooks| hooks.news(context));
        news.or_else(|| ladder::suggestion(self.form.listing(), context))
    }

    fn draw_games(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "Games");
        let rows: Vec<_> = ('1'..='9').zip(MODES).collect();
        let mut cursor = Cursor::default();
        cursor.point_at(self.form.game());
        cursor.draw(&rows, inside, buffer, |(key, mode)| {
            format!("{} {}", context.look.keymap.label(*key), mode.listing.title)
        });
        let saved = MODES.iter().filter(|mode| parked(mode.listing, context).is_some());
        let saved = saved.map(|mode| format!("Saved: {}", mode.listing.title));
        let queues = context.hall.waiting.iter();
        let queues = queues.map(|it| format!("Queue: {}", summary::title(&it.game, &it.mode)));
        let notes = saved.chain(queues).map(|note| Span::styled(note, palette::GOLD));
        paint::put_rows(buffer, paint::below(inside, rows.len() as u16), notes);
    }
}

fn draw_head(context: &Context, area: Rect, buffer: &mut Buffer) {
    context.look.draw_logo(area, buffer);
    let hall = Span::styled(context.site.name().unwrap_or_default(), palette::GOLD.bold());
    paint::put(buffer, area, 24, 0, hall);
    let role = if context.account.is_moderator() { "[mod] " } else { "" };
    let name = format!("{role}{} ", context.account.name());
    paint::put_right(buffer, area, 1, Span::styled(name, palette::STRONG));
    draw_events(context, area, buffer);
    // Over SSH, the address by which the player came is not known.
    if !matches!(context.device.way, Way::Ssh { .. }) && context.hall.tournament.is_none() {
        let address = format!("{} ", paint::fit(&context.site.address().to_string(), 40));
        paint::put_right(buffer, area, 2, Span::styled(address, palette::FAINT));
    }
}

fn draw_events(context: &Context, area: Rect, buffer: &mut Buffer) {
    let is_saved = context.account.parked().iter().any(|saved| saved.day.is_some());
    let daily = format!(" Daily {}{}", DAILY.noun, if is_saved { ": saved" } else { "" });
    paint::put(buffer, area, 24, 1, context.look.key_line('y', daily));
    let line = match (context.waits.tournament(), &context.hall.tournament) {
        (Some(own), _) => format!(" You are in the tournament {}", paint::fit(&own.name, 26)),
        (None, Some(open)) => format!(" Tournament to enter: {}", paint::fit(&open.name, 31)),
        (None, None) => {
            return paint::put(buffer, area, 24, 2, context.look.key_line('t', " Tournaments"));
        }
    };
    paint::put(buffer, area, 24, 2, context.look.key_line('t', line).style(palette::GOLD));
}

fn draw_chat(context: &Context, area: Rect, buffer: &mut Buffer) {
    let inside = paint::padded_panel(buffer, area, "Chat");
    let mut lines = history_rows(&context.chat, inside.width);
    if lines.is_empty() {
        let key = context.look.keymap.label('/');
        lines.push(Line::styled(format!("All quiet. Press {key} to speak."), palette::FAINT));
    }
    let hidden = lines.len().saturating_sub(inside.height.into());
    paint::put_rows(buffer, inside, lines.into_iter().skip(hidden));
}

fn draw_company(context: &Context, area: Rect, buffer: &mut Buffer) {
    let hall = &context.hall;
    let [online, live] =
        Layout::vertical([Constraint::Percentage(45), Constraint::Fill(1)]).areas(area);
    let names = hall.online.iter().map(|name| name.clone() + mark(hall.programs.contains(name)));
    let online = paint::padded_panel(buffer, online, format!("Online: {}", hall.online_count));
    let room = usize::from(online.area() as u16).saturating_sub(12);
    paint::prose(buffer, online, [paint::fit(&Vec::from_iter(names).join(", "), room).into()]);
    let live = paint::padded_panel(buffer, live, format!("Live matches: {}", hall.match_count));
    for (y, playing) in (0..).zip(&hall.matches) {
        let title = format!("{}: ", summary::title(&playing.game, &playing.mode));
        let title = Span::styled(title, palette::FAINT);
        let room = usize::from(live.width).saturating_sub(title.width());
        let names = paint::fit(&summary::names(&playing.players), room);
        paint::put(buffer, live, 0, y, vec![title, names.into()]);
    }
}

impl Page for Home {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        if context.account.player().is_some() {
            keys.offers(
                context.waits.queue().map(|_| offer('u', "your queue", |_| Go::open(InQueue))),
            );
            self.form.keys(keys, |home| &mut home.form, context);
            keys.listed(self.suggestion(context).map(|suggestion| suggestion.offer));
            keys.listed([
                offer('y', format!("daily {}", DAILY.noun), |it| Go::open(DailyPage::new(it))),
                offer('t', "tournaments", |context| Go::open(TournamentList::new(context))),
            ]);
            let (listing, name) = (self.form.listing(), context.account.name().to_owned());
            keys.on('w', "watch", |_, _| Go::open(LiveList::default()));
            keys.on('r', "replays", |_, context| Go::open(Archive::new("", context)));
            keys.on('l', "leaderboards", |_, context| {
                Go::open(Leaderboards::new(listing, context))
            });
            keys.on('p', "profile", move |_, context| Go::open(Profile::new(&name, context)));
            keys.chat(context);
        }
        keys.on('q', "quit", |_, _| Go::To(Route::QuitQuestion));
    }

    fn guide(&self) -> &'static [&'static str] {
        self.form.listing().guide
    }

    fn status(&self, context: &Context, _: u16) -> Line<'static> {
        let text = if context.waits.queue().is_some() { " ● In the queue " } else { "" };
        Span::styled(text, palette::GOOD).into()
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 110, 36);
        if let ConnectionState::Dismissed(cause) = context.connection.state() {
            paint::put_centred(buffer, area, 9, paint::fit(cause, 78));
            let text = "The server runs in this terminal, so leave it open.";
            return paint::put_centred(buffer, area, 11, text);
        }
        if context.account.player().is_none() {
            let text = format!("Connecting to {}…", context.site.address());
            let text = if context.device.is_terminal() { &text } else { "" };
            return paint::put_centred(buffer, area, 10, text);
        }
        let suggestion = self.suggestion(context);
        let heights = [3, suggestion.is_some().into(), 11].map(Constraint::Length);
        let [head, advice, menu, hall] =
            Layout::vertical(heights.into_iter().chain([Constraint::Fill(1)])).areas(area);
        draw_head(context, head, buffer);
        if let Some(suggestion) = suggestion {
            let style = if suggestion.is_routine { palette::PLAIN } else { palette::GOLD.bold() };
            paint::put(buffer, advice, 24, 0, suggestion.line(&context.look).style(style));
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
