//! The siege's screen: its keys, and where each part of it goes.

mod art;
mod canvas;
mod controls;
mod effects;
mod field;
mod frame;
mod sidebar;
#[cfg(test)]
mod tests;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use tiltyard_protocol::siege::{Command, Details, Entity, Event, Hero, Phase, Status};
use tiltyard_protocol::{Cell, EntityId, SeatOutcome, Tick};

use self::art::{HEROES, SPELLS, TROOPS};
use self::canvas::Canvas;
use super::{Choice, Control, Listing, Screen};
use crate::keys::{Binding, steering};
use crate::look::paint;

type Scene<'a> = super::Scene<'a, SiegeScreen>;

const ATTACK_KEY: char = ' ';
const SPECIAL_KEY: char = '1';

#[derive(Default)]
pub(super) struct SiegeScreen;

impl Screen for SiegeScreen {
    const LISTING: Listing = Listing {
        game: "siege",
        mode: "campaign",
        title: "Siege",
        blurb: "Lead a hero and an army against three walled villages",
        seats: (1, 2),
        choices: &[Choice {
            option: "movement",
            label: "Troops",
            question: Some("How should your troops move?"),
            values: &[
                ("avoid_walls", "Ground troops go round walls, or through the weakest"),
                ("break_walls", "Ground troops go straight, and break what is in the way"),
            ],
        }],
        guide: &[
            "Destroy every building but the walls before time",
            "runs out. You steer the hero. Troops fight by",
            "themselves, and each kind has a key for each of",
            "the three numbered spawn points. A digit beside a",
            "troop counts a stack; on a building it is the level.",
            "",
            "Cannons shoot ground troops. Wizard towers shoot",
            "anything, and splash: keep your army spread out.",
            "Dotted ground is in a defence's range.",
            "",
            "A criss-crossed wall explodes when it falls, and",
            "kills what stands near it, heroes too. Break in",
            "through a plain wall, or from a distance.",
            "",
            "The King hits hard, and needs troops to draw fire.",
            "The Queen outranges every defence: put her sights",
            "on the towers before you send the army in.",
            "Rage doubles damage and speed. Heal adds half again.",
            "A star each for half the buildings, the town hall,",
            "and all of them. Time left breaks a tie.",
        ],
    };

    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Command;

    fn keys(&self, scene: &Scene) -> Vec<Binding<Control<Command>>> {
        let order = |key, label, command| Binding::new(key, label, Control::Do(command));
        let mut keys = Vec::new();
        match (scene.status.phase, scene.own_hero()) {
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
            Command::Attack => scene.wait_for(scene.own_hero()?.attack_at?) == 0,
            Command::Special => scene.wait_for(scene.own_hero()?.special_at?) == 0,
            Command::Cast(cast) => {
                spells.iter().any(|c| c.spell == cast.spell && scene.wait_for(c.ready_at) == 0)
            }
            Command::Spawn(spawn) => reserves.iter().any(|r| r.troop == spawn.troop && r.left > 0),
            _ => true,
        };
        possible.then_some(command)
    }

    fn step_ticks(scene: &Scene) -> u32 {
        scene.own_hero().and_then(|hero| hero.step_ticks).map_or(4, u32::from)
    }

    fn draw(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let plan = Plan::new(scene, area);
        let large = plan.zoom > 1;
        frame::draw(scene, large, plan.frame, buffer);
        let mut canvas = Canvas::new(scene, plan.frame.inner(Margin::new(1, 1)), plan.zoom, buffer);
        field::draw_ground(scene, &mut canvas);
        field::draw_buildings(scene, &mut canvas);
        field::draw_sights(scene, &mut canvas);
        effects::draw_under_units(scene, &mut canvas);
        field::draw_units(scene, &mut canvas);
        effects::draw_over_units(scene, &mut canvas);
        frame::draw_banner(scene, plan.frame, buffer);
        controls::draw(scene, large, plan.controls, buffer);
        sidebar::draw(scene, large, plan.sidebar, buffer);
        sidebar::draw_log(scene, plan.log, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Details { stars, levels, levels_won, destroyed, .. } =
            serde_json::from_value(seat.details.clone().into()).unwrap_or_default();
        let all_stars = u32::from(levels) * u32::from(frame::STARS);
        let end = match u32::from(levels_won) + 1 {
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

    fn terrain_at(&self, Cell { x, y }: Cell) -> Option<char> {
        let row = self.terrain.get(usize::try_from(y).ok()?)?;
        row.as_bytes().get(usize::try_from(x).ok()?).copied().map(char::from)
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
        if self.seat.is_some() { self.own_hero() } else { self.heroes().next() }
    }

    fn attacks_of(&self, hero: &Entity) -> Option<&Hero> {
        self.status.heroes.iter().find(|offer| offer.kind == hero.kind)
    }

    fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?)
    }

    /// A command sent now applies to the next tick.
    fn wait_for(&self, ready_at: Tick) -> u32 {
        ready_at.since(self.now + 1)
    }
}

/// Where the parts go. Those for which there is no room are empty.
struct Plan {
    zoom: u16,
    frame: Rect,
    controls: Rect,
    sidebar: Rect,
    log: Rect,
}

impl Plan {
    fn new(scene: &Scene, area: Rect) -> Self {
        let (columns, rows) = canvas::map_size(scene);
        let size = |zoom: u16| (columns * 2 * zoom + 2, rows * zoom + 2 + controls::HEIGHT);
        let zoom = if size(2).0 <= area.width && size(2).1 <= area.height { 2 } else { 1 };
        let (width, height) = (size(zoom).0.max(frame::MIN_WIDTH), size(zoom).1.max(23));
        let main_width = width.max(controls::WIDTH + 2);

        let spare = area.width.saturating_sub(main_width);
        let sidebar_width = if spare >= sidebar::min_width(zoom > 1) { spare.min(46) } else { 0 };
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
