//! What follows a match: its result, what that has changed, its link, and the news of a rematch.

use tiltyard_protocol::client::AboutMatch;
use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::{LastResult, MatchInfo, Snapshot, Welcome};
use tiltyard_protocol::{ErrorCode, Outcome, Reason, SeatedPlayer, Tick};

use super::leaving::{self, is_lesson};
use super::opening::Opening;
use super::rank::{OwnRank, line_to_share};
use super::steering::Heard;
use super::{banner, ladder, summary};
use crate::games::match_state::MatchState;
use crate::games::{GameBoard, Suggestion};
use crate::ui::chat::chat_line;
use crate::ui::prelude::*;

/// The last blow is seen to land, and keys still being hammered do nothing, before the result shows.
const LAST_LOOK: Duration = Duration::from_millis(1500);

pub(crate) struct ResultPage {
    board: GameBoard,
    /// The match's last tick, and when it was heard of. `None` if this client never saw the match.
    last_heard: Option<Heard>,
    info: MatchInfo,
    outcome: Outcome,
    shown_from: Duration,
    /// The player is looking at the board behind.
    is_hidden: bool,
    rematch_news: String,
    /// Either side's offer of a rematch is waiting for an answer.
    is_offered: bool,
    /// The rematch that this spectator has asked to watch.
    followed: Option<MatchId>,
    rank: OwnRank,
    next: Option<Suggestion>,
}

impl ResultPage {
    pub(super) fn new(
        board: GameBoard,
        last_heard: Option<Heard>,
        info: MatchInfo,
        outcome: Outcome,
        context: &mut Context,
    ) -> Self {
        let state = board.state();
        let delay = match outcome.reason {
            _ if last_heard.is_none() => Duration::ZERO,
            // The next match is only seconds away.
            Reason::PlayedOut if info.tournament.is_some() => LAST_LOOK / 3,
            Reason::PlayedOut => LAST_LOOK,
            _ => Duration::ZERO,
        };
        context.notices.clear();
        let has_won = state.seat.is_some_and(|seat| outcome.winners.contains(&seat));
        let is_alone = state.seat.is_some() && summary::people(&state.players) == 1;
        let moves_on = is_lesson(state, &info) || (has_won && is_alone);
        let next = match board.listing() {
            Some(it) if it.is_versus && moves_on => ladder::suggestion(it, context),
            Some(it) if !it.is_versus && is_alone => board.hooks().next(state, has_won),
            _ => None,
        };
        let may_follow = state.seat.is_none() && info.policy.can_rematch;
        let news = if may_follow { "Stay, and you will see any rematch." } else { "" };
        Self {
            rank: OwnRank::load(state, &info, context),
            rematch_news: news.into(),
            shown_from: context.now + delay,
            is_hidden: false,
            is_offered: false,
            followed: None,
            board,
            last_heard,
            info,
            outcome,
            next,
        }
    }

    /// For a match that ended before this client connected.
    pub(crate) fn of_welcome(last: LastResult, context: &mut Context) -> Self {
        let LastResult { info, game, mode, players, outcome, .. } = last;
        let (match_id, own) = (info.match_id, context.account.player().map(|own| own.id));
        let seat = players.iter().find(|player| Some(player.id) == own).map(|player| player.seat);
        let state = Snapshot { match_id, game, mode, seat, players, ..Default::default() };
        Self::new(GameBoard::new(MatchState::new(state)), None, info, outcome, context)
    }

    pub(crate) fn id(&self) -> MatchId {
        self.board.state().match_id
    }

    fn is_shown(&self, context: &Context) -> bool {
        self.shown_from <= context.now
    }

    fn tell_of_rematch(&mut self, news: &str, is_offered: bool) {
        (self.rematch_news, self.is_offered, self.is_hidden) = (news.into(), is_offered, false);
    }

    /// The hall says whether a rematch can still be had, and then sends any offer again.
    fn reconnected(&mut self, welcome: &Welcome) {
        let last = welcome.last_result.as_ref().filter(|last| last.info.match_id == self.id());
        let can_rematch = last.is_some_and(|last| last.info.policy.can_rematch);
        let is_gone =
            std::mem::replace(&mut self.info.policy.can_rematch, can_rematch) && !can_rematch;
        self.tell_of_rematch(if is_gone { "The rematch has lapsed." } else { "" }, false);
    }

