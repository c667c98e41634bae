//! What every page can see and do.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use jiff::tz::TimeZone;
use ratatui::text::Line;
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::{Challenged, Chat, Hall, ServerMessage};

use super::draft::Drafting;
use super::engagements::Engagements;
use super::page::Go;
use super::round_trip::RoundTrip;
use super::session::Session;
use super::talk::{Audience, Said};
use super::walker::Walker;
use super::{Effect, Way};
use crate::bounds;
use crate::keys::Key;
use crate::look::{Look, paint, palette};
use tiltyard_protocol::{Address, BotLevel, Destination, Name, text};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const CHAT_LINES: usize = 100;

pub(super) struct Context {
    pub(super) now: Duration,
    pub(super) look: Look,
    pub(super) address: Address,
    /// Where others reach the server, if that is known not to be `address`.
    pub(super) public_address: Option<Address>,
    pub(super) way: Way,
    /// It is one part of a page, so it offers no keys.
    pub(super) framed: bool,
    pub(super) zone: TimeZone,
    pub(super) session: Session,
    pub(super) engagements: Engagements,
    /// How often the bell has been rung.
    pub(super) bells: u32,
    pub(super) hall: Hall,
    pub(super) chat: VecDeque<Said>,
    /// Who would hear a line that was said now.
    pub(super) audience: Audience,
    /// Others' lines in this match, since the history was last open.
    pub(super) unread: usize,
    /// The hall's own page is in sight, with its panel of chat.
    pub(super) is_home: bool,
    pub(super) muted: BTreeSet<String>,
    /// If a server runs inside this client: how many are connected to it.
    pub(super) hosted: Option<usize>,
    /// The level chosen in the hall.
    pub(super) bot: BotLevel,
    pub(super) breaks_walls: bool,
    pub(super) splits_army: bool,
    pub(super) draft: Drafting,
    /// The page that started the match, to go back to after it.
    pub(super) came_from: Option<Destination>,
    pub(super) notice: Option<Notice>,
    /// The key being handled, as the tables name it.
    pub(super) pressed: Key,
    /// The last key was Ctrl-C, so another one leaves without a question.
    pub(super) interrupted: bool,
    /// Between these screens and the hall, which behind a door is no way at all.
    pub(super) line: RoundTrip,
    /// Between the player and the hall, in milliseconds.
    pub(super) ping: Option<u128>,
    pub(super) walker: Walker,
    pub(super) terminal_reports_releases: bool,
    pub(super) effects: Vec<Effect>,
    /// Something that shows has changed since the last drawing.
    pub(super) stale: bool,
}

/// A line that takes the bar's place for a moment.
pub(super) struct Notice {
    pub(super) line: Line<'static>,
    until: Duration,
    pub(super) is_warning: bool,
}

