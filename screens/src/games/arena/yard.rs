//! The yard of the duels by turns, seen from the side: two figures, and an exchange between them.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::{Entity, Move};

use super::backdrop::Backdrop;
use super::figure::{Figure, Pose, wearing};
use crate::games::art::{Pen, Picture, ink, scatter, sprite};
use crate::ui::look::prelude::*;

/// An exchange's course in ticks: the blows land, and all is still again.
pub(crate) const LANDS: u32 = 12;
pub(crate) const ENDS: u32 = 30;

/// One side of the yard.
#[derive(Clone, Copy)]
pub(crate) struct Combatant<'a> {
    /// The seat whose colours it wears.
    pub(crate) colours: Seat,
    pub(crate) figure: Figure<'a>,
    pub(crate) is_down: bool,
    pub(crate) part: Part,
}

impl<'a> Combatant<'a> {
    /// One that stands still.
    pub(crate) fn of(duelist: &'a Entity) -> Self {
        Self {
            colours: duelist.sheet.as_ref().map_or(duelist.seat, |sheet| wearing(sheet.colours)),
            figure: Figure::of(duelist),
            is_down: duelist.health <= 0,
            part: Part::default(),
        }
    }
}

/// What one side did and suffered in an exchange.
#[derive(Clone, Copy, Default)]
pub(crate) struct Part {
    /// The ticks since the exchange began, until it [`ENDS`].
    pub(crate) age: Option<u32>,
    pub(crate) deed: Option<Move>,
    pub(crate) taken: i32,
    pub(crate) healed: i32,
}

impl Part {
    /// Negative until the blows land.
    fn since_landing(&self) -> i32 {
        self.age.map_or(ENDS, |age| age.min(ENDS)) as i32 - LANDS as i32
    }

    fn is_melee(&self) -> bool {
        matches!(self.deed, Some(Move::Strike | Move::Feint))
    }
}

/// The first of `sides` is on the left. It grows with `area`, which should be at least 52 wide.
pub(crate) fn draw(
    sides: [Combatant; 2],
    backdrop: Backdrop,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) {
    let (mut picture, ground) = stage(backdrop, 60, look, area, buffer);
    let (middle, apart) = (picture.width / 2, (picture.width / 4 + 1).min(24));
    let [left, right] = [(0, 1), (1, -1)].map(|(own, facing)| {
        let x = middle - facing * (apart - advance(&sides[own].part, &sides[1 - own].part, apart));
        Actor { who: sides[own], foe: sides[1 - own], facing, feet: (x, ground) }
    });
    // Whoever lands a blow is in front.
    let order = if right.who.part.taken > 0 { [&right, &left] } else { [&left, &right] };
    order.iter().for_each(|actor| actor.draw_figure(&mut picture));
    left.draw_deed(right.feet.0, &mut picture);
    right.draw_deed(left.feet.0, &mut picture);
    picture.show(look, buffer);
    for actor in order {
        let Part { taken, healed, .. } = actor.who.part;
        let since = actor.who.part.since_landing();
        let x = actor.feet.0 - 7 * actor.facing;
        let (x, y) = picture.place((x, (ground - 22 - since / 3).max(0)));
        if (0..(ENDS - LANDS) as i32).contains(&since) {
            paint::label(buffer, area, x, y, paint::changes([taken.saturating_neg(), healed]));
        }
    }
}

/// Figures that stand still, in a row: for choosing among them.
pub(crate) fn draw_parade(
    figures: &[Figure],
    seat: Seat,
    backdrop: Backdrop,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) {
    let count = figures.len() as i32;
    let (mut picture, ground) = stage(backdrop, 30 * count, look, area, buffer);
    for (place, figure) in (0..).zip(figures) {
        // A weapon is on the right, so the body stands a little to the left.
        let shift = if matches!(figure, Figure::Creature(_) | Figure::Still(_)) { 0 } else { 3 };
        let feet = (picture.width * (2 * place + 1) / (2 * count) - shift, ground);
        picture.wash((feet.0 - 7, ground - 1), (14, 2), ink(b'k'), 25);
        figure.draw(Pose::Stand, feet, Pen { seat, ..Pen::default() }, &mut picture);
    }
    picture.show(look, buffer);
}

/// Draws the backdrop for figures that need so many pixels across. Gives the height of their feet.
fn stage(
    backdrop: Backdrop,
    across: i32,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) -> (Picture, i32) {
    // With a backdrop to fill the room, finer pixels look better than larger figures.
    let rows_to_scale = if look.has_pictures() { 21 } else { 16 };
    let scale = (i32::from(area.height) / rows_to_scale).min(i32::from(area.width) / across.max(1));
    let mut picture = Picture::new(area, scale);
    let ground = (picture.height - (picture.height - 22).max(0) / 5) & !1;
    match look.has_pictures() {
        true => (backdrop.paint)(&mut picture, ground),
        false => backdrop.draw_sketch(picture.place((0, ground)).1, area, buffer),
    }
    (picture, ground)
}

