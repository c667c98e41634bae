//! Where the hall is, and how others reach it.

use tiltyard_protocol::Address;
use tiltyard_protocol::server::Welcome;

pub(crate) struct Site {
    address: Address,
    /// Where others reach the server, if that is known not to be `address`.
    public_address: Option<Address>,
    ssh_port: Option<u16>,
    name: Option<String>,
    /// If the server runs inside this client: how many are connected to it.
    visitors: Option<usize>,
}

impl Site {
    pub(crate) fn new(address: Address) -> Self {
        Self { address, public_address: None, ssh_port: None, name: None, visitors: None }
    }

    pub(crate) fn welcome(&mut self, welcome: &Welcome) {
        let doors = welcome.doors.clone().unwrap_or_default();
        let public = doors.url.and_then(|url| url.parse().ok());
        self.public_address = public.or(self.public_address.take());
        (self.ssh_port, self.name) = (doors.ssh_port, welcome.hall_name.clone());
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    pub(crate) fn public_address(&self) -> &Address {
        self.public_address.as_ref().unwrap_or(&self.address)
    }

    pub(crate) fn set_public_address(&mut self, address: Address) {
        self.public_address = Some(address);
    }

    /// A link to one of the hall's pages, for someone else to open.
    pub(crate) fn link(&self, path: &str) -> String {
        self.public_address().url(path)
    }

    pub(crate) fn ssh_line(&self, command: &str) -> Option<String> {
        Some(self.public_address().ssh_line(self.ssh_port?, command))
    }

    pub(crate) fn visitors(&self) -> Option<usize> {
        self.visitors
    }

    pub(crate) fn set_visitors(&mut self, visitors: Option<usize>) {
        self.visitors = visitors;
    }
}
