//! The nine villages, with the player's stars and best time at each. They open in order.

use tiltyard_protocol::TICK_RATE;
use tiltyard_protocol::http::PlayerPage;
use tiltyard_protocol::siege::listings::{CAMPAIGN, NINE};
use tiltyard_protocol::village::Conquest;

use super::battle::painted::GRASS;
use super::battle::stars;
use super::start::{self, MOVEMENT, Partner, SPLIT_ARMY};
use crate::games::art::{Pen, Picture, ink, scatter, sprite};
use crate::ui::prelude::*;

const CARD: (u16, u16) = (22, 4);
/// The rows for a card with its village over it.
const PICTURED_ROWS: u16 = 12;

pub(super) struct Map {
    player: Query<PlayerPage>,
    /// Without one, the first that is not yet won.
    marked: Option<usize>,
}

/// The road runs right, then left, then right again.
fn spot(place: usize) -> (usize, usize) {
    (if place / 3 == 1 { 2 - place % 3 } else { place % 3 }, place / 3)
}

/// At the foot of its ninth of `area`, which leaves any spare rows for a picture of the village.
fn card(place: usize, area: Rect) -> Rect {
    let ((column, row), width, height) = (spot(place), area.width / 3, area.height / 3);
    let x = area.x + width * column as u16 + (width - CARD.0) / 2 + 1;
    Rect::new(x, area.y + height * (row as u16 + 1) - CARD.1 - 1, CARD.0, CARD.1)
}

