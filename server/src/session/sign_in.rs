//! Who a connection is: new names, tokens, passwords, and the way into a private hall.

use sha2::{Digest, Sha256};
use tiltyard_protocol::client::Hello;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::PASSWORD_LENGTH;
use tiltyard_protocol::{ErrorCode, Name, PlayerId, wording};
use unicode_normalization::UnicodeNormalization;

use crate::accounts::sign_ins::{self, Proof, Visit, unknown_token};
use crate::accounts::{password, players, reserved};
use crate::base::secrets::EntryCode;
use crate::base::work::off_thread;
use crate::db::Store;
use crate::net::caller::Caller;
use crate::net::connection::Stamp;
use crate::net::limits::Address;
use crate::services::Services;

const KEY_TOKEN: &str = "key:";

pub(crate) struct Account {
    pub(crate) visit: Visit,
    /// `None` for someone who only watches, and whom this account has let into a private hall.
    pub(crate) token: Option<String>,
}

/// What has let a caller in.
pub(crate) enum Entry {
    /// The hall is open, or the caller knows its code.
    Free,
    Token(PlayerId, Proof),
    /// It is good for one new name, and nothing else.
    Pass(String),
}

/// The account that a `hello` opens, if any.
pub(crate) async fn identify(
    services: &Services,
    caller: &Caller,
    mut hello: Hello,
    stamp: &Stamp,
) -> Result<Option<Account>, Error> {
    let (from, key) = (caller.address, caller.key.as_deref());
    if stamp.is_repeat && hello.token.is_none() {
        let (_, token) = new_sign_in(caller, stamp.player, stamp);
        hello.token = holder(services, key, &token).await?.map(|_| token);
    }
    let entry = entry(services, from, key, hello.entry.as_deref());
    let (player, proof, token) = match (hello.token, hello.name, hello.password) {
        (Some(token), ..) => {
            let holder = holder(services, key, token.trim()).await?;
            let (player, proof) = holder.ok_or_else(unknown_token)?;
            (player, proof, token.trim().to_owned())
        }
        (None, Some(name), Some(password)) => {
            by_password(services, caller, &parse_name(&name)?, password, stamp).await?
        }
        (None, Some(name), None) => {
            let entry = entry.await?;
            register(services, caller, &parse_name(&name)?, entry, stamp).await?
        }
        (None, None, _) => {
            return match entry.await? {
                Entry::Free => Ok(None),
                Entry::Token(player, proof) => {
                    Ok(Some(Account { visit: Visit::of(caller, player, proof.id()), token: None }))
                }
                Entry::Pass(_) => Err(entry_required("An invitation is for a new name.")),
            };
        }
    };
    if hello.program
        && !players::find(&services.store, player).await?.is_some_and(|row| row.player.program)
    {
        services.hall.become_program(player)?;
        players::mark_as_program(&services.store, player).await?;
    }
    Ok(Some(Account { visit: Visit::of(caller, player, proof.id()), token: Some(token) }))
}

/// `key` is the fingerprint of the SSH key that the caller has come with.
pub(crate) async fn entry(
    services: &Services,
    from: Address,
    key: Option<&str>,
    offered: Option<&str>,
) -> Result<Entry, Error> {
    let Some(code) = &services.settings.entry_code else { return Ok(Entry::Free) };
    let offered = offered.map(str::trim).filter(|offered| !offered.is_empty());
    let offered = offered.ok_or_else(|| entry_required("It needs its entry code."))?;
    if let Some((player, proof)) = holder(services, key, offered).await? {
        return Ok(Entry::Token(player, proof));
    }
    if services.directory.is_pass(offered.into()).await.unwrap_or(false) {
        return Ok(Entry::Pass(offered.to_owned()));
    }
    let is_right = || offered.parse::<EntryCode>().ok().filter(|typed| typed == code);
    match services.limiter.address_budget(from).try_entry(is_right)? {
        Some(_) => Ok(Entry::Free),
        None => Err(entry_required("That is not its entry code, or an open invitation.")),
    }
}

async fn holder(
    services: &Services,
    key: Option<&str>,
    token: &str,
) -> Result<Option<(PlayerId, Proof)>, Error> {
    let (row, proof) = match key.filter(|_| token.starts_with(KEY_TOKEN)) {
        Some(key) => {
            let mut tied = sign_ins::with_key(&services.store, key).await?.into_iter();
            (tied.find(|row| key_token(row.player.id) == token), Proof::Key(key.into()))
        }
        None => (
            sign_ins::with_token(&services.store, digest(token)).await?,
            Proof::Token(digest(token)),
        ),
    };
    row.map(|row| Ok((row.unless_banned()?.player.id, proof))).transpose()
}

