//! What a run remembers, and the story that it makes. The story has nobody's name in it.

use tiltyard_protocol::Reason;
use tiltyard_protocol::quest::StopKind;
use tiltyard_protocol::wording::count;

use super::fight::{Fight, Mind, title};
use super::figures::{FOR_A_BOSS, FOR_A_HARD_WIN, FOR_A_WIN, LEVELS};
use super::foes::Foe;
use super::hero::Hero;
use super::vows::Vow;
use crate::arena::champions::write_moves;

/// For a hero whom the player does not name.
pub(super) const NAMES: &str = "
    Aldith Anselm Avice Baldwin Bors Cadoc Cecily Drogo Dunstan Edme Eluned Emeric Fulke Gamel Gisla
    Godiva Hamo Hawise Idony Isolde Ivo Jocosa Kenelm Lettice Maud Merek Nesta Odo Orabel Osric Piers
    Ralf Rohese Sabeth Sigrid Tancred Tibbot Urien Wymond Ysmay
";

/// A duel that is over.
#[derive(Clone)]
pub(super) struct Bout {
    pub(super) floor: u8,
    pub(super) rank: StopKind,
    pub(super) foe: Option<&'static Foe>,
    pub(super) is_won: bool,
    pub(super) turns: usize,
    pub(super) moves: String,
    /// The hero's, and the foe's.
    health_left: [i32; 2],
    best_blow: i32,
}

impl Bout {
    pub(super) fn of(fight: &Fight, floor: u8) -> Self {
        let health_left = fight.duelists.map(|it| it.health);
        Self {
            floor,
            rank: fight.rank,
            foe: if let Mind::Monster(foe) = fight.mind { Some(foe) } else { None },
            is_won: health_left[0] > 0,
            turns: fight.history.len(),
            moves: write_moves(&fight.history),
            health_left,
            best_blow: fight.history.iter().map(|[hero, _]| hero.damage).max().unwrap_or(0),
        }
    }

    /// The foe fell, whether or not the hero did.
    pub(super) fn has_slain(&self) -> bool {
        self.health_left[1] <= 0
    }

    pub(super) fn score(&self) -> i32 {
        let worth = match self.rank {
            StopKind::Boss => FOR_A_BOSS,
            StopKind::Monster => FOR_A_WIN,
            _ => FOR_A_HARD_WIN,
        };
        i32::from(self.has_slain()) * worth * i32::from(self.floor)
    }

    fn name(&self) -> String {
        match self.foe {
            Some(foe) if foe.is_boss => foe.name.replacen("The", "the", 1),
            Some(foe) => format!("the {}", title(foe, self.rank)),
            None => "a ghost".into(),
        }
    }
}

/// The first line says how it ended.
pub(super) fn tell(hero: &Hero, bouts: &[Bout], floor: u8, reason: Reason) -> Vec<String> {
    let place = |floor: u8| LEVELS[usize::from(floor) - 1].title;
    let is_last = |bout: &&Bout| !bout.is_won || (bout.rank == StopKind::Boss && bout.floor == 3);
    let last = bouts.last().filter(is_last);
    let mut lines = vec![match last {
        Some(it) if it.is_won => {
            format!("Slew {}, and came home with {} health.", it.name(), hero.health)
        }
        Some(it) if it.has_slain() => {
            format!("Fell in {}, and took {} along.", place(floor), it.name())
        }
        Some(it) => format!(
            "Fell in {} to {}, who had {} health left.",
            place(floor),
            it.name(),
            it.health_left[1]
        ),
        None if reason == Reason::TimedOut => {
            format!("Was lost in {}, when two hours were up.", place(floor))
        }
        None => format!("Turned back in {}.", place(floor)),
    }];
    for floor in 1..=floor {
        let wins = || bouts.iter().filter(|it| it.floor == floor && it.is_won);
        let monsters = wins().filter(|it| it.foe.is_some_and(|foe| !foe.is_boss)).count();
        let others = wins().filter(|it| it.foe.is_none_or(|foe| foe.is_boss)).map(Bout::name);
        let mut beaten = Vec::from_iter(
            (monsters > 0).then(|| count(monsters as i32, "monster")).into_iter().chain(others),
        );
        if let Some(last) = beaten.pop() {
            let and = if beaten.is_empty() { "" } else { " and " };
            lines.push(format!("In {}, beat {}{and}{last}.", place(floor), beaten.join(", ")));
        }
    }
    let best = bouts.iter().max_by_key(|it| it.best_blow).filter(|it| it.best_blow > 0);
    lines.extend(
        best.map(|it| format!("Struck hardest at {}: {} in one blow.", it.name(), it.best_blow)),
    );
    let closest = bouts
        .iter()
        .filter(|it| it.is_won && it.health_left[0] < 10)
        .min_by_key(|it| it.health_left[0]);
    lines.extend(
        closest.map(|it| {
            format!("Came through {} with only {} health.", it.name(), it.health_left[0])
        }),
    );
    lines.extend(hero.vow.map(|vow| format!("Kept the {}.", vow.title)));
    lines
}

/// Whoever died of a habit has paid to know it.
pub(super) fn lesson(bouts: &[Bout]) -> Option<String> {
    let slayer = bouts.last().filter(|it| !it.is_won)?.foe?;
    Some(format!("{}'s habit: {}", slayer.name, slayer.rule))
}

pub(super) fn news(unlocked: &[&Vow]) -> Option<String> {
    let vows = Vec::from_iter(unlocked.iter().map(|vow| vow.title));
    (!vows.is_empty()).then(|| format!("Unlocked: {}.", vows.join(", ")))
}
