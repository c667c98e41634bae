//! Players: their names, passwords and sign-ins, and what is left of one who is deleted.

pub(crate) mod aliases;
pub(crate) mod mutes;
pub(crate) mod password;
pub(crate) mod players;
pub(crate) mod reserved;
pub(crate) mod sign_ins;
pub(crate) mod tombstones;
