//! One visitor's screens: feeds them their events, carries out their effects, and draws them.

use std::collections::VecDeque;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{SinkExt, StreamExt};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::client::{ClientMessage, Mute};
use tiltyard_protocol::server::ServerMessage;
use tiltyard_screens::{App, Display, Effect, Event, Identity, Launch, MESSAGE_BYTES};
use tokio::io::DuplexStream;
use tokio::task::coop;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::gateway::{Bearer, Gateway};
use crate::library;
use crate::request::Size;
use crate::terminal::{FromVisitor, Terminal};

/// A burst of events is drawn once.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
const FETCHES_AT_ONCE: usize = 8;
/// Silence is counted in beats. A probe goes out at the second, and as often as this to time the line.
const BEATS_TO_AWAY: u32 = 5;
/// The seat of someone who is away has long been paused, so the screen can wait out a bad line.
const BEATS_TO_GONE: u32 = 60;
const STOPPING: &str =
    "The server is stopping. Matches are saved, and tables close. Connect again to go on.";

pub(crate) struct Visit<H> {
    hall: H,
    /// An SSH key's fingerprint.
    key: Option<String>,
    /// The last used comes first.
    identities: Vec<Identity>,
    app: App,
    socket: Option<WebSocketStream<DuplexStream>>,
    fetches: FuturesUnordered<BoxFuture<'static, Event>>,
    events: VecDeque<Event>,
    silent_beats: u32,
    /// The last message said that the server is stopping.
    is_stopping: bool,
}

impl<H: Gateway> Visit<H> {
    pub(crate) fn new(
        hall: H,
        launch: Launch,
        key: Option<String>,
        identities: Vec<Identity>,
    ) -> Self {
        Self {
            hall,
            key,
            identities,
            app: App::new(launch),
            socket: None,
            fetches: FuturesUnordered::new(),
            events: [Event::Wake].into(),
            silent_beats: 0,
            is_stopping: false,
        }
    }

