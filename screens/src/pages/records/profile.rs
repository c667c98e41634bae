//! A player's page: record, best scores, rating over time, results against others, and habits.

use std::collections::BTreeSet;
use std::fmt::Display;

use tiltyard_protocol::client::DeleteAccount;
use tiltyard_protocol::http::{HeadToHead, PlayerPage, RatingHistory, ReplayPage};
use tiltyard_protocol::{Alerts, Name, text};

use super::archive::Archive;
use crate::games::{self, MODES};
use crate::pages::account::{NameForm, NewPassword, SignInList};
use crate::play::summary;
use crate::session::bounds;
use crate::ui::prelude::*;

const HEADINGS: [&str; 3] = ["Won", "Lost", "Drawn"];
const POINTS: usize = 36;
/// The viewer comes first, and then the latest opponents.
const RIVALS: usize = 4;
const RATINGS: usize = 2;
const HABITS: usize = 24;
/// The columns of a row's label.
const LABEL: usize = 16;
/// The rows that a key scrolls by.
const SCROLL: i32 = 8;

const DELETION: Prompt = Prompt {
    title: "Delete your account?",
    about: "Your name, ratings, village and solo games go for good. Matches with others stay, nameless. Type your name to confirm.",
    verb: "delete for good",
    message: |name| ClientMessage::DeleteAccount(DeleteAccount { name }),
};

pub(crate) struct Profile {
    name: String,
    page: Query<PlayerPage>,
    recent: Query<ReplayPage>,
    /// In the order of the page's ratings.
    histories: Vec<Query<RatingHistory>>,
    rivals: Vec<Query<HeadToHead>>,
    /// The rows that are out of sight above.
    scrolled: i32,
}

impl Profile {
    pub(crate) fn new(name: &str, context: &mut Context) -> Self {
        Self {
            name: name.to_owned(),
            page: Query::new(player_path(name), context),
            recent: Query::new(recent_replays_path(name), context),
            histories: Vec::new(),
            rivals: Vec::new(),
            scrolled: 0,
        }
    }

    fn ratings(&self, page: &PlayerPage) -> Vec<Line<'static>> {
        let ratings = page.ratings.iter().zip(&self.histories).flat_map(|(it, history)| {
            let title = summary::title(&it.game, &it.mode);
            let now = format!("{title}: {} ±{}, {} rated", it.rating, it.deviation, it.games);
            let proof = it.provisional.then(|| "Provisional: needs 10, and 3 rivals".into());
            [now]
                .into_iter()
                .chain(proof)
                .chain(history.ready().and_then(sparkline).into_iter().flatten())
        });
        sections([("Rating".into(), ratings.collect())])
    }

    /// A row for each rival, with a column for each mode in which any of them was met.
    fn rivals(&self) -> (String, Vec<String>) {
        let rivals =
            self.rivals.iter().filter_map(|it| it.ready()).filter(|it| !it.modes.is_empty());
        let mut heading = paint::pad("Against", LABEL);
        let mut rows = Vec::from_iter(rivals.clone().map(|it| paint::pad(&it.opponent, LABEL)));
        let modes = MODES.iter().map(|it| it.listing).filter(|it| it.is_versus);
        for &Listing { game, mode, title, .. } in modes {
            let records = rivals
                .clone()
                .map(|rival| rival.modes.iter().find(|it| it.game == game && it.mode == mode));
            if records.clone().any(|record| record.is_some()) {
                heading += &format!("{title:>15}");
                for (row, record) in rows.iter_mut().zip(records) {
                    let cell =
                        record.map(|it| format!("{}W {}L {}D", it.wins, it.losses, it.draws));
                    *row += &format!("{:>15}", cell.unwrap_or_default());
                }
            }
        }
        (heading, rows)
    }

    /// What the games show, the record beside the ratings, the rivals and the habits. Gives the
    /// number of rows that are out of sight above, and below.
    fn draw_sections(
        &self,
        page: &PlayerPage,
        context: &Context,
        area: Rect,
        buffer: &mut Buffer,
    ) -> (i32, i32) {
        let (left, right) = (records(page), self.ratings(page));
        let below = sections([self.rivals(), ("Habits".into(), habits(page, area.width))]);
        let head =
            Vec::from_iter(games::all_hooks().flat_map(|it| it.profile(page, context, area.width)));
        let top = head.len() as i32;
        let upper = top + left.len().max(right.len()) as i32;
        let hidden = (upper + below.len() as i32 - i32::from(area.height)).max(0);
        let above = self.scrolled.clamp(0, hidden);
        for (x, y, lines) in [(0, 0, head), (0, top, left), (40, top, right), (0, upper, below)] {
            (y - above..).zip(lines).for_each(|(y, line)| paint::put(buffer, area, x, y, line));
        }
        (above, hidden - above)
    }
}

