//! The siege's screen: its keys, and where each part of it goes.

mod art;
pub(super) mod canvas;
mod controls;
mod effects;
pub(super) mod field;
mod frame;
pub(super) mod painted;
mod sidebar;
#[cfg(test)]
mod tests;

use tiltyard_protocol::siege::{Command, Details, Entity, Event, Hero, Phase, Reserve, Status};
use tiltyard_protocol::{Cell, EntityId, Seat, SeatOutcome, Tick};

use self::art::{HEROES, SPELLS, TROOPS};
use self::canvas::Canvas;
pub(crate) use self::frame::stars;
use crate::games::{Control, Ground, MoveState, Position, Screen};
use crate::ui::keys::{Binding, steering};
use crate::ui::look::prelude::*;

type Scene<'a> = crate::games::Scene<'a, SiegeScreen>;

const ATTACK_KEY: char = ' ';
const SPECIAL_KEY: char = '1';

#[derive(Clone, Default, PartialEq)]
pub(super) struct SiegeScreen;

impl Screen for SiegeScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Command;

    fn keys(&self, scene: &Scene) -> Vec<Binding<Control<Command>>> {
        let order = |key, label, command| Binding::new(key, label, Control::Ability(command));
        let mut keys = Vec::new();
        match (scene.status.phase, scene.own_hero()) {
            _ if scene.only_watches() => {}
            (Phase::Choose, None) => {
                keys.extend(HEROES.iter().map(|h| order(h.key, h.name, Command::choose(h.kind))));
            }
            (Phase::Battle, hero) => {
                if hero.is_some() {
                    keys.extend(steering("move", Control::Walk));
                    keys.push(order(ATTACK_KEY, "attack", Command::Attack));
                    keys.push(order(SPECIAL_KEY, "special", Command::Special));
                }
                let casts = SPELLS.map(|(spell, key, name)| order(key, name, Command::cast(spell)));
                let spawns = TROOPS.iter().map(|troop| {
                    let orders = (1..).map(|point| Control::Do(Command::spawn(troop.kind, point)));
                    Binding::group(troop.keys.into_iter().zip(orders), troop.name)
                });
                keys.extend(casts.into_iter().chain(spawns).map(Binding::unhinted));
            }
            _ => {}
        }
        keys
    }

    /// Holds back what the screen already shows to be spent or not ready.
    fn act(&mut self, command: Command, scene: &Scene) -> Option<Command> {
        let Status { spells, reserves, .. } = scene.status;
        let possible = match command {
            Command::Attack => scene.is_ready(scene.own_hero()?.attack_at?),
            Command::Special => scene.is_ready(scene.own_hero()?.special_at?),
            Command::Cast(cast) => {
                spells.iter().any(|c| c.spell == cast.spell && scene.is_ready(c.ready_at))
            }
            Command::Spawn(spawn) => {
                reserves.iter().any(|r| r.troop == spawn.troop && scene.left_of(r) > 0)
            }
            _ => true,
        };
        possible.then_some(command)
    }

    fn awaits_viewer(scene: &Scene) -> bool {
        match scene.status.phase {
            _ if scene.only_watches() => false,
            Phase::Choose => scene.own_hero().is_none(),
            phase => phase == Phase::Battle,
        }
    }

    fn move_state(scene: &Scene) -> Option<MoveState> {
        let hero = scene.own_hero().filter(|_| scene.status.phase == Phase::Battle)?;
        Some(MoveState::new(hero.cell(), hero.facing, hero.step_ticks?.into()))
    }

    fn ground(scene: &Scene, cell: Cell) -> Ground {
        let is_built = scene.buildings().any(|building| building.cell_nearest(cell) == cell);
        if is_built || scene.terrain_at(cell).is_none() { Ground::Barred } else { Ground::Open }
    }

    fn place(entity: &mut Entity, seat: Seat, Position { cell, facing }: Position) {
        if entity.seat == Some(seat) {
            (entity.x, entity.y, entity.facing) = (cell.x, cell.y, facing);
        }
    }

    fn draw(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let areas = Areas::new(scene, area);
        let large = areas.zoom > 1;
        frame::draw(scene, large, areas.frame, buffer);
        let mut canvas = Canvas::new(
            canvas::map_size(scene),
            areas.frame.inner(Margin::new(1, 1)),
            areas.zoom,
            buffer,
        );
        field::draw_village(scene, &mut canvas);
        field::draw_sights(scene, &mut canvas);
        effects::draw_under_units(scene, &mut canvas);
        field::draw_units(scene, &mut canvas);
        effects::draw_over_units(scene, &mut canvas);
        frame::draw_banner(scene, areas.frame, buffer);
        controls::draw(scene, large, areas.controls, buffer);
        sidebar::draw(scene, large, areas.sidebar, buffer);
        sidebar::draw_log(scene, areas.log, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Details { stars, levels, levels_won, destroyed, .. } =
            serde_json::from_value(seat.details.clone().into()).unwrap_or_default();
        let all_stars = u32::from(levels) * u32::from(frame::STARS);
        let end = match u32::from(levels_won) + 1 {
            _ if levels == 1 && destroyed < 100 => format!(", {destroyed}% destroyed"),
            level if level <= levels.into() && destroyed < 100 => {
                format!(", {destroyed}% of level {level}")
            }
            _ => String::new(),
        };
        format!("{stars} of {all_stars} stars{end}, score {}", seat.score)
    }
}

