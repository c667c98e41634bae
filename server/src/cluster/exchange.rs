//! A node's one task that talks to NATS. It sends what is on the bus, and hands what comes, and news
//! of other nodes, to the edge, the runner and the leader.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};

use super::LocalNode;
use super::leader::Input;
use super::lease::Roster;
use super::link::Link;
use super::message::{Message, NodeId};
use super::nats::Nats;
use super::runner::LocalMatches;
use crate::services::Services;

/// What is left on the bus within this time shares a packet.
const SEND_EVERY: Duration = Duration::from_millis(4);
const CHORES_EVERY: Duration = Duration::from_millis(50);
/// A node sends itself packets too. It is cut off if none comes back for this long.
const ECHO_TIMEOUT: Duration = Duration::from_millis(1500);
/// Longer than a lease, so that a node that has died is gone by then.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(6);
/// Of what one node has yet to acknowledge.
const MOST_BACKLOG_BYTES: usize = 64 << 20;

/// The packet that tells a node that its lease has ended.
const DISMISSAL: &[u8] = b"";

pub(super) struct Exchange {
    local: Arc<LocalNode>,
    services: Arc<Services>,
    runner: Arc<LocalMatches>,
    nats: Nats,
    links: HashMap<NodeId, Link>,
    roster: Roster,
    gone: HashSet<NodeId>,
}

impl Exchange {
    pub(super) fn new(local: Arc<LocalNode>, services: Arc<Services>, nats: Nats) -> Self {
        let runner = LocalMatches::new(local.bus.clone(), services.clone());
        let (links, roster, gone) = Default::default();
        Self { local, services, runner, nats, links, roster, gone }
    }

    /// Returns once the lease is lost.
    pub(super) async fn run(mut self) -> Option<()> {
        let (bus, mut rosters) = (self.local.bus.clone(), self.local.roster.subscribe());
        rosters.mark_changed();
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
                _ = rosters.changed() => {
                    let roster = rosters.borrow_and_update().clone();
                    self.take_roster(roster);
                }
                due = chores.tick() => {
                    // It is this node that has stood still, and not NATS.
                    if due.elapsed() > ECHO_TIMEOUT / 2 {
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
        self.links.entry(node).or_insert_with(Link::new)
    }

    async fn send(&mut self) {
        let mut outbox = self.local.bus.collect();
        let own = outbox.remove(&self.local.bus.id);
        outbox.retain(|node, _| !self.gone.contains(node));
        for (node, messages) in outbox {
            messages.iter().for_each(|message| self.link(node).push(message));
        }
        if self.nats.is_connected() {
            let most_bytes = self.nats.most_bytes();
            for (node, link) in &mut self.links {
                // Collected first, since while a slow NATS takes them they would fall due again.
                for packet in Vec::from_iter(std::iter::from_fn(|| link.packet(most_bytes))) {
                    self.nats.publish(*node, &packet).await;
                }
            }
        }
        own.into_iter().flatten().for_each(|message| self.deliver(self.local.bus.id, message));
    }

    async fn receive(&mut self, (from, packet): (NodeId, Bytes)) -> Option<()> {
        if packet == DISMISSAL {
            if !self.services.stopping.is_cancelled() {
                self.local.lose_lease("is told that it has lost its lease");
                return None;
            }
        } else if self.gone.contains(&from) {
            self.nats.publish(from, DISMISSAL).await;
        } else if self.roster.nodes.contains(&from) {
            self.link(from).receive(packet);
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
        let edge = &self.local.edge;
        match message {
            Message::Show(viewers, message) => edge.show(from, &viewers, &message),
            Message::Edge { client, order } => edge.obey(client, order, &self.services.limiter),
            Message::Answer { question, json } => edge.take_answer(question, json),
            Message::Runner(order) => self.runner.obey(from, order),
            Message::Hall(news) => self.local.tell_leader(Input::From(from, news)),
            Message::Leaving => {
                self.runner.expect_departure(from);
                self.local.tell_leader(Input::Leaving(from));
            }
            Message::Stop => self.services.stopping.cancel(),
        }
    }

    fn take_roster(&mut self, roster: Roster) {
        let former = std::mem::replace(&mut self.roster, roster.clone());
        for &node in former.nodes.iter().filter(|node| !roster.nodes.contains(node)) {
            tracing::info!("node {node:x} has gone");
            self.dismiss(node);
        }
        roster.nodes.iter().for_each(|node| _ = self.link(*node));
        if roster.hall != former.hall {
            self.runner.report_to(roster.hall);
            self.local.edge.turn_to(roster.hall);
        }
        self.local.tell_leader(Input::Roster(roster));
    }

    fn check_links(&mut self) {
        let bus = self.local.bus.clone();
        let is_cut_off =
            !self.nats.is_connected() || self.link(bus.id).last_heard.elapsed() > ECHO_TIMEOUT;
        if is_cut_off != bus.is_cut_off() {
            bus.set_cut_off(is_cut_off);
            self.services.clock.halt(is_cut_off);
            self.runner.cut_off(is_cut_off);
            self.local.edge.cut_off(is_cut_off);
        }
        // This drops the link to a node that came and went between two rosters.
        self.links.retain(|node, link| {
            self.roster.nodes.contains(node) || link.last_heard.elapsed() < SILENCE_TIMEOUT
        });
        let behind = self.links.extract_if(|_, link| link.backlog() > MOST_BACKLOG_BYTES);
        for (node, _) in Vec::from_iter(behind) {
            tracing::warn!("node {node:x} does not take what it is sent, and is dismissed");
            self.dismiss(node);
        }
        self.note_failure(is_cut_off);
    }

    /// For `/healthz` and the log.
    fn note_failure(&mut self, is_cut_off: bool) {
        let failure = if is_cut_off {
            self.excuse_silence();
            Some(self.nats.failure())
        } else {
            let stuck =
                self.links.iter().filter(|(_, it)| it.last_progress.elapsed() > SILENCE_TIMEOUT);
            let stuck = stuck.map(|(node, _)| node).filter(|node| self.roster.nodes.contains(node));
            stuck.min().map(|node| {
                format!("Node {node:x} does not answer. Has every node the same --nats?")
            })
        };
        if std::mem::replace(&mut *self.local.failure.lock(), failure.clone()) != failure {
            match failure {
                Some(failure) => tracing::error!("{failure}"),
                None => tracing::info!("NATS and every node can be reached again"),
            }
        }
    }

    /// If that node speaks again, it is told to join as a new node.
    fn dismiss(&mut self, node: NodeId) {
        self.gone.insert(node);
        self.links.remove(&node);
        self.runner.drop_viewers_of(node);
    }
}
