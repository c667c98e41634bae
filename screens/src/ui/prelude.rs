//! What nearly every page needs.

pub(crate) use std::time::Duration;

pub(crate) use tiltyard_protocol::client::ClientMessage;
pub(crate) use tiltyard_protocol::server::ServerMessage;
pub(crate) use tiltyard_protocol::{Destination, Listing, MatchId, escape};

pub(crate) use super::context::Context;
pub(crate) use super::dialog::Dialog;
pub(crate) use super::field::Field;
pub(crate) use super::form::{Prompt, draw_form};
pub(crate) use super::keys::{Arrow, Binding, Key};
pub(crate) use super::links::{COPY, copy_offer, link_span};
pub(crate) use super::list::{Cursor, TwoLists, cycle_keys};
pub(crate) use super::look::prelude::*;
pub(crate) use super::page::{Go, Keys, Layer, Offer, Page, Route, challenge_offer, offer};
pub(crate) use super::query::{AnyQuery, Loading, Query, player_path, recent_replays_path};
pub(crate) use crate::session::{Effect, Way};
