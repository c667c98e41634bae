//! The host's tournaments, as flags and as lines.

use clap::{Args, Subcommand};
use serde::de::DeserializeOwned;
use tiltyard_games::{Catalog, Refusal};
use tiltyard_protocol::Address;
use tiltyard_protocol::tournament::{CreateTournament, Format, Repeat, Tournament};
use tiltyard_screens::{progress, title};

#[derive(Subcommand)]
pub(crate) enum TournamentCommand {
    /// Make one, and print its link
    Create(Box<Create>),
    /// List those that have not ended. `cancel` ends one, and its repeats
    List,
}

#[derive(Args)]
pub(crate) struct Create {
    /// Up to 40 characters
    #[arg(long, value_name = "TEXT")]
    name: String,
    /// tactical, feint, classic or race
    #[arg(long, value_name = "MODE")]
    mode: String,
    /// The mode's game, which is seldom needed
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    /// arena, round_robin or knockout [default: arena]
    #[arg(long, value_name = "NAME", value_parser = word::<Format>)]
    format: Option<Format>,
    /// An arena's length [default: 30], or another format's limit [default: 720]
    #[arg(long, value_name = "N")]
    minutes: Option<f64>,
    /// Such as "Friday 17:00" or "2027-03-26 17:00" [default: now]
    #[arg(long, value_name = "TIME")]
    starts_at: Option<String>,
    /// In place of --starts-at
    #[arg(long, value_name = "N", conflicts_with = "starts_at")]
    starts_in_minutes: Option<f64>,
    /// The time zone of --starts-at, such as Europe/Berlin
    #[arg(long, value_name = "NAME")]
    zone: Option<String>,
    /// daily or weekly
    #[arg(long, value_name = "PERIOD", value_parser = word::<Repeat>)]
    repeat: Option<Repeat>,
    /// All who may play, the top seed first, with commas or line ends between [default: anyone]
    #[arg(long, value_name = "NAMES")]
    roster: Vec<String>,
    /// Let programs enter
    #[arg(long)]
    programs: bool,
}

fn word<T: DeserializeOwned>(typed: &str) -> serde_json::Result<T> {
    serde_json::from_value(typed.trim().to_lowercase().replace(['-', ' '], "_").into())
}

impl Create {
    pub(super) fn request(self, catalog: &Catalog) -> Result<CreateTournament, Refusal> {
        let mode = match &self.game {
            Some(game) => catalog.find(game, &self.mode)?,
            None => catalog.named(&self.mode)?,
        };
        let names = self.roster.iter().flat_map(|list| list.split([',', ';', '\n', '\t']));
        Ok(CreateTournament {
            name: self.name,
            game: mode.game().into(),
            mode: mode.name().into(),
            format: self.format,
            minutes: self.minutes,
            starts_in_minutes: self.starts_in_minutes.unwrap_or_default(),
            starts_at: self.starts_at,
            zone: self.zone,
            repeat: self.repeat,
            roster: names.map(Into::into).collect(),
            programs: self.programs,
        })
    }
}

/// It ends in the link.
pub(super) fn describe(about: &Tournament, home: &Address) -> String {
    let Tournament { id, name, game, mode, format, .. } = about;
    let facts = [title(game, mode), format.title().into(), progress(about, Default::default())];
    let facts = Vec::from_iter(facts.into_iter().chain(about.schedule())).join(" · ");
    format!("{name}\n  {facts}\n  {}", home.url(&format!("/tournaments/{id}")))
}
