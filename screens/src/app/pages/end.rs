//! What follows a match: its result, what that has changed, its link, and the news of a rematch.

use tiltyard_protocol::client::AboutMatch;
use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::{MatchInfo, Snapshot};
use tiltyard_protocol::{ErrorCode, MatchId, Outcome, Reason, SeatedPlayer};

use super::challenge::{Challenge, challenge_key};
use super::opening::Opening;
use super::own_rank::Standing;
use super::prelude::*;
use super::prompt::Prompt;
use super::standings::step_out_key;
use super::{banner, daily};
use crate::app::engagements::people;
use crate::app::ladder::{self, Suggestion};
use crate::games::Board;

/// The last blow is seen to land, and keys still being hammered do nothing, before the result shows.
pub(super) const LAST_LOOK: Duration = Duration::from_millis(1500);

fn replay_link(id: MatchId, context: &Context) -> String {
    context.shared_address().url(&format!("/replays/{id}"))
}

/// A name with a result to it is worth keeping, and a browser or a keyless visit may lose it.
fn suggests_password(state: &Snapshot, context: &Context) -> bool {
    matches!(context.way, Way::Browser | Way::Ssh { has_key: false, .. })
        && state.seat.is_some()
        && !context.session.has_password
}

pub(super) struct End {
    outcome: Outcome,
    pub(super) shown_from: Duration,
    hidden: bool,
    /// The latest news of a rematch.
    rematch: String,
    /// Either side's offer is waiting for an answer.
    offered: bool,
    /// The server keeps nothing of the match for this player, so there is nothing to leave.
    pub(super) is_left: bool,
    /// The rematch that this spectator has asked to watch.
    followed: Option<MatchId>,
    series: Option<String>,
    standing: Standing,
    /// It was a daily run or a tournament's match.
    has_standings: bool,
    is_secret: bool,
    next: Option<Suggestion>,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Rematch,
    Next(Suggestion),
    Replay,
    Copy,
    Password,
    Peek,
    Challenge,
    StepOut,
}

/// The first other person in the match.
fn opponent<'a>(state: &'a Snapshot, context: &Context) -> Option<&'a str> {
    let own = context.session.player.as_ref()?.id;
    state.players.iter().find(|it| it.bot.is_none() && it.id != own).map(|other| &other.name[..])
}

impl End {
    /// `was_missed` if the match ended while the connection was down.
    pub(super) fn new(
        outcome: Outcome,
        was_missed: bool,
        board: &Board,
        info: &MatchInfo,
        context: &mut Context,
    ) -> Self {
        let (state, in_tournament) = (board.state(), info.tournament.is_some());
        let delay = match outcome.reason {
            // The next match is only seconds away.
            Reason::PlayedOut if in_tournament => LAST_LOOK / 3,
            Reason::PlayedOut => LAST_LOOK,
            _ => Duration::ZERO,
        };
        context.announce(summary::result(&state.players, &outcome));
        let watching = state.seat.is_none();
        let news =
            if watching && !in_tournament { "Stay, and you will see any rematch." } else { "" };
        let has_won = state.seat.is_some_and(|seat| outcome.winners.contains(&seat));
        let moves_on = ladder::is_lesson(state) || (has_won && people(&state.players) == 1);
        Self {
            series: context.engagements.count_series(state, &outcome),
            standing: Standing::load(state, info, context),
            outcome,
            shown_from: context.now + delay,
            hidden: false,
            rematch: news.into(),
            offered: false,
            is_left: watching || was_missed || in_tournament,
            followed: None,
            has_standings: in_tournament || info.day.is_some(),
            is_secret: info.day.is_some(),
            next: board
                .listing()
                .filter(|it| moves_on && it.is_versus)
                .and_then(|it| context.suggestion(it))
                .or(ladder::next_village(state).filter(|_| moves_on)),
        }
    }

    pub(super) fn is_shown(&self, context: &Context) -> bool {
        self.shown_from <= context.now
    }

