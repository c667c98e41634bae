//! The replays by date and time, with filters.

use tiltyard_protocol::http::{ReplayPage, ReplaySummary};

use super::list::{Cursor, ring};
use super::opening::Opening;
use super::prelude::*;
use crate::bounds;
use crate::games::GAMES;
use tiltyard_protocol::escape;

/// The list stops growing here. A filter by date reaches further back.
const MOST_ROWS: usize = 5000;

pub(in crate::app) struct Archive {
    filter: Field,
    editing: bool,
    /// A released server refuses the filter `played`.
    lacks_played: bool,
    /// An index into the games, or one past them for all.
    game: usize,
    replays: Vec<ReplaySummary>,
    /// The bytes of the answers that those came in.
    held: usize,
    /// The last page asked for.
    page: Loading<ReplayPage>,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Move(isize),
    Open,
    Game(usize),
    Edit,
    Apply,
    Back,
}

/// Reads `Ada winner=Hard Bot since=2026-03-01`: words before the first `=` are a player's name.
fn query(filter: &str) -> String {
    let mut pairs = vec![("player".to_owned(), Vec::new())];
    for word in filter.split_whitespace() {
        match (word.split_once('='), pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name.to_lowercase(), vec![value])),
            (None, Some((_, words))) => words.push(word),
            (None, None) => {}
        }
    }
    let given = pairs.iter().filter(|(_, words)| !words.is_empty());
    given.map(|(name, words)| format!("&{}={}", escape(name), escape(&words.join(" ")))).collect()
}

impl Archive {
    pub(in crate::app) fn new(filter: &str, context: &mut Context) -> Self {
        let (filter, page) = (Field::new(filter, 200), Loading::Ready(ReplayPage::default()));
        let mut archive = Self {
            filter,
            editing: false,
            lacks_played: false,
            game: GAMES.len(),
            replays: Vec::new(),
            held: 0,
            page,
            cursor: Cursor::default(),
        };
        archive.load("", context);
        archive
    }

    fn load(&mut self, cursor: &str, context: &mut Context) {
        if cursor.is_empty() {
            (self.replays, self.held, self.cursor) = Default::default();
        }
        let game = GAMES
            .get(self.game)
            .map(|entry| format!("&game={}&mode={}", entry.listing.game, entry.listing.mode));
        let filters = match query(self.filter.text()) {
            none if none.is_empty() && !self.lacks_played => "&played=true".into(),
            filters => filters,
        };
        let (cursor, game) = (escape(cursor), game.unwrap_or_default());
        let path = format!("/api/v1/replays?cursor={cursor}{game}{filters}");
        self.page = Loading::start(path, context);
    }
}

impl Keyed for Archive {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        if self.editing {
            return vec![
                Binding::new(Key::Enter, "search", Action::Apply),
                Binding::new(Key::Esc, "done", Action::Apply),
            ];
        }
        let games = ring([Arrow::Left, Arrow::Right], "game", self.game, GAMES.len() + 1);
        let own = [
            Cursor::keys("choose", Action::Move),
            Binding::new(
                Key::Enter,
                if self.replays.is_empty() { "look again" } else { "watch" },
                Action::Open,
            ),
            games.map(Action::Game),
            Binding::new('f', "filter", Action::Edit),
        ];
        own.into_iter().chain(back("back", Action::Back)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Move(by) => {
                self.cursor.step(by, self.replays.len());
                let near_the_end =
                    self.cursor.index + 20 > self.replays.len() && self.replays.len() < MOST_ROWS;
                if let Some(next) = self
                    .page
                    .ready()
                    .and_then(|page| page.next_cursor.clone())
                    .filter(|_| near_the_end)
                {
                    self.load(&next, context);
                }
            }
            Action::Open if self.replays.is_empty() => self.load("", context),
            Action::Open => {
                return self
                    .replays
                    .get(self.cursor.index)
                    .map_or(Go::Stay, |replay| Go::open(Opening::new(replay.id, context)));
            }
            Action::Game(game) => {
                self.game = game;
                self.load("", context);
            }
            Action::Edit => (self.editing, self.filter.is_entered) = (true, false),
            Action::Apply => {
                self.editing = false;
                self.load("", context);
            }
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Archive {
    fn guide(&self) -> &'static [&'static str] {
        &[
            "A filter is a player's name, then any of these:",
            "",
            "  opponent=NAME      winner=NAME",
            "  character=wizard   rated=true",
            "  bots=false         origin=queue",
            "  since=2026-03-01   until=2026-03-01 18:00",
            "",
            "For example:  Ada winner=Hard Bot",
            "",
            "With no filter, matches that were given up before",
            "any play are left out.",
            "",
            "The list shows your local time. In a filter, a time",
            "is in UTC unless it has an offset such as +02:00.",
        ]
    }

    fn field(&mut self) -> Option<&mut Field> {
        self.editing.then_some(&mut self.filter)
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) -> Option<Go> {
        self.page.take(path, result)?;
        if result.as_ref().is_err_and(|cause| cause.contains("`played` is unknown"))
            && !std::mem::replace(&mut self.lacks_played, true)
        {
            self.load("", context);
        }
        self.held += result.as_ref().map_or(0, Bytes::len);
        if self.held > bounds::ARCHIVE_BYTES {
            self.page = Loading::Failed("The list is full. Use a filter to see the rest.".into());
        } else if let Loading::Ready(page) = &mut self.page {
            self.replays.append(&mut page.replays);
        }
        Some(Go::Stay)
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.cursor.index = item;
        self.act(Action::Open, context)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let game = GAMES.get(self.game).map_or("all games", |entry| entry.listing.title);
        let inside = padded_panel(buffer, area, format!("Replays: {game}"));
        let mut filter = match self.editing {
            true => self.filter.line(66),
            false => Line::raw(
                if self.filter.text().is_empty() { "none" } else { self.filter.text() }.to_owned(),
            ),
        };
        if self.editing && self.filter.text().is_empty() {
            filter.push_span(Span::styled(
                "  such as: Ada winner=Ada character=wizard since=2026-03-01",
                palette::FAINT,
            ));
        }
        paint::put(buffer, inside, 0, 0, Span::styled("Filter:", palette::FAINT));
        paint::put(buffer, inside, 8, 0, filter);
        let rows = Rect { y: inside.y + 2, height: inside.height - 3, ..inside };
        let Some(chosen) = self.replays.get(self.cursor.index) else {
            let hint = self.page.ready().and_then(|page| page.hint.clone());
            let why = self.page.excuse().unwrap_or_else(|| "No replay fits that.".into());
            return paint::prose(buffer, rows, [why, hint.unwrap_or_default().into()]);
        };
        let foot = self
            .page
            .excuse()
            .unwrap_or_else(|| Line::styled(format!("Replay {}", chosen.id), palette::FAINT));
        paint::put(buffer, inside, 2, i32::from(inside.height) - 1, foot);
        self.cursor.draw(&self.replays, rows, buffer, |replay| {
            let (when, title) =
                (summary::when(replay, &context.zone), summary::title(&replay.game, &replay.mode));
            format!(
                "{when}  {} {:>5}  {}",
                paint::pad(&title, 13),
                paint::clock(replay.ticks.0),
                summary::result(&replay.players, &replay.outcome)
            )
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_filter_keeps_names_with_spaces_whole() {
        let query = super::query(" Gandalf the Grey  Winner=Hard Bot since=2026-03-01 18:00+02");
        assert_eq!(
            query,
            "&player=Gandalf%20the%20Grey&winner=Hard%20Bot&since=2026-03-01%2018%3A00%2B02"
        );
    }
}
