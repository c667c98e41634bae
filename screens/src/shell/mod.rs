//! The core: events in, effects and a drawn buffer out, with no I/O of its own.

mod bar;
mod event;
mod help;
mod interrupted;
mod launch;
mod messages;
mod routes;
mod sign_in;
mod signals;
mod stack;
#[cfg(test)]
mod tests;

pub use self::event::Event;
use self::help::Help;
pub use self::launch::{Launch, Start};
pub(crate) use self::signals::Signals;
use self::stack::Stack;
use crate::games;
use crate::pages::hall::{AtTable, ChallengeQuestion};
use crate::play::{MatchPage, Opening};
use crate::session::{ConnectionState, bounds};
use crate::ui::page::{CHAT, HELP};
use crate::ui::prelude::*;

const SMALLEST: (u16, u16) = (80, 24);

pub struct App {
    context: Context,
    pages: Stack,
    /// The last key was Ctrl-C, so another one leaves without a question.
    was_interrupted: bool,
    /// Something that shows has changed since the last drawing.
    is_stale: bool,
    /// When something that a page has fetched is next to be fetched again.
    refresh_at: Option<Duration>,
}

impl App {
    pub fn new(launch: Launch) -> Self {
        let (pages, context) = launch.open();
        let pages = Stack::new(pages);
        Self { context, pages, was_interrupted: false, is_stale: true, refresh_at: None }
    }

    /// For a hall that turns out to be private.
    pub fn set_entry_code(&mut self, code: Option<String>) {
        self.context.credentials.set_entry_code(code);
    }

    /// How many are connected to the server inside this client, if there is one.
    pub fn set_hosted(&mut self, visitors: Option<usize>) {
        self.context.site.set_visitors(visitors);
    }

    /// `now` is the time since the program began.
    pub fn handle(&mut self, event: Event, now: Duration) -> Vec<Effect> {
        self.context.now = now;
        self.is_stale |= !event.is_frequent(self.wants_releases());
        self.pages.begin_event(event.is_by_player());
        self.apply(event);
        self.open_what_is_due();
        self.pass_time();
        self.context.outbox.take()
    }

    fn apply(&mut self, event: Event) {
        let Self { context, pages, .. } = self;
        match event {
            Event::Press(key) => self.press(key, key),
            Event::PressTyping { key, typed } => self.press(key.into(), typed.into()),
            Event::Paste(text) if text.len() > bounds::PASTE_BYTES => {
                let limit = bounds::PASTE_BYTES >> 10;
                context.warn(format!("Nothing was pasted: the limit is {limit} KiB."))
            }
            Event::Paste(text) => pages.on_front(context, |page, it| page.paste(&text, it)),
            Event::FileOpened { path, text } => {
                pages.on_front(context, |page, it| page.file_opened(path, text, it))
            }
            Event::FileSaved { path } => {
                pages.on_front(context, |page, it| page.file_saved(path, it))
            }
            Event::FileFailed(message) => context.warn(message),
            Event::Release(key) => {
                context.device.note_release();
                self.release(Some(key));
            }
            Event::FocusLost => self.release(None),
            Event::Click(Target::Key(key)) => {
                self.press(key, key);
                self.release(Some(key));
            }
            Event::Click(Target::Item(item)) => {
                pages.on_front(context, |page, it| page.click(item.into(), it))
            }
            Event::ClickAt(..) | Event::Wake => {}
            Event::Interrupt => {
                let again = std::mem::replace(&mut self.was_interrupted, true);
                pages.on_front(context, |_, _| if again { Go::Exit } else { Go::Quit })
            }
            Event::Suspend if context.guests() > 0 => {
                context.warn("Others are on the server inside this client, so it must run on.")
            }
            Event::Suspend => context.outbox.push(Effect::Suspend),
            Event::Pong(time) => context.latency.note_pong(time, context.now, &context.device),
            Event::Connected { server_id, identities } => {
                pages.on_front(context, |_, it| sign_in::connected(server_id, identities, it))
            }
            Event::Disconnected(cause) => context.connection.lose(cause, context.now),
            Event::Message(message) => messages::receive(&bounds::trim(*message), pages, context),
            Event::Fetched { path, result } => pages.answer(&path, &result, context),
            Event::FetchedReplay { id, result } => {
                pages.deliver(context, |page, it| {
                    stack::cast::<Opening>(page)?.take(id, &result, it)
                });
            }
            Event::OpenedToNetwork(Ok(address)) => context.site.set_public_address(address),
            Event::OpenedToNetwork(Err(cause)) => context.warn(cause),
        }
    }

