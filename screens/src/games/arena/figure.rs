//! A duelist as sprites: a body in its armor, with its weapon in its hand.

use tiltyard_protocol::arena::tactical::Loadout;
use tiltyard_protocol::arena::{Armor, Class, Weapon};

use crate::games::art::{Pen, Picture, ink, sprite};

/// Who stands in the yard.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figure<'a> {
    Duelist(Loadout),
    /// A duelist who is not yet chosen, or still a secret.
    Stranger,
    /// The name of a sprite, or of one with the poses `NAME.stand`, `.strike` and `.guard`.
    Creature(&'a str),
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

impl Figure<'_> {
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
            Self::Creature(name) => {
                let frame = match pose {
                    Pose::Strike => "strike",
                    Pose::Guard => "guard",
                    _ => "stand",
                };
                let posed = sprite(&format!("{name}.{frame}"));
                let body = if posed.width() > 0 { posed } else { sprite(name) };
                match pose {
                    Pose::Fallen => picture.stand(sprite("icon.skull"), feet, pen),
                    // One that is too tall for the picture keeps its head in sight.
                    _ => picture.stand(body, (feet.0, feet.1.max(body.height())), pen),
                };
            }
        }
    }
}

pub(super) fn class_name(class: Class) -> &'static str {
    match class {
        Class::Fighter => "Fighter",
        Class::Wizard => "Wizard",
        Class::Unknown => "Stranger",
    }
}
