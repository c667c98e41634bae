//! A player's page: record, best scores, rating over time, and results against others.

use std::collections::BTreeSet;
use std::fmt::Display;

use tiltyard_protocol::http::{HeadToHead, PlayerPage, RatingHistory, ReplayPage};

use super::archive::Archive;
use super::challenge::{Challenge, challenge_key};
use super::prelude::*;
use super::prompt::Prompt;
use super::sign_in::SignIn;
use super::sign_ins::SignIns;
use tiltyard_protocol::{Alerts, escape};

const HEADINGS: [&str; 3] = ["Won", "Lost", "Drawn"];
const POINTS: usize = 36;
/// The viewer comes first, and then the latest opponents.
const RIVALS: usize = 4;
const RATINGS: usize = 2;

/// What a released server cannot answer is left out.
pub(super) struct Profile {
    name: String,
    page: Loading<PlayerPage>,
    recent: Loading<ReplayPage>,
    /// In the order of the page's ratings.
    histories: Vec<Loading<RatingHistory>>,
    rivals: Vec<Loading<HeadToHead>>,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Replays,
    Password,
    Rename,
    SignIns,
    Delete,
    Alerts(Alerts),
    Challenge,
    Back,
}

impl Profile {
    pub(super) fn new(name: &str, context: &mut Context) -> Self {
        let escaped = escape(name);
        Self {
            name: name.to_owned(),
            page: Loading::start(format!("/api/v1/players/{escaped}"), context),
            recent: Loading::start(format!("/api/v1/replays?limit=20&player={escaped}"), context),
            histories: Vec::new(),
            rivals: Vec::new(),
        }
    }

    fn ask<T>(&self, about: String, context: &mut Context) -> Loading<T> {
        Loading::start(format!("/api/v1/players/{}/{about}", escape(&self.name)), context)
    }

    fn ask_for_histories(&mut self, context: &mut Context) {
        let ratings = self.page.ready().into_iter().flat_map(|page| &page.ratings).take(RATINGS);
        let paths = ratings
            .map(|it| format!("ratings/{}/{}?limit={POINTS}", escape(&it.game), escape(&it.mode)));
        self.histories = paths.map(|path| self.ask(path, context)).collect();
    }

    fn ask_for_rivals(&mut self, context: &mut Context) {
        let viewer = context.session.player.as_ref().map(|player| player.name.clone());
        let replays = self.recent.ready().into_iter().flat_map(|page| &page.replays);
        let met = replays.flat_map(|replay| &replay.players).filter(|player| !player.deleted);
        let met = met.map(|player| player.name.clone());
        let mut seen = BTreeSet::from([self.name.clone()]);
        let names = viewer.into_iter().chain(met).filter(|name| seen.insert(name.clone()));
        let paths = names.take(RIVALS).map(|name| format!("versus/{}", escape(&name)));
        self.rivals = paths.map(|path| self.ask(path, context)).collect();
    }

    fn standing(&self, page: &PlayerPage) -> Vec<Line<'static>> {
        let ratings = page.ratings.iter().zip(&self.histories).flat_map(|(it, history)| {
            let title = summary::title(&it.game, &it.mode);
            let now = format!("{title}: {} ±{}, {} rated", it.rating, it.deviation, it.games);
            let proof = it.provisional.then(|| "Provisional: needs 10, and 3 rivals".into());
            [now]
                .into_iter()
                .chain(proof)
                .chain(history.ready().and_then(sparkline).into_iter().flatten())
        });
        let rivals =
            self.rivals.iter().filter_map(Loading::ready).filter(|it| !it.modes.is_empty());
        let rivals = rivals.map(|it| results(&it.opponent, [it.wins, it.losses, it.draws]));
        sections([
            ("Rating".into(), ratings.collect()),
            (results("Against", HEADINGS), rivals.collect()),
        ])
    }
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
    format!("{}{wins:>6}{losses:>7}{draws:>7}", paint::pad(label, 16))
}

