//! One tournament, live.

use tiltyard_protocol::client::AboutTournament;
use tiltyard_protocol::tournament::{Format, Standing, Tournament, TournamentState};
use tiltyard_protocol::{TournamentId, wording};

use super::{bracket, cross_table};
use crate::play::summary;
use crate::ui::chat::chat_line;
use crate::ui::prelude::*;

pub(crate) struct Standings {
    id: TournamentId,
    about: Loading<Tournament>,
    heard: Duration,
    cursor: Cursor,
}

impl Standings {
    pub(crate) fn new(id: TournamentId, context: &mut Context) -> Self {
        context.send(ClientMessage::FollowTournament(AboutTournament { tournament: id }));
        Self { id, about: Loading::Waiting, heard: context.now, cursor: Cursor::default() }
    }

    fn ask_to_cancel(&mut self, _: &mut Context) -> Go {
        let (about, text) = (self.named(), "It ends for everyone, with no podium.");
        Dialog::confirm("Cancel the tournament?", text, "Cancel it", move |context| {
            context.send(ClientMessage::CancelTournament(about.clone()))
        })
    }

    fn named(&self) -> AboutTournament {
        AboutTournament { tournament: self.id }
    }

    fn unless_ended(&self) -> Option<&Tournament> {
        self.about.ready().filter(|about| about.state != TournamentState::Ended)
    }

    fn link(&self, context: &Context) -> String {
        context.site.link(&format!("/tournaments/{}", self.id))
    }
}

fn is_in(about: &Tournament) -> bool {
    about.own.as_ref().is_some_and(|own| !own.out)
}

fn may_enter(about: &Tournament) -> bool {
    about.own.as_ref().map_or(!about.closed, |own| own.out && !own.eliminated)
}

fn advice(about: &Tournament, context: &Context) -> Line<'static> {
    let line = match (about.state, &about.own) {
        (state, Some(own))
            if !about.cancelled && (state == TournamentState::Ended || own.eliminated) =>
        {
            format!("Your place: {} of {}.", own.rank, about.player_count)
        }
        (TournamentState::Ended, _) => String::new(),
        _ if may_enter(about) => {
            let terms = match about.format {
                Format::Timed => "You can come and go at any time.",
                _ => "Be here when your match is due.",
            };
            return context.look.key_line(Key::Enter, format!(" Take part. {terms}"));
        }
        _ if !is_in(about) => return "Its entries are closed. You can watch.".into(),
        (TournamentState::Waiting, _) => {
            "You are in. Play alone or watch meanwhile: you will be called.".into()
        }
        _ if let Some(next) = &about.up_next => next.clone(),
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
        (about.has_place(standing), "★"),
        (!has_ended && standing.streak, "×2"),
        (!has_ended && standing.playing.is_some(), "playing"),
        (about.state == TournamentState::Running && standing.out, "out"),
    ];
    let notes: Vec<_> =
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note).collect();
    format!(
        "{rank:>3}. {}{points:>4} points{played:>4} played  {}",
        paint::pad(&name, 34),
        notes.join(" ")
    )
}

impl Page for Standings {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        if let Some(about) = self.unless_ended() {
            let enter = ClientMessage::Enter(self.named());
            if is_in(about) {
                keys.on('x', "step out", |_, context| context.send(ClientMessage::StepOut));
            } else if may_enter(about) {
                keys.on(Key::Enter, "take part", |_, context| context.send(enter));
            }
            let mut from_chosen =
                about.standings.iter().skip(self.cursor.index).chain(&about.standings);
            if let Some(id) = from_chosen.find_map(|standing| standing.playing) {
                keys.on('w', "watch", move |_, context| context.watch(id));
            }
            if context.account.is_moderator()
                || about.maker.as_deref() == Some(context.account.name())
            {
                keys.on('z', "cancel it", Self::ask_to_cancel);
            }
        }
        if let Some(next) = self.about.ready().and_then(|about| about.next) {
            keys.on('n', "the next one", move |_, it| Go::Replace(Box::new(Self::new(next, it))));
        }
        keys.offers([copy_offer(self.link(context))]);
        keys.chat(context);
        let count = self.about.ready().map_or(0, |about| about.standings.len());
        keys.row(Cursor::keys("choose"), move |page, by, _| page.cursor.step(by, count)).unhinted();
        keys.way_out("hall", |_, _| Go::Home);
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        self.about.ready().map(|about| about.name.clone())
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

    fn counts_from(&self, _: &Context) -> Option<Duration> {
        self.unless_ended().map(|_| self.heard)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let title = self.about.ready().map_or("Tournament", |about| &about.name);
        let inside = paint::padded_panel(buffer, area, title);
        let Some(about) = self.about.ready() else {
            return paint::prose(buffer, inside, self.about.placeholder());
        };
        let programs = if about.programs { ", programs too" } else { "" };
        let progress = summary::progress(about, context.now - self.heard);
        let game = summary::title(&about.game, &about.mode);
        let (format, count) = (about.format.title(), about.player_count);
        let facts = format!(" · {format} · {game} · {count} entered{programs}");
        let head = [
            Line::from(vec![Span::styled(progress, palette::GOLD.bold()), facts.into()]),
            Line::styled(about.format.rules(), palette::FAINT),
            advice(about, context),
            link_span(self.link(context)).into(),
        ];
        paint::prose(buffer, Rect { height: 5, ..inside }, head);
        if let Some(when) = about.schedule() {
            paint::footnote(buffer, area, when.into());
        }
        let rows = paint::below(inside, 5);
        if cross_table::fits(about, rows) {
            cross_table::draw(about, &mut self.cursor, rows, buffer);
        } else if about.format != Format::Knockout || !bracket::draw(about, rows, buffer) {
            self.cursor.draw(&about.standings, rows, buffer, |standing| row(standing, about));
        }
    }
}
