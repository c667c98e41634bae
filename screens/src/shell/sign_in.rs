//! Saying `hello` on a new connection, and what follows if the hall refuses it.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use crate::pages::account::NameForm;
use crate::session::{AfterRefusal, ConnectionState, Identity, NameQuestion};
use crate::ui::prelude::*;

pub(super) fn connected(server_id: String, kept: Vec<Identity>, context: &mut Context) -> Go {
    let (was_typed, destination) =
        (context.credentials.is_typed(), context.navigation.destination());
    let invitation =
        if let Destination::Join(code) = &destination { Some(&code[..]) } else { None };
    let Context { credentials, site, device, .. } = context;
    let question = credentials.choose(server_id, kept, invitation, site.address(), device);
    context.connection.greet();
    hello(None, context);
    let Some(NameQuestion { name, note }) = question else { return Go::Stay };
    let form = Box::new(NameForm::new(&name, &note).with_invitation(context));
    if was_typed { Go::Replace(form) } else { Go::Open(form) }
}

fn hello(entry: Option<String>, context: &mut Context) {
    let hello = context.credentials.hello(entry, &context.device);
    context.outbox.push(Effect::Send(ClientMessage::Hello(hello)));
}

/// `None` if the error is not about signing in.
pub(super) fn refused(error: &Error, context: &mut Context) -> Option<Go> {
    use ErrorCode::{Banned, Deleted, Kicked, Replaced, UnsupportedProtocol};
    match (error.code, context.connection.state()) {
        // Someone who is typing names is told so there, and may have another.
        (Banned, ConnectionState::Greeting) if context.credentials.is_typed() => {}
        (Replaced | UnsupportedProtocol | Kicked | Banned | Deleted, _) => {
            return Some(dismissed(error, context));
        }
        (_, ConnectionState::Greeting) => {}
        (_, ConnectionState::ShutOut) => return Some(Go::Stay),
        _ => return None,
    }
    let form = match context.credentials.refused(error.code) {
        AfterRefusal::Retry(entry) => {
            hello(entry, context);
            return Some(Go::Stay);
        }
        AfterRefusal::Redial => {
            context.connection.lose(error.message.clone(), context.now);
            return Some(Go::Stay);
        }
        AfterRefusal::ShutOut => return Some(shut_out(error, context)),
        AfterRefusal::NameRefused(name) => NameForm::refused(&name, error),
        AfterRefusal::Forgotten(name) => {
            let note =
                "This hall no longer knows you here. Go on under this name, or type another.";
            NameForm::new(&name, note)
        }
    };
    hello(None, context);
    Some(Go::Replace(Box::new(form.with_invitation(context))))
}

/// There is no coming back by itself. A client with the server inside it runs on for the others.
fn dismissed(error: &Error, context: &mut Context) -> Go {
    if let (ErrorCode::Deleted, Some(player)) = (error.code, context.account.player()) {
        context.credentials.forget(player.id, &mut context.outbox);
    }
    if context.site.visitors().is_none() {
        context.outbox.push(Effect::Quit(Err(error.message.clone())));
        return Go::Stay;
    }
    (context.account, context.credentials, context.navigation) = Default::default();
    context.connection.settle(ConnectionState::Dismissed(error.message.clone()));
    Go::Home
}

fn shut_out(error: &Error, context: &mut Context) -> Go {
    context.connection.settle(ConnectionState::ShutOut);
    if !context.credentials.only_looks() {
        return Go::Stay;
    }
    // Someone who came to watch is taken to where a name and the code are asked for.
    context.warn(&error.message);
    Go::Home
}
