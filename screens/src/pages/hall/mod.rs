//! The hall's own page, its chat, and the ways from it into a match.

mod cards;
mod challenge;
mod challenged;
mod chat;
mod company;
mod home;
mod live;
mod queue;
mod saves;
mod table;
mod table_form;

pub(crate) use challenge::ChallengeForm;
pub(crate) use challenged::ChallengeQuestion;
pub(crate) use chat::ChatLine;
pub(crate) use home::Home;
pub(crate) use queue::InQueue;
pub(crate) use table::AtTable;
pub use table_form::Preset;
