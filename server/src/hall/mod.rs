//! Who is where: visitors, tables, queues and the matches that are running.
//!
//! All of it sits behind one lock, under which nothing waits. So each change is whole, and the
//! messages that announce it go out in the order in which things happened.

mod admission;
mod challenge;
mod chat;
mod chat_log;
mod code;
mod orders;
mod overview;
mod place;
mod presence;
mod queue;
mod result;
mod running;
mod saved;
mod table;
#[cfg(test)]
mod tests;
mod visitors;

use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::http::Extensions;
use parking_lot::Mutex;
use tiltyard_games::Catalog;

use self::admission::Admission;
use self::chat::RecentChat;
use self::chat_log::ChatLog;
pub(crate) use self::chat_log::{Line, Room};
use self::overview::Overview;
use self::place::Places;
pub(crate) use self::running::OnClose;
use self::running::Running;
use self::table::Tables;
pub(crate) use self::table::{no_table, seated};
pub(crate) use self::visitors::Visitor;
use self::visitors::Visitors;
use crate::base::settings::Settings;
use crate::matches::Runner;
use crate::net::limits::Limiter;

/// How often the queues are paired again, and followers told of changes.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Hall {
    state: Mutex<State>,
    on_close: OnClose,
    features: Mutex<Extensions>,
}

/// Each part's fields are private to its own file.
struct State {
    /// The hall itself, which each match reports to.
    hall: Weak<Hall>,
    limiter: Arc<Limiter>,
    catalog: Catalog,
    admission: Admission,
    visitors: Visitors,
    places: Places,
    tables: Tables,
    running: Running,
    chat: RecentChat,
    chat_log: ChatLog,
    overview: Overview,
}

pub(crate) struct Counts {
    pub(crate) visitors: usize,
    pub(crate) matches: usize,
    pub(crate) tables: usize,
    pub(crate) queued: usize,
}

impl Hall {
    pub(crate) fn new(
        runner: Arc<dyn Runner>,
        on_close: OnClose,
        limiter: Arc<Limiter>,
        catalog: Catalog,
        settings: &Settings,
    ) -> Arc<Self> {
        Arc::new_cyclic(|hall| {
            let state = State {
                hall: hall.clone(),
                limiter,
                catalog,
                admission: Admission::new(settings),
                visitors: Visitors::default(),
                places: Places::default(),
                tables: Tables::new(settings),
                running: Running::new(runner),
                chat: RecentChat::default(),
                chat_log: ChatLog::default(),
                overview: Overview::default(),
            };
            Self { state: Mutex::new(state), on_close, features: Mutex::default() }
        })
    }

    /// What a feature keeps in memory for as long as this hall runs. Its type is the feature's own.
    pub(crate) fn feature<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.features.lock().get_or_insert_default::<Arc<T>>().clone()
    }

    pub(crate) fn counts(&self) -> Counts {
        let state = self.state.lock();
        Counts {
            visitors: state.visitors.connections().len(),
            matches: state.running.all().len(),
            tables: state.tables.all().len(),
            queued: state.tickets().count(),
        }
    }

    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            self.step();
        }
    }

    fn step(&self) {
        let mut state = self.state.lock();
        state.stop_waiting_for_absent();
        state.close_challenges();
        state.close_rematches();
        state.pair_queue();
        state.spread_news();
    }
}
