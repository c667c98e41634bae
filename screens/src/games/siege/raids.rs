//! The villages that can be raided, beside the raids on the player's own.

use tiltyard_protocol::siege::listings::RAID;
use tiltyard_protocol::village::{self, Raid, Village, Villages};

use super::editor::Editor;
use super::scouting::{Scouting, village_of};
use super::start;
use crate::games::unseen::News;
use crate::ui::prelude::*;

pub(super) struct Raids {
    villages: Query<Villages>,
    own: Query<Village>,
    lists: TwoLists,
    /// The latest so many are marked.
    news: usize,
}

fn scout(key: impl Into<Key>, label: &'static str, owner: &str) -> Offer {
    let owner = owner.to_owned();
    offer(key, label, move |context| Go::open(Scouting(village_of(&owner, context))))
}

impl Raids {
    pub(super) fn new(context: &mut Context) -> Self {
        let (news, own) = (Self::see(context), context.account.name().to_owned());
        Self {
            villages: Query::new("/api/v1/villages".into(), context),
            own: village_of(&own, context),
            lists: TwoLists::new(news > 0),
            news,
        }
    }

    fn others(&self, context: &Context) -> Vec<village::ListedVillage> {
        let all = self.villages.ready().into_iter().flat_map(|list| &list.villages);
        all.filter(|village| village.owner != context.account.name()).cloned().collect()
    }

    fn raids(&self) -> &[Raid] {
        self.own.ready().map_or(&[], |own| &own.raids)
    }

    fn draw_villages(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "Villages to raid");
        paint::put_right(buffer, inside, 0, Span::styled("raids  lost ", palette::FAINT));
        let (rows, others) = (paint::below(inside, 1), self.others(context));
        paint::prose(buffer, rows, self.villages.placeholder());
        self.lists.others.draw(&others, rows, buffer, |it| {
            let lost = f64::from(it.stars_lost) / f64::from(it.raid_count.max(1));
            let lost = if it.raid_count > 0 { format!("{lost:.1}★") } else { "–".into() };
            let (name, owner) = (paint::pad(&it.name, 16), paint::pad(&it.owner, 13));
            format!("{name} {owner}{:>5} {lost:>5}", it.raid_count)
        });
    }

    fn draw_own(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Some(own) = self.own.ready() else {
            let inside = paint::padded_panel(buffer, area, "Your village");
            let editor = context.look.key_line('e', " opens the editor.");
            let lines = self.own.placeholder().into_iter().chain([Line::default(), editor]);
            return paint::prose(buffer, inside, lines);
        };
        let village::ListedVillage { name, raid_count, stars_lost, .. } = &own.listing;
        let inside = paint::panel(buffer, area, format!("Your {}", paint::fit(name, 24)));
        let (raids, stars) = (paint::count(*raid_count, "raid"), paint::count(*stars_lost, "star"));
        let record = format!("On record: {raids}, {stars}");
        paint::put(buffer, inside, 1, 0, Span::styled(record, palette::FAINT));
        let raids = own.raids.iter().enumerate().map(|(place, raid)| {
            let stars = usize::from(raid.stars.min(3));
            let news = if place < self.news { "new" } else { "" };
            let (taken, kept) = ("★".repeat(stars), "☆".repeat(3 - stars));
            format!("{} {taken}{kept} {news}", paint::pad(&raid.attacker, 20))
        });
        let rows = paint::below(inside, 1);
        self.lists.own.draw(&raids.collect::<Vec<_>>(), rows, buffer, String::clone);
    }

    fn link(&self, context: &Context) -> Option<String> {
        let path = format!("/villages/{}", escape(&self.own.ready()?.listing.owner));
        Some(context.site.link(&path))
    }
}

impl News for Raids {
    const SEEN: ClientMessage = ClientMessage::SeeRaids;

    fn recount(message: &ServerMessage, count: u32) -> Option<u32> {
        match message {
            ServerMessage::Welcome(welcome) => Some(welcome.new_raids.unwrap_or(0)),
            ServerMessage::Raided => Some(count.saturating_add(1)),
            _ => None,
        }
    }
}

impl Page for Raids {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let others = self.others(context);
        if !self.lists.on_own() {
            keys.offers(
                self.lists.others.chosen(&others).map(|it| scout(Key::Enter, "look", &it.owner)),
            );
        } else if let Some(raid) = self.lists.own.chosen(self.raids()) {
            if let Some(replay) = raid.replay.map(Destination::Replay) {
                keys.on(Key::Enter, "watch", |_, _| Go::To(Route::Place(replay)));
            }
            keys.offers([scout('r', "revenge", &raid.attacker)]);
        }
        keys.on('e', "edit yours", |_, context| {
            context.navigation.set_way_back(Some(Destination::Raids));
            Go::open(Editor::new(context)).in_place()
        });
        if self.lists.on_own() || !self.raids().is_empty() {
            let other_side = if self.lists.on_own() { "villages" } else { "your raids" };
            keys.on(Key::Tab, other_side, |page, _| page.lists.swap());
        }
        keys.on('m', "match me", |_, context| start::raid(None, context));
        keys.on('l', "boards", |_, _| Go::To(Route::Leaderboards(&RAID)));
        keys.offers(self.link(context).map(copy_offer));
        let (others_count, own_count) = (others.len(), self.raids().len());
        keys.row(Cursor::keys("choose").unhinted(), move |page, by, _| {
            page.lists.step(by, others_count, own_count)
        });
        keys.way_out("hall", |_, context| {
            context.navigation.set_way_back(None);
            Go::Back
        });
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.villages, &mut self.own]
    }

    fn pass_time(&mut self, context: &mut Context) {
        if Self::unseen(context) > 0 {
            self.news += Self::see(context);
            self.own.refresh(context);
        }
        self.lists.others.follow(&self.others(context), |village| village.owner.clone());
        if let Some(own) = self.own.ready().filter(|_| self.lists.on_own()) {
            self.lists.own.follow(&own.raids, |raid| raid.at.to_string());
        }
    }

    fn guide(&self) -> &'static [&'static str] {
        &[
            "A raid is a siege of one village, whose owner need",
            "not be here. Once you have chosen a hero, leaving",
            "is a loss, with no stars.",
            "",
            "The raider gains the stars taken, and the owner",
            "those that were kept. One raid a day counts for each",
            "pair, once the raider has won village 3, Cinderhold.",
        ]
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