impl Scene<'_> {
    fn buildings(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.level.is_some())
    }

    /// The heroes and the troops.
    fn units(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.level.is_none())
    }

    /// Whether a mark can go on this cell without hiding anything.
    fn is_bare(&self, cell: Cell) -> bool {
        self.terrain_at(cell).is_some_and(|glyph| !glyph.is_ascii_digit())
            && self.entities.iter().all(|entity| entity.cell_nearest(cell) != cell)
    }

    fn heroes(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.seat.is_some())
    }

    fn own_hero(&self) -> Option<&Entity> {
        self.heroes().find(|hero| hero.seat == self.seat)
    }

    /// The hero whose health and attacks the controls show.
    fn featured_hero(&self) -> Option<&Entity> {
        if self.seat.is_some() && !self.only_watches() {
            self.own_hero()
        } else {
            self.heroes().next()
        }
    }

    fn only_watches(&self) -> bool {
        self.status.onlooker && self.seat == Some(Seat(0))
    }

    /// Those that the viewer may spawn, or for a spectator all.
    fn left_of(&self, reserve: &Reserve) -> u8 {
        self.seat.map_or(reserve.left, |seat| reserve.left_for(seat))
    }

    fn attacks_of(&self, hero: &Entity) -> Option<&Hero> {
        self.status.heroes.iter().find(|offer| offer.kind == hero.kind)
    }

    fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?)
    }

    /// A command sent now applies to the next tick.
    fn is_ready(&self, ready_at: Tick) -> bool {
        self.clock.is_within(1, ready_at)
    }

    /// 0 once it is ready.
    fn seconds_to_wait(&self, ready_at: Tick) -> u32 {
        self.clock.seconds_until(Tick(ready_at.0.saturating_sub(1)))
    }
}

/// Where the parts go. Those for which there is no room are empty.
struct Areas {
    zoom: u16,
    frame: Rect,
    controls: Rect,
    sidebar: Rect,
    log: Rect,
}

impl Areas {
    fn new(scene: &Scene, area: Rect) -> Self {
        let (columns, rows) = canvas::map_size(scene);
        let size = |zoom: u16| (columns * 2 * zoom + 2, rows * zoom + 2 + controls::HEIGHT);
        let zoom = if size(2).0 <= area.width && size(2).1 <= area.height { 2 } else { 1 };
        let (width, height) = (size(zoom).0.max(frame::MIN_WIDTH), size(zoom).1.max(23));
        let main_width = width.max(controls::WIDTH + 2);

        let spare = area.width.saturating_sub(main_width);
        let sidebar_width = if spare >= sidebar::MIN_WIDTH { spare.min(46) } else { 0 };
        let log_height = Some(area.height.saturating_sub(height).min(10)).filter(|&rows| rows >= 4);
        let whole =
            paint::centred(area, main_width + sidebar_width, height + log_height.unwrap_or(0));
        let main = Rect { width: main_width, height: height - controls::HEIGHT, ..whole };
        let below = Rect { y: main.bottom(), height: controls::HEIGHT, ..main };
        let log = Rect { y: below.bottom(), height: log_height.unwrap_or(0), ..whole };
        Self {
            zoom,
            frame: paint::centred(main, width, main.height),
            controls: paint::centred(below, controls::WIDTH, controls::HEIGHT),
            sidebar: Rect { x: main.right(), width: sidebar_width, height, ..whole },
            log,
        }
    }
}
