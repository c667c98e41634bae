//! What the client knows of the hall and of its player, whichever page is open. Each part keeps its
//! own state, and none of them draws.

mod account;
pub(crate) mod bounds;
mod chat;
mod choices;
mod connection;
mod credentials;
mod device;
mod effect;
mod identity;
mod latency;
mod navigation;
mod site;
mod waits;

pub(crate) use account::Account;
pub(crate) use chat::{Audience, ChatEntry, ChatLog};
pub(crate) use choices::Choices;
pub(crate) use connection::{Connection, ConnectionState};
pub(crate) use credentials::{AfterRefusal, Credentials, NameQuestion};
pub(crate) use device::Device;
pub use device::Way;
pub use effect::Effect;
pub(crate) use effect::Outbox;
pub use identity::Identity;
pub(crate) use latency::Latency;
pub(crate) use navigation::Navigation;
pub(crate) use site::Site;
pub(crate) use waits::Waits;
