//! Invite codes: short enough to say aloud.

use std::fmt;

use tiltyard_protocol::Name;

use crate::entropy::random_bytes;

/// No vowels, so no words; nothing that reads like another sign.
const ALPHABET: &[u8] = b"BCDFGHJKMNPQRSTVWXZ3479";
const LENGTH: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Code([u8; LENGTH]);

impl Code {
    pub(super) fn random() -> Self {
        Self(random_bytes().map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]))
    }

    /// Ignores case, and all but letters and digits. A sign that no code has is read as the one that
    /// it looks like.
    pub(super) fn parse(typed: &str) -> Option<Self> {
        let [look, _] = Name::looks_of(&typed.to_uppercase());
        let signs = look.chars().filter(|sign| sign.is_alphanumeric()).map(|sign| match sign {
            '2' => b'Z',
            '5' => b'S',
            '6' => b'G',
            '8' => b'B',
            'u' => b'V',
            _ => u8::try_from(sign).unwrap_or_default().to_ascii_uppercase(),
        });
        let signs: Vec<_> = signs.collect();
        signs.try_into().ok().map(Self)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(&self.0).fmt(f)
    }
}