impl Context {
    pub(super) fn new(
        look: Look,
        address: Address,
        way: Way,
        zone: TimeZone,
        muted: BTreeSet<String>,
    ) -> Self {
        Self {
            now: Duration::ZERO,
            session: Session::default(),
            engagements: Engagements::default(),
            bells: 0,
            hall: Hall::default(),
            chat: VecDeque::new(),
            audience: Audience::Hall,
            unread: 0,
            is_home: true,
            hosted: None,
            bot: BotLevel::Easy,
            breaks_walls: false,
            splits_army: false,
            draft: Drafting::default(),
            came_from: None,
            notice: None,
            pressed: Key::Esc,
            interrupted: false,
            line: RoundTrip::default(),
            ping: None,
            walker: Walker::default(),
            terminal_reports_releases: way == Way::Browser,
            public_address: None,
            framed: false,
            stale: true,
            effects: Vec::new(),
            look,
            address,
            way,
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

    pub(super) fn note_pong(&mut self, time: Duration) {
        match self.way {
            Way::Terminal { .. } => self.note_answer(time),
            _ => self.ping = Some(time.as_millis()),
        }
    }

    /// The hall took this long to answer.
    pub(super) fn note_answer(&mut self, time: Duration) {
        self.line.add(time, self.now);
        if let Way::Terminal { .. } = self.way {
            self.ping = self.line.get().map(|time| time.as_millis());
        }
    }

    /// Those who would lose their server if this client ended.
    pub(super) fn guests(&self) -> usize {
        self.hosted.unwrap_or(0).saturating_sub(self.session.is_welcomed().into())
    }

    pub(super) fn quit(&mut self) {
        self.save_draft(true);
        self.effects.push(Effect::Quit(Ok(())));
    }

    pub(super) fn announce(&mut self, line: impl ToString) {
        if self.way == Way::Browser {
            self.effects.push(Effect::Announce(text::shorten(&line.to_string(), bounds::LINE)));
        }
    }

    pub(super) fn remember(&mut self, said: Said) {
        self.chat.push_back(said);
        self.chat.drain(..self.chat.len().saturating_sub(CHAT_LINES));
    }

    /// The history of chat in rows of at most `width` columns, oldest first.
    pub(super) fn chat_rows(&self, width: u16) -> Vec<Line<'static>> {
        let shown = self.chat.iter().filter(|said| said.is_shown_to(self.audience));
        shown.flat_map(|said| paint::hang(said.line(self.audience), width.into())).collect()
    }

    /// Moves a mute from a player's former name to the one that they have now.
    fn follow_rename(&mut self, name: &str, former_names: &[String]) {
        for former in former_names.iter().map(|former| Name::key_of(former)) {
            if self.muted.remove(&former) {
                self.muted.insert(Name::key_of(name));
                let changes = [(Name::key_of(name), true), (former, false)];
                self.effects.extend(changes.map(|(key, muted)| Effect::SaveMute { key, muted }));
            }
        }
    }

    /// Keeps those of the hall's last lines that were said out of earshot.
    fn catch_up(&mut self, mut recent: Vec<Chat>) {
        recent.iter().for_each(|line| self.follow_rename(&line.from, &line.former_names));
        let is_known = |line: &Chat| {
            self.chat
                .iter()
                .any(|said| matches!(said, Said::Chat(it, Audience::Hall) if it == line))
        };
        recent.retain(|line| !is_known(line) && !self.muted.contains(&Name::key_of(&line.from)));
        recent.into_iter().for_each(|line| self.remember(Said::Chat(line, Audience::Hall)));
    }

    pub(super) fn tell(&mut self, line: impl Into<Line<'static>>) {
        self.show_notice(line.into(), false);
    }

    pub(super) fn warn(&mut self, message: impl AsRef<str>) {
        self.show_notice(
            Line::styled(text::printable(message.as_ref()), palette::BAD.bold()),
            true,
        );
    }

    fn show_notice(&mut self, line: Line<'static>, is_warning: bool) {
        self.announce(&line);
        self.notice = Some(Notice { line, until: self.now + NOTICE_TIME, is_warning });
        self.stale = true;
    }

    /// The player has moved on, and needs the keys again. A key that was already down does not count.
    pub(super) fn dismiss_warning(&mut self) {
        let seen_by = self.now + NOTICE_TIME - Duration::from_millis(800);
        self.stale |=
            self.notice.take_if(|notice| notice.is_warning && notice.until < seen_by).is_some();
    }

    pub(super) fn pass_time(&mut self) {
        self.stale |= self.notice.take_if(|notice| notice.until <= self.now).is_some();
        self.stale |= self.session.lost.is_some();
        self.retry_if_due();
        self.save_draft(false);
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let notice = self.notice.as_ref().map(|notice| notice.until);
        notice
            .into_iter()
            .chain(self.session.next_wake(self.now))
            .chain(self.draft.next_wake())
            .chain(self.engagements.next_wake(self.now))
            .min()
    }

    /// Keeps what belongs to no one page. `None` lets the pages see the message too.
    pub(super) fn receive(&mut self, message: &ServerMessage) -> Option<Go> {
        if let ServerMessage::Chat(Chat { from, former_names, .. })
        | ServerMessage::Challenged(Challenged { from, former_names, .. }) = message
        {
            self.follow_rename(from, former_names);
        }
        match message {
            ServerMessage::Hall(hall) => {
                self.hall = hall.clone();
                self.hall.recent_chat.take().into_iter().for_each(|recent| self.catch_up(recent));
            }
            ServerMessage::Chat(chat) if self.muted.contains(&Name::key_of(&chat.from)) => {
                return Some(Go::Stay);
            }
            ServerMessage::Draft(draft) => {
                if self.draft.receive((**draft).clone()) {
                    let undo = self.look.keymap.label('u');
                    self.tell(format!(
                        "That is now your draft. {undo} brings back the one before."
                    ));
                }
            }
            ServerMessage::Raided => {
                self.session.new_raids = Some(self.session.new_raids.unwrap_or(0).saturating_add(1))
            }
            ServerMessage::Notice(notice) => {
                let said = Said::Notice(notice.text.clone());
                self.tell(said.line(self.audience));
                self.remember(said);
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
