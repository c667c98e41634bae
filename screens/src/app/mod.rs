//! The core: events in, effects and a drawn buffer out, with no I/O of its own.

mod bar;
mod context;
mod draft;
mod engagements;
mod field;
mod frontage;
mod ladder;
mod links;
mod loading;
mod page;
mod pages;
mod round_trip;
mod session;
mod sieges;
mod signals;
mod steering;
pub(crate) mod summary;
mod talk;
#[cfg(test)]
mod tests;
mod unsettled;
mod walker;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use jiff::tz::TimeZone;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::ServerMessage;

use self::context::Context;
pub use self::frontage::Frontage;
use self::page::{AnyPage, CHAT, Go, HELP, Layer};
use self::pages::{
    Archive, Challenged, Chat, Daily, Dialog, Editor, Help, Home, InQueue, Interrupted, Map,
    Opening, Play, Raids, Standings, Viewer, Waiting,
};
use self::session::Session;
pub(crate) use self::signals::Signals;
use self::talk::Audience;
use crate::bounds;
use crate::identity::Identity;
use crate::keys::Key;
use crate::look::{Look, Target, paint};
use crate::playback::Playback;
use tiltyard_protocol::{Address, Destination, MatchId, Name, Object, PlayerId, Tick};

const SMALLEST: (u16, u16) = (80, 24);

pub enum Event {
    Press(Key),
    /// A key that types another character, under Shift or in another script. It does the job of
    /// `typed` where that has one.
    PressTyping {
        key: char,
        typed: char,
    },
    Release(Key),
    Paste(String),
    Click(Target),
    /// A terminal's click, for its `Display` to turn into the above.
    ClickAt(u16, u16),
    /// What came of `Effect::OpenFile`, or with no text of `Effect::SaveFile`.
    Filed {
        path: String,
        result: Result<Option<String>, String>,
    },
    Seek {
        tick: Tick,
        paused: bool,
    },
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
    FocusLost,
    /// Time has passed.
    Wake,
    Connected {
        server_id: String,
        identities: Vec<Identity>,
    },
    Disconnected(String),
    Message(Box<ServerMessage>),
    /// How long a ping between the player's machine and the server took.
    Pong(Duration),
    Fetched {
        path: String,
        result: Result<Bytes, String>,
    },
    FetchedReplay {
        id: MatchId,
        result: Result<Arc<Playback>, String>,
    },
    NotSaved(String),
    /// Where other machines now reach the server inside this client.
    OpenedToNetwork(Result<Address, String>),
}

pub enum Effect {
    /// Opens the socket, in place of any other.
    Connect,
    Send(ClientMessage),
    Fetch(String),
    FetchReplay(MatchId),
    /// To the clipboard.
    Copy(String),
    /// A line for a screen reader. Only a browser gets these.
    Announce(String),
    OpenToNetwork,
    /// A village file. Only a terminal gets these two.
    OpenFile(String),
    SaveFile {
        path: String,
        text: String,
        overwrite: bool,
    },
    Keep {
        server_id: String,
        identity: Identity,
    },
    /// The player has been deleted.
    Forget {
        server_id: String,
        player: PlayerId,
    },
    /// One name's key joins or leaves the stored list.
    SaveMute {
        key: String,
        muted: bool,
    },
    /// Gives the terminal back to the shell for now, if there is one.
    Suspend,
    Quit(Result<(), String>),
}

pub struct Launch {
    pub start: Start,
    pub look: Look,
    pub address: Address,
    pub way: Way,
    pub zone: TimeZone,
    pub muted: BTreeSet<String>,
}

/// How the player has come in.
#[derive(Clone, PartialEq, Eq)]
pub enum Way {
    /// `program` is how someone at this machine starts the client.
    Terminal {
        program: String,
    },
    Ssh {
        user: String,
        has_key: bool,
    },
    Browser,
}

pub enum Start {
    Hall {
        name: Option<Name>,
        destination: Destination,
        preset: Option<Preset>,
    },
    /// A match or a replay alone, for a part of a page that has its own controls.
    Framed(Destination),
    Archive,
    Viewer(Arc<Playback>),
}

/// Options that the command line adds to every table of one game.
pub struct Preset {
    pub game: &'static str,
    pub label: String,
    pub options: Object,
}

pub struct App {
    context: Context,
    /// The last is in front. Going back from the first ends the program.
    pages: Vec<Box<dyn AnyPage>>,
    /// Another page was in front of the first, after the last event.
    was_away: bool,
    /// The event being handled is none of the player's doing, so it may come in the middle of a word.
    is_unasked: bool,
    /// What takes the keys once the event is over, in place of a line whose page it has closed.
    open_line: Option<Box<dyn AnyPage>>,
}

