//! Connections, and the limits on who may do how much.

pub(crate) mod caller;
pub(crate) mod connection;
pub(crate) mod limits;
pub(crate) mod proxy_header;
