//! A form of filters, filled in as they were given, and the same filters as a query.

use askama::Template;
use tiltyard_games::Catalog;
use tiltyard_protocol::wording::spoken;

use crate::base::query::encode;
use crate::http::filters::{Filter, Value};
use crate::routing::Params;

#[derive(Template)]
#[template(path = "form.html")]
pub(super) struct Form {
    /// Those that are always in sight: the usual ones, and any that are filled in.
    pub(super) fields: Vec<Field>,
    more: Vec<Field>,
    /// With no cursor, so it stands for the whole search.
    pub(super) query: String,
}

pub(super) struct Field {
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
        is_usual: fn(&str) -> bool,
        params: &Params,
        catalog: &Catalog,
    ) -> Self {
        let query = encode(params.given().filter(|(name, _)| *name != "cursor"));
        let fields = filters.map(|filter| {
            let value =
                params.given().find(|(given, _)| *given == filter.name).unwrap_or_default().1;
            Field::of_filter(filter, value, catalog)
        });
        let (fields, more) = fields.partition(|it| is_usual(it.name) || !it.value.is_empty());
        Self { fields, more, query }
    }
}

impl Field {
    /// The first choice may be the blank one.
    pub(super) fn choice(
        name: &'static str,
        label: &'static str,
        value: String,
        mut choices: Vec<(String, String)>,
    ) -> Self {
        // A link may hold any value, and the form must send it again.
        if !choices.iter().any(|it| it.0 == value) {
            choices.push((value.clone(), value.clone()));
        }
        Self { name, label, value, choices, example: "" }
    }

    fn of_filter(filter: &Filter, value: &str, catalog: &Catalog) -> Self {
        let &Filter { name, label, .. } = filter;
        let typed =
            |example| Self { name, label, value: value.into(), choices: Vec::new(), example };
        let words = match filter.value {
            Value::Name(_) | Value::Winner => return typed("a whole name"),
            Value::Time(_) => return typed("2026-03-01, today"),
            Value::Health => return typed("5"),
            Value::Tournament => return typed("its id"),
            Value::Flag(_, [yes, no]) => {
                vec![("true".into(), yes.into()), ("false".into(), no.into())]
            }
            Value::Word(..) | Value::Character => filter
                .words(catalog.modes())
                .into_iter()
                .map(|it| (it.clone(), spoken(&it)))
                .collect(),
        };
        Self::choice(
            name,
            label,
            filter.meant(value),
            [vec![(String::new(), "any".into())], words].concat(),
        )
    }
}