/// A mode is named beside the first of its habits.
fn habits(page: &PlayerPage, width: u16) -> Vec<String> {
    let habits = &page.habits[..page.habits.len().min(HABITS)];
    let modes = habits.chunk_by(|one, next| (&one.game, &one.mode) == (&next.game, &next.mode));
    let rows = modes.flat_map(|habits| habits.iter().enumerate()).map(|(place, habit)| {
        let title =
            if place == 0 { summary::title(&habit.game, &habit.mode) } else { String::new() };
        let row = paint::pad(&title, LABEL) + &text::shorten(&habit.text, bounds::LINE);
        paint::fit(&row, width.into())
    });
    rows.collect()
}

/// Each under its heading, if it has any rows.
fn sections<const N: usize>(all: [(String, Vec<String>); N]) -> Vec<Line<'static>> {
    let section = |(heading, rows): (String, Vec<String>)| {
        let heading = [Line::default(), Line::styled(heading, palette::GOLD.bold())];
        heading.into_iter().chain(rows.into_iter().map(Line::raw))
    };
    all.into_iter().filter(|(_, rows)| !rows.is_empty()).flat_map(section).collect()
}

fn results(label: &str, [wins, losses, draws]: [impl Display; 3]) -> String {
    format!("{}{wins:>6}{losses:>7}{draws:>7}", paint::pad(label, LABEL))
}

fn records(page: &PlayerPage) -> Vec<Line<'static>> {
    let records = page.records.iter();
    let records = records
        .map(|it| results(&summary::title(&it.game, &it.mode), [it.wins, it.losses, it.draws]));
    let scores = page.best_scores.iter().map(|best| {
        let title = paint::pad(&summary::title(&best.game, &best.mode), LABEL);
        format!("{title}{:>6} on {}", best.score, best.board.replace('_', " "))
    });
    let podiums =
        page.podiums.iter().take(3).map(|it| format!("★{} {}", it.place, paint::fit(&it.name, 34)));
    let mut lines = sections([
        (results("Record", HEADINGS), records.collect()),
        ("Best scores".into(), scores.collect()),
        ("Podiums".into(), podiums.collect()),
    ]);
    if page.records.is_empty() {
        lines.extend([Line::default(), "No match finished yet.".into()]);
    }
    lines
}

/// A row of bars, and the span that they cover.
fn sparkline(RatingHistory { history, .. }: &RatingHistory) -> Option<[String; 2]> {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let ratings = || history.iter().take(POINTS).map(|point| i64::from(point.rating));
    let (least, most) =
        ratings().min().zip(ratings().max()).filter(|(least, most)| least < most)?;
    let bars = ratings().map(|rating| BARS[((rating - least) * 7 / (most - least)) as usize]);
    Some([bars.collect(), format!("The last {}: from {least} to {most}", ratings().count())])
}

fn alert_offers(context: &Context) -> [Offer; 2] {
    let Alerts { bell, title } = context.account.alerts();
    let toggle = |key, what, is_on, alerts| {
        let label = format!("turn the {what} {}", if is_on { "off" } else { "on" });
        offer(key, label, move |context| {
            context.account.set_alerts(alerts);
            context.send(ClientMessage::SetAlerts(alerts));
        })
    };
    [
        toggle('b', "bell", bell, Alerts { bell: !bell, title }),
        toggle('t', "window's title", title, Alerts { bell, title: !title }),
    ]
}

