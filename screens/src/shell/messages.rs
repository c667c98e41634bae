//! Where each of the server's messages goes: to the session, then to the pages from the front, and
//! if none takes it, perhaps to a new page.

use tiltyard_protocol::Name;
use tiltyard_protocol::client::Join;
use tiltyard_protocol::server::{Challenged, Chat, LastResult, Welcome};

use super::sign_in;
use super::stack::Stack;
use crate::games;
use crate::pages::hall::{AtTable, InQueue};
use crate::play::{MatchPage, ResultPage, summary};
use crate::session::{Audience, ChatEntry, ConnectionState};
use crate::ui::chat::entry_line;
use crate::ui::prelude::*;

pub(super) fn receive(message: &ServerMessage, pages: &mut Stack, context: &mut Context) {
    games::all_hooks().for_each(|hooks| hooks.receive(message, context));
    let deliver = |pages: &mut Stack, context: &mut Context| {
        pages.deliver(context, |page, context| page.receive(message, context))
    };
    // It has no wildcard, so that a new message does not compile until it is given a place here.
    match message {
        ServerMessage::Welcome(welcome) => {
            note_welcome(welcome, context);
            deliver(pages, context);
            return arrive(welcome, pages, context);
        }
        ServerMessage::Error(error) => {
            match sign_in::refused(error, context) {
                Some(go) => pages.on_front(context, |_, _| go),
                None if deliver(pages, context) => {}
                None => {
                    // A match that is refused from the hall has no page to come back to.
                    if pages.is_on_first() {
                        context.navigation.set_way_back(None);
                    }
                    context.warn(&error.message)
                }
            }
            return;
        }
        ServerMessage::Snapshot(snapshot) => {
            context.account.note_snapshot(snapshot);
            if snapshot.seat.is_some() {
                context.waits.take_challenges(|_| true);
            }
            if snapshot.seat.is_some() && summary::people(&snapshot.players) > 1 {
                context.waits.leave_queue();
            }
            if !deliver(pages, context) {
                open(MatchPage::new(snapshot.clone(), context), pages, context);
            }
            return;
        }
        ServerMessage::Table(table) => {
            // A rematch's table has neither a link nor terms, and belongs on the result alone.
            let is_rematch = table.url.is_none() && table.challenge.is_none();
            if !deliver(pages, context) && !is_rematch {
                open(AtTable(table.clone()), pages, context);
            }
            return;
        }
        ServerMessage::Chat(chat @ Chat { from, former_names, .. }) => {
            context.chat.follow_rename(from, former_names, &mut context.outbox);
            if !context.chat.is_muted(from) && !deliver(pages, context) {
                context.chat.add(ChatEntry::Said(chat.clone(), Audience::Hall));
            }
            return;
        }
        ServerMessage::Queued(queued) => {
            // A place that the server has kept through a new connection is news too.
            if context.waits.queue().is_none() && !pages.has::<ResultPage>() {
                open(InQueue, pages, context);
            }
            context.waits.enter_queue(queued.clone(), context.now);
        }
        ServerMessage::Unqueued => context.waits.leave_queue(),
        ServerMessage::MatchInfo(info) => {
            context.account.note_info(info);
            // A lesson gives way to an invitation that was waiting for the match to end.
            if let Some(join) =
                context.account.lesson().and_then(|_| context.navigation.take_invitation())
            {
                context.join(join);
            }
        }
        ServerMessage::Ended(_) => _ = context.account.leave_seat(None),
        ServerMessage::Left(left) => {
            if context.account.leave_seat(left.parked.as_ref()) {
                context.tell("Saved. You can continue it from the hall.");
            }
        }
        ServerMessage::Hall(hall) => {
            context.hall = hall.clone();
            let recent = context.hall.recent_chat.take().unwrap_or_default();
            context.chat.catch_up(&recent, &mut context.outbox);
        }
        ServerMessage::Notice(notice) => {
            let entry = ChatEntry::Notice(notice.text.clone());
            context.tell(entry_line(&entry, Audience::Hall));
            context.chat.add(entry);
        }
        ServerMessage::Account(player) => {
            context.credentials.keep(player, None, context.site.address(), &mut context.outbox);
            context.account.set_player(player.clone());
        }
        ServerMessage::PasswordSet => context.account.note_password(),
        ServerMessage::Mutes(mutes) => {
            context.chat.load_muted(mutes.names.iter().map(|name| Name::key_of(name)).collect());
            context.decline_muted();
        }
        ServerMessage::Challenged(challenge @ Challenged { from, former_names, .. }) => {
            context.chat.follow_rename(from, former_names, &mut context.outbox);
            context.waits.add_challenge(challenge.clone());
            context.decline_muted();
            if !context.chat.is_muted(from) {
                context.ring();
            }
        }
        ServerMessage::ChallengeWithdrawn(gone) => {
            _ = context.waits.take_challenges(|it| it.code == gone.code)
        }
        ServerMessage::Tournament(about) => {
            context.waits.update_tournament(about).into_iter().for_each(|news| context.tell(news))
        }
        // For the page of a match, of its result, or of the sign-ins.
        ServerMessage::Frame(_)
        | ServerMessage::Ack(_)
        | ServerMessage::Presence(_)
        | ServerMessage::RematchOffered(_)
        | ServerMessage::RematchWithdrawn(_)
        | ServerMessage::SignIns(_) => {}
        // For a game's hooks and its own pages.
        ServerMessage::Draft(_) | ServerMessage::VillagePublished(_) | ServerMessage::Raided => {}
        ServerMessage::GhostFought | ServerMessage::GhostSet(_) => {}
        ServerMessage::Reports(_) | ServerMessage::Players(_) | ServerMessage::Actions(_) => return,
        ServerMessage::Pong | ServerMessage::Unknown => return,
    }
    deliver(pages, context);
}

