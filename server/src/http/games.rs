//! The modes that this server has, as the menus list them.

use std::sync::OnceLock;

use axum::Json;
use tiltyard_games::Mode;
use tiltyard_protocol::http::{GameMode, GameOption, Games, OptionValue, Seats};
use tiltyard_protocol::{Choice, Listing};

use crate::routing::{NoParams, Shared};

/// Every mode, with its guide and the schemas of its messages
#[utoipa::path(get, path = "/api/v1/games", tag = "hall",
    responses((status = OK, description = "One entry for each mode", body = Games)))]
pub(super) async fn games(services: Shared, _: NoParams) -> Json<&'static Games> {
    // The schemas take a while to make, and a process has one catalog.
    static GAMES: OnceLock<Games> = OnceLock::new();
    Json(
        GAMES.get_or_init(|| Games {
            games: services.catalog.modes().iter().map(describe).collect(),
        }),
    )
}

fn describe(mode: &Mode) -> GameMode {
    let listing @ &Listing { seats: (min, max), guide, .. } = mode.listing();
    GameMode {
        game: listing.game.into(),
        mode: listing.mode.into(),
        title: listing.title.into(),
        blurb: listing.blurb.into(),
        seats: Seats { min, max },
        versus: listing.is_versus,
        real_time: listing.is_real_time,
        rated: listing.is_rated(),
        options: listing.choices.iter().map(option).collect(),
        guide: guide.split(|line| line.is_empty()).map(|lines| lines.join(" ")).collect(),
        schemas: mode.schemas(),
    }
}

fn option(choice: &Choice) -> GameOption {
    let value = |&(value, meaning): &(&str, &str)| OptionValue {
        value: value.into(),
        meaning: meaning.into(),
    };
    GameOption {
        option: choice.option.into(),
        label: choice.label.into(),
        values: choice.values.iter().map(value).collect(),
    }
}
