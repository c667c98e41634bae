//! The code that opens a private hall. It is said aloud and typed on phones, so case is ignored.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use tiltyard_protocol::Name;

/// Its hash, so that the time of a comparison tells nothing.
#[derive(Clone, PartialEq)]
pub(crate) struct EntryCode([u8; 32]);

impl FromStr for EntryCode {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        match Name::key_of(typed) {
            code if code.is_empty() => Err("a code cannot be blank"),
            code => Ok(Self(Sha256::digest(code).into())),
        }
    }
}

impl fmt::Debug for EntryCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EntryCode")
    }
}
