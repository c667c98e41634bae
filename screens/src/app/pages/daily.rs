//! The daily maze: today's one try, and the boards of today and yesterday.

use tiltyard_protocol::client::{self, AboutMatch};
use tiltyard_protocol::http::DailyBoard;

use super::opening::Opening;
use super::prelude::*;
use tiltyard_protocol::{MatchId, escape, wording};

pub(in crate::app) struct Daily {
    today: Loading<DailyBoard>,
    yesterday: Option<Loading<DailyBoard>>,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Play,
    Continue(MatchId),
    Share,
    View(MatchId),
    Back,
}

/// With the player's own entry. No date is today.
pub(super) fn load(date: Option<impl ToString>, context: &mut Context) -> Loading<DailyBoard> {
    let name = context.session.player.as_ref().map(|own| escape(&own.name)).unwrap_or_default();
    let date = date.map(|date| date.to_string()).unwrap_or_default();
    Loading::start(format!("/api/v1/daily/maze?limit=30&player={name}&date={date}"), context)
}

pub(super) fn standing(board: &DailyBoard) -> Option<String> {
    let (own, streak) = (board.own.as_ref()?, board.streak.unwrap_or(1));
    Some(format!(
        "{} points, rank {} of {}, streak {streak}",
        own.value, own.rank, board.player_count
    ))
}

/// It says nothing of the maze itself.
pub(super) fn line_to_share(board: &DailyBoard, context: &Context) -> Option<String> {
    let link = context.shared_address().url("/daily");
    Some(format!("Tiltyard's daily maze, {}: {}. {link}", board.date, standing(board)?))
}

fn draw_board(title: &str, board: &DailyBoard, area: Rect, buffer: &mut Buffer) {
    let inside = padded_panel(buffer, area, format!("{title}: {} played", board.player_count));
    let people = board.entries.iter().map(|entry| (entry, false));
    for (y, (entry, program)) in
        (0..).zip(people.chain(board.program_entries.iter().map(|it| (it, true))))
    {
        let name =
            paint::fit(&entry.name, 22 - wording::mark(program).len()) + wording::mark(program);
        let style =
            if board.own.as_ref() == Some(entry) { palette::GOLD.bold() } else { palette::PLAIN };
        let row = format!("{:>3}. {} {:>6}", entry.rank, paint::pad(&name, 22), entry.value);
        paint::put(buffer, inside, 0, y, Span::styled(row, style));
    }
}

impl Daily {
    pub(in crate::app) fn new(context: &mut Context) -> Self {
        Self { today: load(None::<&str>, context), yesterday: None }
    }

    fn yesterday(&self) -> Option<&DailyBoard> {
        self.yesterday.as_ref()?.ready()
    }

    /// As the page lists them.
    fn offers(&self, context: &Context) -> Vec<Binding<Action>> {
        let Some(today) = self.today.ready() else { return Vec::new() };
        let saved = context.session.parked.iter();
        let mut saved = saved.filter_map(|it| Some((it.day?, Action::Continue(it.match_id))));
        let mut rows = vec![match (saved.clone().find(|it| it.0 == today.date), &today.own) {
            (Some((_, action)), _) => Binding::new(Key::Enter, "Continue your try", action),
            (None, None) => Binding::new(Key::Enter, "Play today's maze", Action::Play),
            (None, Some(_)) => Binding::new(links::COPY, "Copy a line to share", Action::Share),
        }];
        rows.extend(saved.find(|it| it.0 != today.date).map(|(day, action)| {
            let counts = self.yesterday().is_some_and(|it| it.open && it.date == day);
            let terms = if counts { "by 00:30 UTC" } else { "unranked" };
            Binding::new('f', format!("Finish the maze of {day}, {terms}"), action)
        }));
        let best = self.yesterday().filter(|it| !it.open).and_then(|it| it.entries.first()?.replay);
        rows.extend(
            best.map(|id| Binding::new('v', "Watch yesterday's best run", Action::View(id))),
        );
        rows
    }
}

impl Keyed for Daily {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        self.offers(context)
            .into_iter()
            .map(Binding::unhinted)
            .chain(back("back", Action::Back))
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Play => {
                context.send(ClientMessage::Daily(client::Daily { game: "maze".into() }))
            }
            Action::Continue(match_id) => {
                context.send(ClientMessage::Resume(AboutMatch { match_id }))
            }
            Action::Share => context.copy(self.link(context)),
            Action::View(id) => return Go::open(Opening::new(id, context)),
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Daily {
    fn guide(&self) -> &'static [&'static str] {
        crate::games::find("maze", "solo").map_or(&[], |entry| entry.listing.guide)
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Daily)
    }

    fn link(&self, context: &Context) -> Option<String> {
        line_to_share(self.today.ready()?, context)
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) -> Option<Go> {
        if self.today.take(path, result).is_some() {
            let date = self.today.ready().and_then(|today| today.date.yesterday().ok());
            self.yesterday = date.map(|date| load(Some(date), context));
            return Some(Go::Stay);
        }
        self.yesterday.as_mut()?.take(path, result).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 40);
        let inside = padded_panel(buffer, Rect { height: 9, ..area }, "The daily maze");
        let Some(today) = self.today.ready() else {
            return paint::prose(buffer, inside, self.today.excuse());
        };
        let news = match (self.link(context), today.streak.unwrap_or(0)) {
            (Some(line), _) => line,
            (None, 0) => String::new(),
            (None, streak) => format!("Your streak is {streak}. Play today to keep it."),
        };
        let mut lines = vec![
            "Everyone gets the same dark maze, and one try. The next opens at 0:00 UTC.".into(),
            Line::styled(news, palette::GOLD.bold()),
            Line::default(),
        ];
        let offers = self.offers(context).into_iter();
        lines.extend(offers.filter_map(|row| {
            Some(offer(context, row.keys.first()?.0, format!(" {}", row.label)))
        }));
        paint::prose(buffer, inside, lines);
        let left = Rect { y: area.y + 9, height: area.height - 9, width: 40, ..area };
        draw_board("Today", today, left, buffer);
        self.yesterday()
            .inspect(|it| draw_board("Yesterday", it, Rect { x: left.x + 40, ..left }, buffer));
    }
}
