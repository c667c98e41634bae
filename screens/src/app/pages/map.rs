//! The nine villages, with the player's stars and best time at each. They open in order.

use tiltyard_protocol::client::AboutMatch;
use tiltyard_protocol::http::PlayerPage;
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::village::Conquest;

use super::prelude::*;
use crate::app::sieges::Partner;
use crate::games::{NINE, find, stars};
use tiltyard_protocol::{MatchId, TICK_RATE, escape};

const CARD: (u16, u16) = (22, 4);

pub(in crate::app) struct Map {
    player: Loading<PlayerPage>,
    /// Without one, the first that is not yet won.
    marked: Option<usize>,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Mark(usize),
    Play(Partner),
    Continue(MatchId),
    Movement,
    Split,
    Back,
}

/// The road runs right, then left, then right again.
fn spot(place: usize) -> (usize, usize) {
    (if place / 3 == 1 { 2 - place % 3 } else { place % 3 }, place / 3)
}

impl Map {
    pub(in crate::app) fn new(context: &mut Context) -> Self {
        let name = context.session.player.as_ref().map(|own| escape(&own.name)).unwrap_or_default();
        Self { player: Loading::start(format!("/api/v1/players/{name}"), context), marked: None }
    }

    fn best(&self, place: usize) -> Conquest {
        let mut all = self.player.ready().into_iter().flat_map(|player| &player.conquests);
        all.find(|it| usize::from(it.level) == place + 1).copied().unwrap_or_default()
    }

    fn is_open(&self, place: usize) -> bool {
        place == 0 || self.best(place - 1).stars >= 3 || self.best(place).stars > 0
    }

    fn marked(&self) -> usize {
        self.marked.or((0..NINE.len()).find(|&place| self.best(place).stars < 3)).unwrap_or(0)
    }

    fn ways(&self, context: &Context) -> Vec<Binding<Action>> {
        let is_level = |it: &&Parked| it.slot.as_deref() == Some("level");
        let saved = context.session.parked.iter().find(is_level);
        let ways = [
            Binding::new(Key::Enter, "Play alone", Action::Play(Partner::Nobody)),
            Binding::new('i', "Invite a friend", Action::Play(Partner::Friend)),
            Binding::new('b', "Beside the bot", Action::Play(Partner::Bot(context.bot))),
        ];
        let ways = ways.into_iter().filter(|_| self.is_open(self.marked()));
        ways.chain(
            saved.map(|it| Binding::new('c', "Continue your save", Action::Continue(it.match_id))),
        )
        .collect()
    }

    fn draw_card(&self, place: usize, area: Rect, buffer: &mut Buffer) {
        let (column, row) = spot(place);
        let card =
            Rect::new(area.x + 3 + 26 * column as u16, area.y + 5 * row as u16, CARD.0, CARD.1);
        let (best, is_open) = (self.best(place), self.is_open(place));
        let style = match () {
            () if place == self.marked() => palette::GOLD.patch(palette::SELECTED),
            () if is_open => palette::STRONG,
            () => palette::FAINT,
        };
        let inside = paint::panel(buffer, card, "");
        paint::put(
            buffer,
            inside,
            0,
            0,
            Span::styled(paint::pad(&format!(" {} {}", place + 1, NINE[place].0), 20), style),
        );
        let time =
            best.seconds.map(|it| format!("  best {}", paint::clock(it.saturating_mul(TICK_RATE))));
        let line = match is_open {
            true => stars(best.stars).into_iter().chain(time.map(Span::raw)).collect(),
            false => Line::styled("closed", palette::FAINT),
        };
        paint::put(buffer, inside, 3, 1, line);
        buffer.set_style(card, Target::Item(place as u16).style());
        let road = if best.stars >= 3 { palette::GOLD } else { palette::FAINT };
        let (x, y, text) = match (place, row) {
            (8, _) => return,
            (2 | 5, _) => (CARD.0 as i32 / 2, CARD.1.into(), "▼"),
            (_, 1) => (-4, 1, "◄───"),
            _ => (CARD.0.into(), 1, "───►"),
        };
        paint::put(
            buffer,
            area,
            i32::from(card.x - area.x) + x,
            i32::from(card.y - area.y) + y,
            Span::styled(text, road),
        );
    }
}

impl Keyed for Map {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let (marked, (x, y)) = (self.marked(), spot(self.marked()));
        let beside = [
            (Arrow::Up, x, y.wrapping_sub(1)),
            (Arrow::Left, x.wrapping_sub(1), y),
            (Arrow::Down, x, y + 1),
            (Arrow::Right, x + 1, y),
        ];
        let beside = beside.map(|(key, x, y)| {
            (key, (0..NINE.len()).find(|&it| spot(it) == (x, y)).unwrap_or(marked))
        });
        let shown = self.ways(context).into_iter().chain([
            Binding::group(('1'..='9').zip((0..).map(Action::Mark)), "village").with_buttons(&[]),
            Binding::new('m', "troops", Action::Movement),
            Binding::new('s', "army for two", Action::Split),
        ]);
        let arrows = Binding::group(beside, "village").map(Action::Mark);
        [arrows]
            .into_iter()
            .chain(shown.map(Binding::unhinted))
            .chain(back("hall", Action::Back))
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Mark(place) => self.marked = Some(place),
            Action::Play(partner) => context.besiege(self.marked() as u8 + 1, partner),
            Action::Continue(match_id) => {
                context.came_from = Some(Destination::Map);
                context.send(ClientMessage::Resume(AboutMatch { match_id }));
            }
            Action::Movement => context.breaks_walls ^= true,
            Action::Split => context.splits_army ^= true,
            Action::Back => {
                context.came_from = None;
                return Go::Back;
            }
        }
        Go::Stay
    }
}

impl Page for Map {
    fn guide(&self) -> &'static [&'static str] {
        find("siege", "campaign").map_or(&[], |entry| entry.listing.guide)
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Map)
    }

    fn click(&mut self, item: usize, _: &mut Context) -> Go {
        self.marked = Some(item % NINE.len());
        Go::Stay
    }

    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.player.take(path, result).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 23);
        let won: u32 = (0..NINE.len()).map(|place| u32::from(self.best(place).stars)).sum();
        let title = Line::styled(format!("The nine villages: {won} of 27 stars"), palette::STRONG);
        paint::put_centred(buffer, area, 0, self.player.excuse().unwrap_or(title));
        (0..NINE.len()).for_each(|place| {
            self.draw_card(place, Rect { y: area.y + 1, height: 15, ..area }, buffer)
        });

        let marked = self.marked();
        let inside =
            padded_panel(buffer, Rect { y: area.y + 15, height: 8, ..area }, NINE[marked].0);
        let closed = format!("Win village {marked} to open it.");
        paint::put(
            buffer,
            inside,
            0,
            0,
            if self.is_open(marked) { NINE[marked].1 } else { &closed },
        );
        let ways = self.ways(context).into_iter().filter_map(|row| {
            Some(offer(context, row.keys.first()?.0, format!(" {}   ", row.label)))
        });
        paint::put(buffer, inside, 0, 2, Line::from_iter(ways.flatten()));
        let movement = if context.breaks_walls { "break through walls" } else { "go round walls" };
        paint::put(buffer, inside, 0, 4, offer(context, 'm', format!(" Troops {movement}")));
        let army =
            if context.splits_army { "have half of the army each" } else { "share one army" };
        paint::put(buffer, inside, 0, 5, offer(context, 's', format!(" Two players {army}")));
    }
}