fn records(page: &PlayerPage) -> Vec<Line<'static>> {
    let records = page.records.iter();
    let records = records
        .map(|it| results(&summary::title(&it.game, &it.mode), [it.wins, it.losses, it.draws]));
    let scores = page.best_scores.iter().map(|best| {
        let title = paint::pad(&summary::title(&best.game, &best.mode), 16);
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

fn alert_keys(context: &Context) -> [Binding<Action>; 2] {
    let Alerts { bell, title, .. } = context.session.alerts;
    let label = |what, is_on| format!("turn the {what} {}", if is_on { "off" } else { "on" });
    [
        Binding::new('b', label("bell", bell), Action::Alerts(Alerts { bell: !bell, title })),
        Binding::new(
            't',
            label("window's title", title),
            Action::Alerts(Alerts { bell, title: !title }),
        ),
    ]
}

impl Keyed for Profile {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let mut rows = vec![Binding::new('r', "replays", Action::Replays)];
        if context.session.player.as_ref().is_some_and(|player| player.name == self.name) {
            rows.push(Binding::new('p', "set a password", Action::Password));
            rows.push(Binding::new('n', "another name", Action::Rename));
            rows.push(Binding::new('s', "sign-ins", Action::SignIns));
            rows.push(Binding::new('x', "delete your account", Action::Delete).unhinted());
            rows.extend(alert_keys(context).map(Binding::unhinted));
        } else if context.session.player.is_some() {
            rows.push(challenge_key(Action::Challenge));
        }
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Replays => Go::open(Archive::new(&self.name, context)),
            Action::Password => Go::open(Prompt::password()),
            Action::Rename => Go::open(SignIn::new("", "")),
            Action::SignIns => Go::open(SignIns::new(context)),
            Action::Delete => Go::open(Prompt::deletion()),
            Action::Alerts(alerts) => {
                context.session.alerts = alerts;
                context.send(ClientMessage::SetAlerts(alerts));
                Go::Stay
            }
            Action::Challenge => Challenge::open(Some(&self.name), "", context),
            Action::Back => Go::Back,
        }
    }
}

impl Page for Profile {
    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) -> Option<Go> {
        if self.page.take(path, result).is_some() {
            self.ask_for_histories(context);
        } else if self.recent.take(path, result).is_some() {
            self.ask_for_rivals(context);
        } else {
            let history = self.histories.iter_mut().find_map(|it| it.take(path, result));
            history.or_else(|| self.rivals.iter_mut().find_map(|it| it.take(path, result)))?;
        }
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = padded_panel(buffer, area, self.name.as_str());
        let Some(page) = self.page.ready() else {
            return paint::prose(buffer, inside, self.page.excuse());
        };
        let since = context.zone.to_datetime(page.created_at).date();
        let role = match page {
            PlayerPage { program: true, .. } => "A program. ",
            PlayerPage { moderator: true, .. } => "A moderator. ",
            _ => "",
        };
        let since = format!(
            "{role}Here since {since}{}",
            if page.online { ", and online now" } else { "" }
        );
        paint::put(buffer, inside, 0, 0, Span::styled(since, palette::FAINT));
        if page.daily_streak > 0 {
            paint::put_right(buffer, inside, 0, format!("Daily streak: {}", page.daily_streak));
        }
        if context.session.player.as_ref().is_some_and(|own| own.id == page.id) {
            for (x, row) in [0, 40].into_iter().zip(alert_keys(context)) {
                let line = row
                    .keys
                    .first()
                    .map(|(key, _)| offer(context, *key, format!(" {}", row.label)));
                paint::put(
                    buffer,
                    inside,
                    x,
                    i32::from(inside.height) - 1,
                    line.unwrap_or_default(),
                );
            }
        }
        for (x, lines) in [(0, records(page)), (40, self.standing(page))] {
            (1..).zip(lines).for_each(|(y, line)| paint::put(buffer, inside, x, y, line));
        }
    }
}