impl Page for Profile {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        keys.on('r', "replays", |page, context| Go::open(Archive::new(&page.name, context)));
        if context.account.name() == self.name {
            keys.on('p', "set a password", |_, _| NewPassword::open());
            keys.on('n', "another name", |_, _| Go::open(NameForm::new("", "")));
            keys.on('s', "sign-ins", |_, context| Go::open(SignInList::new(context)));
            keys.on('x', "delete your account", |_, _| DELETION.open(2 * Name::MAX_LENGTH))
                .unhinted();
            keys.listed(alert_offers(context));
        } else if context.account.player().is_some() {
            keys.offers([challenge_offer(Some(&self.name), "")]);
        }
        let page = self.page.ready();
        keys.listed(games::all_hooks().filter_map(|hooks| hooks.on_profile(page?, context)));
        let scroll = Binding::group([(Arrow::Up, -SCROLL), (Arrow::Down, SCROLL)], "scroll");
        keys.row(scroll, |page, by, _| page.scrolled += by).unhinted();
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        let mut all: Vec<&mut dyn AnyQuery> = vec![&mut self.page, &mut self.recent];
        all.extend(self.histories.iter_mut().map(|query| query as &mut dyn AnyQuery));
        all.extend(self.rivals.iter_mut().map(|query| query as &mut dyn AnyQuery));
        all
    }

    fn fetched(&mut self, context: &mut Context) -> Go {
        let own = player_path(&self.name);
        let ratings = self.page.ready().into_iter().flat_map(|page| &page.ratings).take(RATINGS);
        let paths = ratings.map(|it| {
            format!("{own}/ratings/{}/{}?limit={POINTS}", escape(&it.game), escape(&it.mode))
        });
        Query::set_all(&mut self.histories, paths.collect(), context);

        let replays = self.recent.ready().into_iter().flat_map(|page| &page.replays);
        let met = replays.flat_map(|replay| &replay.players).filter(|player| !player.deleted);
        let names = context.account.player().map(|viewer| &viewer.name).into_iter();
        let mut seen = BTreeSet::from([&self.name]);
        let names = names.chain(met.map(|player| &player.name)).filter(|name| seen.insert(name));
        let paths =
            names.take(RIVALS).map(|name| format!("{own}/versus/{}", escape(name))).collect();
        Query::set_all(&mut self.rivals, paths, context);
        Go::Stay
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::padded_panel(buffer, area, self.name.as_str());
        let Some(page) = self.page.ready() else {
            return paint::prose(buffer, inside, self.page.placeholder());
        };
        let since = context.device.zone.to_datetime(page.created_at).date();
        let role = match page {
            PlayerPage { program: true, .. } => "A program. ",
            PlayerPage { moderator: true, .. } => "A moderator. ",
            _ => "",
        };
        let online = if page.online { ", and online now" } else { "" };
        let since = format!("{role}Here since {since}{online}");
        paint::put(buffer, inside, 0, 0, Span::styled(since, palette::FAINT));
        if page.daily_streak > 0 {
            paint::put_right(buffer, inside, 0, format!("Daily streak: {}", page.daily_streak));
        }
        let mut body = paint::below(inside, 1);
        if context.account.player().is_some_and(|own| own.id == page.id) {
            body.height -= 2;
            for (x, row) in [0, 40].into_iter().zip(alert_offers(context)) {
                let line = context.look.row_line(&row, " ");
                paint::put(buffer, inside, x, i32::from(inside.height) - 1, line);
            }
        }
        let (above, below) = self.draw_sections(page, context, body, buffer);
        self.scrolled = above;
        if above + below > 0 {
            let more =
                Span::styled(if below > 0 { " ↓ more " } else { " ↑ back up " }, palette::KEY);
            paint::put_centred(buffer, area, i32::from(area.height) - 1, more);
        }
    }
}
