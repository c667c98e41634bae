//! The matches being played, to choose one to watch.

use tiltyard_protocol::client::AboutMatch;

use super::list::Cursor;
use super::prelude::*;

#[derive(Default)]
pub(super) struct Live {
    cursor: Cursor,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Move(isize),
    Watch,
    Back,
}

impl Keyed for Live {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let own = [
            Cursor::keys("choose", Action::Move),
            Binding::new(Key::Enter, "watch", Action::Watch),
        ];
        own.into_iter().chain(back("back", Action::Back)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let matches = &context.hall.matches;
        match (action, self.cursor.chosen(matches)) {
            (Action::Move(by), _) => self.cursor.step(by, matches.len()),
            (Action::Watch, Some(live)) => {
                context.send(ClientMessage::Watch(AboutMatch { match_id: live.id }))
            }
            (Action::Watch, None) => {}
            (Action::Back, _) => return Go::Back,
        }
        Go::Stay
    }
}

impl Page for Live {
    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        self.cursor.point_at(item);
        self.act(Action::Watch, context)
    }

    fn pass_time(&mut self, context: &mut Context) {
        self.cursor.follow(&context.hall.matches, |live| live.id.to_string());
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let hall = &context.hall;
        let inside = padded_panel(buffer, area, format!("Live matches: {}", hall.match_count));
        if hall.matches.is_empty() {
            paint::put(
                buffer,
                inside,
                0,
                0,
                "Nobody is playing just now. Matches appear here as they start.",
            );
        }
        self.cursor.draw(&hall.matches, inside, buffer, |live| {
            let since = context.zone.to_datetime(live.started_at).strftime("%H:%M");
            let title = if live.day.is_some() {
                "Daily maze".into()
            } else {
                summary::title(&live.game, &live.mode)
            };
            let rated = if live.rated { " (rated)" } else { "" };
            format!("{since}  {}  {}{rated}", paint::pad(&title, 14), summary::names(&live.players))
        });
    }
}