impl Map {
    pub(super) fn new(context: &mut Context) -> Self {
        let path = player_path(context.account.name());
        Self { player: Query::new(path, context), marked: None }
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

    fn ways(&self, context: &Context) -> Vec<Offer> {
        let level = self.marked() as u8 + 1;
        let play = |key, label, partner| {
            offer(key, label, move |context| start::besiege(level, partner, context))
        };
        let mut ways = vec![
            play(Key::Enter, "Play alone", Partner::Nobody),
            play('i'.into(), "Invite a friend", Partner::Friend),
            play('b'.into(), "Beside the bot", Partner::Bot(context.choices.bot())),
        ];
        ways.retain(|_| self.is_open(self.marked()));
        let saved = context.account.parked().iter().find(|it| it.slot.as_deref() == Some("level"));
        ways.extend(saved.map(|saved| saved.match_id).map(|id| {
            offer('c', "Continue your save", move |context| {
                context.navigation.set_way_back(Some(Destination::Map));
                context.resume(id);
            })
        }));
        ways
    }

    /// Each village has more to it than the last. One that is closed is only a shadow.
    fn draw_land(&self, look: &Look, area: Rect, buffer: &mut Buffer) {
        const BUILDINGS: [(&str, i32); 5] = [
            ("hut", -11),
            ("cannon", 11),
            ("wizard_tower", -19),
            ("wizard_tower", 19),
            ("hut", -26),
        ];
        let mut picture = Picture::new(Rect { height: area.height - 1, ..area }, 1);
        if look.has_pictures() {
            picture.fill((0, 0), (picture.width, picture.height), GRASS);
            for tuft in 0..picture.width * picture.height / 60 {
                let [x, y] = [0, 1].map(|axis| scatter(tuft, axis) as i32);
                picture.dot((x % picture.width, y % picture.height), ink(b'g'));
            }
        }
        for place in 0..NINE.len() {
            let card = card(place, area);
            let (x, y) = (i32::from(card.x - area.x + CARD.0 / 2), 2 * i32::from(card.y - area.y));
            let pen = Pen { tint: (!self.is_open(place)).then(|| ink(b'K')), ..Pen::default() };
            for (name, dx) in BUILDINGS.into_iter().take(1 + place / 2).chain([("town_hall", 0)]) {
                picture.stand(sprite(&format!("tiny.{name}")), (x + dx, y), pen);
            }
        }
        picture.show(look, buffer);
    }

    fn draw_card(&self, place: usize, area: Rect, buffer: &mut Buffer) {
        let (card, row) = (card(place, area), spot(place).1);
        let (best, is_open) = (self.best(place), self.is_open(place));
        let style = match () {
            () if place == self.marked() => palette::GOLD.patch(palette::SELECTED),
            () if is_open => palette::STRONG,
            () => palette::FAINT,
        };
        let inside = paint::panel(buffer, card, "");
        let name = paint::pad(&format!(" {} {}", place + 1, NINE[place].0), 20);
        paint::put(buffer, inside, 0, 0, Span::styled(name, style));
        let time =
            best.seconds.map(|it| format!("  best {}", paint::clock(it.saturating_mul(TICK_RATE))));
        let line = match is_open {
            true => stars(best.stars).into_iter().chain(time.map(Span::raw)).collect(),
            false => Line::styled("closed", palette::FAINT),
        };
        paint::put(buffer, inside, 3, 1, line);
        let road = if best.stars >= 3 { palette::GOLD } else { palette::FAINT };
        let way = "─".repeat(usize::from(area.width / 3 - CARD.0).saturating_sub(1));
        let (x, y, text) = match (place, row) {
            (8, _) => return,
            (2 | 5, _) => (CARD.0 as i32 - 3, CARD.1.into(), "▼".to_owned()),
            (_, 1) => (-1 - way.chars().count() as i32, 1, format!("◄{way}")),
            _ => (CARD.0.into(), 1, format!("{way}►")),
        };
        let (left, top) = (i32::from(card.x - area.x), i32::from(card.y - area.y));
        paint::stamp(buffer, area, left + x, top + y, &text, road);
    }
}

impl Page for Map {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        let (marked, (x, y)) = (self.marked(), spot(self.marked()));
        let at = |x, y| (0..NINE.len()).find(|&it| spot(it) == (x, y)).unwrap_or(marked);
        let beside = [
            (Arrow::Up, at(x, y.wrapping_sub(1))),
            (Arrow::Left, at(x.wrapping_sub(1), y)),
            (Arrow::Down, at(x, y + 1)),
            (Arrow::Right, at(x + 1, y)),
        ];
        let mark = |page: &mut Self, place, _: &mut Context| page.marked = Some(place);
        keys.row(Binding::group(beside, "village"), mark).listed(self.ways(context));
        let numbers = Binding::group(('1'..='9').zip(0..NINE.len()), "village");
        keys.row(numbers, mark).unhinted();
        let other = start::movement(context) + 1;
        keys.listed([
            offer('m', "troops", move |it| it.choices.set_variant(&CAMPAIGN, MOVEMENT, other)),
            offer('s', "army for two", |context| context.choices.toggle(SPLIT_ARMY)),
        ]);
        keys.way_out("hall", |_, context| {
            context.navigation.set_way_back(None);
            Go::Back
        });
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.player]
    }

    fn guide(&self) -> &'static [&'static str] {
        CAMPAIGN.guide
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        // The last row of the land is only the gap under a card, which the panel may cover.
        let land = Rect { y: area.y + 1, height: area.height - 8, ..area };
        if land.height / 3 >= PICTURED_ROWS {
            self.draw_land(&context.look, land, buffer);
        }
        let won: u32 = (0..NINE.len()).map(|place| u32::from(self.best(place).stars)).sum();
        let title = Line::styled(format!("The nine villages: {won} of 27 stars"), palette::STRONG);
        paint::put_centred(buffer, area, 0, self.player.placeholder().unwrap_or(title));
        (0..NINE.len()).for_each(|place| self.draw_card(place, land, buffer));

        let marked = self.marked();
        let foot = paint::centred(paint::below(area, area.height - 8), 80, 8);
        let inside = paint::padded_panel(buffer, foot, NINE[marked].0);
        let closed = format!("Win village {marked} to open it.");
        let hint = if self.is_open(marked) { NINE[marked].1 } else { &closed };
        paint::put(buffer, inside, 0, 0, hint);
        let line = |row| context.look.row_line(&row, " ").into_iter().chain(["   ".into()]);
        let ways = Line::from_iter(self.ways(context).into_iter().flat_map(line));
        paint::put(buffer, inside, 0, 2, ways);
        let movement = ["go round walls", "break through walls"][start::movement(context)];
        paint::put(buffer, inside, 0, 4, context.look.key_line('m', format!(" Troops {movement}")));
        let army = if context.choices.is_on(SPLIT_ARMY) {
            "have half of the army each"
        } else {
            "share one army"
        };
        let army = context.look.key_line('s', format!(" Two players {army}"));
        paint::put(buffer, inside, 0, 5, army);
    }
}

#[cfg(test)]
mod tests {
    use crate::games::rig::Rig;

    #[test]
    fn the_map_names_the_servers_villages() {
        for (level, (name, hint)) in (1..).zip(super::NINE) {
            let options = serde_json::json!({ "level": level });
            let screen = Rig::new("siege/campaign", options, &[("Ada", None)], 1).screen();
            assert!(screen.contains(&format!("Village {level} · {name}")) && hint.len() <= 76);
        }
    }
}
