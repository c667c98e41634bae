//! A node's one task that talks to NATS. It sends what is on the bus, and hands what comes, and news
//! of other nodes, to the edge, the runner and the leader.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};

use super::Member;
use super::leader::Input;
use super::lease::Roll;
use super::link::{Link, Packet};
use super::message::{Message, NodeId};
use super::nats::Nats;
use super::runner::Runner;
use crate::services::Services;

/// What is left on the bus within this time shares a packet.
const SEND_EVERY: Duration = Duration::from_millis(4);
const CHORES_EVERY: Duration = Duration::from_millis(50);
/// A node sends itself packets too. It is cut off if none comes back for this long.
const ECHO_PATIENCE: Duration = Duration::from_millis(1500);
/// Longer than a lease, so that a node that has died is gone by then.
const SILENCE: Duration = Duration::from_secs(6);
/// Waiting for one node.
const MOST_BACKLOG: usize = 64 << 20;

pub(super) struct Exchange {
    member: Arc<Member>,
    services: Arc<Services>,
    runner: Arc<Runner>,
    nats: Nats,
    links: HashMap<NodeId, Link>,
    roll: Roll,
    gone: HashSet<NodeId>,
}

impl Exchange {
    pub(super) fn new(member: Arc<Member>, services: Arc<Services>, nats: Nats) -> Self {
        let runner = Runner::new(member.bus.clone(), services.clone());
        Self {
            member,
            services,
            runner,
            nats,
            links: HashMap::new(),
            roll: Roll::default(),
            gone: HashSet::new(),
        }
    }

