//! What pages are made of: keys, drawing, the `Page` trait, its `Context`, and shared widgets.

pub(crate) mod chat;
pub(crate) mod context;
mod dialog;
pub(crate) mod field;
mod form;
pub(crate) mod keys;
mod links;
mod list;
pub(crate) mod look;
mod memory;
pub(crate) mod notices;
pub(crate) mod page;
pub(crate) mod prelude;
mod query;
