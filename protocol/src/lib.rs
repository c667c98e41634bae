//! Everything that crosses the wire between a Tiltyard server and its clients, as serde types.

pub mod arena;
pub mod client;
pub mod compact;
pub mod http;
pub mod maze;
pub mod moderation;
pub mod quest;
pub mod server;
pub mod siege;
pub mod text;
pub mod tournament;
pub mod village;
pub mod wording;

mod address;
mod destination;
mod error;
mod id;
mod listing;
mod name;
mod outcome;
mod player;
mod policy;
mod units;
mod view;

pub use address::Address;
pub use destination::{Destination, escape};
pub use error::ErrorCode;
pub use id::{BadId, MatchId, PlayerId, TournamentId};
pub use listing::{Choice, Listing, Ranked};
pub use name::{BadName, Name};
pub use outcome::{Outcome, RatingChange, Reason, SeatOutcome, SeatResult};
pub use player::{Alerts, BotLevel, Player, SeatedPlayer};
pub use policy::Policy;
pub use units::{Cell, Direction, EntityId, Seat, TICK_RATE, Tick};
pub use view::{Entity, Event, Frame, Revealed, View};

/// The version that `hello` names.
pub const PROTOCOL: u32 = 1;

/// A JSON object, for the parts of a message that belong to one game.
pub type Object = serde_json::Map<String, serde_json::Value>;
