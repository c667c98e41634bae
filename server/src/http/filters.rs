//! The filters of a search. This one list reads a query, describes it to OpenAPI, and makes its form.

use std::collections::BTreeSet;

use axum::http::Uri;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Name, TournamentId};
use utoipa::openapi::Required;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::schema::{
    AnyOfBuilder, KnownFormat, ObjectBuilder, Schema, SchemaFormat, Type,
};

use crate::archive::column::Column;
use crate::archive::selection::Search;
use crate::routing::{PAGES_OWN, Params};

pub(super) struct Filter {
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    /// For the API's description.
    meaning: &'static str,
    pub(super) value: Value,
}

/// What a filter's value is, and where in a search it goes.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Name(Column),
    Winner,
    /// One of those that the modes have.
    Word(Column, Words),
    Character,
    /// With what true and false are called.
    Flag(Column, [&'static str; 2]),
    Health,
    Time(fn(&mut Search) -> &mut Option<i64>),
    Tournament,
}

type Words = fn(&Mode) -> Vec<String>;

const fn filter(
    name: &'static str,
    label: &'static str,
    meaning: &'static str,
    value: Value,
) -> Filter {
    Filter { name, label, meaning, value }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

fn characters(mode: &Mode) -> Vec<String> {
    owned(mode.listing().characters)
}

fn loadouts(mode: &Mode, part: fn([String; 3]) -> String) -> Vec<String> {
    mode.duel().iter().flat_map(|duel| (duel.loadouts)()).map(part).collect()
}

const LOADOUTS: Words = |mode| loadouts(mode, |loadout| loadout.join("/"));
const MOVES: Words = |mode| mode.duel().iter().flat_map(|duel| (duel.moves)()).collect();
const REASONS: [&str; 6] =
    ["played_out", "resigned", "timed_out", "forfeited", "abandoned", "aborted"];
const SPAN: &str =
    "`since` <= `ended_at` < `until`. A date alone, `today` or `yesterday` is its midnight in UTC";
const STATS_TAKE: [&str; 7] = ["player", "game", "mode", "since", "until", "rated", "bots"];

/// In the form's order.
#[rustfmt::skip]
const FILTERS: [Filter; 26] = {
    use Value::*;
    [
        filter("player", "Player", "A name, in any case, that had a seat. The filters of a seat then hold of that one", Name(Column::Player)),
        filter("as", "As", "The class that the seat played", Word(Column::Class, characters)),
        filter("against", "Against", "The class that the seat met", Word(Column::Against, characters)),
        filter("result", "Result", "The seat's result in the match", Word(Column::Result, |_| owned(&["win", "loss", "draw"]))),
        filter("health_below", "Won with health under", "The seat won a round with less health than this", Health),
        filter("game", "Game", "The game", Word(Column::Game, |mode| owned(&[mode.game()]))),
        filter("mode", "Mode", "The game's mode", Word(Column::Mode, |mode| owned(&[mode.name()]))),
        filter("since", "From (UTC)", SPAN, Time(|it| &mut it.since)),
        filter("until", "Before (UTC)", SPAN, Time(|it| &mut it.until)),
        filter("rated", "Rated", "Whether it changed ratings", Flag(Column::Rated, ["rated", "unrated"])),
        filter("bots", "Bots", "Whether a house bot or a program had a seat", Flag(Column::Bots, ["with bots", "people only"])),
        filter("opponent", "Opponent", "A name that had another seat", Name(Column::Opponent)),
        filter("weapon", "Weapon", "The seat's weapon", Word(Column::Weapon, |mode| loadouts(mode, |[_, weapon, _]| weapon))),
        filter("armor", "Armor", "The seat's armor", Word(Column::Armor, |mode| loadouts(mode, |[.., armor]| armor))),
        filter("loadout", "Loadout", "The seat's class, weapon and armor", Word(Column::Loadout, LOADOUTS)),
        filter("against_loadout", "Against loadout", "The loadout that the seat met", Word(Column::AgainstLoadout, LOADOUTS)),
        filter("map", "Map", "The map of a round that was decided", Word(Column::Map, |mode| mode.duel().iter().flat_map(|duel| (duel.maps)()).collect())),
        filter("opening", "Opening", "The seat's first move", Word(Column::Opening, MOVES)),
        filter("previous_move", "Previous move", "The seat's own move in the turn before", Word(Column::PreviousMove, MOVES)),
        filter("move", "Move", "The seat's move in a turn", Word(Column::Move, MOVES)),
        filter("reason", "Ended", "How the match ended", Word(Column::Reason, |_| owned(&REASONS))),
        filter("origin", "Origin", "How the match came about", Word(Column::Origin, |_| owned(&Origin::NAMES))),
        filter("played", "Played", "False for a match that was given up before any play", Flag(Column::Played, ["played", "given up at once"])),
        filter("tournament", "Tournament", "A tournament's id", Tournament),
        filter("winner", "Any winner", "A name among the winners", Winner),
        filter("character", "Any seat as", "What any seat played", Character),
    ]
};

/// Those that a search takes, or with `STATS` those that statistics take.
pub(super) struct Filters<const STATS: bool>;
pub(super) type SearchFilters = Filters<false>;
pub(super) type StatsFilters = Filters<true>;

impl<const STATS: bool> Filters<STATS> {
    pub(super) fn all() -> impl Iterator<Item = &'static Filter> {
        FILTERS.iter().filter(|filter| !STATS || STATS_TAKE.contains(&filter.name))
    }

    pub(super) fn read(params: &mut Params) -> Result<Search, Error> {
        let mut search = Search::default();
        for filter in Self::all() {
            let name = filter.name;
            let mut set =
                |column, word: Option<String>| search.words.extend(word.map(|it| (column, it)));
            let mut key_of = |typed: String| Name::key_of(search.typed_names.push_mut(typed));
            match filter.value {
                Value::Name(column) => set(column, params.value(name).map(&mut key_of)),
                Value::Word(column, _) => {
                    set(column, params.value(name).map(|it| filter.meant(&it)))
                }
                Value::Flag(column, _) => set(column, params.flag(name)?.map(|it| it.to_string())),
                Value::Tournament => {
                    let id = params
                        .take(name, "a tournament's id", |id| id.parse::<TournamentId>().ok())?;
                    set(Column::Tournament, id.map(|id| id.to_string()))
                }
                Value::Winner => search.winner = params.value(name).map(&mut key_of),
                Value::Character => {
                    search.character = params.value(name).map(|it| filter.meant(&it))
                }
                Value::Health => search.health_below = params.number(name, 0..=u32::MAX)?,
                Value::Time(field) => *field(&mut search) = params.time(name)?,
            }
        }
        Ok(search)
    }
}

fn parameter(name: &str, meaning: &str, schema: Schema) -> Parameter {
    let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
    parameter.required(Required::False).description(Some(meaning)).schema(Some(schema)).build()
}

fn text(format: Option<KnownFormat>) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String).format(format.map(SchemaFormat::KnownFormat))
}

