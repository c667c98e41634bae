//! The matches that the hall has given this node. To them it is the hall, and their viewers' sockets.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use parking_lot::Mutex;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::{MatchId, PlayerId, Seat};

use super::bus::Bus;
use super::message::{Attendee, FromViewer, Json, NodeId, Post, ToHall, ToRunner, ViewerId};
use crate::matches::{Closing, Host, Mail, MatchHandle, MatchSetup, Opening, Request, Runner};
use crate::net::connection::{
    Attendance, Change, Connection, ConnectionId, Encoded, Relay, Viewer,
};
use crate::net::limits::Budget;
use crate::services::Services;

pub(super) struct LocalMatches {
    bus: Arc<Bus>,
    services: Arc<Services>,
    /// A connection needs one, but the hall keeps the budgets that count.
    budget: Budget,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    matches: HashMap<MatchId, Running>,
    viewers: HashMap<ViewerId, RemoteViewer>,
    /// The nodes that have said that they are about to stop.
    leaving: HashSet<NodeId>,
}

struct Running {
    handle: Arc<MatchHandle>,
    /// The seats that have not been released, each with whoever is in it.
    seats: HashMap<Seat, Option<ViewerId>>,
}

impl Running {
    fn seat(&mut self, seat: Seat, viewer: Option<Viewer>, leaving: &HashSet<NodeId>) {
        let id = viewer.as_ref().and_then(Viewer::id);
        let former = self.seats.get_mut(&seat).and_then(|holder| std::mem::replace(holder, id));
        if id.is_none() && former.is_some_and(|(at, _)| leaving.contains(&at.node)) {
            self.handle.deliver(Mail::Moving);
        }
        self.handle.seat(seat, viewer);
    }
}

/// A viewer's stand-in. Once it is dropped, the match finds that viewer gone.
struct RemoteViewer {
    connection: Arc<Connection>,
    viewer: Viewer,
    handle: Arc<MatchHandle>,
    seat: Option<Seat>,
}

impl Drop for RemoteViewer {
    fn drop(&mut self) {
        self.connection.abort();
        self.connection.stop_attending();
    }
}

struct ToViewer {
    bus: Arc<Bus>,
    id: ViewerId,
    is_seated: bool,
}

impl Relay for ToViewer {
    fn id(&self) -> ConnectionId {
        self.id.0
    }

    fn report(&mut self, change: Change) {
        match change {
            Change::Told(message) => self.bus.show(self.id, Encoded::of(message)),
            Change::Sent(message) => self.bus.show(self.id, message),
            Change::Charged(bytes) => {
                self.bus.tell_hall(ToHall::Charged { client: self.id.0, bytes })
            }
            Change::Attends(_, None) => self.bus.tell_hall(ToHall::Dismissed(self.id)),
            Change::Attends(_, Some(at)) => {
                if std::mem::replace(&mut self.is_seated, at.seat.is_some()) && !self.is_seated {
                    self.bus.tell_hall(ToHall::Unseated(self.id));
                }
            }
            Change::Closed(_) => {}
        }
    }
}

impl LocalMatches {
    pub(super) fn new(bus: Arc<Bus>, services: Arc<Services>) -> Arc<Self> {
        let budget = services.limiter.budget(IpAddr::from(Ipv4Addr::UNSPECIFIED).into(), None);
        Arc::new(Self { bus, services, budget, state: Mutex::default() })
    }

    pub(super) fn obey(self: &Arc<Self>, from: NodeId, order: ToRunner) {
        let state = &mut *self.state.lock();
        match order {
            // This node has said that it is leaving, and the hall will place the match again.
            ToRunner::Launch { .. } if self.services.stopping.is_cancelled() => {}
            ToRunner::Launch { setup: Json(setup), opening, mail } => {
                let people = setup.people().filter(|_| opening != Opening::Retired);
                let seats = people.map(|person| (person.seat, None)).collect();
                let handle = MatchHandle::new(*setup, &self.services.catalog);
                state.matches.insert(handle.setup.id, Running { handle: handle.clone(), seats });
                mail.into_iter().for_each(|post| _ = self.post(state, handle.setup.id, post));
                if self.bus.is_cut_off() {
                    handle.deliver(Mail::CutOff(true));
                }
                self.services.matches.clone().spawn(self.clone(), handle, opening);
            }
            ToRunner::Mail(id, post) => _ = self.post(state, id, post),
            ToRunner::Viewer(viewer, news) => {
                let id = (ConnectionId { node: from, number: viewer.client }, viewer.generation);
                _ = self.hear(state, id, news);
            }
        }
    }

    fn hear(&self, state: &mut State, id: ViewerId, news: FromViewer) -> Option<()> {
        match news {
            FromViewer::Command(Json(command)) => {
                let RemoteViewer { handle, viewer, seat, .. } = state.viewers.get(&id)?;
                request(handle, (*seat)?, viewer, Request::Command(command));
            }
            FromViewer::Left => drop(state.viewers.remove(&id)),
            FromViewer::HungUp => state.hang_up(id),
            // The viewer comes in again, and so gets a snapshot.
            FromViewer::Refresh => {
                let former = state.viewers.remove(&id)?;
                let (at, viewer) = former.connection.attendance()?;
                let again = Attendee { id, wants: viewer.wants };
                let post = at.seat.map_or(Post::Watch(again), |seat| Post::Seat(seat, Some(again)));
                self.post(state, at.match_id, post);
            }
        }
        Some(())
    }

