//! The hall: a card for each game, which opens to the ways to start its modes.

use tiltyard_protocol::client::Join;

use super::live::LiveList;
use super::queue::InQueue;
use super::table_form::{Preset, TableForm, way_in};
use super::{cards, company, saves};
use crate::games::{self, DAILY, GROUPS, Suggestion};
use crate::pages::events::{DailyPage, TournamentList};
use crate::pages::records::{Archive, Leaderboards, Profile};
use crate::play::{ladder, summary};
use crate::session::ConnectionState;
use crate::ui::prelude::*;

const JOIN: Prompt = Prompt {
    title: "Join by code",
    about: "Type your friend's code, or paste their link.",
    verb: "join",
    message: |text| ClientMessage::Join(Join { code: Destination::code_in(&text), unrated: false }),
};

pub(crate) struct Home {
    form: TableForm,
    /// The game at hand has the screen to itself. It still has after a match, for the next one.
    is_open: bool,
}

impl Home {
    pub(crate) fn new(preset: Option<Preset>) -> Self {
        Self { is_open: preset.is_some(), form: TableForm::new(preset) }
    }

    fn suggestion(&self, context: &Context) -> Option<Suggestion> {
        let news = games::all_hooks().find_map(|hooks| hooks.news(context));
        news.or_else(|| ladder::suggestion(self.form.listing(), context))
    }

    fn game_keys(&self, keys: &mut Keys<Self>, context: &Context) {
        let (group, place) = self.form.place();
        let count = games::entries(&GROUPS[group]).len();
        let pick_game = |home: &mut Self, group, _: &mut Context| home.form.pick(group, 0);
        let mut ways = self.form.ways(context);
        if !self.is_open {
            keys.on(Key::Enter, "open", |home, _| home.is_open = true).unhinted();
            keys.row(
                cycle_keys([Arrow::Left, Arrow::Right], "game", group, GROUPS.len()),
                pick_game,
            );
            // The other ways work unseen, for those who know them.
            ways.retain(|way| way.keys.iter().all(|(key, _)| *key != Key::Enter));
        }
        if count > 1 {
            let modes = cycle_keys([Arrow::Up, Arrow::Down], "mode", place, count);
            keys.row(modes, move |home, place, _| home.form.pick(group, place));
        }
        let digits = Binding::group(GROUPS.iter().map(|it| it.key).zip(0..), "open a game");
        keys.row(digits.unhinted(), move |home, group, context| {
            pick_game(home, group, context);
            home.is_open = true;
        });
        keys.listed(ways);
        if saves::continuing(self.form.listing(), context).is_none() {
            keys.listed(saves::continuing_any(context));
        }
        if self.is_open {
            self.form.setting_keys(keys, |home| &mut home.form, context);
        }
    }

    fn draw_cards(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let [row, foot] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let (at_hand, place) = self.form.place();
        let columns = Layout::horizontal(GROUPS.iter().map(|_| Constraint::Fill(1))).split(row);
        for (index, (group, column)) in GROUPS.iter().zip(columns.iter()).enumerate() {
            cards::draw(group, (index == at_hand).then_some(place), &context.look, *column, buffer);
        }
        let mut line = way_in(&format!("Open {}.", GROUPS[at_hand].title));
        line.push_span(format!(" {}", self.form.blurb()));
        paint::put(buffer, foot, 1, 0, line);
    }

