//! Feeds the screens their events, carries out their effects, and draws them.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use tiltyard_screens::{App, Effect, Event, ansi};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::embedded::Embedded;
use crate::identities::Identities;
use crate::net::{Remote, Socket, SocketEvent};
use crate::terminal::{self, Terminal, TerminalInput};
use crate::{settings, village_file};

/// A burst of events is drawn once.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
const FETCHES_AT_ONCE: usize = 8;

struct Runtime<'a> {
    embedded: Option<&'a Embedded>,
    remote: Remote,
    config: PathBuf,
    identities: Identities,
    socket: Option<Socket>,
    fetches: JoinSet<Event>,
}

/// Runs until the player leaves. An error is to be printed, now that the terminal is restored.
///
/// `input` is kept for any later run, since the thread that reads the keys cannot be stopped.
pub(crate) async fn run(
    app: &mut App,
    input: &mut Option<TerminalInput>,
    remote: Remote,
    config: PathBuf,
    embedded: Option<&Embedded>,
) -> Result<(), String> {
    let lost = |error: io::Error| format!("the terminal failed: {error}");
    terminal::check_kind()?;
    let input = match input {
        Some(input) => input,
        None => input.insert(TerminalInput::start().map_err(lost)?),
    };
    let mut terminal = Terminal::take().map_err(lost)?;
    let identities = Identities::new(&config);
    let mut runtime =
        Runtime { embedded, remote, config, identities, socket: None, fetches: JoinSet::new() };
    let start = Instant::now();
    let (mut event, mut next_draw) = (Event::Wake, start);
    let result = loop {
        let now = Instant::now();
        app.set_hosted(embedded.map(Embedded::visitors));
        if let Some(result) = runtime.perform(app, event, now - start) {
            break result;
        }
        terminal.report_releases(app.wants_releases());
        let stale = !terminal.is_up_to_date(app);
        let put_off = (stale && now < next_draw).then_some(next_draw);
        if stale && put_off.is_none() {
            terminal.draw(app).map_err(lost)?;
            next_draw = Instant::now() + SHORTEST_FRAME;
        }
        let wake = app.next_wake().map(|at| start + at).into_iter().chain(put_off).min();
        event = tokio::select! {
            biased;
            event = input.next(&mut terminal) => match event {
                Some(event) => terminal.resolve_click(event),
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

impl Runtime<'_> {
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
                SocketEvent::Pong(time) => Event::Pong(time),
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
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for effect in app.handle(event, now) {
                let mut saved = Ok(());
                match effect {
                    Effect::Quit(result) => return Some(result),
                    Effect::SaveIdentity { server_id, identity } => {
                        saved = self.identities.keep(&server_id, &identity);
                        self.remote
                            .bearer
                            .iter_mut()
                            .for_each(|old| old.clone_from(&identity.token));
                    }
                    Effect::DeleteIdentity { server_id, player } => {
                        saved = self.identities.forget(&server_id, player)
                    }
                    Effect::SaveMute { key, muted } => {
                        saved = settings::save_mute(&self.config, key, muted)
                    }
                    Effect::Connect => self.socket = Some(Socket::open(self.remote.clone())),
                    Effect::Send(message) => {
                        self.socket.iter().for_each(|socket| socket.send(message.clone()))
                    }
                    Effect::Suspend => terminal::suspend(),
                    Effect::Fetch(path) => self.fetch(async move |remote| Event::Fetched {
                        result: remote.fetch(&path).await,
                        path,
                    }),
                    Effect::FetchReplay(id) => self.fetch(async move |remote| {
                        Event::FetchedReplay { result: remote.replay(id).await, id }
                    }),
                    // A terminal that has failed is found so at the next drawing.
                    Effect::Copy(text) => drop(terminal::send(&ansi::copy(&text))),
                    Effect::OpenToNetwork => events.extend(
                        self.embedded.map(|it| Event::OpenedToNetwork(it.open_to_network())),
                    ),
                    Effect::OpenFile(path) => events.push_back(open_file(path)),
                    Effect::SaveFile { path, text, overwrite } => {
                        events.push_back(save_file(path, &text, overwrite))
                    }
                }
                if let Err(error) = saved {
                    let message = format!("Cannot save to {}: {error}", self.config.display());
                    events.push_back(Event::FileFailed(message));
                }
            }
        }
        None
    }

    fn fetch<F: Future<Output = Event> + Send + 'static>(&mut self, ask: impl FnOnce(Remote) -> F) {
        // Only the newest answer is still wanted by someone leafing through pages this fast.
        if self.fetches.len() >= FETCHES_AT_ONCE {
            self.fetches = JoinSet::new();
        }
        self.fetches.spawn(ask(self.remote.clone()));
    }
}

fn open_file(path: String) -> Event {
    match village_file::open(&village_file::typed(&path)) {
        Ok(text) => Event::FileOpened { path, text },
        Err(cause) => Event::FileFailed(format!("{path}: {cause}.")),
    }
}

fn save_file(path: String, text: &str, overwrite: bool) -> Event {
    match village_file::save(&village_file::typed(&path), text, overwrite) {
        Ok(()) => Event::FileSaved { path },
        Err(cause) => Event::FileFailed(format!("{path}: {cause}.")),
    }
}
