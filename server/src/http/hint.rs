//! Why a search can match nothing, in words for whoever typed it.

use tiltyard_games::Mode;
use tiltyard_protocol::http::Origin;

use crate::accounts::players;
use crate::archive::search::Search;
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
    for name in [&search.player, &search.opponent, &search.winner].into_iter().flatten() {
        if players::named(&services.store, name).await?.is_none() {
            return Ok(Some(format!("No player is named {}. Give the whole name.", quoted(name))));
        }
    }
    Ok(None)
}

fn contradiction(all: &[Mode], search: &Search) -> Option<String> {
    let fits =
        |wanted: &Option<String>, name| wanted.as_deref().is_none_or(|wanted| wanted == name);
    let modes: Vec<_> = all
        .iter()
        .filter(|m| fits(&search.game, m.game()) && fits(&search.mode, m.name()))
        .collect();
    if modes.is_empty() {
        return Some(no_such_mode(all, search));
    }
    let mut characters = Vec::new();
    for character in modes.iter().flat_map(|mode| mode.listing().characters) {
        if !characters.contains(&character) {
            characters.push(character);
        }
    }
    if let Some(character) = search.character.as_deref().filter(|c| !characters.contains(&c)) {
        let (character, known) = (quoted(character), list(characters));
        return Some(format!("The character {character} is none of these: {known}."));
    }
    if let Some(origin) = search.origin.as_deref().filter(|origin| !Origin::NAMES.contains(origin))
    {
        return Some(format!(
            "The origin {} is none of these: {}.",
            quoted(origin),
            list(Origin::NAMES)
        ));
    }
    let is_rated = |mode: &&Mode| mode.listing().is_rated();
    if search.rated == Some(true) && !modes.iter().any(is_rated) {
        return Some(format!("Only these are rated: {}.", list(all.iter().filter(is_rated))));
    }
    if search.since.zip(search.until).is_some_and(|(since, until)| since >= until) {
        return Some(
            "`since` must be before `until`. A date alone is the start of that day.".into(),
        );
    }
    (search.player.is_some() && search.player == search.opponent)
        .then(|| "`player` and `opponent` are the same name.".into())
}

/// Finds what was meant by a game or a mode that is in the other's place, or by both in one.
fn no_such_mode(all: &[Mode], search: &Search) -> String {
    let given = [("game", &search.game), ("mode", &search.mode)];
    let given = given.map(|(filter, value)| Some((filter, value.as_deref()?)));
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

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
