//! The secrets that a host sets. Each is kept as its hash, so that the time of a comparison tells nothing.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use tiltyard_protocol::Name;

/// It opens a private hall. It is said aloud and typed on phones, so case is ignored.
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

/// It opens `/metrics`.
#[derive(Clone, PartialEq)]
pub(crate) struct MetricsToken([u8; 32]);

impl FromStr for MetricsToken {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        match typed.trim() {
            "" => Err("a token cannot be blank"),
            token => Ok(Self(Sha256::digest(token).into())),
        }
    }
}

impl fmt::Debug for MetricsToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MetricsToken")
    }
}
