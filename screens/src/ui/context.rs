//! What every page can see and do: the session's parts, and the acts that take more than one of them.

use std::time::Duration;

use ratatui_core::text::Line;
use tiltyard_protocol::client::{AboutMatch, ClientMessage, Decline, Join, Leave, Queue, Resign};
use tiltyard_protocol::server::Overview;
use tiltyard_protocol::{Address, MatchId, Name, text};

use super::look::{Look, palette};
use super::memory::Memory;
use super::notices::Notices;
use crate::session::{
    Account, ChatLog, Choices, Connection, ConnectionState, Credentials, Device, Effect, Latency,
    Navigation, Outbox, Site, Waits,
};

pub(crate) struct Context {
    /// The time since the program began.
    pub(crate) now: Duration,
    pub(crate) look: Look,
    pub(crate) device: Device,
    pub(crate) site: Site,
    pub(crate) connection: Connection,
    pub(crate) credentials: Credentials,
    pub(crate) latency: Latency,
    pub(crate) account: Account,
    /// The last `hall` message: who is here, and what is being played.
    pub(crate) hall: Overview,
    pub(crate) waits: Waits,
    pub(crate) chat: ChatLog,
    pub(crate) choices: Choices,
    pub(crate) navigation: Navigation,
    pub(crate) notices: Notices,
    pub(crate) memory: Memory,
    pub(crate) outbox: Outbox,
}

impl Context {
    pub(crate) fn new(look: Look, device: Device, address: Address) -> Self {
        Self {
            now: Duration::ZERO,
            look,
            device,
            site: Site::new(address),
            connection: Connection::default(),
            credentials: Credentials::default(),
            latency: Latency::default(),
            account: Account::default(),
            hall: Overview::default(),
            waits: Waits::default(),
            chat: ChatLog::default(),
            choices: Choices::default(),
            navigation: Navigation::default(),
            notices: Notices::default(),
            memory: Memory::default(),
            outbox: Outbox::default(),
        }
    }

    /// Nothing is kept for later: after a break the server's snapshot is the truth.
    pub(crate) fn send(&mut self, message: ClientMessage) {
        if self.connection.is_welcomed() {
            self.outbox.push(Effect::Send(message));
        }
    }

    pub(crate) fn sign_in(&mut self, name: Name, password: Option<String>) {
        use ConnectionState::{Dialing, Greeting};
        // Dialling again would drop the socket that is bringing a new name's only token.
        if !(self.credentials.is_typed() && matches!(self.connection.state(), Dialing | Greeting)) {
            self.credentials.set_typed(name, password);
            self.connection.dial(&mut self.outbox);
        }
    }

    /// The place is kept while the player plays alone or watches.
    pub(crate) fn queue(&mut self, game: &str, mode: &str, programs: bool) {
        let (game, mode) = (game.into(), mode.into());
        self.send(ClientMessage::Queue(Queue { game, mode, programs, keep: true }));
    }

    /// Queues again after a break in the connection. Queueing closes a result, so call it only when
    /// none is showing.
    pub(crate) fn requeue(&mut self) {
        if let Some(queued) = self.waits.queue_in_doubt() {
            self.queue(&queued.game, &queued.mode, queued.programs);
        }
    }

    /// Joins a table. A lesson that is running is resigned first, and the join is sent once it has ended.
    pub(crate) fn join(&mut self, join: Join) {
        let Some(lesson) = self.account.lesson() else {
            return self.send(ClientMessage::Join(join));
        };
        self.navigation.hold_invitation(join);
        self.resign(lesson);
    }

    pub(crate) fn watch(&mut self, match_id: MatchId) {
        self.send(ClientMessage::Watch(AboutMatch { match_id }));
    }

    pub(crate) fn resume(&mut self, match_id: MatchId) {
        self.send(ClientMessage::Resume(AboutMatch { match_id }));
    }

    pub(crate) fn resign(&mut self, id: MatchId) {
        self.send(ClientMessage::Resign(Resign { match_id: Some(id) }));
    }

    /// Leaves a match or its result, and keeps any place in a queue or a tournament.
    pub(crate) fn leave(&mut self, id: MatchId) {
        self.send(ClientMessage::Leave(Leave { match_id: Some(id) }));
    }

    pub(crate) fn decline_muted(&mut self) {
        for challenge in self.waits.take_challenges(|it| self.chat.is_muted(&it.from)) {
            self.send(ClientMessage::Decline(Decline { code: challenge.code }));
        }
    }

    /// Those who would lose their server if this client ended.
    pub(crate) fn guests(&self) -> usize {
        self.site.visitors().unwrap_or(0).saturating_sub(self.connection.is_welcomed().into())
    }

    pub(crate) fn ring(&mut self) {
        if self.account.alerts().bell {
            self.notices.ring();
        }
    }

    pub(crate) fn tell(&mut self, line: impl Into<Line<'static>>) {
        self.notices.show(line.into(), false, self.now);
    }

    pub(crate) fn warn(&mut self, message: impl AsRef<str>) {
        let line = Line::styled(text::printable(message.as_ref()), palette::BAD.bold());
        self.notices.show(line, true, self.now);
    }
}
