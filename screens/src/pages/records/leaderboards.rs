//! The rankings, a board at a time.

use tiltyard_protocol::http::{Board, Leaderboard, Ranking};
use tiltyard_protocol::{Ranked, wording};

use super::profile::Profile;
use crate::games::{MODES, Mode};
use crate::play::Opening;
use crate::ui::prelude::*;

pub(crate) struct Leaderboards {
    game: usize,
    board: usize,
    leaderboard: Query<Leaderboard>,
    cursor: Cursor,
}

fn modes() -> Vec<&'static Mode> {
    MODES.iter().filter(|mode| mode.listing.ranked != Ranked::Not).collect()
}

impl Leaderboards {
    /// It opens on the first board, for a mode that has none.
    pub(crate) fn new(listing: &Listing, context: &mut Context) -> Self {
        let is_wanted =
            |it: &&Mode| (it.listing.game, it.listing.mode) == (listing.game, listing.mode);
        let place = modes().iter().position(is_wanted).unwrap_or(0);
        let Listing { game, mode, .. } = *modes()[place].listing;
        let leaderboard = Query::new(format!("/api/v1/leaderboards/{game}/{mode}"), context);
        Self { game: place, board: 0, leaderboard, cursor: Cursor::default() }
    }

    fn boards(&self) -> &[Board] {
        self.leaderboard.ready().map_or(&[], |leaderboard| &leaderboard.boards)
    }

    fn entries(&self) -> &[Ranking] {
        self.boards().get(self.board).map_or(&[], |board| &board.entries)
    }

    fn open_profile(&mut self, context: &mut Context) -> Go {
        let chosen = self.cursor.chosen(self.entries());
        chosen.map_or(Go::Stay, |entry| Go::open(Profile::new(&entry.name, context)))
    }
}

impl Page for Leaderboards {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let games = cycle_keys([Arrow::Left, Arrow::Right], "game", self.game, modes().len());
        keys.row(games, |page, game, context| *page = Self::new(modes()[game].listing, context));
        if self.boards().len() > 1 {
            let next = (self.board + 1) % self.boards().len();
            keys.on(Key::Tab, "board", move |page, _| {
                (page.board, page.cursor) = (next, Cursor::default())
            });
        }
        keys.row(Cursor::keys("choose"), |page, by, _| page.cursor.step(by, page.entries().len()));
        keys.on(Key::Enter, "player", Self::open_profile);
        let (chosen, mode) = (self.cursor.chosen(self.entries()), modes()[self.game].listing.mode);
        let challenge = challenge_offer(chosen.map(|entry| &entry.name[..]), mode);
        keys.offers(context.account.player().map(|_| challenge));
        if let Some(id) = chosen.and_then(|entry| entry.replay) {
            keys.on('v', "view the replay", move |_, context| Go::open(Opening::new(id, context)));
        }
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.leaderboard]
    }

    fn pass_time(&mut self, _: &mut Context) {
        if let Some(board) = self.leaderboard.ready().and_then(|it| it.boards.get(self.board)) {
            self.cursor.follow(&board.entries, |entry| entry.name.clone());
        }
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let mode = modes()[self.game];
        let title = format!("Leaderboard: {}", mode.listing.title);
        let inside = paint::padded_panel(buffer, area, title);
        let Some(board) = self.leaderboard.ready().and_then(|it| it.boards.get(self.board)) else {
            return paint::prose(buffer, inside, self.leaderboard.placeholder());
        };
        let mut heading = format!("By {}", wording::ranked_by(board));
        if board.entries.iter().any(|entry| entry.provisional == Some(true)) {
            heading += ". ? is provisional: under 10 matches or 3 opponents";
        }
        paint::put(buffer, inside, 0, 0, heading);
        paint::put(buffer, inside, 0, 1, Span::styled(&board.counts, palette::FAINT));
        if board.entries.is_empty() {
            let how = match &board.measure[..] {
                "rating" => "Play a quick match to get a rating.",
                "wins" => "Win a quick match to be the first.",
                _ => mode.hooks.how_to_rank().unwrap_or("Be the first."),
            };
            paint::put(buffer, inside, 0, 3, format!("Nobody is ranked yet. {how}"));
        }
        let rows = Rect { width: 48, ..paint::below(inside, 3) };
        self.cursor.draw(&board.entries, rows, buffer, |entry| {
            let doubt = if entry.provisional == Some(true) { "?" } else { "" };
            format!("{:>3}. {} {:>8}{doubt}", entry.rank, paint::pad(&entry.name, 30), entry.value)
        });
    }
}
