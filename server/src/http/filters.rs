//! The filters of a search. This one list reads a query, describes it to OpenAPI, and makes its form.

use std::collections::BTreeSet;

use axum::http::Uri;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::Name;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::Error;
use utoipa::openapi::Required;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::schema::{
    AnyOfBuilder, KnownFormat, ObjectBuilder, Schema, SchemaFormat, Type,
};

use crate::archive::search::Search;
use crate::routing::{PAGES_OWN, Params};

pub(super) struct Filter {
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    /// For the API's description.
    meaning: &'static str,
    /// Statistics take it too.
    is_for_stats: bool,
    pub(super) value: Value,
}

/// What a filter's value is, and where in a search it goes.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Name(Field<String>),
    /// One of those that the modes have.
    Word(Field<String>, fn(&Mode) -> Vec<&'static str>),
    /// With what true and false are called.
    Flag(Field<bool>, [&'static str; 2]),
    Time(Field<i64>),
    Tournament,
}

type Field<T> = fn(&mut Search) -> &mut Option<T>;

const fn both(
    name: &'static str,
    label: &'static str,
    meaning: &'static str,
    value: Value,
) -> Filter {
    Filter { name, label, meaning, is_for_stats: true, value }
}

const fn search(
    name: &'static str,
    label: &'static str,
    meaning: &'static str,
    value: Value,
) -> Filter {
    Filter { is_for_stats: false, ..both(name, label, meaning, value) }
}

const SPAN: &str = "`since` <= `ended_at` < `until`. A date alone is its midnight in UTC";

/// In the form's order.
#[rustfmt::skip]
const FILTERS: [Filter; 13] = [
    both("player", "Player", "A name, in any case, that had a seat", Value::Name(|it| &mut it.player)),
    search("opponent", "Opponent", "A name that had a seat other than `player`'s", Value::Name(|it| &mut it.opponent)),
    search("winner", "Winner", "A name among the winners", Value::Name(|it| &mut it.winner)),
    search("character", "Character", "What any seat played", Value::Word(|it| &mut it.character, |mode| mode.listing().characters.into())),
    both("game", "Game", "The game", Value::Word(|it| &mut it.game, |mode| vec![mode.game()])),
    both("mode", "Mode", "The game's mode", Value::Word(|it| &mut it.mode, |mode| vec![mode.name()])),
    both("since", "From (UTC)", SPAN, Value::Time(|it| &mut it.since)),
    both("until", "Before (UTC)", SPAN, Value::Time(|it| &mut it.until)),
    both("rated", "Rated", "Whether it changed ratings", Value::Flag(|it| &mut it.rated, ["rated", "unrated"])),
    both("bots", "Bots", "Whether a house bot or a program had a seat", Value::Flag(|it| &mut it.bots, ["with bots", "people only"])),
    search("origin", "Origin", "How the match came about", Value::Word(|it| &mut it.origin, |_| Origin::NAMES.into())),
    search("played", "Played", "False for a match that was given up before any play", Value::Flag(|it| &mut it.played, ["played", "given up at once"])),
    search("tournament", "Tournament", "A tournament's id", Value::Tournament),
];

/// Those that a search takes, or with `STATS` those that statistics take.
pub(super) struct Filters<const STATS: bool>;
pub(super) type SearchFilters = Filters<false>;
pub(super) type StatsFilters = Filters<true>;

impl<const STATS: bool> Filters<STATS> {
    pub(super) fn all() -> impl Iterator<Item = &'static Filter> {
        FILTERS.iter().filter(|filter| filter.is_for_stats || !STATS)
    }

    pub(super) fn read(params: &mut Params) -> Result<Search, Error> {
        let mut search = Search::default();
        for &Filter { name, value, .. } in Self::all() {
            match value {
                Value::Name(field) => {
                    *field(&mut search) = params.value(name).map(|it| Name::key_of(&it))
                }
                Value::Word(field, _) => {
                    *field(&mut search) = params.value(name).map(|it| it.to_lowercase())
                }
                Value::Flag(field, _) => *field(&mut search) = params.flag(name)?,
                Value::Time(field) => *field(&mut search) = params.time(name)?,
                Value::Tournament => {
                    search.tournament =
                        params.take(name, "a tournament's id", |id| id.parse().ok())?
                }
            }
        }
        if !STATS {
            search.until = search.until.into_iter().chain(params.cursor()?).min();
        }
        Ok(search)
    }
}

impl<const STATS: bool> utoipa::IntoParams for Filters<STATS> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let text = |format: Option<KnownFormat>| {
            ObjectBuilder::new()
                .schema_type(Type::String)
                .format(format.map(SchemaFormat::KnownFormat))
        };
        let parameter = |name: &str, meaning: &str, schema: Schema| {
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
            parameter
                .required(Required::False)
                .description(Some(meaning))
                .schema(Some(schema))
                .build()
        };
        let filters = Self::all().map(|filter| {
            let schema = match filter.value {
                Value::Flag(..) => ObjectBuilder::new().schema_type(Type::Boolean).into(),
                Value::Time(_) => {
                    let either = AnyOfBuilder::new().item(text(Some(KnownFormat::Date)));
                    Schema::AnyOf(either.item(text(Some(KnownFormat::DateTime))).build())
                }
                Value::Tournament => {
                    text(None).format(Some(SchemaFormat::Custom("uuid".into()))).into()
                }
                Value::Name(_) | Value::Word(..) => text(None).into(),
            };
            let words = Vec::from_iter(filter.words(&Catalog::default())).join(", ");
            parameter(
                filter.name,
                format!("{}: {words}", filter.meaning).trim_end_matches(": "),
                schema,
            )
        });
        let cursor = text(None).pattern(Some(r"^\s*(c[0-9a-f]{16})?\s*$"));
        let cursor = parameter("cursor", "The `next_cursor` of the page before", cursor.into());
        filters.chain((!STATS).then_some(cursor)).collect()
    }
}

impl Filter {
    /// The values that can match, if they are few.
    pub(super) fn words(&self, catalog: &Catalog) -> BTreeSet<&'static str> {
        let Value::Word(_, of_mode) = self.value else { return BTreeSet::new() };
        catalog.modes().iter().flat_map(of_mode).collect()
    }
}

/// For a page with a form. A parameter that is a letter away from a filter is kept, and so refused:
/// it would look as if it had been applied.
pub(super) fn params_of_form(uri: &Uri) -> Result<Params, Error> {
    Params::parse_only(uri.query().unwrap_or_default(), |name| {
        let mut filters = FILTERS.iter().map(|filter| filter.name).chain(["cursor"]);
        PAGES_OWN.contains(&name)
            || filters.any(|it| strsim::osa_distance(&name.to_lowercase(), it) <= 1)
    })
}

/// The whole way from a query string to a search, for the fuzzer.
pub fn check_search(query: &str) -> Result<(), Error> {
    let mut params = Params::parse(query)?;
    SearchFilters::read(&mut params)?;
    params.finish()
}