    fn again(&self) -> Option<Offer> {
        let (state, match_id) = (self.board.state(), self.id());
        if self.info.day.is_some() || is_lesson(state, &self.info) {
            return None;
        }
        let is_versus = self.board.listing().is_none_or(|listing| listing.is_versus);
        let label = if is_versus && !self.info.is_take_over() { "rematch" } else { "try again" };
        let rematch = offer('r', label, move |context| {
            context.send(ClientMessage::Rematch(AboutMatch { match_id }))
        });
        self.info.policy.can_rematch.then_some(rematch).or_else(|| self.board.hooks().again(state))
    }

    /// Against the first other person in the match.
    fn challenge(&self, context: &Context) -> Option<Offer> {
        let (state, own) = (self.board.state(), context.account.player()?.id);
        let other = state.players.iter().find(|it| it.bot.is_none() && it.id != own)?;
        Some(challenge_offer(Some(&other.name), &state.mode))
    }

    /// A name with a result to it is worth keeping, and a keyless visit may lose it.
    fn suggests_password(&self, context: &Context) -> bool {
        matches!(context.device.way, Way::Ssh { has_key: false, .. })
            && self.board.state().seat.is_some()
            && !context.account.has_password()
    }

    /// The score with this match in it, once two have been won. Partners have none between them.
    fn series(&self) -> Option<String> {
        self.board.listing().filter(|listing| listing.is_versus)?;
        let wins = |player: &SeatedPlayer| {
            let before = self.info.series.get(player.seat.index()).copied().unwrap_or(0);
            let has_won = self.info.policy.counts && self.outcome.winners.contains(&player.seat);
            u64::from(before) + u64::from(has_won)
        };
        let players = self.board.state().players.iter();
        let scores = players.clone().map(|it| format!("{} {}", summary::names([it]), wins(it)));
        let scores = Vec::from_iter(scores).join(", ");
        (players.map(wins).sum::<u64>() > 1).then(|| format!("The series: {scores}."))
    }

    /// What stands under the result.
    fn footer(&self, context: &Context) -> Vec<Line<'static>> {
        let (look, gold) = (&context.look, |text| Line::styled(text, palette::GOLD.bold()));
        let news = self.rank.line(self.board.state(), context).into_iter().chain(self.series());
        let mut link = Vec::new();
        if let OwnRank::Daily(_) = self.rank {
            let text = " copies a line to share, which spoils nothing.";
            link.extend(self.link(context).map(|_| look.key_line(COPY, text)));
        } else {
            let text = " copies the link to the replay:";
            link.push(look.key_line(COPY, text));
            link.extend(self.link(context).map(|url| link_span(url).into()));
            let curl = format!("curl {}/api/v1/replays/{}/log", context.site.address(), self.id());
            link.extend(context.device.is_terminal().then(|| Line::styled(curl, palette::FAINT)));
        }
        let text = " sets a password, so that you never lose your name and your record.";
        let paragraphs = [
            news.map(gold).collect(),
            Vec::from_iter(self.next.as_ref().map(|next| next.line(look))),
            link,
            Vec::from_iter(self.suggests_password(context).then(|| look.key_line('p', text))),
            vec![gold(self.rematch_news.clone())],
        ];
        let paragraphs = paragraphs.into_iter().filter(|lines| !lines.is_empty());
        let lines = paragraphs.flat_map(|lines| [Line::default()].into_iter().chain(lines));
        let mut lines = Vec::from_iter(lines);
        lines.iter_mut().for_each(|line| line.spans.insert(0, "  ".into()));
        lines
    }

    /// A daily run's replay is secret for now, so it has a line to share instead.
    fn link(&self, context: &Context) -> Option<String> {
        match &self.rank {
            _ if !self.is_shown(context) => None,
            OwnRank::Daily(board) => line_to_share(board.ready()?, context),
            _ => Some(context.site.link(&format!("/replays/{}", self.id()))),
        }
    }
}

