//! A table that outlives its host's connection, since a phone leaves the page to send the link.

use tiltyard_protocol::PlayerId;
use tokio::time::Instant;

use super::{Code, State};
use crate::net::limits::Address;

/// They need no connection, so nothing else stops one address from holding every table.
const MOST_AN_ADDRESS: usize = 64;

pub(super) struct KeptTable {
    pub(super) code: Code,
    pub(super) closes_at: Instant,
    pub(super) address: Option<Address>,
}

impl State {
    pub(super) fn keep_table(&mut self, host: PlayerId, address: Address) {
        let may_stay = |code: &mut Code| {
            let table = self.tables.get(code).filter(|table| table.is_open());
            let kept = self.kept_tables.values().filter(|kept| kept.address == Some(address));
            table.is_some_and(|table| table.players().take(1).any(|first| first.id == host))
                && kept.count() < MOST_AN_ADDRESS
        };
        if let Some(code) = self.members.get_mut(&host).and_then(|it| it.table.take_if(may_stay)) {
            let closes_at = Instant::now() + self.keeping;
            self.kept_tables.insert(host, KeptTable { code, closes_at, address: Some(address) });
        }
    }

    pub(super) fn close_kept_tables(&mut self) {
        let now = Instant::now();
        let lapsed = self.kept_tables.extract_if(|_, kept| kept.closes_at <= now);
        let tables: Vec<_> =
            lapsed.filter_map(|(_, kept)| self.tables.remove(&kept.code)).collect();
        for table in &tables {
            table.players().take(1).for_each(|host| self.clear(table, &host.name));
        }
    }
}
