//! The client's side of the network. Every error is a phrase that can be shown as it is.

mod remote;
mod socket;

pub(crate) use remote::Remote;
pub(crate) use socket::{Socket, SocketEvent};
