//! The visitor's side of a door.

use tiltyard_screens::{App, Display, Effect, Event, Identity};

/// A larger window gets a screen of this size.
const LARGEST: (u32, u32) = (200, 60);

pub(crate) enum FromVisitor {
    Event(Event),
    Resize(Size),
    /// A sign of life, and nothing more.
    Alive,
    /// The answer to a probe.
    Pong,
    /// All that was sent has been taken.
    CaughtUp,
}

/// Columns and rows.
#[derive(Clone, Copy)]
pub(crate) struct Size(pub(crate) (u16, u16));

impl Size {
    pub(crate) fn new(columns: impl Into<u32>, rows: impl Into<u32>) -> Self {
        Self((columns.into().min(LARGEST.0) as u16, rows.into().min(LARGEST.1) as u16))
    }
}

/// Nothing here waits for the visitor, except `next`, which also does the sending.
pub(crate) trait Frontend: Send {
    /// `None` once the visitor has gone. Nothing is lost if this is cancelled.
    fn next(&mut self) -> impl Future<Output = Option<FromVisitor>> + Send;

    fn is_behind(&self) -> bool;

    /// Draws, and sends what has changed. It is not called while the end is behind.
    fn show(&mut self, app: &mut App, display: &mut Display, size: Size);

    /// Carries out an effect that lies with the visitor's machine, if it is one for this end.
    fn perform(&mut self, effect: Effect);

    /// Has the visitor's machine remember a name, if it can.
    fn keep(&mut self, _identity: &Identity, _cookie: Option<String>) {}

    /// Asks for a sign of life.
    fn probe(&mut self);
}
