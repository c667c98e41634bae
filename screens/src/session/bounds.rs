//! The most that a server or a replay file can make the screens hold. Each bound is many times
//! what any game needs.

use serde_json::Value;
use tiltyard_protocol::server::{Chat, ServerMessage, Snapshot};
use tiltyard_protocol::{Entity, Frame, Object, View, text};

/// One message from a server, or one line of a replay file.
pub const MESSAGE_BYTES: usize = 4 << 20;
/// One paste, or a village file. As JSON, with its line ends escaped, it must fit in one message.
pub const PASTE_BYTES: usize = 12 << 10;
/// An answer over HTTP, other than a replay.
pub(crate) const ANSWER_BYTES: usize = 1 << 20;
/// All the pages of one list of replays.
pub(crate) const ARCHIVE_BYTES: usize = 16 << 20;
/// The characters in a line of chat or an error.
pub(crate) const LINE: usize = 500;
/// The items in a list of players or of matches.
pub(crate) const LISTED: usize = 200;
pub(crate) const NAME: usize = 64;
const ENTITIES: usize = 10_000;
const REVEALED: usize = 1000;
/// The size of an entity, an event, a status and a snapshot's texts: in bytes of memory, roughly.
const ENTITY: usize = 8 << 10;
const EVENT: usize = 64 << 10;
const STATUS: usize = 256 << 10;
const TEXT: usize = 64 << 10;
/// While there are so few entities, each may be this large, as a hero with all its boons is.
const FEW: usize = 100;
const ENTITY_AMONG_FEW: usize = 256 << 10;

/// Cuts short what piles up from one message to the next, or is laid out at every drawing.
pub(crate) fn trim(mut message: ServerMessage) -> ServerMessage {
    let shorten = |text: &mut String, limit| *text = text::shorten(text, limit);
    let trim_chat = |chat: &mut Chat| {
        shorten(&mut chat.from, NAME);
        shorten(&mut chat.text, LINE);
    };
    match &mut message {
        ServerMessage::Chat(chat) => trim_chat(chat),
        ServerMessage::Notice(notice) => shorten(&mut notice.text, LINE),
        ServerMessage::Account(player) => shorten(&mut player.name, NAME),
        ServerMessage::Challenged(challenge) => {
            [&mut challenge.from, &mut challenge.code, &mut challenge.game, &mut challenge.mode]
                .into_iter()
                .for_each(|text| shorten(text, NAME));
        }
        ServerMessage::Tournament(about) => {
            shorten(&mut about.name, NAME);
            about.standings.truncate(LISTED);
            about.pairings.truncate(LISTED);
            let names = about.pairings.iter_mut().flat_map(|it| it.players.iter_mut().flatten());
            let names = names.chain(about.standings.iter_mut().map(|it| &mut it.name));
            names.for_each(|name| shorten(name, NAME));
            about.when.iter_mut().chain(&mut about.up_next).for_each(|text| shorten(text, LINE));
        }
        ServerMessage::Draft(draft) => draft.fault.iter_mut().for_each(|it| shorten(it, LINE)),
        ServerMessage::SignIns(list) => list.sign_ins.truncate(LISTED),
        ServerMessage::Welcome(welcome) => {
            welcome.hall_name.iter_mut().for_each(|name| shorten(name, NAME));
            welcome.progress.iter_mut().for_each(|modes| modes.truncate(LISTED));
            welcome.greeting.iter_mut().for_each(|greeting| shorten(greeting, LINE));
        }
        ServerMessage::Error(error) => shorten(&mut error.message, LINE),
        ServerMessage::RematchOffered(offer) => shorten(&mut offer.from, NAME),
        ServerMessage::RematchWithdrawn(offer) => shorten(&mut offer.from, NAME),
        ServerMessage::Left(left) => left.parked.iter_mut().for_each(|saved| {
            shorten(&mut saved.game, NAME);
            shorten(&mut saved.mode, NAME);
            saved.slot.iter_mut().for_each(|slot| shorten(slot, NAME));
        }),
        ServerMessage::Hall(hall) => {
            hall.online.truncate(LISTED);
            hall.online.iter_mut().for_each(|name| shorten(name, NAME));
            hall.matches.truncate(LISTED);
            hall.waiting.truncate(LISTED);
            if let Some(recent) = &mut hall.recent_chat {
                recent.truncate(LISTED);
                recent.iter_mut().for_each(trim_chat);
            }
            hall.programs.truncate(LISTED);
            hall.programs_waiting.truncate(LISTED);
        }
        _ => {}
    }
    message
}

/// What a snapshot has too much of, if anything.
pub(crate) fn excess_in_snapshot(
    Snapshot { view, log, players, .. }: &Snapshot,
) -> Option<&'static str> {
    let names = players.iter().map(|player| &player.name);
    let texts = view.terrain.iter().chain(log).chain(names);
    let size: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
    (size > TEXT)
        .then_some("a huge map, transcript or list of players")
        .or_else(|| excess_in_number(view))
        .or_else(|| excess_in_parts(&view.entities, 0, Some(&view.status)))
}

pub(crate) fn excess_in_frame(frame: &Frame, view: &View) -> Option<&'static str> {
    let huge = frame.events.iter().any(|event| {
        event.kind.len() + event.text.as_ref().map_or(0, String::len) + size(&event.fields) > EVENT
    });
    let blinding =
        (frame.revealed.len() > REVEALED).then_some("a huge part of its map in one frame");
    huge.then_some("a huge event")
        .or(blinding)
        .or_else(|| excess_in_parts(&frame.changed, view.entities.len(), frame.status.as_ref()))
}

pub(crate) fn excess_in_number(view: &View) -> Option<&'static str> {
    (view.entities.len() > ENTITIES).then_some("over 10,000 entities")
}

/// `held` counts the entities that these are to join.
fn excess_in_parts(
    entities: &[Entity],
    held: usize,
    status: Option<&Object>,
) -> Option<&'static str> {
    let most = if held + entities.len() <= FEW { ENTITY_AMONG_FEW } else { ENTITY };
    if entities.iter().any(|entity| entity.kind.len() + size(&entity.fields) > most) {
        return Some("a huge entity");
    }
    status.is_some_and(|status| size(status) > STATUS).then_some("a huge status")
}

fn size(object: &Object) -> usize {
    // Even one field takes a whole node of the map's tree.
    const NODE: usize = 640;
    NODE + object.iter().map(|(name, value)| name.len() + value_size(value)).sum::<usize>()
}

fn value_size(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(value_size).sum(),
        Value::Object(object) => size(object),
        _ => 0,
    };
    size_of::<Value>() + inside
}
