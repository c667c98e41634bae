//! Feeds the screens their events, carries out their effects, and draws them.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use tiltyard_screens::{App, Effect, Event};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::embedded::Embedded;
use crate::identities::Identities;
use crate::net::{Remote, Socket, SocketEvent};
use crate::settings;
use crate::terminal::{self, Input, Terminal};

/// A burst of events is drawn once.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
const FETCHES_AT_ONCE: usize = 8;

struct Runtime {
    remote: Remote,
    config: PathBuf,
    identities: Identities,
    socket: Option<Socket>,
    fetches: JoinSet<Event>,
}

/// Runs until the player leaves. An error is to be printed, now that the terminal is restored.
pub(crate) async fn run(
    app: &mut App,
    remote: Remote,
    config: PathBuf,
    embedded: Option<&Embedded>,
) -> Result<(), String> {
    let lost = |error: io::Error| format!("the terminal failed: {error}");
    terminal::check_kind()?;
    let mut input = Input::start().map_err(lost)?;
    let mut terminal = Terminal::take().map_err(lost)?;
    let identities = Identities::new(&config);
    let mut runtime = Runtime { remote, config, identities, socket: None, fetches: JoinSet::new() };
    let start = Instant::now();
    let (mut event, mut next_draw) = (Event::Wake, start);
    let result = loop {
        let now = Instant::now();
        app.set_hosted(embedded.map(Embedded::visitors));
        if let Some(result) = runtime.perform(app, event, now - start) {
            break result;
        }
        terminal.report_releases(app.wants_releases());
        let mut wake = app.next_wake().map(|at| start + at);
        if now < next_draw {
            wake = Some(wake.map_or(next_draw, |wake| wake.min(next_draw)));
        } else {
            terminal.draw(|buffer| app.draw(buffer)).map_err(lost)?;
            next_draw = Instant::now() + SHORTEST_FRAME;
        }
        event = tokio::select! {
            biased;
            event = input.next(&mut terminal) => match event {
                Some(event) => event,
                None => break Ok(()),
            },
            Some(event) = runtime.next_event() => event,
            () = sleep_until(wake.unwrap_or(now)), if wake.is_some() => Event::Wake,
        };
    };
    drop(terminal);
    if let Some(socket) = runtime.socket {
        socket.close().await;
    }
    result
}

impl Runtime {
    async fn next_event(&mut self) -> Option<Event> {
        let socket = async { self.socket.as_mut()?.events.recv().await };
        Some(tokio::select! {
            biased;
            Some(Ok(event)) = self.fetches.join_next() => event,
            Some(event) = socket => match event {
                SocketEvent::Opened { server_id } => {
                    Event::Connected { identities: self.identities.list(&server_id), server_id }
                }
                SocketEvent::Message(message) => Event::Message(message),
                SocketEvent::Closed(cause) => Event::Disconnected(cause),
            },
            else => return None,
        })
    }

    /// Gives the program's result if it is to end.
    fn perform(
        &mut self,
        app: &mut App,
        event: Event,
        now: Duration,
    ) -> Option<Result<(), String>> {
        for effect in app.handle(event, now) {
            let saved = match effect {
                Effect::Quit(result) => return Some(result),
                Effect::Keep { server_id, identity } => self.identities.keep(&server_id, &identity),
                Effect::SaveMute { key, muted } => settings::save_mute(&self.config, key, muted),
                Effect::Connect => {
                    self.socket = Some(Socket::open(self.remote.clone()));
                    continue;
                }
                Effect::Send(message) => {
                    self.socket.iter().for_each(|socket| socket.send(message.clone()));
                    continue;
                }
                Effect::Suspend => {
                    terminal::suspend();
                    continue;
                }
                Effect::Fetch(path) => {
                    self.fetch(path);
                    continue;
                }
            };
            if let Err(error) = saved {
                app.handle(Event::NotSaved(format!("{}: {error}", self.config.display())), now);
            }
        }
        None
    }

    fn fetch(&mut self, path: String) {
        // Only the newest answer is still wanted by someone leafing through pages this fast.
        if self.fetches.len() >= FETCHES_AT_ONCE {
            self.fetches = JoinSet::new();
        }
        let remote = self.remote.clone();
        self.fetches
            .spawn(async move { Event::Fetched { result: remote.fetch(&path).await, path } });
    }
}
