//! A form of filters, filled in as they were given, and the same filters as a query.

use askama::Template;
use tiltyard_games::Catalog;

use crate::http::filters::{Filter, Value};
use crate::routing::Params;

#[derive(Template)]
#[template(path = "form.html")]
pub(super) struct Form {
    fields: Vec<Field>,
    /// With no cursor, so it stands for the whole search.
    pub(super) query: String,
}

struct Field {
    name: &'static str,
    label: &'static str,
    value: String,
    /// Values and what they are called. With none, it is typed.
    choices: Vec<(String, String)>,
    example: &'static str,
}

impl Form {
    pub(super) fn new(
        filters: impl Iterator<Item = &'static Filter>,
        params: &Params,
        catalog: &Catalog,
    ) -> Self {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(params.given().filter(|(name, _)| *name != "cursor"));
        let field = |filter: &Filter| {
            let value =
                params.given().find(|(given, _)| *given == filter.name).unwrap_or_default().1;
            Field::new(filter, value, catalog)
        };
        Self { fields: filters.map(field).collect(), query: query.finish() }
    }
}

impl Field {
    fn new(filter: &Filter, value: &str, catalog: &Catalog) -> Self {
        let (choices, example) = match filter.value {
            Value::Name(_) => (Vec::new(), "a whole name"),
            Value::Time(_) => (Vec::new(), "2026-03-01 18:30"),
            Value::Tournament => (Vec::new(), "its id"),
            Value::Word(..) => (filter.words(catalog).into_iter().map(|it| (it, it)).collect(), ""),
            Value::Flag(_, [yes, no]) => (vec![("true", yes), ("false", no)], ""),
        };
        let mut choices: Vec<_> = choices.into_iter().map(|(a, b)| (a.into(), b.into())).collect();
        let value = if choices.is_empty() { value.to_owned() } else { value.to_lowercase() };
        // A link may hold any value, and the form must send it again.
        if !choices.is_empty() && !value.is_empty() && !choices.iter().any(|it| it.0 == value) {
            choices.push((value.clone(), value.clone()));
        }
        Self { name: filter.name, label: filter.label, value, choices, example }
    }
}
