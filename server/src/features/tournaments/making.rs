//! Checks the request for a tournament, and stores it.

use std::ops::RangeInclusive;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tiltyard_games::{Catalog, house_bots};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::{CreateTournament, Format, NAME_LENGTH, Repeat, Tournament};
use tiltyard_protocol::{ErrorCode, Name, Player, PlayerId, TournamentId, text};

use super::draw;
use super::row::TournamentRow;
use super::when::{self, Start};
use crate::accounts::{players, tombstones};
use crate::base::settings::line;
use crate::db::{self, Db, Store, now, query, query_as};
use crate::net::limits::Address;

const LENGTH: RangeInclusive<f64> = 0.05..=720.0;
const TIMED_LENGTH: f64 = 30.0;
const DELAY: RangeInclusive<f64> = 0.0..=10_080.0;
/// A start that is given by the minute may just have passed.
const LATEST_PAST: SignedDuration = SignedDuration::from_mins(1);
const FURTHEST_AHEAD: SignedDuration = SignedDuration::from_hours(366 * 24);
const LONGEST_ROSTER: u32 = 64;
/// The most tournaments that may be open: in all, from one address, and from one player. The host's
/// and the moderators' are counted apart, and only in all.
const MOST_OPEN: [u32; 3] = [50, 10, 3];

/// A tournament that is yet to be stored.
pub(crate) struct Plan {
    pub(crate) about: Tournament,
    start: Option<Start>,
    series: TournamentId,
    /// All zeros for the host.
    maker: PlayerId,
    is_official: bool,
    roster: Option<Vec<PlayerId>>,
}

fn minutes(field: &str, minutes: f64, range: RangeInclusive<f64>) -> Result<SignedDuration, Error> {
    match range.contains(&minutes) {
        true => Ok(SignedDuration::from_secs_f64(60.0 * minutes)),
        false => Err(Error::bad_options(format!(
            "`{field}` must be from {} to {}.",
            range.start(),
            range.end()
        ))),
    }
}

fn start_of(request: &CreateTournament) -> Result<Start, Error> {
    let zone = request.zone.as_deref().map(when::zone).transpose().map_err(Error::bad_options)?;
    let now = Timestamp::now();
    let Some(typed) = &request.starts_at else {
        let at = now + minutes("starts_in_minutes", request.starts_in_minutes, DELAY)?;
        return Ok(Start::at(at, zone.unwrap_or(TimeZone::UTC)));
    };
    if request.starts_in_minutes != 0.0 {
        return Err(Error::bad_options("Give `starts_at` or `starts_in_minutes`, not both."));
    }
    let first =
        Start::parse(typed, zone, request.repeat.is_some(), now).map_err(Error::bad_options)?;
    let is_to_come = |it: &Start| now.duration_since(it.at) < LATEST_PAST;
    if first.at.duration_since(now).abs() > FURTHEST_AHEAD {
        return Err(Error::bad_options(format!("{} is over a year away.", first.clock.date())));
    }
    let start = match request.repeat {
        Some(repeat) => first.clone().every(repeat).find(is_to_come),
        None => Some(first.clone()).filter(is_to_come),
    };
    start.ok_or_else(|| Error::bad_options(format!("{} has passed.", first.words())))
}