impl App {
    pub fn new(Launch { start, look, address, way, zone, muted }: Launch) -> Self {
        let mut context = Context::new(look, address, way, zone, muted);
        let mut pages: Vec<Box<dyn AnyPage>> = Vec::new();
        match start {
            Start::Hall { name, destination, preset } => {
                pages.push(Box::new(Home::new(preset)));
                match destination {
                    Destination::Watch(id) => pages.push(Box::new(Opening::live(id))),
                    Destination::Replay(id) => pages.push(Box::new(Opening::new(id, &mut context))),
                    _ => {}
                }
                context.session = Session::new(name, destination);
            }
            Start::Framed(destination) => {
                context.framed = true;
                match destination {
                    Destination::Replay(id) => pages.push(Box::new(Opening::new(id, &mut context))),
                    Destination::Watch(id) => {
                        pages.push(Box::new(Opening::live(id)));
                        context.session = Session::new(None, destination);
                    }
                    _ => context.quit(),
                }
            }
            Start::Archive => pages.push(Box::new(Archive::new("", &mut context))),
            Start::Viewer(playback) => pages.push(Box::new(Viewer::new(playback, &context))),
        }
        Self { context, pages, was_away: false, is_unasked: false, open_line: None }
    }

    /// The keys of the names whose chat is hidden.
    pub fn set_muted(&mut self, muted: BTreeSet<String>) {
        self.context.muted = muted;
    }

    /// For a hall that turns out to be private.
    pub fn set_entry_code(&mut self, code: Option<String>) {
        self.context.session.entry_code = code;
    }

    /// How many are connected to the server inside this client, if there is one.
    pub fn set_hosted(&mut self, visitors: Option<usize>) {
        self.context.hosted = visitors;
    }

    /// `now` is the time since the program began.
    pub fn handle(&mut self, event: Event, now: Duration) -> Vec<Effect> {
        self.context.now = now;
        self.context.stale |= !self.is_left_to_pages(&event);
        self.is_unasked = !matches!(
            event,
            Event::Press(_)
                | Event::PressTyping { .. }
                | Event::Paste(_)
                | Event::Click(_)
                | Event::Interrupt
        );
        match event {
            Event::Press(key) => self.press(key, key),
            Event::PressTyping { key, typed } => self.press(key.into(), typed.into()),
            Event::Paste(text) if text.len() > bounds::PASTE_BYTES => self.context.warn(format!(
                "Nothing was pasted: the limit is {} KiB.",
                bounds::PASTE_BYTES >> 10
            )),
            Event::Paste(text) => self.on_front(|page, context| page.paste(&text, context)),
            Event::Filed { path, result: Err(cause) } => {
                self.context.warn(format!("{path}: {cause}."))
            }
            Event::Filed { path, result: Ok(Some(text)) } => self
                .on_front(|_, context| Go::open(Dialog::replace_draft(text, Some(path), context))),
            Event::Filed { path, result: Ok(None) } => {
                self.context.tell(format!("Saved to {path}."));
                self.context.draft.file = Some(path);
            }
            Event::Release(key) => {
                self.context.terminal_reports_releases = true;
                self.release(key);
            }
            Event::Click(Target::Key(key)) => {
                self.press(key, key);
                self.release(key);
            }
            Event::Click(Target::Item(item)) => {
                self.on_front(|page, context| page.click(item.into(), context))
            }
            Event::Click(Target::Link) | Event::ClickAt(..) => {}
            Event::Seek { tick, paused } => self.on_front(|page, _| {
                page.seek(tick, paused);
                Go::Stay
            }),
            Event::FocusLost => self.context.walker.stop(),
            Event::Interrupt if std::mem::replace(&mut self.context.interrupted, true) => {
                self.context.quit()
            }
            Event::Interrupt => self.on_front(|_, _| Go::Quit),
            Event::Suspend if self.context.guests() > 0 => {
                self.context.warn("Others are on the server inside this client, so it must run on.")
            }
            Event::Suspend => self.context.effects.push(Effect::Suspend),
            Event::Wake => {}
            Event::Pong(time) => self.context.note_pong(time),
            Event::Connected { server_id, identities } => {
                let go = self.context.connected(server_id, identities);
                self.on_front(|_, _| go);
            }
            Event::Disconnected(cause) => self.context.disconnected(cause),
            Event::Message(message) => self.receive(bounds::trim(*message)),
            Event::Fetched { path, result } => {
                self.offer(|page, context| page.fetched(&path, &result, context));
            }
            Event::FetchedReplay { id, result } => {
                self.offer(|page, context| page.fetched_replay(id, &result, context));
            }
            Event::NotSaved(cause) => self.context.warn(format!("Cannot save to {cause}")),
            Event::OpenedToNetwork(Ok(address)) => self.context.public_address = Some(address),
            Event::OpenedToNetwork(Err(cause)) => self.context.warn(cause),
        }
        if self.pages.len() == 1 && !self.context.framed {
            self.context.enter_hall();
        }
        self.open_what_is_due();
        self.context.audience =
            self.pages.iter().find_map(|page| page.audience()).unwrap_or(Audience::Hall);
        self.context.is_home = self.visible().start == 0;
        self.context.pass_time();
        self.on_front(|page, context| {
            page.pass_time(context);
            Go::Stay
        });
        for (depth, page) in self.pages.iter_mut().rev().enumerate() {
            page.set_covered(depth > 0, &mut self.context);
        }
        self.context.stale |=
            !self.pages[self.visible()].iter().all(|page| page.is_as_drawn(&self.context));
        std::mem::take(&mut self.context.effects)
    }