impl Page for ResultPage {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let (id, is_event) = (self.id(), self.info.tournament.is_some() || self.info.day.is_some());
        let way_out = match context.navigation.way_back() {
            _ if is_event => "standings",
            Some(_) => "back",
            None => "hall",
        };
        let leave =
            move |page: &mut Self, context: &mut Context| leaving::now(id, &page.info, context);
        if self.is_shown(context) {
            keys.listed(self.next.as_ref().map(|next| next.offer.clone()));
            if matches!(self.rank, OwnRank::Tournament) && context.waits.tournament().is_some() {
                keys.on('x', "step out", |_, context| context.send(ClientMessage::StepOut));
            }
            keys.offers(self.board.state().seat.and_then(|_| self.again()));
            if self.info.day.is_none() {
                keys.on('v', "view the replay", move |_, it| Go::open(Opening::new(id, it)));
            }
            keys.offers(self.challenge(context));
            if self.last_heard.is_some() {
                let label = if self.is_hidden { "result" } else { "see the board" };
                keys.on(Key::Tab, label, |page, _| page.is_hidden ^= true);
            }
            keys.listed(self.link(context).map(copy_offer));
            if self.suggests_password(context) {
                keys.on('p', "set a password", |_, _| Go::To(Route::Password)).unhinted();
            }
            keys.chat(context);
            // Leaving declines an offer, and Enter is as likely to have meant yes.
            if !self.is_offered {
                keys.on(Key::Enter, way_out, leave).unhinted();
            }
        }
        keys.way_out(way_out, leave);
    }

    fn guide(&self) -> &'static [&'static str] {
        self.board.guide()
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some(summary::names(&self.board.state().players))
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        self.rank.queries()
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Welcome(welcome) => self.reconnected(welcome),
            ServerMessage::Table(_) => {
                self.tell_of_rematch("Rematch offered. Waiting for an answer…", true)
            }
            ServerMessage::RematchOffered(offer) if offer.match_id == self.id() => {
                let (from, key) = (&offer.from, context.look.keymap.label('r'));
                let news =
                    format!("{from} wants a rematch. Press {key} to accept, or Esc to decline.");
                self.tell_of_rematch(&news, true);
            }
            ServerMessage::RematchWithdrawn(offer) if offer.match_id == self.id() => {
                let news = format!("{} has left, so there is no rematch.", offer.from);
                self.tell_of_rematch(&news, false);
            }
            ServerMessage::Error(error) if error.code == ErrorCode::TableClosed => {
                self.tell_of_rematch(&error.message, false)
            }
            ServerMessage::Error(error) if error.code == ErrorCode::NoSuchMatch => {
                self.tell_of_rematch("", false);
                context.warn("The rematch has lapsed. Start a new match from the hall.");
            }
            // A command that was on its way when the match ended.
            ServerMessage::Error(error) if error.seq.is_some() => {}
            ServerMessage::Chat(chat) => {
                context.tell(chat_line(chat));
                return None;
            }
            _ => return None,
        }
        Some(Go::Stay)
    }

    /// A spectator hears the hall's news again once the match is over, and follows a rematch in it.
    fn pass_time(&mut self, context: &mut Context) {
        let state = self.board.state();
        let who = |player: &SeatedPlayer| player.bot.map_or(Ok(player.id), Err);
        let is_rematch = |live: &&LiveMatch| {
            live.id > state.match_id
                && (&live.game, &live.mode) == (&state.game, &state.mode)
                && live.players.iter().map(who).eq(state.players.iter().map(who))
        };
        if state.seat.is_none()
            && context.connection.is_welcomed()
            && let Some(id) = context.hall.matches.iter().find(is_rematch).map(|live| live.id)
            && self.followed.replace(id) != Some(id)
        {
            context.watch(id);
        }
    }

    fn is_as_drawn(&self, _: &Context) -> bool {
        false
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let is_moving = self.last_heard.is_some_and(|it| context.now < it.at + LAST_LOOK);
        (is_moving || !self.is_shown(context)).then_some(context.now + Tick::LENGTH)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        if let Some(heard) = self.last_heard {
            let tick = heard.tick_after((context.now - heard.at).min(LAST_LOOK));
            self.board.draw(tick, &context.look, area, buffer);
        }
        if self.is_shown(context) && !self.is_hidden {
            let (Self { board, info, outcome, .. }, footer) = (&*self, self.footer(context));
            banner::draw_result(board, outcome, Some(info), footer, &context.look, area, buffer);
        }
    }
}