/// Blank names are passed over, as a list that ends in a comma has one.
async fn roster_of(store: &Store, names: &[String], most: u32) -> Result<Vec<Player>, Error> {
    let names = Vec::from_iter(names.iter().map(|it| it.trim()).filter(|it| !it.is_empty()));
    if !(2..=most as usize).contains(&names.len()) {
        return Err(Error::bad_options(format!(
            "This roster takes 2 to {most} names, not {}.",
            names.len()
        )));
    }
    let (mut roster, mut unknown) = (Vec::<Player>::new(), Vec::new());
    for name in names {
        let Some(row) = players::named(store, &Name::key_of(name)).await? else {
            unknown.push(text::excerpt(name));
            continue;
        };
        let fault = match &row.player {
            player if house_bots::is_one(player.id) => "is a house bot",
            player if roster.iter().any(|it| it.id == player.id) => "is on the roster twice",
            _ if row.ban.is_some() => "is banned",
            _ => {
                roster.push(row.player);
                continue;
            }
        };
        return Err(Error::bad_options(format!("{} {fault}.", row.player.name)));
    }
    match unknown.is_empty() {
        true => Ok(roster),
        false => Err(Error::bad_options(format!(
            "No player is named {}. Each must have been in the hall once.",
            text::shorten(&unknown.join(", "), 200)
        ))),
    }
}

impl Plan {
    /// With no maker, it is the host's.
    pub(crate) async fn of(
        request: &CreateTournament,
        id: TournamentId,
        maker: Option<&Player>,
        store: &Store,
        catalog: &Catalog,
    ) -> Result<Self, Error> {
        let mode = catalog.find(&request.game, &request.mode)?;
        if !mode.is_versus() || !mode.listing().has_queue() {
            return Err(Error::bad_options(format!(
                "A tournament is for a duel or the race, not {mode}."
            )));
        }
        let name = line::<NAME_LENGTH>(&request.name)
            .map_err(|cause| Error::bad_options(format!("For `name`, {cause}.")))?;
        let (format, is_official) =
            (request.format.unwrap_or_default(), maker.is_none_or(|it| it.moderator));
        let usual_length = match format {
            Format::Timed => TIMED_LENGTH,
            Format::RoundRobin | Format::Knockout => *LENGTH.end(),
            Format::Unknown => {
                return Err(Error::bad_options("`format` is arena, round_robin or knockout."));
            }
        };
        match request.repeat {
            Some(Repeat::Unknown) => {
                return Err(Error::bad_options("`repeat` is daily or weekly."));
            }
            Some(_) if !is_official => {
                let message = "Only the host or a moderator can make a tournament that repeats.";
                return Err(Error::new(ErrorCode::NotAllowed, message));
            }
            _ => {}
        }
        let length = minutes("minutes", request.minutes.unwrap_or(usual_length), LENGTH)?;
        let (start, most) = (start_of(request)?, draw::largest_field(format));
        let roster = match &request.roster[..] {
            [] => None,
            names => Some(roster_of(store, names, most.unwrap_or(LONGEST_ROSTER)).await?),
        };
        let has_program = roster.iter().flatten().chain(maker).any(|it| it.program);
        let about = Tournament {
            id,
            name,
            game: mode.game().into(),
            mode: mode.name().into(),
            format,
            programs: request.programs || has_program,
            starts_at: start.at,
            ends_at: start.at + length,
            repeat: request.repeat,
            ..Default::default()
        };
        let is_by_clock =
            request.starts_at.is_some() || request.zone.is_some() || request.repeat.is_some();
        Ok(Self {
            about,
            start: is_by_clock.then_some(start),
            series: id,
            maker: maker.map(|it| it.id).unwrap_or_default(),
            is_official,
            roster: roster.map(|all| all.iter().map(|it| it.id).collect()),
        })
    }

    /// The one that follows a tournament that repeats. Those that the hall was down for are skipped.
    pub(super) async fn after(db: &mut Db, row: &TournamentRow) -> db::Result<Option<Self>> {
        let Tournament { id, starts_at, ends_at, repeat, .. } = row.about;
        let later = row.start.clone().zip(repeat).and_then(|(start, repeat)| {
            start.every(repeat).skip(1).find(|it| it.at > Timestamp::now())
        });
        let Some(start) = later else { return Ok(None) };
        let roster = query_as(
            "SELECT player_id FROM entrants WHERE tournament_id = ? AND ? ORDER BY seed, reached_at",
        );
        let roster = roster.bind(id).bind(row.has_roster).fetch_all(db).await?;
        let about = Tournament {
            id: TournamentId::generate(),
            starts_at: start.at,
            ends_at: start.at + ends_at.duration_since(starts_at),
            ..row.about.clone()
        };
        let TournamentRow { series, maker, is_official, has_roster, .. } = *row;
        let roster = has_roster.then_some(roster);
        Ok(Some(Self { about, start: Some(start), series, maker, is_official, roster }))
    }

