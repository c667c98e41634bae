//! What has been played: replays, leaderboards and profiles.

mod archive;
mod leaderboards;
mod profile;

pub(crate) use archive::Archive;
pub(crate) use leaderboards::Leaderboards;
pub(crate) use profile::Profile;