    fn press(&mut self, key: Key, typed: Key) {
        self.was_interrupted = false;
        self.context.notices.dismiss_warning(self.context.now);
        self.context.waits.hold_challenges(self.context.now);
        self.pages.on_front(&mut self.context, |page, context| {
            if page.field().is_some_and(|field| field.press(typed, context)) {
                return Go::Stay;
            }
            let go = [typed, key].into_iter().find_map(|key| {
                let key = context.look.keymap.translate(key);
                page.press(key, context).or_else(|| match key {
                    HELP => Some(Go::open(Help::new(page, context))),
                    // On every page, or the sentence that follows would run as keys.
                    CHAT => context.account.player().map(|_| Go::To(Route::Chat)),
                    _ => None,
                })
            });
            go.unwrap_or(Go::Stay)
        });
    }

    /// With no key, all are let go.
    fn release(&mut self, key: Option<Key>) {
        if let Some(page) = self.pages.find::<MatchPage>() {
            page.release(key.map(|key| self.context.look.keymap.translate(key)));
        }
    }

    fn open_what_is_due(&mut self) {
        let Self { context, pages, .. } = self;
        if pages.is_on_first() && context.credentials.stop_looking() {
            context.connection.dial(&mut context.outbox);
        }
        pages.end_event(context);
        if let Some(challenge) = context.waits.challenge_to_show(context.now).cloned()
            && !pages.has::<ChallengeQuestion>()
        {
            // Someone who is typing would answer it by accident.
            pages.on_front(context, |page, _| match page.field() {
                Some(_) => Go::Stay,
                None => Go::open(ChallengeQuestion(challenge)),
            });
        }
    }

    fn pass_time(&mut self) {
        let Self { context, pages, .. } = self;
        if context.connection.retry_in(context.now) == Some(Duration::ZERO) {
            context.connection.dial(&mut context.outbox);
        }
        for hooks in games::all_hooks() {
            if hooks.unsaved(context).is_some_and(|(_, at)| at <= context.now) {
                hooks.save(context);
            }
        }
        self.is_stale |= pages.pass_time(context) | context.notices.pass_time(context.now);
        self.is_stale |= context.connection.lost().is_some();
        self.refresh_at = pages.refresh(context);
    }

    /// When the core next has something to do or to draw, if no event comes first.
    pub fn next_wake(&self) -> Option<Duration> {
        let Context { now, notices, connection, waits, .. } = &self.context;
        let own = [
            self.refresh_at,
            notices.next_wake(),
            connection.next_wake(*now),
            waits.next_wake(*now),
        ];
        let saves = games::all_hooks().map(|hooks| Some(hooks.unsaved(&self.context)?.1));
        let pages = self.pages.visible().iter().map(|page| page.next_wake(&self.context));
        own.into_iter().chain(saves).chain(pages).flatten().min()
    }

    /// Drawing again, at the same size, would change nothing.
    pub fn is_as_drawn(&self) -> bool {
        !self.is_stale
    }

    pub(crate) fn signals(&mut self) -> Signals {
        Signals::of(self.pages.all(), &self.context)
    }

    /// After screens with no hall in them have ended: where in the hall the player has asked to go.
    pub fn next_destination(&self) -> Option<Destination> {
        let has_hall = *self.context.connection.state() != ConnectionState::Unused;
        Some(self.context.navigation.destination())
            .filter(|it| !has_hall && *it != Destination::Hall)
    }

    pub fn is_at_table(&self) -> bool {
        self.pages.has::<AtTable>()
    }

    pub fn wants_releases(&self) -> bool {
        self.pages.visible().last().is_some_and(|page| page.steers())
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.is_stale = false;
        let (whole @ Rect { width, height, .. }, (columns, rows)) = (buffer.area, SMALLEST);
        if width < columns || height < rows {
            let sizes =
                format!("Tiltyard needs {columns}×{rows}, and this terminal is {width}×{height}.");
            paint::prose(buffer, whole, [Line::raw("Too small."), Line::raw(sizes)]);
        } else {
            self.pages.draw(&self.context, Rect { height: height - 1, ..whole }, buffer);
            if let Some(page) = self.pages.all().last_mut() {
                bar::draw(&mut **page, &self.context, paint::below(whole, height - 1), buffer);
            }
        }
        self.context.look.retouch(buffer);
    }
}
