//! The tournaments that are open, and the last that were held.

use tiltyard_protocol::tournament::{self, Tournament};

use super::list::Cursor;
use super::prelude::*;
use super::standings::Standings;
use super::tournament_form::TournamentForm;

pub(super) struct Tournaments {
    list: Loading<tournament::Tournaments>,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Move(isize),
    Open,
    New,
    Back,
}

impl Tournaments {
    pub(super) fn new(context: &mut Context) -> Self {
        Self {
            list: Loading::start("/api/v1/tournaments".into(), context),
            cursor: Cursor::default(),
        }
    }

    fn all(&self) -> &[Tournament] {
        self.list.ready().map_or(&[], |list| &list.tournaments)
    }
}

impl Keyed for Tournaments {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let mut rows = vec![Binding::new('n', "start a new one", Action::New)];
        if !self.all().is_empty() {
            rows.extend([
                Cursor::keys("choose", Action::Move),
                Binding::new(Key::Enter, "open", Action::Open),
            ]);
        }
        rows.extend(back("back", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match (action, self.all().get(self.cursor.index)) {
            (Action::Move(by), _) => self.cursor.step(by, self.all().len()),
            (Action::Open, Some(about)) => {
                return Go::Become(Box::new(Standings::new(about.id, context)));
            }
            (Action::Open, None) => {}
            (Action::New, _) => return Go::open(TournamentForm::new(context)),
            (Action::Back, _) => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Tournaments {
    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) -> Option<Go> {
        self.list.take(path, result)?;
        let wanted = context.engagements.tournament.as_ref().or(context.hall.tournament.as_deref());
        self.cursor.index =
            self.all().iter().position(|it| Some(it.id) == wanted.map(|it| it.id)).unwrap_or(0);
        Some(Go::Stay)
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.cursor.index = item;
        self.act(Action::Open, context)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = padded_panel(buffer, area, "Tournaments");
        let Some(list) = self.list.ready() else {
            return paint::prose(buffer, inside, self.list.excuse());
        };
        paint::put(
            buffer,
            inside,
            0,
            0,
            offer(context, 'n', " Start one. Two players are enough, and you get a link to share."),
        );
        let rows = Rect { y: inside.y + 2, height: inside.height - 2, ..inside };
        self.cursor.draw(&list.tournaments, rows, buffer, |about| {
            let (name, game) = (
                paint::pad(&about.name, 24),
                paint::pad(&summary::title(&about.game, &about.mode), 13),
            );
            format!(
                "{name} {game}{:>4} entered  {}",
                about.player_count,
                summary::progress(about, Duration::ZERO)
            )
        });
    }
}
