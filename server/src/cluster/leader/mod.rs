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
use super::lease::Roll;
use super::message::{Json, Message, NodeId, ToHall};
use super::{Member, nodes};
use crate::features;
use crate::matches::{Host, MatchHandle, Opening};
use crate::net::connection::ConnectionId;
use crate::services::Services;

const SAVE_WAITS_EVERY: Duration = Duration::from_millis(250);

pub(super) enum Input {
    From(NodeId, ToHall),
    Roll(Roll),
    Leaving(NodeId),
    Launch(Arc<MatchHandle>, Opening),
    Mail(MatchId),
    Adopt(Adoption),
}

struct Leader {
    member: Arc<Member>,
    services: Arc<Services>,
    clients: Clients,
    placement: Placement,
    roll: Roll,
    /// Until the hall opens: what clients have sent.
    waiting: Option<Vec<Input>>,
}

/// Waits until this node has the hall, which it then keeps for life.
pub(super) async fn run(
    member: Arc<Member>,
    services: Arc<Services>,
    mut inputs: UnboundedReceiver<Input>,
) -> Option<()> {
    let (Services { store, hall, .. }, held) = (&*services, Arc::new(Mutex::new(Held::new())));
    let mut leader = Leader {
        clients: Clients::new(member.bus.clone(), services.clone(), held.clone()),
        placement: Placement::new(member.clone(), services.clone()),
        member: member.clone(),
        services: services.clone(),
        roll: Roll::default(),
        waiting: Some(Vec::new()),
    };
    while leader.roll.hall != Some(member.bus.id) || !leader.placement.has_reports_of(&leader.roll)
    {
        leader.take(inputs.recv().await?);
    }
    let adoption = leader.placement.search().await;
    leader.placement.adopt(adoption);
    let mut saved = store.retry(|| nodes::kept_waiting(store)).await.unwrap_or_default();
    hall.restore(&saved);
    store.retry(|| features::open(&services)).await;
    tracing::info!(matches = hall.counts().matches, "the hall runs on this node");
    leader.waiting.take().into_iter().flatten().for_each(|input| leader.take(input));

    let listening = async {
        while let Some(input) = inputs.recv().await {
            leader.take(input);
        }
    };
    let saving = async {
        loop {
            tokio::time::sleep(SAVE_WAITS_EVERY).await;
            let answered = std::mem::take(&mut *held.lock());
            let waits = hall.save(true);
            if waits != saved {
                if nodes::keep_waiting(store, &waits).await.is_err() {
                    // It may have been saved all the same, so the next is saved whatever it holds.
                    saved.clear();
                    let mut held = held.lock();
                    answered
                        .into_iter()
                        .for_each(|(client, request)| _ = held.entry(client).or_insert(request));
                    continue;
                }
                saved = waits;
            }
            answered
                .into_iter()
                .for_each(|(client, request)| clients::acknowledge(&member.bus, client, request));
        }
    };
    tokio::select! {
        () = listening => {}
        () = saving => {}
        () = features::run(&services) => {}
    }
    Some(())
}

impl Leader {
    fn take(&mut self, input: Input) {
        use ToHall::{Ask, HungUp, Open, Request, Retire};
        if let (
            Some(waiting),
            Input::From(_, Open { .. } | Request(..) | HungUp(_) | Ask(..) | Retire(_)),
        ) = (&mut self.waiting, &input)
        {
            return waiting.push(input);
        }
        match input {
            Input::From(node, news) if self.roll.nodes.contains(&node) => self.hear(node, news),
            Input::From(..) => {}
            Input::Roll(roll) => {
                if let Some(former) = self.roll.hall.filter(|former| roll.hall != Some(*former)) {
                    self.placement.note_change_of_hall(former);
                }
                self.clients.keep_those_of(&roll);
                self.placement.keep_nodes_of(&roll, self.waiting.is_none());
                self.roll = roll;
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
            ToHall::Open { number, generation, caller, returning: Json(returning) } => {
                self.clients.open(id(number), generation, caller, returning.map(|it| *it));
            }
            ToHall::Request(number, asked) => self.clients.request(id(number), asked),
            ToHall::HungUp(number) => self.clients.hang_up(id(number)),
            ToHall::Ask(number, question) => self
                .member
                .bus
                .send(node, Message::Answer(number, question.answer(hall).unwrap_or_default())),
            ToHall::Report(Json(matches)) => self.placement.take_report(node, matches),
            ToHall::Released(id, player) => hall.release(id, player),
            ToHall::Closed { id, last_message, end: Json(end), stored_bytes } => {
                self.placement.close(id, last_message, end, stored_bytes)
            }
            ToHall::Retire(Json(setup)) => hall.retire(*setup),
            ToHall::Dismissed(viewer) => {
                _ = self.clients.viewer(viewer).inspect(|it| it.dismiss_silently())
            }
            ToHall::Unseated(viewer) => _ = self.clients.viewer(viewer).inspect(|it| it.unseat()),
            ToHall::Charged(client, bytes) => self.clients.charge(client, bytes),
        }
    }
}
