//! Invite codes: short enough to say aloud.

use std::fmt;

use crate::entropy::random_bytes;

/// No vowels, so no words; nothing that reads like another sign.
const ALPHABET: &[u8] = b"BCDFGHJKMNPQRSTVWXZ23456789";
const LENGTH: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Code([u8; LENGTH]);

impl Code {
    pub(super) fn random() -> Self {
        Self(random_bytes().map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]))
    }

    /// Ignores case, spaces and hyphens.
    pub(super) fn parse(typed: &str) -> Option<Self> {
        let signs = typed.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'-');
        let signs: Vec<_> = signs.map(|byte| byte.to_ascii_uppercase()).collect();
        signs.try_into().ok().map(Self)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(&self.0).fmt(f)
    }
}
