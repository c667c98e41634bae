//! The page that each route and each link leads to, and the way out of the program.

use tiltyard_protocol::client::{Create, Join};

use crate::games;
use crate::pages::account::NewPassword;
use crate::pages::events::{DailyPage, Standings};
use crate::pages::hall::{ChallengeForm, ChatLine};
use crate::pages::records::Leaderboards;
use crate::play::Opening;
use crate::session::{ConnectionState, Navigation};
use crate::ui::prelude::*;

pub(super) fn open(route: Route, context: &mut Context) -> Go {
    match route {
        Route::Place(place) => go_to(place, context),
        Route::Chat => Go::open(ChatLine::new(context)),
        Route::Challenge { opponent, mode } => {
            ChallengeForm::open(opponent.as_deref(), &mode, context)
        }
        Route::Leaderboards(listing) => Go::open(Leaderboards::new(listing, context)),
        Route::Password => NewPassword::open(),
        Route::QuitQuestion => quit(true, context),
    }
}

fn go_to(place: Destination, context: &mut Context) -> Go {
    match place {
        Destination::Hall => {}
        Destination::Join(code) => context.join(Join { code, unrated: false }),
        Destination::Watch(id) => context.watch(id),
        Destination::Replay(id) => return Go::open(Opening::new(id, context)),
        // Someone who came only to look at the replay signs in first.
        Destination::TakeOver(..) if context.account.player().is_none() => {
            context.navigation = Navigation::to(place);
            let has_hall = *context.connection.state() != ConnectionState::Unused;
            return if has_hall { Go::Home } else { Go::Exit };
        }
        Destination::TakeOver(from, bot) => {
            context.send(ClientMessage::Create(Create::take_over(from, bot)))
        }
        Destination::Daily => return Go::open(DailyPage::new(context)),
        Destination::Tournament(id) => return Go::open(Standings::new(id, context)),
        // Any other place is a game's own.
        _ => return games::all_hooks().find_map(|it| it.open(&place, context)).unwrap_or(Go::Stay),
    }
    Go::Stay
}

/// It asks first if something would be lost.
pub(super) fn quit(always_asks: bool, context: &Context) -> Go {
    let unsaved = games::all_hooks().find_map(|hooks| hooks.unsaved(context));
    let unsaved = unsaved.filter(|_| always_asks || !context.connection.is_welcomed());
    let text = match (context.guests(), unsaved) {
        (0, None) if !always_asks => return Go::Exit,
        (0, None) => "Your name and your saved games are kept for next time.".into(),
        (0, Some((work, _))) => {
            format!("The last changes to {work} have not reached the hall, and may be lost.")
        }
        (guests, _) => {
            let who =
                if guests == 1 { "1 other is".into() } else { format!("{guests} others are") };
            let text = format!(
                "It runs inside this client, and {who} connected. Quitting disconnects them; their matches are saved."
            );
            return Dialog::confirm("Stop the server?", text, "Quit anyway", |_| Go::Exit);
        }
    };
    Dialog::confirm("Quit Tiltyard?", text, "Quit", |_| Go::Exit)
}

pub(super) fn exit(context: &mut Context) {
    for hooks in games::all_hooks() {
        if hooks.unsaved(context).is_some() {
            hooks.save(context);
        }
    }
    context.outbox.push(Effect::Quit(Ok(())));
}
