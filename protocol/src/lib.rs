//! Everything that crosses the wire between a Tiltyard server and its clients, as serde types.
//!
//! Later releases add fields and variants, so the types are `#[non_exhaustive]`. Make a struct
//! with [`build!`], and give every `match` a wildcard arm.

pub mod arena;
pub mod client;
pub mod compact;
pub mod http;
pub mod maze;
pub mod server;
pub mod siege;
pub mod text;
pub mod tournament;
pub mod village;
#[doc(hidden)]
pub mod wording;

mod error;
mod id;
mod name;
mod outcome;
mod player;
mod units;
mod view;

pub use error::ErrorCode;
pub use id::{BadId, MatchId, PlayerId, TournamentId};
pub use name::{BadName, Name};
pub use outcome::{Outcome, RatingChange, Reason, SeatOutcome, SeatResult};
pub use player::{Alerts, BotLevel, Player, SeatedPlayer};
pub use units::{Cell, Direction, EntityId, Seat, TICK_RATE, Tick};
pub use view::{Entity, Event, Frame, Revealed, View};

/// The version that `hello` names.
pub const PROTOCOL: u32 = 1;

/// A JSON object, for the parts of a message that belong to one game.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// A struct literal for this crate's non-exhaustive types. Fields left out keep their defaults.
///
/// ```
/// use tiltyard_protocol::{build, client::Join};
///
/// let join = build!(Join { code: "KTPW7".to_owned() });
/// assert_eq!(join.code, "KTPW7");
/// ```
#[macro_export]
macro_rules! build {
    ($type:path { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut built = <$type>::default();
        $(built.$field = $crate::build!(@value $field $($value)?);)*
        built
    }};
    (@value $field:ident $value:expr) => { $value };
    (@value $field:ident) => { $field };
}
