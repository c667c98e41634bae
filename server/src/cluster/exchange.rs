//! A node's one task that talks to NATS. It sends what is on the bus, and hands what comes, and news
//! of other nodes, to the edge, the runner and the leader.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, ServerAddr, Subscriber};
use futures_util::StreamExt;
use percent_encoding::percent_decode_str;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until, timeout};

use super::Member;
use super::leader::Input;
use super::link::{Link, Packet};
use super::message::{Message, NodeId};
use super::runner::Runner;
use crate::database::ServiceUrl;
use crate::services::Services;
use crate::store::Roll;

/// What is left on the bus within this time shares a packet.
const SEND_EVERY: Duration = Duration::from_millis(4);
const CHORES_EVERY: Duration = Duration::from_millis(50);
/// A node sends itself packets too. It is cut off if none comes back for this long.
const ECHO_PATIENCE: Duration = Duration::from_millis(1500);
const SILENCE: Duration = Duration::from_secs(10);
/// Waiting for one node.
const MOST_BACKLOG: usize = 64 << 20;

pub(super) async fn connect(url: &ServiceUrl) -> Result<Client, String> {
    let address =
        url.in_full().parse::<ServerAddr>().map_err(|_| "give a URL such as nats://HOST:4222")?;
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let options = match (address.username().map(decoded), address.password().map(decoded)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        _ => ConnectOptions::new(),
    };
    let options = options
        .connection_timeout(Duration::from_secs(2))
        .ping_interval(Duration::from_secs(2))
        .reconnect_delay_callback(|tries| Duration::from_millis(if tries > 1 { 200 } else { 0 }));
    let connected = timeout(Duration::from_secs(5), options.connect(address.clone())).await;
    connected.map_err(|_| "it does not answer")?.map_err(|error| error.to_string())
}

pub(super) struct Exchange {
    member: Arc<Member>,
    services: Arc<Services>,
    runner: Arc<Runner>,
    nats: Client,
    /// Each node's subject is this and its id.
    subjects: String,
    links: HashMap<NodeId, Link>,
    roll: Roll,
    gone: HashSet<NodeId>,
}

impl Exchange {
    pub(super) fn new(
        member: Arc<Member>,
        services: Arc<Services>,
        nats: Client,
        subjects: String,
    ) -> Self {
        let runner = Runner::new(member.bus.clone(), services.clone());
        Self {
            member,
            services,
            runner,
            nats,
            subjects,
            links: HashMap::new(),
            roll: Roll::default(),
            gone: HashSet::new(),
        }
    }

    /// Returns once the lease is lost.
    pub(super) async fn run(mut self, mut inbox: Subscriber) -> Option<()> {
        let (bus, mut rolls) = (self.member.bus.clone(), self.member.roll.subscribe());
        rolls.mark_changed();
        let (mut chores, mut sent_at, mut has_mail) =
            (interval(CHORES_EVERY), Instant::now(), false);
        chores.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                packet = inbox.next() => self.receive(Packet::read(packet?.payload)).await?,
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
                    }
                    self.check_links();
                    self.send().await;
                }
            }
        }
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
        if self.nats.connection_state() == State::Connected {
            let now = Instant::now();
            let due = self.links.iter_mut().flat_map(|(node, link)| {
                std::iter::from_fn(move || Some((*node, link.packet(now)?)))
            });
            for (node, packet) in Vec::from_iter(due) {
                self.publish(node, packet).await;
            }
        }
        own.into_iter().flatten().for_each(|message| self.deliver(self.member.bus.id, message));
    }

    /// What NATS does not take is sent again, as if it had been lost.
    async fn publish(&self, to: NodeId, packet: Packet) {
        let subject = format!("{}.{to:x}", self.subjects);
        let _ = timeout(SEND_EVERY, self.nats.publish(subject, packet.write())).await;
    }

    async fn receive(&mut self, packet: Option<Packet>) -> Option<()> {
        let Some(packet) = packet else { return Some(()) };
        let from = packet.from;
        if self.gone.contains(&from) && !packet.is_dismissal() {
            self.publish(from, Packet::dismissal(self.member.bus.id)).await;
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
        let is_cut_off = self.nats.connection_state() != State::Connected
            || self.link(bus.id).last_heard.elapsed() > ECHO_PATIENCE;
        if is_cut_off != bus.is_cut_off() {
            match is_cut_off {
                true => tracing::error!("NATS cannot be reached, so matches pause"),
                false => tracing::info!("NATS can be reached again"),
            }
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
        for (node, link) in self.links.iter_mut().filter(|(node, _)| **node != bus.id) {
            if is_cut_off || link.last_heard.elapsed() > SILENCE {
                link.last_heard = Instant::now();
                if !is_cut_off {
                    tracing::warn!("node {node:x} is silent. Has every node the same --nats?");
                }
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