    /// An error is for the visitor to read.
    pub(crate) async fn run(
        mut self,
        terminal: &mut Terminal,
        mut size: Size,
    ) -> Result<(), String> {
        let (start, mut display) = (Instant::now(), Display::default());
        let (mut next_draw, mut timer) = (start, pin!(sleep_until(start)));
        let mut beat = interval(self.hall.timeouts().silence / BEATS_TO_AWAY);
        let (mut probed_at, mut beats) = (None, (0..BEATS_TO_AWAY).cycle());
        beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            while let Some(event) = self.events.pop_front() {
                for effect in self.app.handle(event, start.elapsed()) {
                    if let Some(ending) = Box::pin(self.perform(effect, terminal)).await {
                        return ending;
                    }
                }
            }
            // A visitor who reads slowly skips to the newest screen.
            let due = (!self.app.is_as_drawn() || display.size() != size) && !terminal.is_behind();
            let put_off = (due && Instant::now() < next_draw).then_some(next_draw);
            if due && put_off.is_none() {
                terminal.show(&mut self.app, &mut display, size);
                next_draw = Instant::now() + SHORTEST_FRAME;
            }
            let wake = self.app.next_wake().map(|at| start + at).into_iter().chain(put_off).min();
            if let Some(wake) = wake.filter(|wake| *wake != timer.deadline()) {
                timer.as_mut().reset(wake);
            }
            // One read may bring thousands of keys.
            coop::consume_budget().await;
            let from_hall = async { Some(self.socket.as_mut()?.next().await) };
            tokio::select! {
                input = terminal.next() => {
                    // A write that is taken shows only that there was room in a buffer.
                    if !matches!(input, Some(FromVisitor::CaughtUp)) {
                        self.silent_beats = 0;
                    }
                    match input {
                        None => return Ok(()),
                        Some(FromVisitor::Event(event)) => self.events.push_back(display.resolve_click(event)),
                        Some(FromVisitor::Resize(new)) => size = new,
                        Some(FromVisitor::Pong) => {
                            self.events.extend(probed_at.take().map(|at: Instant| Event::Pong(at.elapsed())))
                        }
                        Some(FromVisitor::Alive | FromVisitor::CaughtUp) => {}
                    }
                }
                Some(message) = from_hall => match message {
                    Some(Ok(Message::Text(json))) => self.receive(&json),
                    Some(Ok(_)) => {}
                    _ if self.is_stopping => return Err(STOPPING.into()),
                    _ => self.disconnect("the hall closed the connection"),
                },
                Some(event) = self.fetches.next(), if !self.fetches.is_empty() => {
                    self.events.push_back(event)
                }
                () = &mut timer, if wake.is_some() => self.events.push_back(Event::Wake),
                _ = beat.tick() => {
                    self.silent_beats += 1;
                    if (beats.next() == Some(0) || self.silent_beats == 2) && probed_at.is_none() {
                        probed_at = Some(Instant::now());
                        terminal.probe();
                    }
                    match self.silent_beats {
                        BEATS_TO_AWAY => self.disconnect("nothing was heard from you"),
                        BEATS_TO_GONE => return Ok(()),
                        _ => {}
                    }
                }
            }
        }
    }

    fn receive(&mut self, json: &str) {
        let message = serde_json::from_str(json).ok();
        self.is_stopping = matches!(&message, Some(ServerMessage::Error(error)) if error.code == ErrorCode::ShuttingDown);
        self.events.extend(message.map(|message| Event::Message(Box::new(message))));
    }

    fn disconnect(&mut self, cause: &str) {
        self.socket = None;
        self.events.push_back(Event::Disconnected(cause.to_owned()));
    }

    /// Gives a result if the effect ends the visit.
    async fn perform(
        &mut self,
        effect: Effect,
        terminal: &mut Terminal,
    ) -> Option<Result<(), String>> {
        let hall = self.hall.clone();
        let entry = self.identities.first().map(|identity| identity.token.clone());
        let bearer = Bearer { entry, key: self.key.clone() };
        match effect {
            Effect::Quit(result) => {
                // A table would be kept for a host who merely vanished. Anywhere else, `leave`
                // would give up a place in a tournament or an older save.
                if result.is_ok() && self.app.is_at_table() {
                    self.send(&ClientMessage::LEAVE).await;
                }
                return Some(result);
            }
            Effect::SaveIdentity { identity, .. } => {
                self.identities.retain(|known| known.id != identity.id);
                self.identities.insert(0, identity);
                self.send(&ClientMessage::ListMutes).await;
            }
            Effect::SaveMute { key, muted } => {
                self.send(&ClientMessage::Mute(Mute { name: key, muted })).await
            }
            Effect::Copy(text) => terminal.copy(&text),
            Effect::Connect => self.connect().await,
            Effect::Send(message) => self.send(&message).await,
            Effect::Fetch(path) => self.fetch(async move {
                let body = async {
                    let body = hall.fetch(path.clone(), bearer).await?;
                    library::read(body, MESSAGE_BYTES, "The answer is too large to show.").await
                };
                Event::Fetched { result: body.await.map(Into::into), path }
            }),
            Effect::FetchReplay(id) => self.fetch(async move {
                let playback = async {
                    let frames = hall.fetch(format!("/api/v1/replays/{id}/frames"), bearer).await?;
                    let payer = hall.clone();
                    hall.library().open(frames, move |busy| _ = payer.charge(busy)).await
                };
                Event::FetchedReplay { id, result: playback.await }
            }),
            // The rest are for the terminal client's own machine.
            _ => {}
        }
        None
    }

    async fn connect(&mut self) {
        if self.silent_beats >= BEATS_TO_AWAY {
            return self.disconnect("nothing was heard from you");
        }
        let config = WebSocketConfig::default().read_buffer_size(1 << 10);
        let pipe = self.hall.connect(self.key.as_deref());
        self.socket =
            Some(WebSocketStream::from_raw_socket(pipe, Role::Client, Some(config)).await);
        let identities = self.identities.clone();
        self.events.push_back(Event::Connected { server_id: String::new(), identities });
    }

    /// A socket that fails here is found closed when it is read.
    async fn send(&mut self, message: &ClientMessage) {
        if let (Some(socket), Ok(json)) = (&mut self.socket, serde_json::to_string(message)) {
            let _ = socket.send(Message::text(json)).await;
        }
    }

    fn fetch(&mut self, fetching: impl Future<Output = Event> + Send + 'static) {
        // Only the newest answer is still wanted by someone leafing through pages this fast.
        if self.fetches.len() >= FETCHES_AT_ONCE {
            self.fetches.clear();
        }
        self.fetches.push(Box::pin(fetching));
    }
}
