//! Why a search can match nothing, in words for whoever typed it.

use tiltyard_games::Mode;
use tiltyard_protocol::Name;

use super::filters::SearchFilters;
use crate::accounts::players;
use crate::archive::column::{Column, list};
use crate::archive::selection::Search;
use crate::db::StoreError;
use crate::services::Services;

/// For a search that found nothing. `None` if the filters are sound, and nothing has fitted them yet.
pub(super) async fn hint(
    services: &Services,
    search: &Search,
) -> Result<Option<String>, StoreError> {
    if let Some(hint) = contradiction(services.catalog.modes(), search) {
        return Ok(Some(hint));
    }
    for name in &search.typed_names {
        if players::named(&services.store, &Name::key_of(name)).await?.is_none() {
            return Ok(Some(format!("No player is named {}. Give the whole name.", quoted(name))));
        }
    }
    Ok(None)
}

fn contradiction(all: &[Mode], search: &Search) -> Option<String> {
    let fits = |column, name| search.get(column).is_none_or(|wanted| wanted == name);
    let modes: Vec<_> = all
        .iter()
        .filter(|m| fits(Column::Game, m.game()) && fits(Column::Mode, m.name()))
        .collect();
    if modes.is_empty() {
        return Some(no_such_mode(all, search));
    }
    for filter in SearchFilters::all() {
        let Some(word) = filter.word_in(search) else { continue };
        let (name, known) = (filter.name, filter.words(modes.iter().copied()));
        if known.is_empty() {
            let others = all.iter().filter(|mode| !filter.words([*mode]).is_empty());
            return Some(format!("Only these have `{name}`: {}.", list(others)));
        } else if !known.iter().any(|it| it == word) {
            return Some(format!(
                "For `{name}`, {} is none of these: {}.",
                quoted(word),
                list(known)
            ));
        }
    }
    let is_rated = |mode: &&Mode| mode.listing().is_rated();
    if search.get(Column::Rated) == Some("true") && !modes.iter().any(is_rated) {
        return Some(format!("Only these are rated: {}.", list(all.iter().filter(is_rated))));
    }
    if search.since.zip(search.until).is_some_and(|(since, until)| since >= until) {
        return Some(
            "`since` must be before `until`. A date alone is the start of that day.".into(),
        );
    }
    search
        .get(Column::Player)
        .is_some_and(|name| Some(name) == search.get(Column::Opponent))
        .then(|| "`player` and `opponent` are the same name.".into())
}

/// Finds what was meant by a game or a mode that is in the other's place, or by both in one.
fn no_such_mode(all: &[Mode], search: &Search) -> String {
    let given = [Column::Game, Column::Mode].map(|filter| Some((filter, search.get(filter)?)));
    let words: Vec<_> = given
        .iter()
        .flatten()
        .flat_map(|(_, value)| value.split(|c: char| !c.is_alphanumeric()))
        .collect();
    let mode = all.iter().find(|mode| words.contains(&mode.name()));
    let advice = match (mode, all.iter().find(|mode| words.contains(&mode.game()))) {
        (Some(mode), _) => format!("Try game={}&mode={}", mode.game(), mode.name()),
        (None, Some(mode)) if words.len() == 1 => format!("Try game={}", mode.game()),
        (None, _) => format!("The games and their modes are {}", list(all)),
    };
    let given =
        given.iter().flatten().map(|(filter, value)| format!("the {filter} {}", quoted(value)));
    format!("No match has {}. {advice}.", given.collect::<Vec<_>>().join(" and "))
}

/// With escapes, since what is wrong with a value may be a character that draws nothing.
fn quoted(value: &str) -> String {
    format!("{:?}", value.chars().take(40).collect::<String>())
}