/// How many pixels forward of its mark a figure is.
fn advance(own: &Part, foe: &Part, apart: i32) -> i32 {
    let since = own.since_landing();
    // The victim is thrown back, and shudders on the way home.
    let knock = match since {
        0..10 if own.taken > 0 => (10 - since) * 2 / 3 + since % 2 * 2,
        _ => 0,
    };
    let reach = if foe.is_melee() { apart - 12 } else { 2 * apart - 24 };
    let lunge = match since {
        _ if !own.is_melee() => 0,
        // A feint goes in and draws back once, before it means it.
        -11..-6 if own.deed == Some(Move::Feint) => 6 - 2 * (since + 9).abs(),
        _ => reach * (since + 5).min(14 - since).clamp(0, 4) / 4,
    };
    lunge - knock
}

struct Actor<'a> {
    who: Combatant<'a>,
    foe: Combatant<'a>,
    /// 1 for right, and -1 for left.
    facing: i32,
    feet: (i32, i32),
}

impl Actor<'_> {
    fn pen(&self) -> Pen {
        Pen { seat: self.who.colours, flip: self.facing < 0, tint: None }
    }

    fn pose(&self) -> Pose {
        let (part, lands) = (self.who.part, self.foe.part.taken > 0);
        match (part.deed, part.since_landing()) {
            (_, 6..) if self.who.is_down => Pose::Fallen,
            (_, since @ 0..10) if part.taken > 0 && (!lands || since > 2) => Pose::Hurt,
            (_, 10..14) if part.is_melee() => Pose::Walk,
            (None, _) | (_, 10..) => Pose::Stand,
            (Some(Move::Guard | Move::Heal | Move::Aegis), 0..) if lands => Pose::Strike,
            (Some(Move::Guard | Move::Heal | Move::Aegis), _) => Pose::Guard,
            (Some(Move::Fireball), -6..) => Pose::Strike,
            (Some(Move::Focus), _) | (_, ..=-2) => Pose::Windup,
            _ => Pose::Strike,
        }
    }

    fn draw_figure(&self, picture: &mut Picture) {
        let tint = match self.who.part.since_landing() {
            _ if self.who.part.taken <= 0 => None,
            0..2 => Some(ink(b'w')),
            2..4 => Some(ink(b'r')),
            _ => None,
        };
        picture.wash((self.feet.0 - 7, self.feet.1 - 1), (14, 2), ink(b'k'), 25);
        self.who.figure.draw(self.pose(), self.feet, Pen { tint, ..self.pen() }, picture);
    }

    fn draw_deed(&self, foe_x: i32, picture: &mut Picture) {
        let (part, pen, (x, ground)) = (self.who.part, self.pen(), self.feet);
        let (since, hand, chest) = (part.since_landing(), x + 14 * self.facing, ground - 11);
        let mut show = |name: &str, frame: i32, x| {
            picture.centre(sprite(&format!("{name}.{frame}")), (x, chest), pen);
        };
        match (part.deed, since) {
            (Some(Move::Fireball), -6..0) => {
                show("fireball", since & 1, hand + (foe_x - hand) * (since + 6) / 7)
            }
            (Some(Move::Fireball), 0..8) if self.foe.part.taken > 0 => {
                show("burst", since / 2, foe_x)
            }
            (Some(deed @ (Move::LightningBolt | Move::Hex | Move::Drain)), -1..5) => {
                let glow = ink(if deed == Move::LightningBolt { b'i' } else { b'p' });
                for x in hand.min(foe_x)..hand.max(foe_x) {
                    let y = chest + ((x + 3 * since).rem_euclid(10) - 5).abs() - 3;
                    picture.fill((x, y - 1), (1, 4), glow);
                    picture.fill((x, y), (1, 2), ink(b'w'));
                }
            }
            (Some(deed @ (Move::Focus | Move::Heal | Move::Aegis)), ..14) => {
                let colour = ink(if deed == Move::Heal { b'j' } else { b'y' });
                for mote in 0..6 {
                    let y = ground - (scatter(mote, 2) as i32 + since + LANDS as i32) % 24;
                    picture.fill((x - 12 + 5 * mote, y - 1), (1, 3), colour);
                    picture.fill((x - 13 + 5 * mote, y), (3, 1), colour);
                }
            }
            (Some(Move::Strike | Move::Feint | Move::Guard), -1..2) if self.foe.part.taken > 0 => {
                picture.stand(sprite("slash"), (hand, ground), pen);
            }
            _ => {}
        }
        let is_parried = part.deed == Some(Move::Guard) && self.foe.part.is_melee();
        if (0..6).contains(&since) && (part.taken > 0 || is_parried) {
            let spark = sprite(&format!("spark.{}", since / 2));
            picture.centre(spark, (x + 7 * self.facing, chest), pen);
        }
    }
}
