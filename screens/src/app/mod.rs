//! The core: events in, effects and a drawn buffer out, with no I/O of its own.

mod bar;
mod context;
mod field;
mod loading;
mod page;
mod pages;
mod session;
pub(crate) mod summary;
mod taps;
#[cfg(test)]
mod tests;
mod walker;

use std::collections::BTreeSet;
use std::time::Duration;

use bytes::Bytes;
use jiff::tz::TimeZone;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::{Name, Object};

use self::context::Context;
use self::page::{AnyPage, Go, Layer};
use self::pages::{Archive, Dialog, Help, Home, Play, Viewer, Waiting};
use self::session::Session;
use crate::address::Address;
use crate::bounds;
use crate::identity::Identity;
use crate::keys::Key;
use crate::look::{Look, paint};
use crate::playback::Playback;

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
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
    FocusLost,
    /// Time has passed, or the terminal's size has changed.
    Wake,
    Connected {
        server_id: String,
        identities: Vec<Identity>,
    },
    Disconnected(String),
    Message(Box<ServerMessage>),
    Fetched {
        path: String,
        result: Result<Bytes, String>,
    },
    NotSaved(String),
}

pub enum Effect {
    /// Opens the socket, in place of any other.
    Connect,
    Send(ClientMessage),
    Fetch(String),
    Keep {
        server_id: String,
        identity: Identity,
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
    /// How someone at this machine starts the client.
    pub program: String,
    pub zone: TimeZone,
    pub muted: BTreeSet<String>,
}

pub enum Start {
    Hall { name: Option<Name>, join: Option<String>, preset: Option<Preset> },
    Archive,
    Viewer(Box<Playback>),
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
}

impl App {
    pub fn new(Launch { start, look, address, program, zone, muted }: Launch) -> Self {
        let mut context = Context::new(look, address, program, zone, muted);
        let first: Box<dyn AnyPage> = match start {
            Start::Hall { name, join, preset } => {
                context.session = Session::new(name, join);
                Box::new(Home::new(preset))
            }
            Start::Archive => Box::new(Archive::new("", &mut context)),
            Start::Viewer(playback) => Box::new(Viewer::new(*playback, &context)),
        };
        Self { context, pages: vec![first] }
    }

    /// How many are connected to the server inside this client, if there is one.
    pub fn set_hosted(&mut self, visitors: Option<usize>) {
        self.context.hosted = visitors;
    }

    /// `now` is the time since the program began.
    pub fn handle(&mut self, event: Event, now: Duration) -> Vec<Effect> {
        self.context.now = now;
        match event {
            Event::Press(key) => self.press(key, key),
            Event::PressTyping { key, typed } => self.press(key.into(), typed.into()),
            Event::Paste(text) => self.on_front(|page, _| {
                page.field().into_iter().for_each(|field| field.paste(&text));
                Go::Stay
            }),
            Event::Release(key) => {
                self.context.terminal_reports_releases = true;
                self.context.walker.release(self.context.look.keymap.translate(key));
            }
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
            Event::Connected { server_id, identities } => {
                let go = self.context.connected(server_id, identities);
                self.on_front(|_, _| go);
            }
            Event::Disconnected(cause) => self.context.disconnected(cause),
            Event::Message(message) => self.receive(bounds::trim(*message)),
            Event::Fetched { path, result } => {
                self.offer(|page, context| page.fetched(&path, &result, context));
            }
            Event::NotSaved(cause) => self.context.warn(format!("Cannot save to {cause}")),
        }
        self.context.pass_time();
        self.on_front(|page, context| {
            page.pass_time(context);
            Go::Stay
        });
        std::mem::take(&mut self.context.effects)
    }

    /// When the core next has something to do or to draw, if no event comes first.
    pub fn next_wake(&self) -> Option<Duration> {
        let pages = self.visible().filter_map(|index| self.pages[index].next_wake(&self.context));
        pages.chain(self.context.next_wake()).min()
    }

    pub fn wants_releases(&self) -> bool {
        self.pages.last().is_some_and(|page| page.steers())
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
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
        self.on_front(|page, context| {
            if page.field().is_some_and(|field| field.press(typed)) {
                return Go::Stay;
            }
            let go = [typed, key].into_iter().find_map(|key| {
                context.pressed = context.look.keymap.translate(key);
                let help = context.pressed == Key::Char('?');
                page.press(context).or_else(|| help.then(|| Go::open(Help::new(page, context))))
            });
            go.unwrap_or(Go::Stay)
        });
    }

    fn receive(&mut self, message: ServerMessage) {
        if let Some(go) = self.context.receive(&message) {
            return self.on_front(|_, _| go);
        }
        if self.offer(|page, context| page.receive(&message, context)) {
            return;
        }
        let go = match message {
            ServerMessage::Snapshot(snapshot) => Go::open(Play::new(snapshot, &self.context)),
            ServerMessage::Table(table) => Go::open(Waiting::at_table(table, &self.context)),
            ServerMessage::Queued(queued) => Go::open(Waiting::in_queue(queued, &self.context)),
            ServerMessage::Error(error) => return self.context.warn(error.message),
            _ => return,
        };
        self.context.notice = None;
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
            Go::Back | Go::Quit => self.context.quit(),
        }
    }
}
