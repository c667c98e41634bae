//! A tournament, as the socket and HTTP both give it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::{display_as_serialized, fixed_width};
use crate::{MatchId, TournamentId};

/// The most characters in a tournament's name.
pub const NAME_LENGTH: usize = 40;
/// The places on a podium.
pub const PLACES: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CreateTournament {
    pub name: String,
    pub game: String,
    pub mode: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// An arena's length, by default 30. For another format it is a limit, by default 720.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minutes: Option<f64>,
    #[serde(default)]
    pub starts_in_minutes: f64,
    /// Such as `Friday 17:00` or `2027-03-26T17:00`, in `zone`; or a time with an offset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts_at: Option<String>,
    /// Such as `Europe/Berlin`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Only for a moderator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    /// The names of all who may play, the top seed first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roster: Vec<String>,
    /// Programs may enter. They always may if a program makes it, or is on its roster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentFormat)]
pub enum Format {
    /// An arena: entrants come and go, and are paired again and again until time is up.
    #[default]
    #[serde(rename = "arena")]
    Timed,
    RoundRobin,
    Knockout,
    /// A format from a later release.
    #[serde(other)]
    Unknown,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Timed => "Arena",
            Self::RoundRobin => "Round robin",
            Self::Knockout => "Knockout",
            Self::Unknown => "Tournament",
        }
    }

    pub fn rules(self) -> &'static str {
        match self {
            Self::Timed => "A win is 2 points and a draw 1, doubled after two wins in a row.",
            Self::RoundRobin => "Everyone meets everyone once. A win is 2 points and a draw 1.",
            Self::Knockout => "Lose, and you are out. A draw is played again.",
            Self::Unknown => "",
        }
    }
}

display_as_serialized!(Format);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Daily,
    Weekly,
    /// A period from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Repeat);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tournament {
    pub id: TournamentId,
    pub name: String,
    pub game: String,
    pub mode: String,
    #[serde(default)]
    #[schema(required)]
    pub format: Format,
    pub state: TournamentState,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
    /// Programs may enter.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
    /// Nobody can enter who is not in its standings: it has a roster, or its draw has been made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
    /// Null for the host, and once that player has been deleted.
    pub maker: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub starts_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub ends_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Its start in `zone`, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    /// Once a tournament that repeats has ended: the one that is to come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<TournamentId>,
    /// Until it starts, or until its last pairing.
    pub ms_left: u64,
    pub player_count: u32,
    /// The best first. It may be cut short.
    pub standings: Vec<Standing>,
    /// Those of a round robin or a knockout, once the draw is made. A knockout's are in the order of
    /// its bracket. Lists leave them out, and of over 120 the socket gives only your own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairings: Vec<Pairing>,
    /// On the socket: your own, if you have entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<Standing>,
    /// On the socket, with a draw: what is next for you, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub up_next: Option<String>,
    /// Its page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentState {
    #[default]
    Waiting,
    Running,
    Ended,
    /// A state from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub rank: u32,
    pub name: String,
    pub points: u32,
    pub played: u32,
    /// The next win or draw counts double.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub streak: bool,
    /// Has stepped out, or was taken out, and is not paired.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out: bool,
    /// Has lost in a knockout, and cannot enter again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub eliminated: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// The match of this tournament that the player is in now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playing: Option<MatchId>,
}

/// Two entrants who are to meet, or have met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pairing {
    /// From 1.
    pub round: u32,
    /// Null for a place that is empty or not yet filled, and for a banned or deleted player.
    #[schema(value_type = Vec<Option<String>>, min_items = 2, max_items = 2)]
    pub players: [Option<String>; 2],
    pub state: PairingState,
    /// 0 or 1. A pairing that is over without one was drawn, or nobody came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
    /// The one that is being played, or else the last.
    #[serde(default, rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PairingState {
    #[default]
    Waiting,
    Playing,
    Played,
    /// In a knockout: drawn three times, so the higher seed went through.
    OnSeed,
    /// One did not come, or neither.
    Walkover,
    /// There was nobody to meet.
    Bye,
    /// A state from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(PairingState);

impl Pairing {
    /// 0 or 1, if the player is in it.
    pub fn side_of(&self, name: &str) -> Option<usize> {
        self.players.iter().position(|it| it.as_deref() == Some(name))
    }

    pub fn is_over(&self) -> bool {
        !matches!(self.state, PairingState::Waiting | PairingState::Playing)
    }

    /// What a bracket says of it, besides who won.
    pub fn note(&self) -> &'static str {
        match self.state {
            PairingState::Playing => "playing",
            PairingState::OnSeed => "on seed",
            PairingState::Walkover => "walkover",
            PairingState::Bye => "bye",
            _ => "",
        }
    }

    /// What a cross-table shows for one side: its points, or `+` and `-` for a walkover.
    pub fn score(&self, side: usize) -> &'static str {
        match (self.state, self.winner.map(|winner| winner == side)) {
            (PairingState::Playing, _) => "●",
            (PairingState::Played, Some(true)) => "2",
            (PairingState::Played, None) => "1",
            (PairingState::Played, Some(false)) => "0",
            (PairingState::Walkover, Some(true)) => "+",
            (PairingState::Walkover, _) => "-",
            _ => "",
        }
    }
}

impl Tournament {
    /// A row of the cross-table: against each entrant, the pairing and this one's side in it.
    pub fn results_of(&self, own: &Standing) -> Vec<Option<(&Pairing, usize)>> {
        let met = Vec::from_iter(
            self.pairings.iter().filter_map(|it| Some((it, it.side_of(&own.name)?))),
        );
        let against = |other: &Standing| {
            met.iter().find(|(it, side)| it.side_of(&other.name) == Some(1 - side)).copied()
        };
        self.standings.iter().map(against).collect()
    }

    /// A knockout's rounds, each with its name.
    pub fn rounds(&self) -> impl Iterator<Item = (String, &[Pairing])> {
        self.pairings.chunk_by(|one, next| one.round == next.round).map(|round| {
            let name = match round.len() {
                1 => "Final".into(),
                2 => "Semi-finals".into(),
                4 => "Quarter-finals".into(),
                pairings => format!("Last {}", 2 * pairings),
            };
            (name, round)
        })
    }

    /// Such as `Friday 26 March, 17:00 Europe/Berlin, weekly`, if it starts by the clock.
    pub fn schedule(&self) -> Option<String> {
        let repeat = self.repeat.map(|it| format!(", {it}")).unwrap_or_default();
        self.when.as_ref().map(|when| format!("{when}{repeat}"))
    }

    /// Whoever has points, and is first alone.
    pub fn leader(&self) -> Option<&Standing> {
        let is_alone = self.standings.get(1).is_none_or(|second| second.rank > 1);
        self.standings.first().filter(|it| it.rank == 1 && it.points > 0 && is_alone)
    }

    pub fn has_place(&self, standing: &Standing) -> bool {
        self.state == TournamentState::Ended
            && !self.cancelled
            && standing.rank <= PLACES
            && standing.points > 0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tournaments {
    /// Those that have not ended come first. Each has its best three.
    pub tournaments: Vec<Tournament>,
}

/// One of the first three places in a tournament.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Podium {
    pub tournament: TournamentId,
    pub name: String,
    pub place: u32,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub ends_at: Timestamp,
}
