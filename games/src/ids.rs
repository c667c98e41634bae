//! Entity ids, which are never used twice in a match.

use tiltyard_protocol::EntityId;

#[derive(Clone, Copy, Default)]
pub(crate) struct Ids(u32);

impl Ids {
    pub(crate) fn issue(&mut self) -> EntityId {
        self.0 += 1;
        EntityId(self.0)
    }
}
