//! A match on screen: live, with prediction; its result; and its replay.

mod banner;
pub(crate) mod ladder;
mod leaving;
mod live;
mod opening;
mod pending;
mod playback;
pub(crate) mod rank;
mod result;
mod steering;
pub(crate) mod summary;
mod take_over;
mod viewer;
mod walker;

pub(crate) use live::MatchPage;
pub(crate) use opening::Opening;
pub use playback::Playback;
pub(crate) use result::ResultPage;
pub(crate) use viewer::Viewer;
