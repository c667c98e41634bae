//! The `hall` message: who is here and what is being played, for those who follow it.

use std::collections::HashMap;
use std::sync::Arc;

use tiltyard_protocol::Player;
use tiltyard_protocol::server::{self, ServerMessage};
use tiltyard_protocol::tournament::Tournament;

use super::visitors::Visitor;
use super::{Hall, State};
use crate::net::connection::{Connection, Encoded};

/// The most names, and the most matches, in the message.
const LISTED: usize = 30;

#[derive(Default)]
pub(super) struct Overview {
    followers: HashMap<usize, Arc<Connection>>,
    has_changed: bool,
    tournament: Option<Box<Tournament>>,
}

impl Overview {
    pub(super) fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub(super) fn unfollow(&mut self, connection: &Connection) {
        self.followers.remove(&connection.id());
    }
}

impl Hall {
    pub(crate) fn follow(&self, visitor: &Visitor) {
        let mut state = self.state.lock();
        state.overview.followers.insert(visitor.connection.id(), visitor.connection.clone());
        let hall = server::Overview { recent_chat: Some(state.chat.lines()), ..state.describe() };
        visitor.connection.send_snapshot(&Encoded::of(&ServerMessage::Hall(hall)));
    }

    pub(crate) fn overview(&self) -> server::Overview {
        self.state.lock().describe()
    }

    /// Sets the one that the message shows. Its clock running down is no news.
    pub(crate) fn show_tournament(&self, tournament: Option<Tournament>) {
        let overview = &mut self.state.lock().overview;
        let timeless =
            |it: Option<&Tournament>| it.map(|it| Tournament { ms_left: 0, ..it.clone() });
        overview.has_changed |=
            timeless(overview.tournament.as_deref()) != timeless(tournament.as_ref());
        overview.tournament = tournament.map(Box::new);
    }
}

impl State {
    pub(super) fn spread_news(&mut self) {
        if std::mem::take(&mut self.overview.has_changed) && !self.overview.followers.is_empty() {
            let news = Encoded::of(&ServerMessage::Hall(self.describe()));
            self.overview.followers.values().for_each(|connection| connection.send_in_hall(&news));
        }
    }

    fn describe(&self) -> server::Overview {
        let listed = || self.visitors.players().take(LISTED);
        let name = |player: &Player| player.name.clone();
        server::Overview {
            online_count: self.visitors.players().len() as u32,
            online: listed().map(name).collect(),
            programs: listed().filter(|player| player.program).map(name).collect(),
            match_count: self.running.all().len() as u32,
            matches: self.running.listed(LISTED),
            waiting: self.queues_with(false),
            programs_waiting: self.queues_with(true),
            recent_chat: None,
            tournament: self.overview.tournament.clone(),
        }
    }
}
