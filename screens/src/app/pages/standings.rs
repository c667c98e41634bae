//! One tournament, live.

use tiltyard_protocol::client::{AboutMatch, AboutTournament};
use tiltyard_protocol::tournament::{Standing, Tournament, TournamentState};
use tiltyard_protocol::{MatchId, TournamentId, wording};

use super::chat::Chat;
use super::dialog::Dialog;
use super::list::Cursor;
use super::prelude::*;
use crate::app::talk::chat_line;

pub(in crate::app) struct Standings {
    id: TournamentId,
    about: Loading<Tournament>,
    heard: Duration,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Enter,
    StepOut,
    Move(isize),
    Watch(MatchId),
    Copy,
    Cancel,
    Chat,
    Back,
}

pub(super) fn step_out_key<A: Clone>(action: A) -> Binding<A> {
    Binding::new('x', "step out", action)
}

impl Standings {
    pub(in crate::app) fn new(id: TournamentId, context: &mut Context) -> Self {
        let page = Self {
            id,
            about: Loading::Waiting(String::new()),
            heard: context.now,
            cursor: Cursor::default(),
        };
        context.send(ClientMessage::FollowTournament(page.named()));
        page
    }

    fn named(&self) -> AboutTournament {
        AboutTournament { tournament: self.id }
    }

    fn open(&self) -> Option<&Tournament> {
        self.about.ready().filter(|about| about.state != TournamentState::Ended)
    }
}

fn is_in(about: &Tournament) -> bool {
    about.own.as_ref().is_some_and(|own| !own.out)
}

fn advice(about: &Tournament, context: &Context) -> Line<'static> {
    let line = match (about.state, &about.own) {
        (TournamentState::Ended, Some(own)) if !about.cancelled => {
            format!("Your place: {} of {}.", own.rank, about.player_count)
        }
        (TournamentState::Ended, _) => String::new(),
        _ if !is_in(about) => {
            return offer(context, Key::Enter, " Take part. You can come and go at any time.");
        }
        (TournamentState::Waiting, _) => {
            "You are in. Play alone or watch meanwhile: you will be called.".into()
        }
        (_, own) => format!(
            "You are in, at rank {}. Your next match comes when another is free.",
            own.as_ref().map_or(0, |own| own.rank)
        ),
    };
    Line::styled(line, palette::GOOD.bold())
}

fn row(standing: &Standing, about: &Tournament) -> String {
    let Standing { rank, name, points, played, program, .. } = standing;
    let (has_ended, name) =
        (about.state == TournamentState::Ended, name.clone() + wording::mark(*program));
    let notes = [
        (has_ended && !about.cancelled && *rank <= 3 && *points > 0, "★"),
        (!has_ended && standing.streak, "×2"),
        (!has_ended && standing.playing.is_some(), "playing"),
        (!has_ended && standing.out, "out"),
    ];
    let notes: Vec<_> =
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note).collect();
    format!(
        "{rank:>3}. {}{points:>4} points{played:>4} played  {}",
        paint::pad(&name, 34),
        notes.join(" ")
    )
}

impl Keyed for Standings {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let mut rows = Vec::new();
        if let Some(about) = self.open() {
            rows.push(match is_in(about) {
                true => step_out_key(Action::StepOut),
                false => Binding::new(Key::Enter, "take part", Action::Enter),
            });
            let from_chosen =
                about.standings.iter().skip(self.cursor.index).chain(&about.standings);
            let playing = from_chosen.into_iter().find_map(|standing| standing.playing);
            rows.extend(playing.map(|id| Binding::new('w', "watch", Action::Watch(id))));
            let own = context.session.player.as_ref();
            let may_cancel =
                own.is_some_and(|own| own.moderator || about.maker.as_ref() == Some(&own.name));
            rows.extend(may_cancel.then(|| Binding::new('z', "cancel it", Action::Cancel)));
        }
        rows.push(links::copy_key(Action::Copy));
        rows.push(Binding::new('/', "chat", Action::Chat));
        rows.push(Cursor::keys("choose", Action::Move).unhinted());
        rows.extend(back("hall", Action::Back));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Enter => context.send(ClientMessage::Enter(self.named())),
            Action::StepOut => context.send(ClientMessage::StepOut),
            Action::Move(by) => {
                self.cursor.step(by, self.about.ready().map_or(0, |it| it.standings.len()))
            }
            Action::Watch(match_id) => context.send(ClientMessage::Watch(AboutMatch { match_id })),
            Action::Copy => context.copy(self.link(context)),
            Action::Cancel => return Go::open(Dialog::cancel_tournament(self.named())),
            Action::Chat => return Go::open(Chat::new(context)),
            Action::Back => return Go::Home,
        }
        Go::Stay
    }
}

impl Page for Standings {
    fn title(&mut self, _: &Context) -> Option<String> {
        self.about.ready().map(|about| about.name.clone())
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Tournament(self.id))
    }

    fn link(&self, context: &Context) -> Option<String> {
        Some(context.shared_address().url(&format!("/tournaments/{}", self.id)))
    }

    fn click(&mut self, item: usize, _: &mut Context) -> Go {
        self.cursor.point_at(item);
        Go::Stay
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Tournament(about) if about.id == self.id => {
                (self.about, self.heard) = (Loading::Ready((**about).clone()), context.now)
            }
            ServerMessage::Error(error) if self.about.ready().is_none() => {
                self.about = Loading::Failed(error.message.clone())
            }
            ServerMessage::Welcome(_) => {
                context.send(ClientMessage::FollowTournament(self.named()))
            }
            ServerMessage::Chat(chat) => context.tell(chat_line(chat)),
            _ => {}
        }
        None
    }

    fn pass_time(&mut self, _: &mut Context) {
        if let Some(about) = self.about.ready() {
            self.cursor.follow(&about.standings, |standing| standing.name.clone());
        }
    }

    fn is_as_drawn(&self, _: &Context) -> bool {
        self.open().is_none()
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        self.open()
            .map(|_| self.heard + Duration::from_secs((context.now - self.heard).as_secs() + 1))
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = padded_panel(
            buffer,
            area,
            self.about.ready().map_or("Tournament", |about| &about.name),
        );
        let Some(about) = self.about.ready() else {
            return paint::prose(buffer, inside, self.about.excuse());
        };
        let programs = if about.programs { ", programs too" } else { "" };
        let head = [
            Line::from(vec![
                Span::styled(
                    summary::progress(about, context.now - self.heard),
                    palette::GOLD.bold(),
                ),
                format!(
                    " · {} · {} entered{programs}",
                    summary::title(&about.game, &about.mode),
                    about.player_count
                )
                .into(),
            ]),
            Line::styled(
                "A win is 2 points and a draw 1, doubled after two wins in a row.",
                palette::FAINT,
            ),
            advice(about, context),
            self.link(context).map(links::span).unwrap_or_default().into(),
        ];
        paint::prose(buffer, Rect { height: 5, ..inside }, head);
        let rows = Rect { y: inside.y + 5, height: inside.height - 5, ..inside };
        self.cursor.draw(&about.standings, rows, buffer, |standing| row(standing, about));
    }
}
