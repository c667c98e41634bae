//! A duelist as sprites: a body in its armor, with its weapon in its hand.

use ratatui_core::style::{Color, Style};
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::champion::Colours;
use tiltyard_protocol::arena::feint::Entity;
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use crate::games::art::{Pen, Picture, ink, sprite};

/// Who stands in the yard.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figure<'a> {
    Duelist(Loadout),
    /// A duelist who is not yet chosen, or still a secret.
    Stranger,
    Ghost(Loadout),
    /// A monster's id.
    Creature(&'a str),
    /// The name of a sprite that has no poses.
    Still(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pose {
    Stand,
    Walk,
    Windup,
    Strike,
    Guard,
    Hurt,
    Fallen,
}

impl<'a> Figure<'a> {
    pub(crate) fn of(duelist: &'a Entity) -> Self {
        let loadout = Loadout::new(duelist.kind, duelist.weapon, duelist.armor);
        match duelist.sheet.as_deref().map(|sheet| (sheet.foe.as_deref(), sheet.ghost)) {
            Some((Some(monster), _)) => Self::Creature(monster),
            Some((_, true)) => Self::Ghost(loadout),
            _ => Self::Duelist(loadout),
        }
    }

    pub(super) fn draw(self, pose: Pose, feet: (i32, i32), pen: Pen, picture: &mut Picture) {
        match self {
            Self::Duelist(Loadout { class, weapon, armor }) => {
                let (frame, quarters) = match pose {
                    Pose::Stand => ("stand", 0),
                    Pose::Walk => ("walk1", 0),
                    Pose::Windup => ("windup", 0),
                    Pose::Strike => ("strike", 1),
                    Pose::Guard => ("guard", 0),
                    Pose::Hurt => ("hurt", 0),
                    Pose::Fallen => ("fallen", 1),
                };
                let body = sprite(&format!("{class}_{armor}.{frame}"));
                let hand = picture.stand(body, feet, pen);
                picture.hold(sprite(&format!("weapon.{weapon}")), hand, quarters, pen);
                // The fingers close over the grip.
                picture.stand(body, feet, pen);
            }
            Self::Stranger => {
                let anyone = Self::Duelist(Loadout::new(Class::Fighter, Weapon::None, Armor::None));
                anyone.draw(pose, feet, Pen { tint: Some(ink(b'n')), ..pen }, picture);
            }
            Self::Ghost(loadout) => picture
                .tinge(ink(b'a'), 45, |layer| Self::Duelist(loadout).draw(pose, feet, pen, layer)),
            Self::Creature(_) if pose == Pose::Fallen => {
                Self::Still("tombstone").draw(pose, feet, Pen::default(), picture)
            }
            Self::Creature(id) => {
                let frame = match pose {
                    Pose::Strike => "strike",
                    Pose::Guard => "guard",
                    Pose::Stand => "stand",
                    _ => "breathe",
                };
                Figure::Still(&format!("{id}.{frame}")).draw(pose, feet, pen, picture);
            }
            Self::Still(name) => {
                // One that is too tall for the picture keeps its face in sight.
                let body = sprite(name);
                picture.stand(body, (feet.0, feet.1.max(body.height() - 4)), pen);
            }
        }
    }
}

/// The seat whose colours in the art these are.
pub(crate) fn wearing(colours: Colours) -> Seat {
    Seat(colours.index() as u8)
}

/// For a champion's name.
pub(crate) fn livery(colours: Colours) -> Style {
    use Color::*;
    let inks = [LightBlue, LightRed, Green, Magenta, Yellow, Cyan, LightMagenta, Reset];
    Style::new().fg(inks[colours.index()]).bold()
}

pub(crate) fn class_name(class: Class) -> &'static str {
    match class {
        Class::Fighter => "Fighter",
        Class::Wizard => "Wizard",
        Class::Unknown => "Stranger",
    }
}
