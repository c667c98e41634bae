//! The history of chat, who would hear the player, and whom the player has muted.

use std::collections::{BTreeSet, VecDeque};

use tiltyard_protocol::server::Chat;
use tiltyard_protocol::{MatchId, Name};

use super::{Effect, Outbox};

const LINES: usize = 100;

/// Who hears a line of chat. Spectators hear the players too.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Audience {
    #[default]
    Hall,
    Players(MatchId),
    Spectators(MatchId),
}

impl Audience {
    fn match_id(self) -> Option<MatchId> {
        match self {
            Self::Hall => None,
            Self::Players(id) | Self::Spectators(id) => Some(id),
        }
    }
}

#[derive(PartialEq)]
pub(crate) enum ChatEntry {
    Said(Chat, Audience),
    Notice(String),
}

#[derive(Default)]
pub(crate) struct ChatLog {
    entries: VecDeque<ChatEntry>,
    /// The names' keys.
    muted: BTreeSet<String>,
    audience: Audience,
    is_in_sight: bool,
    unread: usize,
}

impl ChatLog {
    /// Who would hear a line that was said now.
    pub(crate) fn audience(&self) -> Audience {
        self.audience
    }

    /// The hall's own page is showing, with its panel of chat.
    pub(crate) fn is_in_sight(&self) -> bool {
        self.is_in_sight
    }

    pub(crate) fn set_place(&mut self, audience: Audience, is_in_sight: bool) {
        if self.audience.match_id() != audience.match_id() {
            self.unread = 0;
        }
        (self.audience, self.is_in_sight) = (audience, is_in_sight);
    }

    /// Others' lines in this match, since the history was last open.
    pub(crate) fn unread(&self) -> usize {
        self.unread
    }

    pub(crate) fn set_unread(&mut self, count: usize) {
        self.unread = count;
    }

    /// Oldest first. The hall's history has every line, and a match's only its own and the notices.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &ChatEntry> {
        self.entries.iter().filter(|entry| match (entry, self.audience.match_id()) {
            (ChatEntry::Said(_, audience), here @ Some(_)) => audience.match_id() == here,
            _ => true,
        })
    }

    pub(crate) fn add(&mut self, entry: ChatEntry) {
        self.entries.push_back(entry);
        self.entries.drain(..self.entries.len().saturating_sub(LINES));
    }

    /// Adds those of the hall's last lines that were said out of earshot.
    pub(crate) fn catch_up(&mut self, recent: &[Chat], outbox: &mut Outbox) {
        recent.iter().for_each(|line| self.follow_rename(&line.from, &line.former_names, outbox));
        let heard = recent.iter().filter(|line| !self.is_muted(&line.from));
        let entries = heard.map(|line| ChatEntry::Said(line.clone(), Audience::Hall));
        let missed: Vec<_> = entries.filter(|entry| !self.entries.contains(entry)).collect();
        missed.into_iter().for_each(|entry| self.add(entry));
    }

    pub(crate) fn is_muted(&self, name: &str) -> bool {
        self.muted.contains(&Name::key_of(name))
    }

    pub(crate) fn load_muted(&mut self, keys: BTreeSet<String>) {
        self.muted = keys;
    }

    pub(crate) fn set_muted(&mut self, name: &str, muted: bool, outbox: &mut Outbox) {
        let key = Name::key_of(name);
        if muted {
            let is_theirs = |entry: &ChatEntry| matches!(entry, ChatEntry::Said(it, _) if Name::key_of(&it.from) == key);
            self.entries.retain(|entry| !is_theirs(entry));
            self.muted.insert(key.clone());
        } else {
            self.muted.remove(&key);
        }
        outbox.push(Effect::SaveMute { key, muted });
    }

    /// Moves a mute from a player's former name to the one that they have now.
    pub(crate) fn follow_rename(
        &mut self,
        name: &str,
        former_names: &[String],
        outbox: &mut Outbox,
    ) {
        for former in former_names {
            if self.is_muted(former) && Name::key_of(former) != Name::key_of(name) {
                // In this order, since to the hall both names stand for one player.
                self.set_muted(former, false, outbox);
                self.set_muted(name, true, outbox);
            }
        }
    }
}
