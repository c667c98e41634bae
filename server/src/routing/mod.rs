//! What every route and page is made of, whichever folder it lies in.

pub(crate) mod extract;
pub(crate) mod failure;
pub(crate) mod page;
pub(crate) mod params;
pub(crate) mod play;
pub(crate) mod time;