    fn open_what_is_due(&mut self) {
        let back = self.context.came_from.take_if(|_| self.pages.len() == 1 && self.was_away);
        self.was_away = self.pages.len() > 1;
        let arrival = match self.context.session.arrival.take().or(back) {
            Some(Destination::Map) => Go::open(Map::new(&mut self.context)),
            Some(Destination::Editor) => Go::open(Editor::new(&mut self.context)),
            Some(Destination::Raids) => Go::open(Raids::new(&mut self.context)),
            Some(Destination::Tournament(id)) => Go::open(Standings::new(id, &mut self.context)),
            Some(_) => Go::open(Daily::new(&mut self.context)),
            None => Go::Stay,
        };
        self.follow(0, arrival);
        self.pages.extend(self.open_line.take());
        if let Some(challenge) =
            self.context.engagements.challenge_to_show(self.context.now).cloned()
            && !self.pages.iter().any(|page| page.is_challenge())
        {
            // Someone who is typing would answer it by accident.
            self.on_front(|page, _| {
                if page.field().is_some() { Go::Stay } else { Go::open(Challenged(challenge)) }
            });
        }
    }

    pub(crate) fn signals(&mut self) -> Signals {
        Signals::of(&mut self.pages, &self.context)
    }

    /// The events that come many times a second, and often change nothing that shows.
    fn is_left_to_pages(&self, event: &Event) -> bool {
        match event {
            Event::Wake | Event::Pong(_) | Event::Release(_) | Event::FocusLost => true,
            Event::Press(_) | Event::PressTyping { .. } => self.wants_releases(),
            Event::Message(message) => match &**message {
                ServerMessage::Frame(_) | ServerMessage::Ack(_) => true,
                ServerMessage::Error(error) => error.seq.is_some(),
                _ => false,
            },
            _ => false,
        }
    }

    /// When the core next has something to do or to draw, if no event comes first.
    pub fn next_wake(&self) -> Option<Duration> {
        let pages = self.visible().filter_map(|index| self.pages[index].next_wake(&self.context));
        pages.chain(self.context.next_wake()).min()
    }

    /// Drawing again, at the same size, would change nothing.
    pub fn is_as_drawn(&self) -> bool {
        !self.context.stale
    }

    pub fn frontage(&mut self) -> Frontage {
        Frontage::of(&mut self.pages, &self.context)
    }

    pub fn is_at_table(&self) -> bool {
        self.pages.iter().any(|page| page.is_table())
    }

