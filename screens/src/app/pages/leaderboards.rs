//! The rankings, a board at a time.

use tiltyard_protocol::http::{Board, Leaderboard};

use super::challenge::{Challenge, challenge_key};
use super::list::{Cursor, ring};
use super::opening::Opening;
use super::prelude::*;
use super::profile::Profile;
use crate::games::GAMES;

pub(super) struct Leaderboards {
    game: usize,
    board: usize,
    leaderboard: Loading<Leaderboard>,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Move(isize),
    Game(usize),
    NextBoard,
    Player,
    Replay,
    Challenge,
    Back,
}

impl Leaderboards {
    pub(super) fn new(game: usize, context: &mut Context) -> Self {
        let listing = GAMES[game].listing;
        let path = format!("/api/v1/leaderboards/{}/{}", listing.game, listing.mode);
        Self {
            game,
            board: 0,
            leaderboard: Loading::start(path, context),
            cursor: Cursor::default(),
        }
    }

    fn boards(&self) -> &[Board] {
        self.leaderboard.ready().map_or(&[], |leaderboard| &leaderboard.boards)
    }
}

impl Keyed for Leaderboards {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let games = ring([Arrow::Left, Arrow::Right], "game", self.game, GAMES.len());
        let mut rows = vec![games.map(Action::Game)];
        rows.extend(
            (self.boards().len() > 1).then(|| Binding::new(Key::Tab, "board", Action::NextBoard)),
        );
        rows.extend([
            Cursor::keys("choose", Action::Move),
            Binding::new(Key::Enter, "player", Action::Player),
        ]);
        rows.extend(context.session.player.as_ref().map(|_| challenge_key(Action::Challenge)));
        let has_replays = self
            .boards()
            .iter()
            .flat_map(|board| &board.entries)
            .any(|entry| entry.replay.is_some());
        rows.extend(has_replays.then(|| Binding::new('v', "view the replay", Action::Replay)));
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let entries = self.boards().get(self.board).map_or(&[][..], |board| &board.entries);
        let chosen = entries.get(self.cursor.index);
        match action {
            Action::Move(by) => self.cursor.step(by, entries.len()),
            Action::Game(game) => *self = Self::new(game, context),
            Action::NextBoard => self.board = (self.board + 1) % self.boards().len(),
            Action::Player => {
                return chosen
                    .map_or(Go::Stay, |entry| Go::open(Profile::new(&entry.name, context)));
            }
            Action::Replay => {
                return chosen
                    .and_then(|entry| entry.replay)
                    .map_or(Go::Stay, |id| Go::open(Opening::new(id, context)));
            }
            Action::Challenge => {
                let name = chosen.map(|entry| &entry.name[..]);
                return Challenge::open(name, GAMES[self.game].listing.mode, context);
            }
            Action::Back => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Leaderboards {
    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.leaderboard.take(path, result).map(|()| Go::Stay)
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.cursor.index = item;
        self.act(Action::Player, context)
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let inside =
            padded_panel(buffer, area, format!("Leaderboard: {}", GAMES[self.game].listing.title));
        let Some(board) =
            self.leaderboard.ready().and_then(|leaderboard| leaderboard.boards.get(self.board))
        else {
            return paint::prose(buffer, inside, self.leaderboard.excuse());
        };
        let mut variant = match board.name.trim_start_matches("programs_") {
            name if name == board.measure => String::new(),
            name => format!(", on {}", name.replace('_', " ")),
        };
        variant += if board.programs { ", among programs" } else { "" };
        if board.entries.iter().any(|entry| entry.provisional == Some(true)) {
            variant += ". ? is provisional: under 10 matches or 3 opponents";
        }
        paint::put(
            buffer,
            inside,
            0,
            0,
            Span::styled(format!("By {}{variant}", board.measure), palette::FAINT),
        );
        if board.entries.is_empty() {
            let how = if board.measure == "rating" {
                "Play a quick match to get a rating."
            } else if board.measure == "wins" {
                "Win a quick match to be the first."
            } else if board.measure == "stars" {
                "Raids count once the raider has won village 3."
            } else {
                "Be the first."
            };
            paint::put(buffer, inside, 0, 2, format!("Nobody is ranked yet. {how}"));
        }
        let rows = Rect { y: inside.y + 2, height: inside.height - 2, width: 48, ..inside };
        self.cursor.draw(&board.entries, rows, buffer, |entry| {
            let doubt = if entry.provisional == Some(true) { "?" } else { "" };
            format!("{:>3}. {} {:>8}{doubt}", entry.rank, paint::pad(&entry.name, 30), entry.value)
        });
    }
}
