//! Encrypts what passes through NATS, such as players' tokens and passwords, with a secret from the
//! database. Whoever else reaches NATS can then neither read a packet nor forge one.

use bytes::{Buf, Bytes};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, MAX_TAG_LEN, Nonce};
use ring::hkdf::{HKDF_SHA256, Prk, Salt};

use super::message::NodeId;

/// The sender's id and its count of packets come first, and the tag last.
pub(super) const OVERHEAD: usize = 16 + MAX_TAG_LEN;

pub(super) struct Seal {
    pub(super) own_id: NodeId,
    secret: Prk,
    count: u64,
}

impl Seal {
    pub(super) fn new(secret: &[u8], own_id: NodeId) -> Self {
        Self { own_id, secret: Salt::new(HKDF_SHA256, b"tiltyard nodes").extract(secret), count: 0 }
    }

    /// Each direction between two nodes has its own key, and ids are new at each start. So no key
    /// meets the same count twice.
    fn key(&self, from: NodeId, to: NodeId, count: u64) -> Option<(LessSafeKey, Nonce)> {
        let ends = [&from.to_be_bytes()[..], &to.to_be_bytes()];
        let key = LessSafeKey::new(self.secret.expand(&ends, &CHACHA20_POLY1305).ok()?.into());
        Some((key, Nonce::try_assume_unique_for_key(&u128::from(count).to_be_bytes()[4..]).ok()?))
    }

    pub(super) fn close(&mut self, to: NodeId, plain: &[u8]) -> Option<Bytes> {
        self.count += 1;
        let (key, nonce) = self.key(self.own_id, to, self.count)?;
        let mut out = Vec::with_capacity(plain.len() + OVERHEAD);
        out.extend([self.own_id, self.count].map(u64::to_be_bytes).as_flattened());
        out.extend(plain);
        let tag = key.seal_in_place_separate_tag(nonce, Aad::empty(), &mut out[16..]).ok()?;
        out.extend(tag.as_ref());
        Some(out.into())
    }

    /// Gives the sender too. `None` unless a node of this hall has sealed it for this one.
    pub(super) fn open(&self, mut sealed: Bytes) -> Option<(NodeId, Bytes)> {
        let (from, count) = (sealed.try_get_u64().ok()?, sealed.try_get_u64().ok()?);
        let ((key, nonce), mut body) = (self.key(from, self.own_id, count)?, Vec::from(sealed));
        let length = key.open_in_place(nonce, Aad::empty(), &mut body).ok()?.len();
        Some((from, Bytes::from(body).slice(..length)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_opens_only_unchanged_for_its_own_node_and_hall() {
        let sealed = Seal::new(b"hall", 1).close(2, b"sesame").unwrap();
        assert_eq!(sealed.len(), 6 + OVERHEAD);
        assert_eq!(Seal::new(b"hall", 2).open(sealed.clone()), Some((1, "sesame".into())));
        assert_eq!(Seal::new(b"hall", 3).open(sealed.clone()), None);
        assert_eq!(Seal::new(b"other", 2).open(sealed.clone()), None);
        for at in 0..sealed.len() {
            let mut changed = sealed.to_vec();
            changed[at] ^= 1;
            assert_eq!(Seal::new(b"hall", 2).open(changed.into()), None);
            assert_eq!(Seal::new(b"hall", 2).open(sealed.slice(..at)), None);
        }
    }
}
