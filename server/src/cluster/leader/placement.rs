//! Which node runs each match. The hall's mail is sent on to it, and if it goes, another is found.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::{Ended, ServerMessage};
use tiltyard_protocol::{MatchId, Seat};

use super::Input;
use crate::archive::replays;
use crate::cluster::lease::Roster;
use crate::cluster::message::{Attendee, Json, Message, NodeId, Post, ToRunner};
use crate::cluster::{LocalNode, nodes};
use crate::matches::{
    Closing, End, Host, Mail, MatchHandle, MatchOrder, MatchSetup, Opening, unfinished,
};
use crate::net::connection::{Encoded, Viewer};
use crate::services::Services;

/// When a match is placed, a node counts as having so many fewer for each of its players there.
const LEANING: isize = 8;

pub(super) struct Placement {
    local: Arc<LocalNode>,
    services: Arc<Services>,
    /// The nodes that have reported, each with its number of matches.
    runners: BTreeMap<NodeId, isize>,
    leaving: HashSet<NodeId>,
    /// The last hall's node said that it was leaving.
    hall_has_left: bool,
    matches: HashMap<MatchId, Placed>,
}

struct Placed {
    handle: Arc<MatchHandle>,
    node: NodeId,
    opening: Opening,
    viewers: Vec<Viewer>,
    expelled: Vec<Seat>,
    /// The latest last.
    orders: Vec<MatchOrder>,
}

/// What the database holds of the matches that no node runs.
pub(in crate::cluster) struct Adoption {
    /// Where each match was when the search began.
    places: HashMap<MatchId, NodeId>,
    /// Those of them whose nodes had gone, each with its replay if that had been stored.
    stranded: Vec<(MatchId, Option<ReplaySummary>)>,
    orphans: BTreeMap<MatchId, MatchSetup>,
}

impl Placed {
    fn collect(&mut self) -> Vec<Post> {
        let post = |mail: Mail| {
            if let Some(viewer) = mail.newcomer() {
                if self.viewers.len() == self.viewers.capacity() {
                    self.viewers.retain(Viewer::is_present);
                }
                self.viewers.push(viewer.clone());
            }
            Some(match mail {
                Mail::Seat(seat, viewer) => {
                    Post::Seat(seat, viewer.as_ref().and_then(Attendee::of))
                }
                Mail::Request(seat, viewer, request) => {
                    Post::Request(seat, Attendee::of(&viewer)?, Json(request))
                }
                Mail::Expel(seat) => Post::Expel(*self.expelled.push_mut(seat)),
                Mail::Watch(viewer) => Post::Watch(Attendee::of(&viewer)?),
                Mail::Chat { message, from_player } => Post::Chat { message, from_player },
                Mail::Order(order) => {
                    self.orders.retain(|earlier| *earlier != order);
                    Post::Order(*self.orders.push_mut(order))
                }
                Mail::CutOff(_) | Mail::Moving => return None,
            })
        };
        self.handle.collect().into_iter().filter_map(post).collect()
    }

    /// All that the match's next node must know of who is there.
    fn mail_again(&mut self) -> Vec<Post> {
        self.collect();
        let mut mail =
            Vec::from_iter(self.handle.setup.people().map(|it| Post::Seat(it.seat, None)));
        for (viewer, seat) in std::mem::take(&mut self.viewers).iter().filter_map(Viewer::renew) {
            let attendee = Attendee::of(self.viewers.push_mut(viewer));
            mail.extend(seat.map(|seat| Post::Seat(seat, attendee)).or(attendee.map(Post::Watch)));
        }
        mail.extend(self.expelled.iter().copied().map(Post::Expel));
        mail.extend(self.orders.iter().copied().map(Post::Order));
        mail
    }
}

impl Placement {
    pub(super) fn new(local: Arc<LocalNode>, services: Arc<Services>) -> Self {
        Self {
            local,
            services,
            runners: BTreeMap::new(),
            leaving: HashSet::new(),
            hall_has_left: false,
            matches: HashMap::new(),
        }
    }

    pub(super) fn has_reports_of(&self, roster: &Roster) -> bool {
        roster.nodes.iter().all(|node| self.runners.contains_key(node))
    }

    pub(super) fn take_report(&mut self, node: NodeId, matches: Vec<(MatchSetup, Vec<Seat>)>) {
        self.runners.insert(node, matches.len() as isize);
        for (setup, held) in matches {
            let handle = self.services.hall.enrol(setup, &held);
            let opening =
                if held.is_empty() { Opening::Recovered } else { Opening::New { host_wait: None } };
            let id = handle.setup.id;
            self.matches.insert(id, self.track(handle, node, opening));
            self.forward_mail(id);
        }
    }

    fn track(&self, handle: Arc<MatchHandle>, node: NodeId, opening: Opening) -> Placed {
        let (local, id) = (self.local.clone(), handle.setup.id);
        let _ = handle.bell.set(Box::new(move || local.tell_leader(Input::Mail(id))));
        Placed { handle, node, opening, viewers: vec![], expelled: vec![], orders: vec![] }
    }

    pub(super) fn launch(&mut self, handle: Arc<MatchHandle>, opening: Opening) {
        let mut placed = self.track(handle, 0, opening);
        let mail = placed.collect();
        self.place(placed, mail);
    }

