//! The pick screen: a shelf each for class, weapon and armor, beside the coming map.

use std::fmt::Display;

use tiltyard_protocol::arena::tactical::{Armory, ClassFacts, SpellFacts, WeaponFacts};
use tiltyard_protocol::arena::{Armor, Loadout};
use tiltyard_protocol::{Cell, Direction};

use super::{Scene, seconds};
use crate::games::arena::backdrop::CASTLE_YARD;
use crate::games::arena::figure::Figure;
use crate::games::arena::yard;
use crate::ui::keys::{Key, next_place};
use crate::ui::look::prelude::*;

const SHELF_COLUMNS: u16 = 57;
const SHELF_ROWS: u16 = 6;
/// With this many rows to spare, the pick is shown standing in the yard.
const STAGE_ROWS: u16 = 12;
const MAP_ROWS: u16 = 9;
const BLIND: &str = "Neither of you sees the other's pick until both are in.";
const NO_ARMOR: &str = " You have no armor! Leather turns more blows, and is just as quick. ";

#[derive(Clone, Copy, Default, PartialEq)]
enum Shelf {
    #[default]
    Class,
    Weapon,
    Armor,
}

const SHELVES: [Shelf; 3] = [Shelf::Class, Shelf::Weapon, Shelf::Armor];

#[derive(Clone, Default, PartialEq)]
pub(super) struct Picker {
    shelf: Shelf,
    /// It may hold gear that its class cannot use, so that a look at another class loses nothing.
    wish: Option<Loadout>,
    sent: Option<Loadout>,
}

/// The wish as the rules allow it.
struct Pick<'a> {
    armory: &'a Armory,
    class: &'a ClassFacts,
    loadout: Loadout,
}

impl Picker {
    pub(super) fn browse(&mut self, direction: Direction, scene: &Scene) {
        let Some(Pick { armory, class, loadout }) = self.pick(scene) else { return };
        let wish = self.wish.get_or_insert(loadout);
        match (direction, self.shelf) {
            (Direction::Up | Direction::Down, _) => {
                self.shelf = turn(&SHELVES, self.shelf, direction)
            }
            (_, Shelf::Class) => {
                let classes: Vec<_> = armory.classes.iter().map(|facts| facts.class).collect();
                wish.class = turn(&classes, loadout.class, direction);
            }
            (_, Shelf::Weapon) => wish.weapon = turn(&class.weapons, loadout.weapon, direction),
            (_, Shelf::Armor) => wish.armor = turn(&class.armors, loadout.armor, direction),
        }
    }

    /// Nothing if the server has this pick already.
    pub(super) fn confirm(&mut self, scene: &Scene) -> Option<Loadout> {
        let loadout = self.pick(scene)?.loadout;
        let is_news = !self.is_in(loadout, scene);
        self.sent = Some(loadout);
        is_news.then_some(loadout)
    }

    fn is_in(&self, loadout: Loadout, scene: &Scene) -> bool {
        scene.seat.is_some_and(|seat| scene.side(seat).picked) && self.sent == Some(loadout)
    }

    fn pick<'a>(&self, scene: &Scene<'a>) -> Option<Pick<'a>> {
        let armory = scene.status.armory.as_deref()?;
        let wish = self.wish.unwrap_or(scene.side(scene.seat?).loadout);
        let class = armory.classes.iter().find(|facts| facts.class == wish.class)?;
        let (weapon, armor) =
            (allowed(&class.weapons, wish.weapon)?, allowed(&class.armors, wish.armor)?);
        Some(Pick { armory, class, loadout: Loadout::new(class.class, weapon, armor) })
    }

    pub(super) fn draw(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let Some(pick) = self.pick(scene) else { return };
        let rows = [Constraint::Fill(1), Constraint::Length(3 * SHELF_ROWS + 2)];
        let [stage, desk] = Layout::vertical(rows).areas(area);
        let has_stage = stage.height >= STAGE_ROWS;
        if has_stage {
            let (figure, seat) = (Figure::Duelist(pick.loadout), scene.seat.unwrap_or_default());
            yard::draw_parade(&[figure], seat, CASTLE_YARD, scene.look, stage, buffer);
        }
        let area = paint::centred(if has_stage { desk } else { area }, 80, desk.height);
        for (row, shelf) in (0..).zip(SHELVES) {
            let place = Rect::new(area.x, area.y + row * SHELF_ROWS, SHELF_COLUMNS, SHELF_ROWS);
            self.draw_shelf(shelf, &pick, place, buffer);
        }
        let side = Rect { x: area.x + SHELF_COLUMNS, width: area.width - SHELF_COLUMNS, ..area };
        draw_map(scene, Rect { height: MAP_ROWS, ..side }, buffer);
        let below = Rect { y: side.y + MAP_ROWS, height: 3 * SHELF_ROWS - MAP_ROWS, ..side };
        draw_attacks(scene, &pick, below, buffer);

        let loadout = Span::styled(pick.loadout.to_string(), palette::STRONG);
        let prompt = match self.is_in(pick.loadout, scene) {
            true => Line::from_iter([
                "Your pick is in: ".into(),
                loadout,
                ". Waiting for your opponent.".into(),
            ]),
            false => Line::from_iter([scene.look.key(Key::Enter), " to fight as ".into(), loadout]),
        };
        paint::put_centred(buffer, area, (3 * SHELF_ROWS).into(), prompt);
        let is_bare = pick.loadout.armor == Armor::None && pick.class.armors.len() > 1;
        let hint = match is_bare {
            true => Span::styled(NO_ARMOR, palette::BAD.patch(palette::SELECTED).bold()),
            false => Span::styled(BLIND, palette::FAINT),
        };
        paint::put_centred(buffer, area, (3 * SHELF_ROWS + 1).into(), hint);
    }

    fn draw_shelf(&self, shelf: Shelf, pick: &Pick, area: Rect, buffer: &mut Buffer) -> Option<()> {
        let (Pick { armory, class, loadout }, focused) = (pick, shelf == self.shelf);
        let (title, items, figures, note) = match shelf {
            Shelf::Class => {
                let classes: Vec<_> = armory.classes.iter().map(|facts| facts.class).collect();
                let points = match class.spell_points {
                    0 => String::new(),
                    points => format!(" · {points} spell points (SP)"),
                };
                let figures =
                    format!("{} health{points} · step {}", class.health, seconds(class.step_ticks));
                ("Class", items(&classes, loadout.class, focused), figures, &class.note)
            }
            Shelf::Weapon => {
                let facts = pick.weapon()?;
                let [wind_up, recovery] = [facts.wind_up_ticks, facts.recovery_ticks].map(seconds);
                let figures =
                    format!("{} damage · wind-up {wind_up} · recovery {recovery}", facts.damage);
                let weapons = items(&class.weapons, loadout.weapon, focused);
                ("Weapon", weapons, figures, &facts.note)
            }
            Shelf::Armor => {
                let facts = armory.armors.iter().find(|facts| facts.armor == loadout.armor)?;
                let weight = match [facts.step_ticks, facts.recovery_ticks] {
                    [0, 0] => String::new(),
                    [step, recovery] => {
                        format!(" · step +{} · recovery +{}", seconds(step), seconds(recovery))
                    }
                };
                let figures = format!("{}% of blows land{weight}", facts.hit_percent);
                ("Armor", items(&class.armors, loadout.armor, focused), figures, &facts.note)
            }
        };
        let inside = paint::panel(buffer, area, title).inner(Margin::new(1, 0));
        let note =
            Line::styled(note.as_str(), if focused { palette::PLAIN } else { palette::FAINT });
        paint::prose(buffer, inside, [items, figures.into(), note]);
        Some(())
    }
}