    pub(super) fn keys(&self, state: &Snapshot, context: &Context) -> Vec<Binding<Action>> {
        let again = match self.standing {
            Standing::Tournament => {
                context.engagements.tournament.as_ref().map(|_| step_out_key(Action::StepOut))
            }
            Standing::Boards(_) if !ladder::is_lesson(state) => Some(Binding::new(
                'r',
                if state.game == "siege" { "try again" } else { "rematch" },
                Action::Rematch,
            )),
            _ => None,
        };
        let password = Binding::new('p', "set a password", Action::Password).unhinted();
        let rows = [
            self.next
                .map(|next| Binding::new(ladder::KEY, next.label(), Action::Next(next)).unhinted()),
            again,
            (!self.is_secret).then(|| Binding::new('v', "view the replay", Action::Replay)),
            opponent(state, context).map(|_| challenge_key(Action::Challenge)),
            Some(Binding::new(
                Key::Tab,
                if self.hidden { "result" } else { "see the board" },
                Action::Peek,
            )),
            self.to_share(state.match_id, context)
                .map(|_| links::copy_key(Action::Copy).unhinted()),
            suggests_password(state, context).then_some(password),
        ];
        rows.into_iter().flatten().filter(|_| self.is_shown(context)).collect()
    }

    pub(super) fn ways_out<A: Clone>(&self, leave: A, context: &Context) -> Vec<Binding<A>> {
        let label = match context.came_from {
            _ if self.has_standings => "standings",
            Some(_) => "back",
            None => "hall",
        };
        // Leaving declines an offer, and Enter is as likely to have meant yes.
        let enter = Binding::new(Key::Enter, label, leave.clone()).unhinted();
        let enter = (self.is_shown(context) && !self.offered).then_some(enter);
        enter.into_iter().chain(back(label, leave)).collect()
    }

    pub(super) fn act(&mut self, action: Action, state: &Snapshot, context: &mut Context) -> Go {
        let match_id = state.match_id;
        match action {
            // The village may have changed since.
            Action::Rematch if state.mode == "raid" => {
                context.raid(state.view.status.get("defender").and_then(|name| name.as_str()))
            }
            Action::Rematch => context.send(ClientMessage::Rematch(AboutMatch { match_id })),
            Action::Next(suggestion) => suggestion.take(context),
            Action::Replay => return Go::open(Opening::new(match_id, context)),
            Action::Copy => context.copy(self.to_share(match_id, context)),
            Action::Password => return Go::open(Prompt::password()),
            Action::Challenge => {
                return Challenge::open(opponent(state, context), &state.mode, context);
            }
            Action::StepOut => context.send(ClientMessage::StepOut),
            Action::Peek => self.hidden ^= true,
        }
        Go::Stay
    }

    /// `None` if the message is not about what follows the match `id`.
    pub(super) fn receive(
        &mut self,
        message: &ServerMessage,
        id: MatchId,
        context: &mut Context,
    ) -> Option<()> {
        match message {
            ServerMessage::Table(_) => {
                self.announce("Rematch offered. Waiting for an answer…".into(), true)
            }
            ServerMessage::RematchOffered(offer) if offer.match_id == id => {
                let (from, key) = (&offer.from, context.look.keymap.label('r'));
                let news =
                    format!("{from} wants a rematch. Press {key} to accept, or Esc to decline.");
                self.announce(news, true);
            }
            ServerMessage::RematchWithdrawn(offer) if offer.match_id == id => {
                self.announce(format!("{} has left, so there is no rematch.", offer.from), false);
            }
            ServerMessage::Error(error) if error.code == ErrorCode::TableClosed => {
                self.announce(error.message.clone(), false)
            }
            ServerMessage::Error(error) if error.code == ErrorCode::NoSuchMatch => {
                self.announce(String::new(), false);
                context.warn("The rematch has lapsed. Start a new match from the hall.");
            }
            // A command that was on its way when the match ended.
            ServerMessage::Error(error) if error.seq.is_some() => {}
            _ => return None,
        }
        Some(())
    }