    fn place(&mut self, mut placed: Placed, mut mail: Vec<Post>) {
        // A resignation may have been lost with its node, though its player has moved on.
        if placed.opening == Opening::Recovered {
            let left = self.services.hall.seats_left(&placed.handle.setup);
            mail.extend(left.into_iter().map(Post::Expel));
        }
        let players_on = |node| {
            mail.iter()
                .filter(|post| matches!(post, Post::Seat(_, Some(it)) if it.id.0.node == node))
                .count()
        };
        let staying = self.runners.iter_mut().filter(|(node, _)| !self.leaving.contains(node));
        let best =
            staying.min_by_key(|(node, load)| **load - LEANING * players_on(**node) as isize);
        placed.node = best.map_or(self.local.bus.id, |(node, load)| {
            *load += 1;
            *node
        });
        let (setup, opening) = (Json(placed.handle.setup.clone().into()), placed.opening);
        let launch = ToRunner::Launch { setup, opening, mail };
        self.local.bus.send(placed.node, Message::Runner(launch));
        self.matches.insert(placed.handle.setup.id, placed);
    }

    pub(super) fn forward_mail(&mut self, id: MatchId) {
        let Some(placed) = self.matches.get_mut(&id) else { return };
        for post in placed.collect() {
            self.local.bus.send(placed.node, Message::Runner(ToRunner::Mail(id, post)));
        }
    }

    pub(super) fn close(&mut self, id: MatchId, mut closing: Closing, was_deserted: bool) {
        let Some(mut placed) = self.matches.remove(&id) else { return };
        self.runners.entry(placed.node).and_modify(|load| *load -= 1);
        // The hall refuses while the match has mail, which may bring more viewers.
        loop {
            if was_deserted {
                let mail = placed.mail_again();
                if mail.iter().any(|post| matches!(post, Post::Seat(_, Some(_)))) {
                    placed.opening = Opening::Recovered;
                    return self.place(placed, mail);
                }
            } else {
                placed.collect();
            }
            closing.viewers.clone_from(&placed.viewers);
            if self.services.hall.remove(&placed.handle, &closing) {
                return;
            }
        }
    }

    pub(super) fn expect_departure(&mut self, node: NodeId) {
        self.leaving.insert(node);
    }

    pub(super) fn note_change_of_hall(&mut self, former: NodeId) {
        self.hall_has_left = self.leaving.contains(&former);
    }

    pub(super) fn keep_nodes_of(&mut self, roster: &Roster, is_open: bool) {
        let gone = self.runners.extract_if(.., |node, _| !roster.nodes.contains(node)).count();
        if gone > 0 && is_open {
            let (local, search) = (self.local.clone(), self.search());
            tokio::spawn(async move { local.tell_leader(Input::Adopt(search.await)) });
        }
    }

    /// Looks up the matches that have lost their nodes. It waits for as long as the database is down.
    pub(super) fn search(&self) -> impl Future<Output = Adoption> + use<> {
        let places = HashMap::from_iter(self.matches.iter().map(|(id, placed)| (*id, placed.node)));
        let stranded = places.iter().filter(|(_, node)| !self.runners.contains_key(*node));
        let mut stranded = Vec::from_iter(stranded.map(|(id, _)| (*id, None)));
        let store = self.services.store.clone();
        async move {
            let orphans = store.retry(|| nodes::orphans(&store)).await.into_iter();
            let mut orphans = BTreeMap::from_iter(orphans.map(|setup| (setup.id, setup)));
            for (id, summary) in &mut stranded {
                if !orphans.contains_key(id) {
                    let replay = store.retry(|| replays::find(&store, *id)).await;
                    *summary = replay.map(|it| it.summary);
                    // It may have been parked, with no time to say so.
                    let parked = store.retry(|| unfinished::find(&store, *id)).await;
                    orphans.extend(parked.map(|(setup, _)| (*id, setup)));
                }
            }
            Adoption { places, stranded, orphans }
        }
    }

    pub(super) fn adopt(&mut self, Adoption { places, stranded, mut orphans }: Adoption) {
        for (id, summary) in stranded {
            // An earlier search may have dealt with it.
            if self.matches.get(&id).map(|placed| &placed.node) != places.get(&id) {
                continue;
            }
            if let Some(ReplaySummary { game, mode, players, outcome, .. }) = summary {
                let why = self.services.catalog.explain(&game, &mode, &players, &outcome);
                let winners = outcome.winners.clone();
                let end = Some(End { winners, everyone_acted: true, rematch: None });
                let last_message =
                    Encoded::of(&ServerMessage::Ended(Ended { match_id: id, outcome, why }));
                let closing = Closing { viewers: vec![], last_message, end, stored_bytes: 0 };
                self.close(id, closing, false);
            } else if let Some(mut placed) = self.matches.remove(&id) {
                // If it is no orphan, its node never got as far as to store it.
                if orphans.contains_key(&id) && placed.opening != Opening::Retired {
                    placed.opening = Opening::Recovered;
                }
                let moving = self.leaving.contains(&placed.node).then_some(Post::Moving);
                let mail = moving.into_iter().chain(placed.mail_again()).collect();
                self.place(placed, mail);
            }
        }
        orphans.retain(|id, _| !places.contains_key(id) && !self.matches.contains_key(id));
        // Someone who has a seat in two has left the older.
        for setup in orphans.into_values().rev() {
            let seats = Vec::from_iter(setup.people().map(|person| person.seat));
            let mut placed =
                self.track(self.services.hall.enrol(setup, &seats), 0, Opening::Recovered);
            let moving = self.hall_has_left.then_some(Post::Moving);
            let mail = moving.into_iter().chain(placed.collect()).collect();
            self.place(placed, mail);
        }
    }
}