impl<const STATS: bool> utoipa::IntoParams for Filters<STATS> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let filters = Self::all().map(|filter| {
            let schema = match filter.value {
                Value::Flag(..) => ObjectBuilder::new().schema_type(Type::Boolean).into(),
                Value::Health => {
                    let number = ObjectBuilder::new().schema_type(Type::Integer);
                    number.minimum(Some(0)).maximum(Some(u32::MAX)).into()
                }
                Value::Time(_) => {
                    let either = AnyOfBuilder::new().item(text(Some(KnownFormat::Date)));
                    Schema::AnyOf(either.item(text(Some(KnownFormat::DateTime))).build())
                }
                Value::Tournament => {
                    text(None).format(Some(SchemaFormat::Custom("uuid".into()))).into()
                }
                _ => text(None).into(),
            };
            let words = filter.words(Catalog::default().modes()).join(", ");
            parameter(
                filter.name,
                format!("{}: {words}", filter.meaning).trim_end_matches(": "),
                schema,
            )
        });
        filters.collect()
    }
}

/// For a route that pages.
pub(super) struct Cursor;

impl utoipa::IntoParams for Cursor {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let cursor = text(None).pattern(Some(r"^\s*(c[0-9a-f]{16})?\s*$"));
        vec![parameter("cursor", "The `next_cursor` of the page before", cursor.into())]
    }
}

impl Filter {
    /// The values that can match in these modes, if they are few.
    pub(super) fn words<'a>(&self, modes: impl IntoIterator<Item = &'a Mode>) -> Vec<String> {
        let of_mode = match self.value {
            Value::Word(_, of_mode) => of_mode,
            Value::Character => characters,
            _ => return Vec::new(),
        };
        let mut seen = BTreeSet::new();
        modes.into_iter().flat_map(of_mode).filter(|word| seen.insert(word.clone())).collect()
    }

    /// The word that is meant, in any case and with any of the usual signs between its parts.
    pub(super) fn meant(&self, typed: &str) -> String {
        let letters = |word: &str| word.to_lowercase().replace([' ', '_', '-', '/', ','], "");
        let mut words = self.words(Catalog::default().modes()).into_iter();
        words.find(|word| letters(word) == letters(typed)).unwrap_or(typed.to_lowercase())
    }

    /// The word that a search has for it, if it is one of a few.
    pub(super) fn word_in<'a>(&self, search: &'a Search) -> Option<&'a str> {
        match self.value {
            Value::Word(column, _) => search.get(column),
            Value::Character => search.character.as_deref(),
            _ => None,
        }
    }
}

/// For a page with a form. A parameter that is a letter away from a filter is kept, and so refused:
/// it would look as if it had been applied. Two letters are too few to tell a slip from another name.
pub(super) fn params_of_form(uri: &Uri, own: &[&str]) -> Result<Params, Error> {
    Params::parse_only(uri.query().unwrap_or_default(), |name| {
        let mut filters = FILTERS.iter().map(|filter| filter.name).chain(own.iter().copied());
        let is_near =
            |it: &str| strsim::osa_distance(&name.to_lowercase(), it) <= usize::from(it.len() > 2);
        PAGES_OWN.contains(&name) || filters.any(is_near)
    })
}

/// The whole way from a query string to a search, for the fuzzer.
pub fn check_search(query: &str) -> Result<(), Error> {
    let mut params = Params::parse(query)?;
    SearchFilters::read(&mut params)?;
    params.cursor()?;
    params.finish()
}
