//! What every route and page is made of, whichever folder it lies in.

mod extract;
mod failure;
pub(crate) mod page;
pub(crate) mod params;
pub(crate) mod play;
pub(crate) mod time;

pub(crate) use self::extract::{Asker, Costly, Home, Segments, Shared};
pub(crate) use self::failure::Failure;
pub(crate) use self::page::{Link, Page, Pages, render};
pub(crate) use self::params::{NoParams, PAGES_OWN, Params, asked_about, limit};
