//! The hall, on the node that holds its lease. It hears from every edge and every runner.

mod clients;
mod placement;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::MatchId;
use tokio::sync::mpsc::UnboundedReceiver;

use self::clients::{Clients, Held};
use self::placement::{Adoption, Placement};
use super::lease::Roster;
use super::message::{Json, Message, NodeId, ToEdge, ToHall};
use super::{LocalNode, nodes};
use crate::features;
use crate::matches::{Closing, Host, MatchHandle, Opening};
use crate::net::connection::ConnectionId;
use crate::services::Services;

const SAVE_WAITS_EVERY: Duration = Duration::from_millis(250);

pub(super) enum Input {
    From(NodeId, ToHall),
    Roster(Roster),
    Leaving(NodeId),
    Launch(Arc<MatchHandle>, Opening),
    Mail(MatchId),
    Adopt(Adoption),
}

struct Leader {
    local: Arc<LocalNode>,
    services: Arc<Services>,
    clients: Clients,
    placement: Placement,
    roster: Roster,
    /// The news that must wait for the hall to open. `None` once it has.
    waiting: Option<Vec<Input>>,
}

/// Waits until this node has the hall, which it then keeps for life.
pub(super) async fn run(
    local: Arc<LocalNode>,
    services: Arc<Services>,
    mut inputs: UnboundedReceiver<Input>,
) -> Option<()> {
    let (Services { store, hall, .. }, held) = (&*services, Arc::new(Mutex::new(Held::new())));
    let mut leader = Leader {
        clients: Clients::new(local.bus.clone(), services.clone(), held.clone()),
        placement: Placement::new(local.clone(), services.clone()),
        local: local.clone(),
        services: services.clone(),
        roster: Roster::default(),
        waiting: Some(Vec::new()),
    };
    while leader.roster.hall != Some(local.bus.id)
        || !leader.placement.has_reports_of(&leader.roster)
    {
        leader.take(inputs.recv().await?);
    }
    let adoption = leader.placement.search().await;
    leader.placement.adopt(adoption);
    let saved = store.retry(|| nodes::kept_waiting(store)).await.unwrap_or_default();
    hall.restore(&saved);
    store.retry(|| features::open(&services)).await;
    tracing::info!(matches = hall.counts().matches, "the hall runs on this node");
    leader.waiting.take().into_iter().flatten().for_each(|input| leader.take(input));

    let listening = async {
        while let Some(input) = inputs.recv().await {
            leader.take(input);
        }
    };
    tokio::select! {
        () = listening => {}
        () = save_waits(&local, &services, &held, saved) => {}
        () = features::run(&services) => {}
    }
    Some(())
}

/// Saves the tables and queues for the next hall, and then tells edges which requests are safe.
async fn save_waits(local: &LocalNode, services: &Services, held: &Mutex<Held>, mut saved: String) {
    let mut answered = Held::new();
    loop {
        tokio::time::sleep(SAVE_WAITS_EVERY).await;
        answered.extend(held.lock().drain());
        let waits = services.hall.save(true);
        if waits != saved && nodes::keep_waiting(&services.store, &waits).await.is_err() {
            // It may have been saved all the same, so the next is saved whatever it holds.
            saved.clear();
            continue;
        }
        saved = waits;
        for (ConnectionId { node, number }, request) in answered.drain() {
            local
                .bus
                .send(node, Message::Edge { client: number, order: ToEdge::Saved { request } });
        }
    }
}

impl Leader {
    fn take(&mut self, input: Input) {
        use ToHall::{Ask, HungUp, Open, Request, Retire};
        if let Some(waiting) = &mut self.waiting
            && let Input::From(_, news) = &input
            && matches!(news, Open { .. } | Request { .. } | HungUp { .. } | Ask { .. } | Retire(_))
        {
            return waiting.push(input);
        }
        match input {
            Input::From(node, news) if self.roster.nodes.contains(&node) => self.hear(node, news),
            Input::From(..) => {}
            Input::Roster(roster) => {
                if let Some(former) = self.roster.hall.filter(|former| roster.hall != Some(*former))
                {
                    self.placement.note_change_of_hall(former);
                }
                self.clients.keep_those_of(&roster);
                self.placement.keep_nodes_of(&roster, self.waiting.is_none());
                self.roster = roster;
            }
            Input::Leaving(node) => self.placement.expect_departure(node),
            Input::Launch(handle, opening) => self.placement.launch(handle, opening),
            Input::Mail(id) => self.placement.forward_mail(id),
            Input::Adopt(adoption) => self.placement.adopt(adoption),
        }
    }

    fn hear(&mut self, node: NodeId, news: ToHall) {
        let (hall, id) = (&self.services.hall, |number| ConnectionId { node, number });
        match news {
            ToHall::Open { client, generation, caller, session: Json(session) } => {
                self.clients.open(id(client), generation, caller, session);
            }
            ToHall::Request { client, request } => self.clients.request(id(client), request),
            ToHall::HungUp { client } => self.clients.hang_up(id(client)),
            ToHall::Ask { number, question } => {
                let json = question.answer(hall).unwrap_or_default();
                self.local.bus.send(node, Message::Answer { question: number, json });
            }
            ToHall::Report(Json(matches)) => self.placement.take_report(node, matches),
            ToHall::Released(id, player) => hall.release(id, player),
            ToHall::Closed { id, last_message, end: Json(end), stored_bytes, was_deserted } => {
                let closing = Closing { viewers: Vec::new(), last_message, end, stored_bytes };
                self.placement.close(id, closing, was_deserted);
            }
            ToHall::Retire(Json(setup)) => hall.retire(*setup),
            ToHall::Dismissed(id) => _ = self.clients.viewer(id).map(|it| it.dismiss_silently()),
            ToHall::Unseated(id) => _ = self.clients.viewer(id).map(|it| it.unseat()),
            ToHall::Charged { client, bytes } => self.clients.charge(client, bytes),
        }
    }
}
