//! The daily game and tournaments.

mod bracket;
mod cross_table;
mod daily;
mod standings;
mod tournament_form;
mod tournaments;

pub(crate) use daily::DailyPage;
pub(crate) use standings::Standings;
pub(crate) use tournaments::TournamentList;
