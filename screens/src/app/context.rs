//! What every page can see and do.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use jiff::tz::TimeZone;
use ratatui::text::{Line, Span};
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::{Chat, Hall, ServerMessage};
use tiltyard_protocol::{BotLevel, Name, text};

use super::Effect;
use super::page::Go;
use super::session::Session;
use super::walker::Walker;
use crate::address::Address;
use crate::keys::Key;
use crate::look::{Look, palette};

const NOTICE_TIME: Duration = Duration::from_secs(4);

pub(super) struct Context {
    pub(super) now: Duration,
    pub(super) look: Look,
    pub(super) address: Address,
    pub(super) program: String,
    pub(super) zone: TimeZone,
    pub(super) session: Session,
    pub(super) hall: Hall,
    pub(super) chat: VecDeque<Chat>,
    pub(super) muted: BTreeSet<String>,
    /// If a server runs inside this client: how many are connected to it.
    pub(super) hosted: Option<usize>,
    /// The level chosen in the hall.
    pub(super) bot: BotLevel,
    pub(super) notice: Option<Notice>,
    /// The key being handled, as the tables name it.
    pub(super) pressed: Key,
    /// The last key was Ctrl-C, so another one leaves without a question.
    pub(super) interrupted: bool,
    pub(super) walker: Walker,
    pub(super) terminal_reports_releases: bool,
    pub(super) effects: Vec<Effect>,
}

/// A line that takes the bar's place for a moment.
pub(super) struct Notice {
    pub(super) line: Line<'static>,
    until: Duration,
    is_warning: bool,
}

pub(super) fn chat_line(chat: &Chat) -> Line<'static> {
    Line::from(vec![
        Span::styled(format!("{}: ", chat.from), palette::SKY.bold()),
        chat.text.clone().into(),
    ])
}

impl Context {
    pub(super) fn new(
        look: Look,
        address: Address,
        program: String,
        zone: TimeZone,
        muted: BTreeSet<String>,
    ) -> Self {
        Self {
            now: Duration::ZERO,
            session: Session::default(),
            hall: Hall::default(),
            chat: VecDeque::new(),
            hosted: None,
            bot: BotLevel::Easy,
            notice: None,
            pressed: Key::Esc,
            interrupted: false,
            walker: Walker::default(),
            terminal_reports_releases: false,
            effects: Vec::new(),
            look,
            address,
            program,
            zone,
            muted,
        }
    }

    /// Nothing is kept for later: after a break the server's snapshot is the truth.
    pub(super) fn send(&mut self, message: ClientMessage) {
        if self.session.is_welcomed() {
            self.effects.push(Effect::Send(message));
        }
    }

    /// Those who would lose their server if this client ended.
    pub(super) fn guests(&self) -> usize {
        self.hosted.unwrap_or(0).saturating_sub(self.session.is_welcomed().into())
    }

    pub(super) fn quit(&mut self) {
        self.effects.push(Effect::Quit(Ok(())));
    }

    pub(super) fn tell(&mut self, line: impl Into<Line<'static>>) {
        self.notice =
            Some(Notice { line: line.into(), until: self.now + NOTICE_TIME, is_warning: false });
    }

    pub(super) fn warn(&mut self, message: impl AsRef<str>) {
        let line = Line::styled(text::printable(message.as_ref()), palette::BAD.bold());
        self.notice = Some(Notice { line, until: self.now + NOTICE_TIME, is_warning: true });
    }

    /// The player has moved on, and needs the keys again. A key that was already down does not count.
    pub(super) fn dismiss_warning(&mut self) {
        let seen_by = self.now + NOTICE_TIME - Duration::from_millis(800);
        self.notice.take_if(|notice| notice.is_warning && notice.until < seen_by);
    }

    pub(super) fn pass_time(&mut self) {
        self.notice.take_if(|notice| notice.until <= self.now);
        self.retry_if_due();
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let notice = self.notice.as_ref().map(|notice| notice.until);
        notice.into_iter().chain(self.session.next_wake(self.now)).min()
    }

    /// Keeps what belongs to no one page. `None` lets the pages see the message too.
    pub(super) fn receive(&mut self, message: &ServerMessage) -> Option<Go> {
        match message {
            ServerMessage::Hall(hall) => self.hall = hall.clone(),
            ServerMessage::Chat(chat) if self.muted.contains(&Name::key_of(&chat.from)) => {
                return Some(Go::Stay);
            }

            // News of the hall is not sent to someone at a match, so it is asked for on coming back.
            ServerMessage::Left(_) => {
                self.send(ClientMessage::FollowHall);
                return self.receive_for_session(message);
            }
            _ => return self.receive_for_session(message),
        }
        None
    }
}
