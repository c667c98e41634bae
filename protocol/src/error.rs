//! Errors and their stable names, on the socket and over HTTP.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::display_as_serialized;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadMessage,
    MessageTooLarge,
    HelloRequired,
    UnsupportedProtocol,
    BadName,
    NameTaken,
    NameRequired,
    BadToken,
    BadPassword,
    Replaced,
    UnknownGame,
    BadOptions,
    BadCode,
    TableClosed,
    AlreadyInMatch,
    NotInMatch,
    NoSuchMatch,
    WrongMatch,
    BadCommand,
    WrongPhase,
    NotYourTurn,
    /// The rules forbid the command as things stand.
    NotAllowed,
    /// A cooldown has not run out.
    NotReady,
    Paused,
    BadChat,
    RateLimited,
    /// A limit on connections, names, tables or matches is reached.
    LimitReached,
    TooSlow,
    StorageFailed,
    ShuttingDown,
    BadParameter,
    NotFound,
    MethodNotAllowed,
    Internal,
    Banned,
    Muted,
    Kicked,
    Deleted,
    EntryRequired,
    Declined,
    Busy,
    AlreadyPlayed,
    /// A code from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

display_as_serialized!(ErrorCode);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Error {
    pub code: ErrorCode,
    /// For people.
    pub message: String,
    /// The `seq` of the command that caused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), seq: None }
    }

    pub fn bad_options(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::BadOptions, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}
