//! The villages that can be raided, beside the raids on the player's own.

use ratatui::layout::{Constraint, Layout};
use tiltyard_protocol::village::{Listing, Raid, Village, Villages};

use super::editor::Editor;
use super::leaderboards::Leaderboards;
use super::list::Cursor;
use super::opening::Opening;
use super::prelude::*;
use super::scouting::Scouting;
use crate::games::GAMES;
use tiltyard_protocol::{MatchId, escape};

pub(in crate::app) struct Raids {
    villages: Loading<Villages>,
    own: Loading<Village>,
    cursors: [Cursor; 2],
    on_own: bool,
    /// The latest so many are marked.
    news: usize,
}

#[derive(Clone)]
pub(in crate::app) enum Action {
    Step(isize),
    Switch,
    Raid(Option<String>),
    Watch(MatchId),
    Edit,
    Boards,
    Copy,
    Back,
}

/// A click on the right list has its row after this many.
const OWN_ITEMS: usize = 1000;

fn own_name(context: &Context) -> &str {
    context.session.player.as_ref().map_or("", |own| &own.name)
}

impl Raids {
    pub(in crate::app) fn new(context: &mut Context) -> Self {
        let news = context.session.new_raids.take().unwrap_or(0) as usize;
        context.send(ClientMessage::SeeRaids);
        Self {
            villages: Loading::start("/api/v1/villages".into(), context),
            own: Loading::start(format!("/api/v1/villages/{}", escape(own_name(context))), context),
            cursors: [Cursor::default(), Cursor::numbered_from(OWN_ITEMS)],
            on_own: news > 0,
            news,
        }
    }

    fn others(&self, context: &Context) -> Vec<&Listing> {
        let all = self.villages.ready().into_iter().flat_map(|list| &list.villages);
        all.filter(|village| village.owner != own_name(context)).collect()
    }

    fn raids(&self) -> &[Raid] {
        self.own.ready().map_or(&[], |own| &own.raids)
    }

    fn draw_villages(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "Villages to raid");
        paint::put_right(buffer, inside, 0, Span::styled("raids  lost ", palette::FAINT));
        let rows = Rect { y: inside.y + 1, height: inside.height - 1, ..inside };
        paint::prose(buffer, rows, self.villages.excuse());
        let others = self.others(context).into_iter().map(|it| {
            let lost = f64::from(it.stars_lost) / f64::from(it.raid_count.max(1));
            let lost = if it.raid_count > 0 { format!("{lost:.1}★") } else { "–".into() };
            format!(
                "{} {}{:>5} {lost:>5}",
                paint::pad(&it.name, 16),
                paint::pad(&it.owner, 13),
                it.raid_count
            )
        });
        let others: Vec<_> = others.collect();
        self.cursors[0].is_hidden = self.on_own;
        self.cursors[0].draw(&others, rows, buffer, String::clone);
    }

    fn draw_own(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Some(own) = self.own.ready() else {
            let inside = padded_panel(buffer, area, "Your village");
            let none = [
                "You have not published one.".into(),
                Line::default(),
                offer(context, 'e', " opens the editor."),
            ];
            return paint::prose(
                buffer,
                inside,
                none.into_iter().filter(|_| matches!(self.own, Loading::Failed(_))),
            );
        };
        let Listing { name, raid_count, stars_lost, .. } = &own.listing;
        let inside = paint::panel(buffer, area, format!("Your {}", paint::fit(name, 24)));
        let record = format!(
            "On record: {}, {}",
            paint::count(*raid_count, "raid"),
            paint::count(*stars_lost, "star")
        );
        paint::put(buffer, inside, 1, 0, Span::styled(record, palette::FAINT));
        let raids = own.raids.iter().enumerate().map(|(place, raid)| {
            let stars = usize::from(raid.stars.min(3));
            let news = if place < self.news { "new" } else { "" };
            format!(
                "{} {}{} {news}",
                paint::pad(&raid.attacker, 20),
                "★".repeat(stars),
                "☆".repeat(3 - stars)
            )
        });
        let rows = Rect { y: inside.y + 1, height: inside.height - 1, ..inside };
        self.cursors[1].is_hidden = !self.on_own;
        self.cursors[1].draw(&raids.collect::<Vec<_>>(), rows, buffer, String::clone);
    }
}

impl Keyed for Raids {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let village =
            self.others(context).get(self.cursors[0].index).copied().filter(|_| !self.on_own);
        let raid = self.raids().get(self.cursors[1].index).filter(|_| self.on_own);
        let side = if self.on_own { "villages" } else { "your raids" };
        let rows = [
            village
                .map(|it| Binding::new(Key::Enter, "look", Action::Raid(Some(it.owner.clone())))),
            raid.and_then(|it| it.replay)
                .map(|id| Binding::new(Key::Enter, "watch", Action::Watch(id))),
            raid.map(|it| Binding::new('r', "revenge", Action::Raid(Some(it.attacker.clone())))),
            Some(Binding::new('e', "edit yours", Action::Edit)),
            Some(Binding::new(Key::Tab, side, Action::Switch))
                .filter(|_| self.on_own || !self.raids().is_empty()),
            Some(Binding::new('m', "match me", Action::Raid(None))),
            Some(Binding::new('l', "boards", Action::Boards)),
            self.link(context).map(|_| links::copy_key(Action::Copy)),
            Some(Cursor::keys("choose", Action::Step).unhinted()),
        ];
        rows.into_iter().flatten().chain(back("hall", Action::Back)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Step(by) => self.cursors[usize::from(self.on_own)].step(by, usize::MAX),
            Action::Switch => self.on_own ^= true,
            Action::Raid(Some(owner)) => return Go::open(Scouting::new(&owner, context)),
            Action::Raid(None) => context.raid(None),
            Action::Watch(id) => return Go::open(Opening::new(id, context)),
            Action::Edit => {
                context.came_from = Some(Destination::Raids);
                return Go::Become(Box::new(Editor::new(context)));
            }
            Action::Boards => {
                let game = GAMES.iter().position(|entry| entry.listing.mode == "raid");
                return Go::open(Leaderboards::new(game.unwrap_or(0), context));
            }
            Action::Copy => context.copy(self.link(context)),
            Action::Back => {
                context.came_from = None;
                return Go::Back;
            }
        }
        Go::Stay
    }
}

impl Page for Raids {
    fn guide(&self) -> &'static [&'static str] {
        &[
            "A raid is a siege of one village, whose owner need",
            "not be here. Leaving one is a loss, with no stars.",
            "",
            "The raider gains the stars taken, and the owner",
            "those that were kept. One raid a day counts for each",
            "pair, once the raider has won village 3, Cinderhold.",
        ]
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Raids)
    }

    fn link(&self, context: &Context) -> Option<String> {
        let path = format!("/villages/{}", escape(&self.own.ready()?.listing.owner));
        Some(context.shared_address().url(&path))
    }

    fn click(&mut self, item: usize, _: &mut Context) -> Go {
        self.on_own = item >= OWN_ITEMS;
        self.cursors[usize::from(self.on_own)].index = item % OWN_ITEMS;
        Go::Stay
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.villages.take(path, result).or_else(|| self.own.take(path, result)).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 40);
        let [lists, note] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let [left, right] =
            Layout::horizontal([Constraint::Length(46), Constraint::Fill(1)]).areas(lists);
        self.draw_villages(context, left, buffer);
        self.draw_own(context, right, buffer);
        let rule = "One raid a day counts against each player, once you have won village 3.";
        paint::put_centred(buffer, note, 0, Span::styled(rule, palette::FAINT));
    }
}
