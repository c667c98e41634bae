//! A form of filters, filled in as they were given, and the same filters as a query.

use std::collections::BTreeSet;

use askama::Template;
use tiltyard_games::Catalog;

use crate::http::hint::{CHARACTERS, ORIGINS};
use crate::http::params::Params;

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
    pub(super) fn new(names: &[&'static str], params: &Params, catalog: &Catalog) -> Self {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(params.given().filter(|(name, _)| *name != "cursor"));
        let field = |&name| {
            let value = params.given().find(|(given, _)| *given == name).unwrap_or_default().1;
            Field::new(name, value, catalog)
        };
        Self { fields: names.iter().map(field).collect(), query: query.finish() }
    }
}

impl Field {
    fn new(name: &'static str, value: &str, catalog: &Catalog) -> Self {
        let modes = catalog.modes().iter();
        let words = |words: BTreeSet<&'static str>| words.into_iter().map(|it| (it, it)).collect();
        let either = |yes, no| vec![("true", yes), ("false", no)];
        let (label, choices, example): (_, Vec<(&str, &str)>, _) = match name {
            "player" => ("Player", Vec::new(), "a whole name"),
            "opponent" => ("Opponent", Vec::new(), "a whole name"),
            "winner" => ("Winner", Vec::new(), "a whole name"),
            "since" => ("From (UTC)", Vec::new(), "2026-03-01"),
            "until" => ("Before (UTC)", Vec::new(), "2026-03-01 18:30"),
            "tournament" => ("Tournament", Vec::new(), "its id"),
            "game" => ("Game", words(modes.map(|mode| mode.game()).collect()), ""),
            "mode" => ("Mode", words(modes.map(|mode| mode.name()).collect()), ""),
            "origin" => ("Origin", words(ORIGINS.into()), ""),
            "rated" => ("Rated", either("rated", "unrated"), ""),
            "bots" => ("Bots", either("with bots", "people only"), ""),
            "played" => ("Played", either("played", "given up at once"), ""),
            _ => ("Character", words(CHARACTERS.iter().flat_map(|it| it.1).copied().collect()), ""),
        };
        let mut choices: Vec<_> = choices.into_iter().map(|(a, b)| (a.into(), b.into())).collect();
        let value = if choices.is_empty() { value.to_owned() } else { value.to_lowercase() };
        // A link may hold any value, and the form must send it again.
        if !choices.is_empty() && !value.is_empty() && !choices.iter().any(|it| it.0 == value) {
            choices.push((value.clone(), value.clone()));
        }
        Self { name, label, value, choices, example }
    }
}
