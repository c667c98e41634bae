//! A name that the user has on one server.

use serde::{Deserialize, Serialize};

use tiltyard_protocol::{Address, PlayerId};

#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    pub id: PlayerId,
    pub name: String,
    pub token: String,
    /// Where the token has been used. A server's id is public, so any other host must be vouched for.
    pub hosts: Vec<String>,
    /// Another client on this machine is playing under it.
    #[serde(skip)]
    pub in_use: bool,
}

impl Identity {
    pub fn has_been_used_at(&self, address: &Address) -> bool {
        self.hosts.iter().any(|host| host == address.machine())
    }
}
