//! Playing a match again: a table whose chairs are kept for whoever had them.

use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::server::{Error, RematchOffered, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId, Object, PlayerId, SeatedPlayer};

use super::{Code, Hall, State, Table, Visitor};
use crate::matches::no_such_match;

/// What is remembered of a match while its players may still want another.
pub(crate) struct Rematch {
    pub(super) match_id: MatchId,
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) players: Vec<SeatedPlayer>,
}

impl Hall {
    pub(crate) fn rematch(&self, visitor: &Visitor, match_id: MatchId) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.free_member(visitor)?;
        let last_match =
            |id| state.members.get(&id)?.last_match.clone().filter(|m| m.match_id == match_id);
        let rematch =
            last_match(player.id).ok_or_else(|| no_such_match("just finished", match_id))?;
        let people = || rematch.players.iter().filter(|p| p.bot.is_none());
        if let Some(gone) = people().find(|person| last_match(person.id).is_none()) {
            return Err(Error::new(ErrorCode::TableClosed, format!("{} has left.", gone.name)));
        }
        let code = match state.rematch_table(&rematch) {
            Some(code) => code,
            None => {
                state.check_room()?;
                let offer = RematchOffered { match_id, from: player.name.clone() };
                let others = people().filter(|person| person.id != player.id);
                for other in others.filter_map(|person| state.members.get(&person.id)) {
                    other.connection.send(&ServerMessage::RematchOffered(offer.clone()));
                }
                state.lay_rematch_table(&rematch)
            }
        };
        if let Some(own) = people().find(|person| person.id == player.id) {
            state.sit_down(&player, code, own.seat);
        }
        Ok(())
    }
}

impl State {
    pub(super) fn decline_rematch(&mut self, player: PlayerId) {
        let Some(member) = self.members.get_mut(&player) else { return };
        let Some(rematch) = member.last_match.take() else { return };
        let name = member.player.name.clone();
        if let Some(table) = self.rematch_table(&rematch).and_then(|code| self.tables.remove(&code))
        {
            self.clear(&table, &name);
        }
    }

    fn rematch_table(&self, rematch: &Arc<Rematch>) -> Option<Code> {
        let codes = rematch.players.iter().filter_map(|player| self.members.get(&player.id)?.table);
        let mut tables = codes.filter_map(|code| self.tables.get(&code));
        let same = |table: &&Table| table.rematch.as_ref().is_some_and(|r| Arc::ptr_eq(r, rematch));
        tables.find(same).map(|table| table.code)
    }

    fn lay_rematch_table(&mut self, rematch: &Arc<Rematch>) -> Code {
        let Rematch { mode, options, players, .. } = &**rematch;
        let chairs = players.iter().map(|player| player.bot.map(|_| player.clone())).collect();
        let (code, rematch) = (self.free_code(), Some(rematch.clone()));
        self.tables
            .insert(code, Table { rematch, ..Table::new(code, *mode, options.clone(), chairs) });
        code
    }
}
