//! The tournaments that are open, and the last that were held.

use tiltyard_protocol::tournament::{Tournament, Tournaments};

use super::standings::Standings;
use super::tournament_form::TournamentForm;
use crate::play::summary;
use crate::ui::prelude::*;

pub(crate) struct TournamentList {
    list: Query<Tournaments>,
    cursor: Cursor,
}

impl TournamentList {
    pub(crate) fn new(context: &mut Context) -> Self {
        let wanted = context.waits.tournament().or(context.hall.tournament.as_deref());
        let cursor = Cursor::on(wanted.map(|about| about.id.to_string()));
        Self { list: Query::new("/api/v1/tournaments".into(), context), cursor }
    }

    fn all(&self) -> &[Tournament] {
        self.list.ready().map_or(&[], |list| &list.tournaments)
    }

    fn open(&mut self, context: &mut Context) -> Go {
        let chosen = self.cursor.chosen(self.all());
        chosen.map_or(Go::Stay, |about| Go::open(Standings::new(about.id, context)).in_place())
    }
}

impl Page for TournamentList {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.on('n', "start a new one", |_, context| Go::open(TournamentForm::new(context)));
        if !self.all().is_empty() {
            keys.row(Cursor::keys("choose"), |page, by, _| page.cursor.step(by, page.all().len()));
            keys.on(Key::Enter, "open", Self::open);
        }
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.list]
    }

    fn pass_time(&mut self, _: &mut Context) {
        if let Some(list) = self.list.ready() {
            self.cursor.follow(&list.tournaments, |about| about.id.to_string());
        }
    }

    fn counts_from(&self, _: &Context) -> Option<Duration> {
        Some(self.list.answered_at())
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::padded_panel(buffer, area, "Tournaments");
        let Some(list) = self.list.ready() else {
            return paint::prose(buffer, inside, self.list.placeholder());
        };
        let text = " Start one. Two players are enough, and you get a link to share.";
        paint::put(buffer, inside, 0, 0, context.look.key_line('n', text));
        self.cursor.draw(&list.tournaments, paint::below(inside, 2), buffer, |about| {
            let game = paint::pad(&summary::title(&about.game, &about.mode), 13);
            let progress = summary::progress(about, context.now - self.list.answered_at());
            let (name, count) = (paint::pad(&about.name, 24), about.player_count);
            format!("{name} {game}{count:>4} entered  {progress}")
        });
    }
}
