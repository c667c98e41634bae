//! A player's page: record, rating and best scores.

use tiltyard_protocol::http::PlayerPage;

use super::archive::Archive;
use super::prelude::*;
use super::prompt::Prompt;
use super::sign_in::SignIn;
use crate::app::loading::escape;

pub(super) struct Profile {
    name: String,
    page: Loading<PlayerPage>,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Replays,
    Password,
    Rename,
    Back,
}

impl Profile {
    pub(super) fn new(name: &str, context: &mut Context) -> Self {
        Self {
            name: name.to_owned(),
            page: Loading::start(format!("/api/v1/players/{}", escape(name)), context),
        }
    }
}

fn lines(page: &PlayerPage, context: &Context) -> Vec<Line<'static>> {
    let since = context.zone.to_datetime(page.created_at).date();
    let row = |game: &str, mode: &str, rest: String| {
        Line::raw(format!("{}{rest}", paint::pad(&summary::title(game, mode), 18)))
    };
    let mut lines = vec![Line::styled(
        format!("Here since {since}{}", if page.online { ", and online now" } else { "" }),
        palette::FAINT,
    )];
    let mut section = |heading: String, rows: Vec<Line<'static>>| {
        if !rows.is_empty() {
            lines.extend(
                [Line::default(), Line::styled(heading, palette::GOLD.bold())]
                    .into_iter()
                    .chain(rows),
            );
        }
    };
    let records = page
        .records
        .iter()
        .map(|r| row(&r.game, &r.mode, format!("{:>6}{:>8}{:>7}", r.wins, r.losses, r.draws)));
    section(format!("{:<18}{:>6}{:>8}{:>7}", "Record", "Won", "Lost", "Drawn"), records.collect());
    let ratings = page.ratings.iter().map(|r| {
        row(&r.game, &r.mode, format!("{:>6} ±{}, from {} rated", r.rating, r.deviation, r.games))
    });
    section("Rating".into(), ratings.collect());
    let scores = page
        .best_scores
        .iter()
        .map(|b| row(&b.game, &b.mode, format!("{:>6} on {}", b.score, b.board.replace('_', " "))));
    section("Best scores".into(), scores.collect());
    if page.records.is_empty() {
        lines.extend([Line::default(), "No match finished yet.".into()]);
    }
    lines
}

impl Keyed for Profile {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let mut rows = vec![Binding::new('r', "replays", Action::Replays)];
        if context.session.player.as_ref().is_some_and(|player| player.name == self.name) {
            rows.push(Binding::new('p', "set a password", Action::Password));
            rows.push(Binding::new('n', "play under another name", Action::Rename));
        }
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Replays => Go::open(Archive::new(&self.name, context)),
            Action::Password => Go::open(Prompt::password()),
            Action::Rename => Go::open(SignIn::new("", "")),
            Action::Back => Go::Back,
        }
    }
}

impl Page for Profile {
    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.page.take(path, result).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = padded_panel(buffer, area, self.name.as_str());
        let lines = self.page.ready().map(|page| lines(page, context)).unwrap_or_default();
        paint::prose(buffer, inside, lines.into_iter().chain(self.page.excuse()));
    }
}
