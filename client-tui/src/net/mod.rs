//! The client's side of the network. Every error is a phrase that can be shown as it is.

mod dial;
mod fetch;
mod socket;

pub(crate) use fetch::{fetch, health};
pub(crate) use socket::{Socket, SocketEvent};
