//! The matches being played, to choose one to watch.

use crate::games::DAILY;
use crate::play::summary;
use crate::ui::prelude::*;

#[derive(Default)]
pub(super) struct LiveList {
    cursor: Cursor,
}

impl LiveList {
    fn watch(&mut self, context: &mut Context) -> Go {
        let chosen = self.cursor.chosen(&context.hall.matches).map(|live| live.id);
        chosen.into_iter().for_each(|id| context.watch(id));
        Go::Stay
    }
}

impl Page for LiveList {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let count = context.hall.matches.len();
        keys.row(Cursor::keys("choose"), move |page, by, _| page.cursor.step(by, count));
        keys.on(Key::Enter, "watch", Self::watch).back();
    }

    fn pass_time(&mut self, context: &mut Context) {
        self.cursor.follow(&context.hall.matches, |live| live.id.to_string());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let hall = &context.hall;
        let inside =
            paint::padded_panel(buffer, area, format!("Live matches: {}", hall.match_count));
        if hall.matches.is_empty() {
            let text = "Nobody is playing just now. Matches appear here as they start.";
            paint::put(buffer, inside, 0, 0, text);
        }
        self.cursor.draw(&hall.matches, inside, buffer, |live| {
            let since = context.device.zone.to_datetime(live.started_at).strftime("%H:%M");
            let title = match live.day {
                Some(_) => format!("Daily {}", DAILY.noun),
                None => summary::title(&live.game, &live.mode),
            };
            let rated = if live.rated { " (rated)" } else { "" };
            format!("{since}  {}  {}{rated}", paint::pad(&title, 14), summary::names(&live.players))
        });
    }
}
