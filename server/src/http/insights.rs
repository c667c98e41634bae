//! The results of any search, grouped by one or two dimensions.

use axum::Json;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::http::Insights;
use tiltyard_protocol::server::Error;

use super::filters::{SearchFilters, Value};
use super::hint::hint;
use super::reading::Reading;
use crate::archive::counting::{Dimension, counts_turns};
use crate::archive::insights;
use crate::archive::selection::Search;
use crate::routing::{Failure, Params, Shared};
use crate::services::Services;

/// Each but the first three is a filter's name too.
#[rustfmt::skip]
pub(super) const DIMENSIONS: [&str; 16] = [
    "day", "week", "month", "game", "mode", "opponent", "as", "against", "weapon", "armor", "loadout",
    "against_loadout", "map", "opening", "previous_move", "move",
];

pub(super) struct Question {
    pub(super) search: Search,
    pub(super) by: Vec<(&'static str, Dimension)>,
}

fn dimension(typed: &str) -> Option<(&'static str, Dimension)> {
    let name = DIMENSIONS.into_iter().find(|name| name.eq_ignore_ascii_case(typed))?;
    let dimension = match SearchFilters::all().find(|it| it.name == name).map(|it| it.value) {
        Some(Value::Name(column) | Value::Word(column, _)) => Dimension::Column(column),
        _ if name == "day" => Dimension::Day,
        _ if name == "week" => Dimension::Week,
        _ => Dimension::Month,
    };
    Some((name, dimension))
}

impl Question {
    pub(super) fn read(mut params: Params) -> Result<Self, Error> {
        let search = SearchFilters::read(&mut params)?;
        let expected =
            format!("one of these, or two with a comma between: {}", DIMENSIONS.join(", "));
        let by = params.take("by", &expected, |names| {
            let names = names.split([',', ' ']).filter(|name| !name.is_empty());
            let by = names.map(dimension).collect::<Option<Vec<_>>>()?;
            matches!(by[..], [_] | [_, _] if by.first() != by.get(1)).then_some(by)
        })?;
        params.finish()?;
        Ok(Self { search, by: by.ok_or_else(|| Params::required("by"))? })
    }

    pub(super) async fn answer(
        &self,
        services: &Services,
        reading: &Reading,
    ) -> Result<Insights, Failure> {
        let (search, (names, by)): (_, (Vec<_>, Vec<_>)) =
            (self.search.clone(), self.by.iter().copied().unzip());
        let unit = if counts_turns(&search, &by) { "turns" } else { "rounds" };
        let counting = reading.run(async move |store| {
            insights::answer(&mut store.snapshot().await?, &search, &by, &names).await
        });
        let rows = counting.await?.map_err(|cause| {
            let message =
                format!("That question {cause}. Narrow it with `player`, `mode` or `since`.");
            Error::new(ErrorCode::BadParameter, message)
        })?;
        let hint = if rows.is_empty() { hint(services, &self.search).await? } else { None };
        Ok(Insights { rows, unit: unit.into(), hint })
    }
}

/// Group the results of a search
#[utoipa::path(get, path = "/api/v1/insights", tag = "replays",
    params(SearchFilters, ("by" = String, Query, example = "as,against",
        description = "One or two, with a comma between, of: day, week, month, game, mode, opponent, as, \
            against, weapon, armor, loadout, against_loadout, map, opening, previous_move, move")),
    responses((status = OK, description = "A row for each group that has a result", body = Insights)))]
pub(super) async fn insights(
    services: Shared,
    reading: Reading,
    params: Params,
) -> Result<Json<Insights>, Failure> {
    Ok(Json(Question::read(params)?.answer(&services, &reading).await?))
}
