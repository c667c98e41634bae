//! Invite codes, short enough to say aloud, and the passes that follow them in a private hall.

use std::array::from_fn;
use std::fmt;

use tiltyard_protocol::Name;

use crate::base::entropy::random_bytes;

/// No vowels, so no words; nothing that reads like another sign.
const ALPHABET: &[u8] = b"BCDFGHJKMNPQRSTVWXZ3479";
const CODE: usize = 5;
/// About 90 bits.
const PASS: usize = 20;

pub(super) type Code = Signs<CODE>;
pub(super) type Pass = Signs<PASS>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Signs<const N: usize>([u8; N]);

impl<const N: usize> Signs<N> {
    pub(super) fn random() -> Self {
        Self::of(random_bytes())
    }

    fn of(bytes: [u8; N]) -> Self {
        Self(bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]))
    }
}

/// The same secret always gives the same code and pass.
pub(super) fn derive(secret: [u8; 32]) -> (Code, Pass) {
    (Code::of(from_fn(|at| secret[at])), Pass::of(from_fn(|at| secret[CODE + at])))
}

/// Ignores case, and all but letters and digits. A sign that no code has is read as the one that it
/// looks like.
pub(super) fn parse(typed: &str) -> Option<(Code, Option<Pass>)> {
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
    match signs.split_first_chunk()? {
        (code, []) => Some((Signs(*code), None)),
        (code, pass) => Some((Signs(*code), Some(Signs(pass.try_into().ok()?)))),
    }
}

impl<const N: usize> fmt::Display for Signs<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(&self.0).fmt(f)
    }
}