impl Pick<'_> {
    fn weapon(&self) -> Option<&WeaponFacts> {
        self.armory.weapons.iter().find(|facts| facts.weapon == self.loadout.weapon)
    }
}

fn allowed<T: Copy + PartialEq>(items: &[T], wish: T) -> Option<T> {
    if items.contains(&wish) { Some(wish) } else { items.first().copied() }
}

/// The item after or before this one, going round at the ends.
fn turn<T: Copy + PartialEq>(items: &[T], from: T, way: Direction) -> T {
    let Some(place) = items.iter().position(|&item| item == from) else { return from };
    items[next_place(place, way, items.len())]
}

fn items<T: Display + PartialEq>(items: &[T], chosen: T, focused: bool) -> Line<'static> {
    let spans = items.iter().map(|item| match (*item == chosen, focused) {
        (true, true) => Span::styled(format!("◀ {item} ▶"), palette::KEY.reversed()),
        (true, false) => Span::styled(format!("[ {item} ]"), palette::STRONG),
        (false, _) => Span::styled(format!("  {item}  "), palette::FAINT),
    });
    spans.collect()
}

/// Two rows of cells to a row of text, which keeps the cells square.
fn draw_map(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let inside = paint::panel(buffer, area, &*scene.status.map);
    for (y, rows) in (0..).zip(scene.terrain.chunks(2)) {
        let is_pillar =
            |row: usize, x| rows.get(row).and_then(|row| row.as_bytes().get(x)) == Some(&b'#');
        let line =
            (0..usize::from(inside.width)).map(|x| match (is_pillar(0, x), is_pillar(1, x)) {
                (true, true) => '█',
                (true, false) => '▀',
                (false, true) => '▄',
                (false, false) => ' ',
            });
        paint::put(buffer, inside, 0, y, line.collect::<String>());
    }
}

/// The ground that the weapon covers, and what else the class can do.
fn draw_attacks(scene: &Scene, pick: &Pick, area: Rect, buffer: &mut Buffer) {
    let inside = paint::panel(buffer, area, "Your attacks");
    let covered = pick.weapon().map_or(&[][..], |facts| &facts.cells);
    for (y, dy) in (0..).zip(-1..=1) {
        let row = (-2..=2).map(|dx| match Cell::new(dx, dy) {
            Cell { x: 0, y: 0 } => Span::styled("you", palette::STRONG),
            cell if covered.contains(&cell) => Span::styled("▒▒▒", palette::BAD),
            _ => Span::styled(" · ", palette::FAINT),
        });
        paint::put_centred(buffer, inside, y, row.collect::<Line>());
    }
    let lines = if pick.class.spell_points > 0 {
        let row =
            |it: &SpellFacts| format!("{:<14}{:>3}{:>3}", it.spell.to_string(), it.power, it.cost);
        let heading = Line::styled(format!("{:>17}{:>3}", "effect", "SP"), palette::FAINT);
        [heading].into_iter().chain(scene.status.spells.iter().map(|it| row(it).into())).collect()
    } else {
        vec![Line::default(), "Charge: a rush that ends in a blow.".into()]
    };
    let below = Rect { x: inside.x + 1, y: inside.y + 3, width: inside.width - 1, height: 4 };
    paint::prose(buffer, below, lines);
}
