//! Where any part of a node leaves a message for any node, its own included. Nobody waits for it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use smallvec::smallvec;
use tokio::sync::Notify;

use super::message::{EdgeViewer, FromViewer, Message, NodeId, ToHall, ToRunner, ViewerId};
use crate::net::connection::Encoded;

#[derive(Default)]
pub(super) struct Bus {
    pub(super) id: NodeId,
    outbox: Mutex<BTreeMap<NodeId, Vec<Message>>>,
    pub(super) has_mail: Notify,
    /// The node to which the runner has reported, or 0.
    hall: AtomicU64,
    is_cut_off: AtomicBool,
}

impl Bus {
    pub(super) fn new(id: NodeId) -> Self {
        Self { id, ..Self::default() }
    }

    pub(super) fn send(&self, to: NodeId, message: Message) {
        self.outbox.lock().entry(to).or_default().push(message);
        self.has_mail.notify_one();
    }

    pub(super) fn tell_runner(&self, runner: NodeId, viewer: EdgeViewer, news: FromViewer) {
        self.send(runner, Message::Runner(ToRunner::Viewer(viewer, news)));
    }

    /// The news is dropped if there is no hall. The next one learns all that matters from a report.
    pub(super) fn tell_hall(&self, news: ToHall) {
        match self.hall.load(Ordering::Relaxed) {
            0 => {}
            hall => self.send(hall, Message::Hall(news)),
        }
    }

    pub(super) fn set_hall(&self, hall: Option<NodeId>) {
        self.hall.store(hall.unwrap_or(0), Ordering::Relaxed);
    }

    /// A message goes to a node once, however many watch there.
    pub(super) fn show(&self, (to, generation): ViewerId, message: Encoded) {
        let mut outbox = self.outbox.lock();
        let messages = outbox.entry(to.node).or_default();
        let viewer = EdgeViewer { client: to.number, generation };
        match messages.last_mut() {
            Some(Message::Show(viewers, last)) if last.is(&message) => viewers.push(viewer),
            _ => messages.push(Message::Show(smallvec![viewer], message)),
        }
        self.has_mail.notify_one();
    }

    pub(super) fn collect(&self) -> BTreeMap<NodeId, Vec<Message>> {
        std::mem::take(&mut self.outbox.lock())
    }

    /// Whether this node cannot reach NATS.
    pub(super) fn is_cut_off(&self) -> bool {
        self.is_cut_off.load(Ordering::Relaxed)
    }

    pub(super) fn set_cut_off(&self, is_cut_off: bool) {
        self.is_cut_off.store(is_cut_off, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::connection::ConnectionId;

    #[test]
    fn a_frame_goes_to_each_node_once_however_many_watch_there() {
        let (bus, frame) = (Bus::new(1), Encoded::framed(b"frame"));
        for number in 0..100 {
            bus.show((ConnectionId { node: 2 + number % 2, number }, 0), frame.clone());
        }
        let outbox = bus.collect();
        assert_eq!(Vec::from_iter(outbox.keys()), [&2, &3]);
        assert!(
            outbox
                .values()
                .all(|sent| matches!(&sent[..], [Message::Show(to, _)] if to.len() == 50))
        );
    }
}
