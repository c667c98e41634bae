//! The client's side of the network. Every error is a phrase that can be shown as it is.

mod error;
mod proxy;
mod remote;
mod socket;

pub(crate) use error::ConnectError;
pub(crate) use remote::Remote;
pub(crate) use socket::{Socket, SocketEvent};
