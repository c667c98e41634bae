//! Where a connection has come from.

use super::limits::Address;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Way {
    Client,
    Browser,
    Ssh,
}

#[derive(Clone)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Caller {
    pub(crate) address: Address,
    /// That address is a proxy's, which has not named the caller or is not believed.
    pub(crate) is_relayed: bool,
    /// What the links that it is given begin with.
    pub(crate) home: Box<str>,
    pub(crate) way: Way,
    /// The fingerprint of its SSH key.
    pub(crate) key: Option<Box<str>>,
}