async fn register(
    services: &Services,
    caller: &Caller,
    name: &Name,
    entry: Entry,
    stamp: &Stamp,
) -> Result<(PlayerId, Proof, String), Error> {
    let taken = || Error::new(ErrorCode::NameTaken, format!("The name {name} is taken."));
    reserved::check(name).map_err(|kept| Error::new(ErrorCode::NameTaken, kept))?;
    if players::named(&services.store, &name.key()).await?.is_some() {
        return Err(taken());
    }
    if let Some(other) = players::name_like(&services.store, name.as_str(), None).await? {
        let message = format!("The name {name} looks too much like {other}, which is taken.");
        return Err(Error::new(ErrorCode::NameTaken, message));
    }
    if let Some(until) = players::address_held(&services.store, &caller.address.to_string()).await?
    {
        let until = wording::minute(until);
        let message = format!("No new name can be made from your address until {until}.");
        return Err(Error::new(ErrorCode::Banned, message));
    }
    services.limiter.new_name(caller.address)?;
    if matches!(entry, Entry::Pass(pass) if !services.hall.use_pass(&pass)) {
        return Err(entry_required("That invitation has just been used."));
    }
    let player = stamp.player;
    let (proof, token) = new_sign_in(caller, player, stamp);
    if !sign_ins::register(&services.store, name, &proof, &Visit::of(caller, player, proof.id()))
        .await?
    {
        return Err(taken());
    }
    // A log outlives a deletion, so it gets no name or address.
    tracing::info!(%player, "new player");
    Ok((player, proof, token))
}

async fn by_password(
    services: &Services,
    caller: &Caller,
    name: &Name,
    password: String,
    stamp: &Stamp,
) -> Result<(PlayerId, Proof, String), Error> {
    // A private hall does not tell a stranger which names it has.
    let wrong = |message: String| match services.settings.entry_code {
        Some(_) => Error::new(ErrorCode::BadPassword, "That name and password open nothing here."),
        None => Error::new(ErrorCode::BadPassword, message),
    };
    let not_it = || wrong(format!("That is not the password of {name}."));
    let row = players::named(&services.store, &name.key()).await?;
    let Some((hash, row)) = row.and_then(|row| Some((row.password_hash.clone()?, row))) else {
        if services.settings.entry_code.is_some() {
            // Nor by its limits, or by how long it takes.
            let stand_in = hex::encode(&digest(&name.key())[..16]).parse().unwrap_or_default();
            services.limiter.password_attempt(caller.address, stand_in)?;
            off_thread(&services.password_work, move || {
                password::verify(&password, password::STAND_IN)
            })
            .await?;
        }
        return Err(wrong(format!("No password is set for the name {name}.")));
    };
    services.limiter.password_attempt(caller.address, row.player.id)?;
    let stored = hash.clone();
    if !off_thread(&services.password_work, move || password::verify(&password, &stored)).await? {
        return Err(not_it());
    }
    // Only the hash of the first token is kept, so this machine gets a token of its own.
    let player = row.unless_banned()?.player.id;
    let (proof, token) = new_sign_in(caller, player, stamp);
    match sign_ins::add_if_password_holds(
        &services.store,
        &hash,
        &proof,
        &Visit::of(caller, player, proof.id()),
    )
    .await?
    {
        true => Ok((player, proof, token)),
        false => Err(not_it()),
    }
}

pub(crate) async fn set_password(
    services: &Services,
    from: Address,
    visit: &Visit,
    password: String,
) -> Result<(), Error> {
    if !PASSWORD_LENGTH.contains(&password.nfc().count()) {
        let (fewest, most) = PASSWORD_LENGTH.into_inner();
        let message = format!("A password has {fewest} to {most} characters.");
        return Err(Error::new(ErrorCode::BadPassword, message));
    }
    services.limiter.password_attempt(from, visit.player)?;
    let hash = off_thread(&services.password_work, move || password::hash(&password));
    let hash = hash.await?.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    sign_ins::set_password(&services.store, visit, &hash).await?;
    sign_ins::current(&services.store, visit).await.map(drop)
}

fn parse_name(name: &str) -> Result<Name, Error> {
    name.parse().map_err(|cause| Error::new(ErrorCode::BadName, format!("Bad name: {cause}.")))
}

/// It is no secret: it only chooses among the names that the caller's SSH key is tied to.
pub(crate) fn key_token(player: PlayerId) -> String {
    format!("{KEY_TOKEN}{player}")
}

fn new_sign_in(caller: &Caller, player: PlayerId, stamp: &Stamp) -> (Proof, String) {
    if let Some(key) = &caller.key {
        return (Proof::Key(key.to_string()), key_token(player));
    }
    let token = hex::encode(stamp.secret);
    (Proof::Token(digest(&token)), token)
}

pub(crate) fn entry_required(detail: &str) -> Error {
    Error::new(ErrorCode::EntryRequired, format!("This hall is private. {detail}"))
}

/// A token is 256 random bits, so a fast hash is enough.
pub(crate) fn digest(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

/// A token's digest follows it. That reads a private hall's pages, but cannot play, since a browser
/// sends its cookies to every port of a host.
pub(crate) fn cookie_prefix(store: &Store) -> String {
    format!("tiltyard_{}=", store.server_id)
}
