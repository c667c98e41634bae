//! Publishes a game: keeps the view that was last sent, and writes snapshots and frames from it.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use serde::Serialize;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{
    EntityId, MatchId, PROTOCOL, Revealed, Seat, SeatedPlayer, TICK_RATE, Tick,
};

use crate::game::{Game, Happening, Moment, Seen, Sight};
use crate::play::{Published, Setup};

pub(crate) struct Publisher<G: Game> {
    pub(crate) sight: Sight<G>,
    /// The entities of the tick before, if they were listed again in this one.
    former: Vec<G::Entity>,
    is_relisted: bool,
    entities_revision: Option<usize>,
    status_changed: bool,
    revealed: Vec<Revealed>,
    /// A clone shares the lines.
    log: VecDeque<Arc<str>>,
}

/// A clone has no frame to write until it has observed a tick.
impl<G: Game> Clone for Publisher<G> {
    fn clone(&self) -> Self {
        let (sight, log) = (self.sight.clone(), self.log.clone());
        Self { sight, log, former: Vec::new(), is_relisted: false, revealed: Vec::new(), ..*self }
    }
}

impl<G: Game> Publisher<G> {
    pub(crate) fn new(game: &G) -> Self {
        let mut sight = Seen {
            tick: Tick(0),
            scene: game.scene(),
            terrain: game.terrain(),
            entities: Vec::new(),
            status: game.status(),
            events: Vec::new(),
        };
        list_entities(game, &mut sight.entities);
        Self {
            sight,
            former: Vec::new(),
            is_relisted: false,
            entities_revision: game.entities_revision(),
            status_changed: false,
            revealed: Vec::new(),
            log: VecDeque::new(),
        }
    }

    /// Takes in a finished tick, and says whether it began a new scene.
    pub(crate) fn observe(&mut self, game: &G, moment: &mut Moment<G::Event>) -> bool {
        let sight = &mut self.sight;
        sight.tick = moment.now;
        sight.events.clear();
        mem::swap(&mut sight.events, &mut moment.events);
        for line in sight.events.iter().filter_map(|event| event.text.as_deref()) {
            if self.log.len() == Snapshot::LOG_LINES {
                self.log.pop_front();
            }
            self.log.push_back(line.into());
        }
        let revision = mem::replace(&mut self.entities_revision, game.entities_revision());
        self.is_relisted = revision.is_none() || revision != self.entities_revision;
        if self.is_relisted {
            mem::swap(&mut self.former, &mut sight.entities);
            list_entities(game, &mut sight.entities);
        }
        let status = game.status();
        self.status_changed = status != sight.status;
        sight.status = status;
        self.revealed = mem::take(&mut moment.revealed);
        self.revealed.iter().for_each(|revealed| revealed.fill_in(&mut sight.terrain));
        let new_scene = game.scene() != sight.scene;
        if new_scene {
            sight.scene = game.scene();
            sight.terrain = game.terrain();
        }
        new_scene
    }

    /// Appends the frame of the tick last observed, if it has anything to tell.
    pub(crate) fn write_frame(&self, new_scene: bool, out: &mut Vec<u8>) -> Published {
        let mut frame = FrameLine::<G> {
            tick: self.sight.tick,
            changed: Vec::new(),
            removed: Vec::new(),
            status: None,
            events: &self.sight.events,
            revealed: &self.revealed,
        };
        // A new scene's state belongs to its new terrain, so it travels in the snapshot alone.
        if !new_scene {
            frame.status = self.status_changed.then_some(&self.sight.status);
            if self.is_relisted {
                self.compare(&mut frame);
            }
        }
        let quiet = frame.changed.is_empty()
            && frame.removed.is_empty()
            && frame.status.is_none()
            && frame.events.is_empty()
            && frame.revealed.is_empty();
        if !quiet {
            write_json(out, &frame);
        }
        Published { frame: !quiet, new_scene }
    }

    fn compare<'a>(&'a self, frame: &mut FrameLine<'a, G>) {
        let mut former = self.former.iter().peekable();
        for entity in &self.sight.entities {
            let id = G::entity_id(entity);
            while let Some(gone) = former.next_if(|old| G::entity_id(old) < id) {
                frame.removed.push(G::entity_id(gone));
            }
            if former.next_if(|old| G::entity_id(old) == id) != Some(entity) {
                frame.changed.push(entity);
            }
        }
        frame.removed.extend(former.map(G::entity_id));
    }

    pub(crate) fn write_snapshot(
        &self,
        setup: &Setup,
        seat: Option<Seat>,
        last_seq: u64,
        out: &mut Vec<u8>,
    ) {
        let snapshot = SnapshotLine::<G> {
            tick: self.sight.tick,
            protocol: PROTOCOL,
            match_id: setup.id,
            game: G::LISTING.game,
            mode: G::LISTING.mode,
            seat,
            players: &setup.players,
            tick_rate: TICK_RATE,
            last_seq,
            log: self.log.iter().map(|line| &**line).collect(),
            view: ViewLine::of(&self.sight),
        };
        write_json(out, &snapshot);
    }
}

fn list_entities<G: Game>(game: &G, entities: &mut Vec<G::Entity>) {
    entities.clear();
    game.entities(entities);
    entities.sort_unstable_by_key(G::entity_id);
}

pub(crate) fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    let written = serde_json::to_writer(out, value);
    // Only a map whose keys are not strings can fail, and the property tests would meet it.
    debug_assert!(written.is_ok(), "{written:?}");
}

// The protocol's `Frame` and `Snapshot`, borrowed from typed state so that a tick copies nothing.

#[derive(Serialize)]
#[serde(tag = "type", rename = "frame", bound = "")]
struct FrameLine<'a, G: Game> {
    tick: Tick,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed: Vec<&'a G::Entity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<EntityId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a G::Status>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [Happening<G::Event>],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    revealed: &'a [Revealed],
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "snapshot", bound = "")]
struct SnapshotLine<'a, G: Game> {
    tick: Tick,
    protocol: u32,
    #[serde(rename = "match")]
    match_id: MatchId,
    game: &'a str,
    mode: &'a str,
    seat: Option<Seat>,
    players: &'a [SeatedPlayer],
    tick_rate: u32,
    last_seq: u64,
    log: Vec<&'a str>,
    view: ViewLine<'a, G>,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct ViewLine<'a, G: Game> {
    terrain: &'a [String],
    entities: &'a [G::Entity],
    status: &'a G::Status,
}

impl<'a, G: Game> ViewLine<'a, G> {
    pub(crate) fn of(Seen { terrain, entities, status, .. }: &'a Sight<G>) -> Self {
        Self { terrain, entities, status }
    }
}
