//! A command once it is known to be well formed, whoever sent it and whenever.

use std::fmt::Display;

use tiltyard_protocol::arena::classic::{Cast, Command};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{ErrorCode, Seat, text};

use crate::arena::SEATS;
use crate::arena::gear::{ARMORS, CLASSES, Spell, WEAPONS};
use crate::game::Refusal;

/// An unknown spell's name goes into the transcript, so it is kept short.
const SPELL_NAME_LENGTH: usize = 32;

pub(super) enum Order<'a> {
    Choose(Class),
    Ready,
    Act(Action<'a>),
}

/// What a turn can be spent on.
#[derive(Clone, Copy)]
pub(super) enum Action<'a> {
    Attack,
    Cast(Spell, Seat),
    CastUnknown(&'a str, Seat),
    Wield(Weapon),
    Unwield,
    PutOn(Armor),
    TakeOff,
}

impl<'a> Order<'a> {
    pub(super) fn read(command: &'a Command) -> Result<Self, Refusal> {
        Ok(Self::Act(match command {
            Command::Choose(choose) => {
                return one_of("class", choose.class, &CLASSES).map(Self::Choose);
            }
            Command::Ready => return Ok(Self::Ready),
            Command::Attack => Action::Attack,
            Command::Cast(cast) => read_cast(cast)?,
            Command::Wield(wield) => Action::Wield(one_of("weapon", wield.weapon, &WEAPONS)?),
            Command::Unwield => Action::Unwield,
            Command::PutOnArmor(put_on) => Action::PutOn(one_of("armor", put_on.armor, &ARMORS)?),
            Command::TakeOffArmor => Action::TakeOff,
            _ => {
                return Err(bad_command(
                    "`do` must be one of: choose, wield, unwield, put_on_armor, take_off_armor, \
                     ready, attack, cast.",
                ));
            }
        }))
    }
}

impl Action<'_> {
    /// Every action that some character could carry out.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let casts = Spell::ALL.into_iter().flat_map(|spell| SEATS.map(|at| Self::Cast(spell, at)));
        [Self::Attack]
            .into_iter()
            .chain(casts)
            .chain(WEAPONS.map(Self::Wield))
            .chain([Self::Unwield])
            .chain(ARMORS.map(Self::PutOn))
            .chain([Self::TakeOff])
    }

    pub(super) fn is_cast(self) -> bool {
        matches!(self, Self::Cast(..) | Self::CastUnknown(..))
    }

    pub(super) fn changes_gear(self) -> bool {
        matches!(self, Self::Wield(_) | Self::Unwield | Self::PutOn(_) | Self::TakeOff)
    }

    pub(super) fn command(self) -> Command {
        match self {
            Self::Attack => Command::Attack,
            Self::Cast(spell, target) => Command::cast(spell.name(), target),
            Self::CastUnknown(name, target) => Command::cast(name.to_owned(), target),
            Self::Wield(weapon) => Command::wield(weapon),
            Self::Unwield => Command::Unwield,
            Self::PutOn(armor) => Command::put_on(armor),
            Self::TakeOff => Command::TakeOffArmor,
        }
    }
}

fn read_cast(cast: &Cast) -> Result<Action<'_>, Refusal> {
    let name = cast.spell.as_deref().unwrap_or_default();
    if name.trim().is_empty()
        || name.chars().count() > SPELL_NAME_LENGTH
        || !name.chars().all(text::is_printable)
    {
        let known = Spell::ALL.map(Spell::name).join(", ");
        return Err(bad_command(format!(
            "`spell` must be a name of 1 to {SPELL_NAME_LENGTH} printable characters: {known}."
        )));
    }
    let target = one_of("target", cast.target, &SEATS)?;
    Ok(match Spell::named(name) {
        Some(spell) => Action::Cast(spell, target),
        None => Action::CastUnknown(name, target),
    })
}

fn one_of<T: Display + PartialEq>(
    field: &str,
    given: Option<T>,
    known: &[T],
) -> Result<T, Refusal> {
    given.filter(|value| known.contains(value)).ok_or_else(|| Refusal::lacking(field, known))
}

fn bad_command(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::BadCommand, message)
}