    fn draw_game(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (group, place) = self.form.place();
        let is_tall = area.height > cards::TALL;
        let widths = if is_tall { [area.width / 4, 56] } else { [22, 0] }.map(Constraint::Length);
        let [card, form, guide] =
            Layout::horizontal([widths[0], Constraint::Fill(1), widths[1]]).areas(area);
        cards::draw(&GROUPS[group], Some(place), &context.look, card, buffer);
        self.form.draw(context, form, buffer);
        if is_tall {
            let guide = paint::padded_panel(buffer, guide, "How to play");
            paint::put_rows(buffer, paint::below(guide, 1), self.guide().iter().copied());
        }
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

/// What waits for the player: saved matches, and queues.
fn reminders(context: &Context) -> Line<'static> {
    let look = &context.look;
    let saved = Vec::from_iter(saves::all(context).into_iter().map(|(title, _)| title)).join(", ");
    let own = context.waits.queue().map(|(queued, _)| summary::title(&queued.game, &queued.mode));
    let queues = context.hall.waiting.iter().map(|it| summary::title(&it.game, &it.mode));
    let queues = Vec::from_iter(queues.filter(|title| Some(title) != own.as_ref())).join(", ");
    let parts = [
        own.map(|title| look.key_line('u', format!(" Your queue: {title}   "))),
        (!saved.is_empty()).then(|| look.key_line('c', format!(" Saved: {saved}   "))),
        (!queues.is_empty()).then(|| format!("Someone waits: {queues}").into()),
    ];
    Line::from_iter(parts.into_iter().flatten().flatten()).style(palette::GOLD)
}

impl Page for Home {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        if context.account.player().is_some() {
            self.game_keys(keys, context);
            keys.listed(
                context.waits.queue().map(|_| offer('u', "your queue", |_| Go::open(InQueue))),
            );
            keys.listed(self.suggestion(context).map(|suggestion| suggestion.offer));
            keys.listed([
                offer('j', "join by code", |_| JOIN.open(500)),
                offer('y', format!("daily {}", DAILY.noun), |it| Go::open(DailyPage::new(it))),
                offer('t', "tournaments", |context| Go::open(TournamentList::new(context))),
                offer('w', "watch", |_| Go::open(LiveList::default())),
            ]);
            let (listing, name) = (self.form.listing(), context.account.name().to_owned());
            let records = [
                offer('r', "replays", |context| Go::open(Archive::new("", context))),
                offer('l', "leaderboards", |it| Go::open(Leaderboards::new(listing, it))),
                offer('p', "profile", move |context| Go::open(Profile::new(&name, context))),
            ];
            keys.offers(records.map(|row| Binding { hinted: self.is_open, ..row }));
            keys.chat(context);
        }
        keys.on('q', "quit", |_, _| Go::To(Route::QuitQuestion));
        if self.is_open && context.account.player().is_some() {
            keys.unhinted();
            keys.on(Key::Esc, "all games", |home, _| home.is_open = false);
        }
    }

    fn guide(&self) -> &'static [&'static str] {
        self.form.listing().guide
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let is_large = area.width >= 156 && area.height >= 39;
        let (area, games) = match is_large {
            true => (paint::centred(area, 168, 46), cards::TALL + 1),
            false => (paint::centred(area, 110, 36), 12),
        };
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
        let mut reminders = paint::wrap(reminders(context), usize::from(area.width) - 2, "");
        reminders.retain(|row| row.width() > 0);
        let heights = [3, games, 1 + reminders.len().min(2) as u16].map(Constraint::Length);
        let [head, games, notes, foot] =
            Layout::vertical(heights.into_iter().chain([Constraint::Fill(1)])).areas(area);
        draw_head(context, head, buffer);
        match self.is_open {
            true => self.draw_game(context, games, buffer),
            false => self.draw_cards(context, games, buffer),
        }
        let notes = notes.inner(Margin::new(1, 0));
        if let Some(suggestion) = self.suggestion(context) {
            let style = if suggestion.is_routine { palette::PLAIN } else { palette::GOLD };
            paint::put(buffer, notes, 0, 0, suggestion.line(&context.look).style(style));
        }
        paint::put_right(buffer, notes, 0, context.look.key_line('j', format!(" {}", JOIN.title)));
        paint::put_rows(buffer, paint::below(notes, 1), reminders);
        company::draw(context, foot, buffer);
    }
}