    pub(super) fn fetched(&mut self, path: &str, result: &Result<Bytes, String>) -> Option<()> {
        self.standing.take(path, result)
    }

    /// A spectator hears the hall's news again once the match is over, and a rematch is in it.
    pub(super) fn follow_rematch(&mut self, state: &Snapshot, context: &mut Context) {
        let who = |player: &SeatedPlayer| player.bot.map_or(Ok(player.id), Err);
        let is_rematch = |live: &&LiveMatch| {
            state.seat.is_none()
                && live.id > state.match_id
                && (&live.game, &live.mode) == (&state.game, &state.mode)
                && live.players.iter().map(who).eq(state.players.iter().map(who))
        };
        if let Some(match_id) = context.hall.matches.iter().find(is_rematch).map(|live| live.id)
            && self.followed.replace(match_id) != Some(match_id)
        {
            context.send(ClientMessage::Watch(AboutMatch { match_id }));
        }
    }

    pub(super) fn draw(&self, board: &Board, context: &Context, area: Rect, buffer: &mut Buffer) {
        if self.is_shown(context) && !self.hidden {
            let footer = self.footer(board.state(), context);
            banner::draw_result(board, &self.outcome, footer, area, buffer);
        }
    }

    fn announce(&mut self, rematch: String, offered: bool) {
        (self.rematch, self.offered, self.hidden) = (rematch, offered, false);
    }

    /// The server forgets the match, and any offer, when the connection goes.
    pub(super) fn lose_connection(&mut self) {
        self.is_left = true;
        if self.offered {
            self.announce("The rematch was lost with the connection.".into(), false);
        }
    }

    /// A daily run's replay is secret for now, so it has a line to share instead.
    pub(super) fn to_share(&self, id: MatchId, context: &Context) -> Option<String> {
        match &self.standing {
            Standing::Daily(board) => daily::line_to_share(board.ready()?, context),
            _ => Some(replay_link(id, context)),
        }
    }

    /// What stands under the result.
    fn footer(&self, state: &Snapshot, context: &Context) -> Vec<Line<'static>> {
        let indented = |line: Line<'static>| Line::from_iter(["  ".into()].into_iter().chain(line));
        let (id, mut lines) = (state.match_id, vec![Line::default()]);
        let news: Vec<_> =
            self.standing.line(state, context).into_iter().chain(self.series.clone()).collect();
        if !news.is_empty() {
            let gold = |text| Line::styled(text, palette::GOLD.bold());
            lines.extend(
                news.into_iter().map(|text| gold(format!("  {text}"))).chain([Line::default()]),
            );
        }
        if let Some(next) = self.next {
            lines.extend([
                indented(offer(context, ladder::KEY, format!(" {}", next.text()))),
                Line::default(),
            ]);
        }
        if let Standing::Daily(_) = self.standing {
            let line =
                offer(context, links::COPY, " copies a line to share, which spoils nothing.");
            lines.extend(self.to_share(id, context).map(|_| indented(line)));
        } else {
            let line = offer(context, links::COPY, " copies the link to the replay:");
            lines.extend((!context.framed).then(|| indented(line)));
            lines.push(indented(links::span(replay_link(id, context)).into()));
            if let Way::Terminal { .. } = context.way {
                let curl = format!("  curl {}/api/v1/replays/{id}/log", context.address);
                lines.push(Line::styled(curl, palette::FAINT));
            }
        }
        if suggests_password(state, context) {
            let text = " sets a password, so that you never lose your name and your record.";
            lines.extend([Line::default(), indented(offer(context, 'p', text))]);
        }
        lines.push(Line::default());
        lines.push(Line::styled(format!("  {}", self.rematch), palette::GOLD.bold()));
        lines
    }
}
