//! The ghosts that can be fought, beside the fights of the player's own.

use tiltyard_protocol::Object;
use tiltyard_protocol::arena::listings::CHAMPIONS;
use tiltyard_protocol::client::{Create, SetGhost};
use tiltyard_protocol::http::{ChampionCard, ChampionPage, Champions, GhostFight, PlayerPage};

use super::card;
use crate::games::unseen::News;
use crate::ui::prelude::*;

pub(super) fn fight(key: impl Into<Key>, label: &'static str, owner: &str) -> Offer {
    let options = Some(Object::from_iter([("ghost".to_owned(), owner.into())]));
    let create = Create { options, ..Create::of(&CHAMPIONS) };
    offer(key, label, move |context| context.send(ClientMessage::Create(create.clone())))
}

pub(super) struct Ghosts {
    all: Query<Champions>,
    own: Query<PlayerPage>,
    lists: TwoLists,
    /// The latest so many fights are marked.
    news: usize,
}

impl Ghosts {
    pub(super) fn new(on_own: bool, context: &mut Context) -> Self {
        let own = player_path(context.account.name());
        Self {
            all: Query::new("/api/v1/champions".into(), context),
            own: Query::new(own, context),
            lists: TwoLists::new(on_own),
            news: 0,
        }
    }

    fn others(&self, context: &Context) -> Vec<ChampionCard> {
        let all = self.all.ready().into_iter().flat_map(|list| &list.champions);
        all.filter(|card| card.owner != context.account.name()).cloned().collect()
    }

    fn champion(&self) -> Option<&ChampionPage> {
        self.own.ready()?.champion.as_ref()
    }

    fn fights(&self) -> &[GhostFight] {
        self.champion().map_or(&[], |champion| &champion.fights)
    }

    fn card(&self, context: &Context, width: u16) -> Vec<Line<'static>> {
        let (others, look) = (self.others(context), &context.look);
        match (self.lists.on_own(), self.champion(), self.lists.others.chosen(&others)) {
            (true, Some(own), _) => card::rows(&own.card, card::story(own), look, width),
            (_, _, Some(other)) => card::rows(other, [other.fate.clone().into()], look, width),
            _ => Vec::new(),
        }
    }

    fn draw_fights(&mut self, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "Your ghost's fights");
        let none = match self.champion() {
            None => {
                "The hero of your best quest will be your champion. Until then you fight as a squire."
            }
            Some(_) => "Nobody has fought it yet.",
        };
        let none = self.own.placeholder().or(self.fights().is_empty().then(|| none.into()));
        paint::prose(buffer, inside.inner(Margin::new(1, 0)), none);
        let row = |(place, fight): (usize, &GhostFight)| {
            let verb = if fight.ghost_won { "Beat" } else { "Lost to" };
            let floor = fight.floor.map(|floor| format!(", floor {floor}")).unwrap_or_default();
            let news = if place < self.news { "  new" } else { "" };
            format!("{verb} {}{floor}{news}", paint::fit(&fight.challenger, 14))
        };
        let rows = Vec::from_iter(self.fights().iter().enumerate().map(row));
        self.lists.own.draw(&rows, inside, buffer, String::clone);
    }
}

impl News for Ghosts {
    const SEEN: ClientMessage = ClientMessage::SeeGhostFights;

    fn recount(message: &ServerMessage, count: u32) -> Option<u32> {
        match message {
            ServerMessage::Welcome(welcome) => Some(welcome.new_ghost_fights.unwrap_or(0)),
            ServerMessage::GhostFought => Some(count.saturating_add(1)),
            _ => None,
        }
    }
}

impl Page for Ghosts {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let others = self.others(context);
        if !self.lists.on_own() {
            let chosen = self.lists.others.chosen(&others);
            keys.offers(chosen.map(|card| fight(Key::Enter, "fight", &card.owner)));
        } else if let Some(past) = self.lists.own.chosen(self.fights()) {
            if let Some(replay) = past.replay.map(Destination::Replay) {
                keys.on(Key::Enter, "watch", |_, _| Go::To(Route::Place(replay)));
            }
            keys.offers([
                fight('f', "revenge", &past.challenger),
                challenge_offer(Some(&past.challenger), CHAMPIONS.mode),
            ]);
        }
        if let Some(withheld) =
            self.champion().filter(|_| self.lists.on_own()).map(|it| !it.withheld)
        {
            let label = if withheld { "withhold" } else { "set free" };
            keys.on('h', label, move |_, it| {
                it.send(ClientMessage::SetGhost(SetGhost { withheld }))
            });
        }
        let other_side = if self.lists.on_own() { "ghosts" } else { "your ghost" };
        keys.on(Key::Tab, other_side, |page, _| page.lists.swap());
        let (others_count, own_count) = (others.len(), self.fights().len());
        keys.row(Cursor::keys("choose").unhinted(), move |page, by, _| {
            page.lists.step(by, others_count, own_count)
        });
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.all, &mut self.own]
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        if matches!(message, ServerMessage::GhostSet(_) | ServerMessage::GhostFought) {
            self.own.refresh(context);
        }
        None
    }

    fn pass_time(&mut self, context: &mut Context) {
        if Self::unseen(context) > 0 {
            self.news += Self::see(context);
        }
        self.lists.others.follow(&self.others(context), |card| card.owner.clone());
        if let Some(own) = self.own.ready().and_then(|page| page.champion.as_ref()) {
            self.lists.own.follow(&own.fights, |fight| fight.at.to_string());
        }
    }

    fn guide(&self) -> &'static [&'static str] {
        CHAMPIONS.guide
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        use Constraint::{Fill, Length};
        let area = paint::centred(area, if area.height < 36 { 100 } else { 150 }, 46);
        let card = self.card(context, area.width);
        let fewest = if area.width > 110 { 25 } else { 13 };
        let rows = (card.len() as u16).min(area.height.saturating_sub(5)).max(fewest);
        let [top, lists] = Layout::vertical([Length(rows), Fill(1)]).areas(area);
        paint::put_rows(buffer, top, card);
        let [left, right] = Layout::horizontal([Fill(1); 2]).areas(lists);
        let (inside, others) =
            (paint::panel(buffer, left, "Ghosts to fight"), self.others(context));
        paint::prose(buffer, inside, self.all.placeholder());
        self.lists.others.draw(&others, inside, buffer, |card| {
            let room = usize::from(inside.width - 12) / 2;
            let (owner, name) =
                (paint::pad(&card.owner, room - 2), paint::pad(&card.name, room + 2));
            format!("{owner} {name} {}", paint::count(card.boons.len() as i64, "boon"))
        });
        self.draw_fights(right, buffer);
    }
}