/// In place of all but the first page.
fn open(page: impl Page, pages: &mut Stack, context: &mut Context) {
    context.notices.clear();
    if let Destination::Join(_) = context.navigation.destination() {
        context.tell("You are in a match. Leave it or finish it, and you will join your friend.");
    }
    pages.follow(0, Go::open(page), context);
}

fn note_welcome(welcome: &Welcome, context: &mut Context) {
    let is_first = context.account.player().is_none();
    context.connection.settle(ConnectionState::Welcomed);
    context.site.welcome(welcome);
    context.account.welcome(welcome);
    context.waits.welcome();
    if let Some(player) = &welcome.player {
        let Context { credentials, site, outbox, .. } = context;
        credentials.keep(player, welcome.token.clone(), site.address(), outbox);
        if let Some(greeting) = welcome.greeting.clone().filter(|_| is_first) {
            context.chat.add(ChatEntry::Notice(greeting));
        }
    }
    if welcome.playing.is_none() && welcome.last_result.is_none() {
        context.requeue();
    }
    context.send(ClientMessage::FollowHall);
}

/// Takes a player who has just been welcomed to their match, their link, or their last result.
fn arrive(welcome: &Welcome, pages: &mut Stack, context: &mut Context) {
    if welcome.player.is_none() {
        return;
    }
    let last = welcome.last_result.as_deref();
    match (context.navigation.take_destination(), last) {
        (Destination::Join(code), _) if welcome.playing.is_some() => {
            context.navigation.hold_invitation(Join { code, unrated: false })
        }
        _ if welcome.playing.is_some() => {}
        (Destination::Hall, Some(last)) => show_result(last, pages, context),
        (place, _) => {
            last.into_iter().for_each(|last| context.leave(last.info.match_id));
            pages.follow(0, Go::To(Route::Place(place)), context);
        }
    }
}

fn show_result(last: &LastResult, pages: &mut Stack, context: &mut Context) {
    let id = last.info.match_id;
    if context.navigation.has_left_result(id) {
        context.leave(id);
        context.requeue();
    } else if pages.find::<ResultPage>().is_none_or(|page| page.id() != id) {
        pages.follow(0, Go::open(ResultPage::of_welcome(last.clone(), context)), context);
    }
}
