//! Counts what has befallen a player's village or ghost since they last looked.

use std::marker::PhantomData;

use crate::ui::prelude::*;

/// The page that lists it.
pub(super) trait News: Sized + 'static {
    /// Tells the hall that the player has looked.
    const SEEN: ClientMessage;

    /// The count after a message that changes it.
    fn recount(message: &ServerMessage, count: u32) -> Option<u32>;

    fn unseen(context: &Context) -> u32 {
        context.memory.get().map_or(0, |it: &Unseen<Self>| it.0)
    }

    fn hear(message: &ServerMessage, context: &mut Context) {
        if let Some(count) = Self::recount(message, Self::unseen(context)) {
            context.memory.set(Unseen::<Self>(count, PhantomData));
        }
    }

    /// Gives the count, which begins again.
    fn see(context: &mut Context) -> usize {
        let count = Self::unseen(context);
        context.memory.forget::<Unseen<Self>>();
        context.send(Self::SEEN);
        count as usize
    }
}

struct Unseen<N>(u32, PhantomData<fn() -> N>);