    fn post(&self, state: &mut State, id: MatchId, post: Post) -> Option<()> {
        let running = state.matches.get_mut(&id)?;
        let handle = &running.handle.clone();
        let mut viewer = |Attendee { id: viewer_id, wants }, seat| {
            let remote = state.viewers.entry(viewer_id).or_insert_with(|| {
                let relay = ToViewer { bus: self.bus.clone(), id: viewer_id, is_seated: false };
                let Services { settings, clock, .. } = &*self.services;
                // Attending raises the generation by one.
                let (generation, budget) = (viewer_id.1.saturating_sub(1), self.budget.clone());
                let connection =
                    Connection::relayed(relay, generation, &settings.limits, budget, clock.clone());
                connection.set_wants(wants);
                let viewer = connection.attend(Attendance::at(id, seat));
                RemoteViewer { connection, viewer, handle: handle.clone(), seat }
            });
            remote.viewer.clone()
        };
        match post {
            Post::Seat(seat, attendee) => {
                running.seat(seat, attendee.map(|it| viewer(it, Some(seat))), &state.leaving)
            }
            Post::Request(seat, from, Json(asked)) => {
                request(handle, seat, &viewer(from, Some(seat)), asked)
            }
            Post::Expel(seat) => {
                running.seats.remove(&seat);
                handle.expel(seat);
            }
            Post::Watch(attendee) => handle.deliver(Mail::Watch(viewer(attendee, None))),
            Post::Chat { message, from_player } => {
                handle.deliver(Mail::Chat { message, from_player })
            }
            Post::Moving => handle.deliver(Mail::Moving),
            Post::Order(order) => handle.deliver(Mail::Order(order)),
        }
        Some(())
    }

    pub(super) fn report_to(&self, hall: Option<NodeId>) {
        let state = self.state.lock();
        let describe = |Running { handle, seats }: &Running| {
            // A match of one whose player is not there is about to be parked.
            let held = seats
                .iter()
                .filter(|(_, holder)| holder.is_some() || handle.setup.solo_player().is_none());
            (handle.setup.clone(), held.map(|(seat, _)| *seat).collect())
        };
        self.bus.set_hall(hall);
        self.bus.tell_hall(ToHall::Report(Json(state.matches.values().map(describe).collect())));
    }

    pub(super) fn expect_departure(&self, node: NodeId) {
        self.state.lock().leaving.insert(node);
    }

    pub(super) fn drop_viewers_of(&self, node: NodeId) {
        let mut state = self.state.lock();
        let theirs =
            Vec::from_iter(state.viewers.keys().copied().filter(|(at, _)| at.node == node));
        theirs.into_iter().for_each(|id| state.hang_up(id));
    }

    pub(super) fn cut_off(&self, is_cut_off: bool) {
        let state = self.state.lock();
        state.matches.values().for_each(|it| it.handle.deliver(Mail::CutOff(is_cut_off)));
    }
}

fn request(handle: &MatchHandle, seat: Seat, from: &Viewer, request: Request) {
    if let Err(error) = handle.request(seat, from.clone(), request) {
        from.send(&Encoded::of(&ServerMessage::Error(error)));
    }
}

impl State {
    /// The hall would say so too, but there may be none just now.
    fn hang_up(&mut self, id: ViewerId) {
        let running = self
            .viewers
            .remove(&id)
            .and_then(|remote| self.matches.get_mut(&remote.handle.setup.id));
        if let Some(running) = running
            && let Some((&seat, _)) = running.seats.iter().find(|(_, holder)| **holder == Some(id))
        {
            running.seat(seat, None, &self.leaving);
        }
    }
}

impl Host for LocalMatches {
    fn release(&self, match_id: MatchId, player: PlayerId) {
        let mut state = self.state.lock();
        if let Some(Running { handle, seats }) = state.matches.get_mut(&match_id) {
            seats.retain(|seat, _| handle.setup.players[seat.index()].id != player);
        }
        self.bus.tell_hall(ToHall::Released(match_id, player));
    }

    /// The hall sends the last message, so that no answer to it can find the match still there.
    fn remove(&self, handle: &MatchHandle, closing: &Closing) -> bool {
        let (mut state, last_message) = (self.state.lock(), closing.last_message.clone());
        let is_closed = handle.close(&Closing {
            viewers: Vec::new(),
            last_message: last_message.clone(),
            end: None,
            stored_bytes: 0,
        });
        if is_closed {
            let id = handle.setup.id;
            let seats = state.matches.remove(&id).map(|it| it.seats).unwrap_or_default();
            let is_parked = closing.end.is_none() && handle.policy.can_save;
            let was_deserted = is_parked && seats.values().any(Option::is_none);
            for viewer in closing.viewers.iter().filter_map(Viewer::id) {
                state.viewers.remove(&viewer);
            }
            let (end, stored_bytes) = (Json(closing.end.clone()), closing.stored_bytes);
            self.bus.tell_hall(ToHall::Closed {
                id,
                last_message,
                end,
                stored_bytes,
                was_deserted,
            });
        }
        is_closed
    }

    fn retire(&self, setup: MatchSetup) {
        self.bus.tell_hall(ToHall::Retire(Json(setup.into())));
    }
}