    /// Returns once the lease is lost.
    pub(super) async fn run(mut self) -> Option<()> {
        let (bus, mut rolls) = (self.member.bus.clone(), self.member.roll.subscribe());
        rolls.mark_changed();
        let (mut chores, mut sent_at, mut has_mail) =
            (interval(CHORES_EVERY), Instant::now(), false);
        chores.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                packet = self.nats.next() => self.receive(packet?).await?,
                () = bus.has_mail.notified(), if !has_mail => has_mail = true,
                () = sleep_until(sent_at + SEND_EVERY), if has_mail => {
                    (sent_at, has_mail) = (Instant::now(), false);
                    self.send().await;
                }
                _ = rolls.changed() => {
                    let roll = rolls.borrow_and_update().clone();
                    self.take_roll(roll);
                }
                due = chores.tick() => {
                    // It is this node that has stood still, and not NATS.
                    if due.elapsed() > ECHO_PATIENCE / 2 {
                        self.link(bus.id).last_heard = Instant::now();
                        self.excuse_silence();
                    }
                    self.check_links();
                    if bus.is_cut_off() {
                        self.nats.renew_if_refused().await;
                    }
                    self.send().await;
                }
            }
        }
    }

    fn excuse_silence(&mut self) {
        self.links.values_mut().for_each(|link| link.last_progress = Instant::now());
    }

    fn link(&mut self, node: NodeId) -> &mut Link {
        self.links.entry(node).or_insert_with(|| Link::new(self.member.bus.id, Instant::now()))
    }

    async fn send(&mut self) {
        let mut outbox = self.member.bus.collect();
        let own = outbox.remove(&self.member.bus.id);
        outbox.retain(|node, _| !self.gone.contains(node));
        for (node, messages) in outbox {
            messages.iter().for_each(|message| self.link(node).push(message));
        }
        if self.nats.is_connected() {
            let (now, most_bytes) = (Instant::now(), self.nats.most_bytes());
            let due = self.links.iter_mut().flat_map(|(node, link)| {
                std::iter::from_fn(move || Some((*node, link.packet(now, most_bytes)?)))
            });
            for (node, packet) in Vec::from_iter(due) {
                self.nats.publish(node, packet).await;
            }
        }
        own.into_iter().flatten().for_each(|message| self.deliver(self.member.bus.id, message));
    }

    async fn receive(&mut self, packet: Packet) -> Option<()> {
        let from = packet.from;
        if self.gone.contains(&from) && !packet.is_dismissal() {
            self.nats.publish(from, Packet::dismissal(self.member.bus.id)).await;
        } else if packet.is_dismissal() && !self.services.stopping.is_cancelled() {
            self.member.lose_lease("is told that it has lost its lease");
            return None;
        } else if self.roll.nodes.contains(&from) && !packet.is_dismissal() {
            self.link(from).receive(packet, Instant::now());
            while let Some(message) = self.link(from).message() {
                match message {
                    Ok(message) => self.deliver(from, message),
                    Err(error) => tracing::error!(%error, "node {from:x} cannot be understood"),
                }
            }
        }
        Some(())
    }

    fn deliver(&self, from: NodeId, message: Message) {
        let edge = &self.member.edge;
        match message {
            Message::Show(viewers, message) => edge.show(from, &viewers, &message),
            Message::Edge(number, order) => edge.obey(number, order, &self.services.limiter),
            Message::Answer(number, json) => edge.take_answer(number, json),
            Message::Runner(order) => self.runner.obey(from, order),
            Message::Hall(news) => self.member.tell_leader(Input::From(from, news)),
            Message::Leaving => {
                self.runner.expect_departure(from);
                self.member.tell_leader(Input::Leaving(from));
            }
            Message::Stop => self.services.stopping.cancel(),
        }
    }

    fn take_roll(&mut self, roll: Roll) {
        let former = std::mem::replace(&mut self.roll, roll.clone());
        for &node in former.nodes.iter().filter(|node| !roll.nodes.contains(node)) {
            tracing::info!("node {node:x} has gone");
            self.dismiss(node);
        }
        roll.nodes.iter().for_each(|node| _ = self.link(*node));
        if roll.hall != former.hall {
            self.runner.report_to(roll.hall);
            self.member.edge.turn_to(roll.hall);
        }
        self.member.tell_leader(Input::Roll(roll));
    }

    fn check_links(&mut self) {
        let bus = self.member.bus.clone();
        let is_cut_off =
            !self.nats.is_connected() || self.link(bus.id).last_heard.elapsed() > ECHO_PATIENCE;
        if is_cut_off != bus.is_cut_off() {
            bus.set_cut_off(is_cut_off);
            self.services.clock.halt(is_cut_off);
            self.runner.cut_off(is_cut_off);
            self.member.edge.cut_off(is_cut_off);
        }
        // A node that came and went between two rolls.
        self.links.retain(|node, link| {
            self.roll.nodes.contains(node) || link.last_heard.elapsed() < SILENCE
        });
        let behind = self.links.extract_if(|_, link| link.backlog() > MOST_BACKLOG);
        for (node, _) in Vec::from_iter(behind) {
            tracing::warn!("node {node:x} does not take what it is sent, and is dismissed");
            self.dismiss(node);
        }
        self.note_trouble(is_cut_off);
    }

    /// For `/healthz` and the log.
    fn note_trouble(&mut self, is_cut_off: bool) {
        let trouble = if is_cut_off {
            self.excuse_silence();
            Some(self.nats.failure())
        } else {
            let stuck = self.links.iter().filter(|(_, it)| it.last_progress.elapsed() > SILENCE);
            let stuck = stuck.map(|(node, _)| node).filter(|node| self.roll.nodes.contains(node));
            stuck.min().map(|node| {
                format!("Node {node:x} does not answer. Has every node the same --nats?")
            })
        };
        if std::mem::replace(&mut *self.member.trouble.lock(), trouble.clone()) != trouble {
            match trouble {
                Some(trouble) => tracing::error!("{trouble}"),
                None => tracing::info!("NATS and every node can be reached again"),
            }
        }
    }

    /// If it speaks again, it is told to join as a new node.
    fn dismiss(&mut self, node: NodeId) {
        self.gone.insert(node);
        self.links.remove(&node);
        self.runner.drop_viewers_of(node);
    }
}