    pub fn wants_releases(&self) -> bool {
        self.pages.last().is_some_and(|page| page.steers())
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.context.stale = false;
        let whole = buffer.area;
        if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
            let (width, height) = SMALLEST;
            let sizes = format!(
                "Tiltyard needs {width}×{height}, and this terminal is {}×{}.",
                whole.width, whole.height
            );
            paint::prose(buffer, whole, [Line::raw("Too small."), Line::raw(sizes)]);
        } else {
            let area = Rect { height: whole.height - 1, ..whole };
            for index in self.visible() {
                if self.pages[index].layer() == Layer::Over {
                    buffer.content.iter_mut().for_each(Target::clear);
                }
                self.pages[index].draw(&self.context, area, buffer);
            }
            if let Some(page) = self.pages.last_mut() {
                bar::draw(
                    &mut **page,
                    &self.context,
                    Rect { y: area.bottom(), height: 1, ..whole },
                    buffer,
                );
            }
        }
        self.context.look.retouch(buffer);
    }

    /// The front page, and those that show through it.
    fn visible(&self) -> std::ops::Range<usize> {
        self.pages.iter().rposition(|page| page.layer() == Layer::Full).unwrap_or(0)
            ..self.pages.len()
    }

    fn press(&mut self, key: Key, typed: Key) {
        self.context.interrupted = false;
        self.context.dismiss_warning();
        self.context.engagements.hold_challenges(self.context.now);
        self.on_front(|page, context| {
            if page.field().is_some_and(|field| field.press(typed, context)) {
                return Go::Stay;
            }
            let go = [typed, key].into_iter().find_map(|key| {
                context.pressed = context.look.keymap.translate(key);
                page.press(context).or_else(|| match context.pressed {
                    HELP => Some(Go::open(Help::new(page, context))),
                    // On every page, or the sentence that follows would run as keys.
                    CHAT if context.session.player.is_some() => Some(Go::open(Chat::new(context))),
                    _ => None,
                })
            });
            go.unwrap_or(Go::Stay)
        });
    }

    fn release(&mut self, key: Key) {
        self.context.walker.release(self.context.look.keymap.translate(key));
    }

    fn receive(&mut self, message: ServerMessage) {
        if let Some(go) = self.context.receive(&message) {
            return self.on_front(|_, _| go);
        }
        // A place that the server has kept through a new connection is news too.
        let shows_queue =
            self.context.engagements.is_queueing || self.context.engagements.queue.is_none();
        self.context.receive_for_engagements(&message);
        if self.offer(|page, context| page.receive(&message, context)) {
            return;
        }
        let go = match message {
            ServerMessage::Snapshot(snapshot) => Go::open(Play::new(snapshot, &mut self.context)),
            ServerMessage::Table(table) => Go::open(Waiting(table)),
            ServerMessage::Queued(_) if shows_queue => Go::open(InQueue),
            ServerMessage::Error(error) => return self.context.warn(error.message),
            _ => return,
        };
        (self.context.notice, self.context.engagements.is_queueing) = (None, false);
        if let Destination::Join(_) = self.context.session.destination {
            self.context
                .tell("You are in a match. Leave it or finish it, and you will join your friend.");
        }
        self.follow(0, go);
    }

    fn on_front(&mut self, action: impl FnOnce(&mut dyn AnyPage, &mut Context) -> Go) {
        if let Some(page) = self.pages.last_mut() {
            let go = action(&mut **page, &mut self.context);
            self.follow(self.pages.len() - 1, go);
        }
    }

    /// Offers something to each page from the front, and says whether one took it.
    fn offer(
        &mut self,
        mut take: impl FnMut(&mut dyn AnyPage, &mut Context) -> Option<Go>,
    ) -> bool {
        let mut pages = self.pages.iter_mut().enumerate().rev();
        let taken =
            pages.find_map(|(index, page)| Some((index, take(&mut **page, &mut self.context)?)));
        taken.map(|(index, go)| self.follow(index, go)).is_some()
    }

    /// Goes where the page at `index` asks to. The pages in front of it close.
    fn follow(&mut self, index: usize, go: Go) {
        if matches!(go, Go::Stay) {
            return;
        }
        self.context.walker.stop();
        self.context.stale = true;
        if self.is_unasked && self.open_line.is_none() {
            self.open_line = self.pages.last_mut().and_then(|page| {
                page.carry_over().or_else(|| Some(Box::new(Interrupted::of(page.field()?)?)))
            });
        }
        self.pages.truncate(index + 1);
        match go {
            Go::Stay | Go::Front => {}
            Go::Open(page) => self.pages.push(page),
            Go::Become(page) => self.pages[index] = page,
            Go::Replace(page) => drop(self.pages.splice(1.., [page])),
            Go::Home => self.pages.truncate(1),
            Go::Back if index > 0 => self.pages.truncate(index),
            Go::Back | Go::Quit if self.context.guests() > 0 => {
                self.pages.push(Box::new(Dialog::stop_server(self.context.guests())));
            }
            Go::Quit if !self.context.draft.is_saved() && !self.context.session.is_welcomed() => {
                self.pages.push(Box::new(Dialog::quit(false)))
            }
            Go::Back | Go::Quit => self.context.quit(),
        }
    }
}
