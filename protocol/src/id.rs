//! The ids of matches, players and tournaments: UUIDv7, written as strings.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
#[error("an id looks like 01936c2e-5f3a-7b1c-9d4e-2a6b8c0d1e2f")]
pub struct BadId;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, ToSchema)]
        #[schema(value_type = String, format = "uuid")]
        pub struct $name(Uuid);

        impl $name {
            /// A new id, which sorts after those made before it.
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                text.trim().parse().map(Self).map_err(|_| BadId)
            }
        }
    };
}

id! {
    /// Names a match, and its replay afterwards.
    MatchId
}

id! {
    /// Names a player on one server.
    PlayerId
}

id! {
    /// Names a tournament.
    TournamentId
}
