//! The replays by date and time, with filters.

use jiff::tz::TimeZone;
use tiltyard_protocol::http::{ReplayPage, ReplaySummary};
use unicode_width::UnicodeWidthStr;

use crate::games::MODES;
use crate::play::{Opening, summary};
use crate::session::bounds;
use crate::ui::prelude::*;

pub(crate) struct Archive {
    filter: Field,
    editing: bool,
    /// An index into the games, or one past them for all.
    game: usize,
    /// Those of the pages before `page`, and their size as JSON.
    earlier: Vec<ReplaySummary>,
    earlier_bytes: usize,
    page: Query<ReplayPage>,
    cursor: Cursor,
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

fn load(filter: &Field, game: usize, cursor: &str, context: &mut Context) -> Query<ReplayPage> {
    let game =
        MODES.get(game).map(|it| format!("&game={}&mode={}", it.listing.game, it.listing.mode));
    let filters = match query(filter.text()) {
        none if none.is_empty() => "&played=true".into(),
        filters => filters,
    };
    let (cursor, game) = (escape(cursor), game.unwrap_or_default());
    Query::new(format!("/api/v1/replays?cursor={cursor}{game}{filters}"), context)
}

/// The result, then as many of the classes, the ratings and the length as fit whole, in columns.
fn row(replay: &ReplaySummary, zone: &TimeZone, width: usize) -> String {
    let title = paint::pad(&summary::title(&replay.game, &replay.mode), 13);
    let result = summary::listed_result(replay);
    let mut row = format!("{}  {title}  {result}", summary::when(replay, zone));
    // Room that is left over goes to the names and the classes.
    let spare = (width.saturating_sub(102) / 2).min(15);
    let columns = [55 + spare, 73 + 2 * spare, 96 + 2 * spare];
    let cells =
        summary::classes_and_ratings(replay).into_iter().chain([paint::clock(replay.ticks.0)]);
    for (cell, column) in cells.zip(columns).filter(|(cell, _)| !cell.is_empty()) {
        let start = column.max(row.width() + 2);
        if start + cell.width() > width {
            break;
        }
        row = paint::pad(&row, start) + &cell;
    }
    row
}

impl Archive {
    pub(crate) fn new(filter: &str, context: &mut Context) -> Self {
        Self::of(filter, MODES.len(), context)
    }

    fn of(filter: &str, game: usize, context: &mut Context) -> Self {
        let (filter, cursor) = (Field::new(filter, 200), Cursor::default());
        let page = load(&filter, game, "", context);
        Self { filter, editing: false, game, earlier: Vec::new(), earlier_bytes: 0, page, cursor }
    }

    fn search(&mut self, context: &mut Context) {
        *self = Self::of(self.filter.text(), self.game, context);
    }

    fn replays<'a>(
        earlier: &'a [ReplaySummary],
        page: &'a Query<ReplayPage>,
    ) -> Vec<&'a ReplaySummary> {
        earlier.iter().chain(page.ready().into_iter().flat_map(|page| &page.replays)).collect()
    }

    /// The next page is asked for as the cursor nears the end.
    fn step(&mut self, by: isize, context: &mut Context) {
        let count = Self::replays(&self.earlier, &self.page).len();
        self.cursor.step(by, count);
        let Some(page) = self.page.ready().filter(|_| self.cursor.index + 20 > count) else {
            return;
        };
        let Some(next) = page.next_cursor.clone() else { return };
        if self.earlier_bytes > bounds::ARCHIVE_BYTES {
            return context.warn("The list is full. Use a filter to see the rest.");
        }
        self.earlier_bytes += serde_json::to_vec(page).map_or(0, |json| json.len());
        self.earlier.extend(page.replays.iter().cloned());
        self.page = load(&self.filter, self.game, &next, context);
    }

    fn watch(&mut self, context: &mut Context) -> Go {
        let chosen = self.cursor.chosen(&Self::replays(&self.earlier, &self.page)).map(|it| it.id);
        chosen.map_or(Go::Stay, |id| Go::open(Opening::new(id, context)))
    }
}

impl Page for Archive {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        if self.editing {
            keys.on(Key::Enter, "search", Self::search).on(Key::Esc, "done", Self::search);
            return;
        }
        keys.row(Cursor::keys("choose"), Self::step);
        match Self::replays(&self.earlier, &self.page).is_empty() {
            true => keys.on(Key::Enter, "look again", Self::search),
            false => keys.on(Key::Enter, "watch", Self::watch),
        };
        let games = cycle_keys([Arrow::Left, Arrow::Right], "game", self.game, MODES.len() + 1);
        keys.row(games, |page, game, context| *page = Self::of(page.filter.text(), game, context));
        keys.on('f', "filter", |page, _| page.editing = true).back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.page]
    }

    fn pass_time(&mut self, _: &mut Context) {
        self.cursor
            .follow(&Self::replays(&self.earlier, &self.page), |replay| replay.id.to_string());
    }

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

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let game = MODES.get(self.game).map_or("all games", |entry| entry.listing.title);
        let inside = paint::padded_panel(buffer, area, format!("Replays: {game}"));
        let example = "  such as: Ada winner=Ada character=wizard since=2026-03-01";
        let mut filter = match (self.editing, self.filter.text()) {
            (true, _) => self.filter.line(66),
            (false, "") => "none".into(),
            (false, text) => text.to_owned().into(),
        };
        if self.editing && self.filter.text().is_empty() {
            filter.push_span(Span::styled(example, palette::FAINT));
        }
        paint::put(buffer, inside, 0, 0, Span::styled("Filter:", palette::FAINT));
        paint::put(buffer, inside, 8, 0, filter);
        let rows = Rect { y: inside.y + 2, height: inside.height - 5, ..inside };
        let replays = Self::replays(&self.earlier, &self.page);
        let Some(chosen) = replays.get(self.cursor.index).or(replays.last()) else {
            let hint = self.page.ready().and_then(|page| page.hint.clone());
            let why = self.page.placeholder().unwrap_or_else(|| "No replay fits that.".into());
            return paint::prose(buffer, rows, [why, hint.unwrap_or_default().into()]);
        };
        let id = Line::styled(format!("Replay {}", chosen.id), palette::FAINT);
        let foot = self.page.placeholder().unwrap_or(id);
        let [classes, ratings] = summary::classes_and_ratings(chosen);
        let details = format!("{}  {classes}  {ratings}", paint::clock(chosen.ticks.0));
        paint::put(buffer, inside, 2, i32::from(inside.height) - 2, details);
        paint::put(buffer, inside, 2, i32::from(inside.height) - 1, foot);
        let width = usize::from(rows.width.saturating_sub(2));
        self.cursor.draw(&replays, rows, buffer, |it| row(it, &context.device.zone, width));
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
