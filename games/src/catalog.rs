//! The list of games, and how a match of one is begun.

use std::marker::PhantomData;
use std::ops::{Deref, RangeInclusive};

use tiltyard_protocol::{ErrorCode, Listing, Outcome, Ranked, SeatedPlayer, text};

use crate::any_game::AnyGame;
use crate::game::{Game, Refusal, list};
use crate::play::{Match, Setup};
use crate::runner::Run;

#[derive(Clone)]
pub struct Catalog(Vec<Mode>);

impl Default for Catalog {
    fn default() -> Self {
        Self(vec![
            Mode::of::<crate::arena::classic::Classic>(),
            Mode::of::<crate::arena::tactical::Tactical>(),
            Mode::of::<crate::siege::Siege>(),
            Mode::of::<crate::maze::Solo>(),
            Mode::of::<crate::maze::Race>(),
            Mode::of::<crate::arena::feint::Feint>(),
            Mode::of::<crate::siege::Raid>(),
            Mode::of::<crate::quest::Quest>(),
            Mode::of::<crate::arena::champions::Champions>(),
        ])
    }
}

impl Catalog {
    pub fn modes(&self) -> &[Mode] {
        &self.0
    }

    /// Ignores case and surrounding spaces.
    pub fn find(&self, game: &str, mode: &str) -> Result<Mode, Refusal> {
        let same = |known: &str, asked: &str| known.eq_ignore_ascii_case(asked.trim());
        let found = self.0.iter().find(|m| same(m.game(), game) && same(m.name(), mode));
        found.copied().ok_or_else(|| {
            let (game, mode, known) = (text::excerpt(game), text::excerpt(mode), list(&self.0));
            let message = format!("There is no game {game}/{mode}. This server has {known}.");
            Refusal::new(ErrorCode::UnknownGame, message)
        })
    }

    /// For a name as people type it: `arena/feint`, or either half if no other mode has that.
    pub fn named(&self, typed: &str) -> Result<Mode, Refusal> {
        let (game, mode) = typed.split_once('/').unwrap_or((typed, ""));
        let is_typed = |half: &&str| half.eq_ignore_ascii_case(typed.trim());
        let is_meant = |it: &&Mode| [it.game(), it.name()].iter().any(is_typed);
        let meant = Vec::from_iter(self.0.iter().filter(is_meant));
        let typed = text::excerpt(typed);
        let message = match (self.find(game, mode), &meant[..]) {
            (Ok(mode), _) | (_, &[&mode]) => return Ok(mode),
            (_, []) => format!("`{typed}` is not one of the modes: {}.", list(&self.0)),
            _ => format!("`{typed}` could be any of: {}.", list(&meant)),
        };
        Err(Refusal::new(ErrorCode::UnknownGame, message))
    }

    /// Why a match ended as it did. It has nothing to say of a mode that it lacks.
    pub fn explain(
        &self,
        game: &str,
        mode: &str,
        players: &[SeatedPlayer],
        outcome: &Outcome,
    ) -> Vec<String> {
        self.find(game, mode).map(|it| (it.listing.explain)(players, outcome)).unwrap_or_default()
    }

    /// Adds a mode for a test, or replaces the one of the same name.
    pub fn with(mut self, mode: Mode) -> Self {
        self.0.retain(|known| known.to_string() != mode.to_string());
        self.0.push(mode);
        self
    }
}

/// One mode of one game, such as `arena/classic`.
#[derive(Clone, Copy)]
pub struct Mode {
    listing: &'static Listing,
    version: u32,
    game: &'static dyn AnyGame,
}

impl Deref for Mode {
    type Target = dyn AnyGame;

    fn deref(&self) -> &Self::Target {
        self.game
    }
}

impl Mode {
    pub fn of<G: Game>() -> Self {
        Self { listing: G::LISTING, version: G::VERSION, game: &PhantomData::<fn() -> G> }
    }

    /// The same mode under the next rules version, for a test.
    pub fn revised(mut self) -> Self {
        self.version += 1;
        self
    }

    pub fn listing(&self) -> &'static Listing {
        self.listing
    }

    pub fn game(&self) -> &'static str {
        self.listing.game
    }

    pub fn name(&self) -> &'static str {
        self.listing.mode
    }

    /// Inputs give the same frames only under the same version.
    pub fn rules_version(&self) -> u32 {
        self.version
    }

    /// The same mode under this version of its rules, which may be any that came before.
    pub fn under_rules(mut self, version: u32) -> Option<Self> {
        let known = (1..=self.version).contains(&version);
        self.version = version;
        known.then_some(self)
    }

    pub fn seats(&self) -> RangeInclusive<u8> {
        self.listing.seats.0..=self.listing.seats.1
    }

    pub fn is_real_time(&self) -> bool {
        self.listing.is_real_time
    }

    /// Whether the seats play against each other.
    pub fn is_versus(&self) -> bool {
        self.listing.is_versus
    }

    pub fn ranked(&self) -> Ranked {
        self.listing.ranked
    }

    pub fn start(&self, setup: Setup) -> Result<Match, Refusal> {
        self.check_seats(setup.players.len())?;
        self.start_under(self.version, setup)
    }

    pub(crate) fn run(&self, setup: Setup) -> Result<Box<dyn Run>, Refusal> {
        self.check_seats(setup.players.len())?;
        self.run_under(self.version, setup)
    }

    fn check_seats(&self, seats: usize) -> Result<(), Refusal> {
        if u8::try_from(seats).is_ok_and(|seats| self.seats().contains(&seats)) {
            return Ok(());
        }
        let allowed = match self.listing.seats {
            (1, 1) => "1 seat".to_owned(),
            (fewest, most) if fewest == most => format!("{most} seats"),
            (fewest, most) => format!("{fewest} to {most} seats"),
        };
        Err(Refusal::new(ErrorCode::BadOptions, format!("{self} has {allowed}, not {seats}.")))
    }
}

impl std::fmt::Display for Mode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.game(), self.name())
    }
}
