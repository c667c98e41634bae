//! The client's side of the network. Every error is a phrase that can be shown as it is.

mod proxy;
mod remote;
mod socket;
mod trouble;

pub(crate) use remote::Remote;
pub(crate) use socket::{Socket, SocketEvent};
pub(crate) use trouble::Trouble;