    /// It is stored once, however often this is called. `from` is a player's address.
    pub(crate) async fn store(
        &self,
        db: &mut Db,
        from: Option<Address>,
    ) -> db::Result<Result<(), Error>> {
        let is_stored = query_as("SELECT count(*) FROM tournaments WHERE id = ?");
        if is_stored.bind(self.about.id).fetch_one(&mut *db).await? {
            return Ok(Ok(()));
        }
        let from = match from.filter(|_| !self.is_official) {
            Some(from) => Some(tombstones::hash(db, &from.to_string()).await?),
            None => None,
        };
        match self.refusal(db, &from).await? {
            Some(refusal) => Ok(Err(refusal)),
            None => self.insert(db, from).await.map(Ok),
        }
    }

    async fn refusal(&self, db: &mut Db, from: &Option<String>) -> db::Result<Option<Error>> {
        let open = query_as(
            "SELECT count(*), count(*) FILTER (WHERE maker_address = ?1),
                 count(*) FILTER (WHERE maker_id = ?2 AND NOT official),
                 max(id) FILTER (WHERE name = ?4 AND starts_at = ?5 AND (official OR maker_id = ?2))
             FROM tournaments WHERE ended = FALSE AND official = ?3",
        );
        let open = open.bind(from).bind(self.maker).bind(self.is_official);
        let open = open.bind(&self.about.name).bind(self.about.starts_at.as_microsecond());
        let (all, of_address, own, twin): (u32, _, _, Option<String>) = open.fetch_one(db).await?;
        if let Some(id) = twin {
            return Ok(Some(Error::bad_options(format!(
                "That tournament has been made already: {id}."
            ))));
        }
        let limits = ["This hall has", "Your address has", "You have"].into_iter().zip(MOST_OPEN);
        let reached = limits.zip([all, of_address, own]).find(|((_, most), open)| open >= most);
        Ok(reached.map(|((who, most), _)| {
            let message = format!("{who} {most} tournaments already. Wait for one to end.");
            Error::new(ErrorCode::LimitReached, message)
        }))
    }

    pub(super) async fn insert(&self, db: &mut Db, from: Option<String>) -> db::Result<()> {
        let Self { about, start, .. } = self;
        query(
            "INSERT INTO tournaments (id, name, game, mode, format, programs, starts_at, ends_at,
                 maker_id, maker_address, official, has_roster, zone, clock, repeats, series)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(about.id)
        .bind(&about.name)
        .bind(&about.game)
        .bind(&about.mode)
        .bind(about.format.to_string())
        .bind(about.programs)
        .bind(about.starts_at.as_microsecond())
        .bind(about.ends_at.as_microsecond())
        .bind(self.maker)
        .bind(from)
        .bind(self.is_official)
        .bind(self.roster.is_some())
        .bind(start.as_ref().and_then(|it| it.zone.iana_name()))
        .bind(start.as_ref().map(|it| it.clock.to_string()))
        .bind(about.repeat.map(|it| it.to_string()))
        .bind(about.repeat.map(|_| self.series))
        .execute(&mut *db)
        .await?;
        for (order, player) in (now()..).zip(self.roster.iter().flatten()) {
            let insert = query(
                "INSERT INTO entrants (tournament_id, player_id, present, reached_at)
                 SELECT ?, id, FALSE, ? FROM players WHERE id = ?",
            );
            let insert = insert.bind(about.id).bind(order).bind(player);
            insert.execute(&mut *db).await?;
        }
        Ok(())
    }
}
