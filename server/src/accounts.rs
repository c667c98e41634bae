//! Who a connection is: new names, tokens, passwords, and the way into a private hall.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tiltyard_protocol::client::Hello;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::PASSWORD_LENGTH;
use tiltyard_protocol::{ErrorCode, Name, PlayerId, wording};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::connection::Stamp;
use crate::entry_code::EntryCode;
use crate::hall::{Caller, Question};
use crate::limits::{Address, Limiter};
use crate::node::Directory;
use crate::store::{PlayerRow, Proof, Store, Visit};
use crate::work::off_thread;
use crate::{password, reserved};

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

pub(crate) struct Accounts {
    store: Arc<Store>,
    limiter: Arc<Limiter>,
    directory: Directory,
    entry_code: Option<EntryCode>,
    /// Turns at hashing a password.
    work: Arc<Semaphore>,
}

impl Accounts {
    pub(crate) fn new(
        store: Arc<Store>,
        limiter: Arc<Limiter>,
        directory: Directory,
        entry_code: Option<EntryCode>,
    ) -> Self {
        Self { store, limiter, directory, entry_code, work: Semaphore::new(1).into() }
    }

    /// The account that a `hello` opens, if any.
    pub(crate) async fn identify(
        &self,
        caller: &Caller,
        mut hello: Hello,
        stamp: &Stamp,
    ) -> Result<Option<Account>, Error> {
        let (from, key) = (caller.address, caller.key.as_deref());
        if stamp.is_repeat && hello.token.is_none() {
            let (_, token) = new_sign_in(caller, stamp.player, stamp);
            hello.token = self.holder(key, &token).await?.map(|_| token);
        }
        let entry = self.entry(from, key, hello.entry.as_deref());
        let (player, proof, token) = match (hello.token, hello.name, hello.password) {
            (Some(token), ..) => {
                let holder = self.holder(key, token.trim()).await?;
                let (player, proof) = holder.ok_or_else(unknown_token)?;
                (player, proof, token.trim().to_owned())
            }
            (None, Some(name), Some(password)) => {
                self.by_password(caller, &parse_name(&name)?, password, stamp).await?
            }
            (None, Some(name), None) => {
                let entry = entry.await?;
                self.register(caller, &parse_name(&name)?, entry, stamp).await?
            }
            (None, None, _) => {
                return match entry.await? {
                    Entry::Free => Ok(None),
                    Entry::Token(player, proof) => {
                        Ok(Some(Account { visit: caller.visit(player, proof.id()), token: None }))
                    }
                    Entry::Pass(_) => Err(entry_required("An invitation is for a new name.")),
                };
            }
        };
        if hello.program && !self.store.player(player).await?.is_some_and(|row| row.player.program)
        {
            self.directory.hall.become_program(player)?;
            self.store.mark_as_program(player).await?;
        }
        Ok(Some(Account { visit: caller.visit(player, proof.id()), token: Some(token) }))
    }

    /// The player as they are now, unless that sign-in has ceased to open the hall.
    pub(crate) async fn current(&self, visit: &Visit) -> Result<PlayerRow, Error> {
        self.store.player_of(visit).await?.ok_or_else(unknown_token)?.unless_banned()
    }

    /// `key` is the fingerprint of the SSH key that the caller has come with.
    pub(crate) async fn entry(
        &self,
        from: Address,
        key: Option<&str>,
        offered: Option<&str>,
    ) -> Result<Entry, Error> {
        let Some(code) = &self.entry_code else { return Ok(Entry::Free) };
        let offered = offered.map(str::trim).filter(|offered| !offered.is_empty());
        let offered = offered.ok_or_else(|| entry_required("It needs its entry code."))?;
        if let Some((player, proof)) = self.holder(key, offered).await? {
            return Ok(Entry::Token(player, proof));
        }
        if self.directory.ask(Question::IsPass(offered.into())).await.unwrap_or(false) {
            return Ok(Entry::Pass(offered.to_owned()));
        }
        let is_right = || offered.parse::<EntryCode>().ok().filter(|typed| typed == code);
        match self.limiter.http_budget(from).try_entry(is_right)? {
            Some(_) => Ok(Entry::Free),
            None => Err(entry_required("That is not its entry code, or an open invitation.")),
        }
    }

    async fn holder(
        &self,
        key: Option<&str>,
        token: &str,
    ) -> Result<Option<(PlayerId, Proof)>, Error> {
        let (row, proof) = match key.filter(|_| token.starts_with(KEY_TOKEN)) {
            Some(key) => {
                let mut tied = self.store.players_with_key(key).await?.into_iter();
                (tied.find(|row| key_token(row.player.id) == token), Proof::Key(key.into()))
            }
            None => {
                (self.store.player_with_token(digest(token)).await?, Proof::Token(digest(token)))
            }
        };
        row.map(|row| Ok((row.unless_banned()?.player.id, proof))).transpose()
    }

    async fn register(
        &self,
        caller: &Caller,
        name: &Name,
        entry: Entry,
        stamp: &Stamp,
    ) -> Result<(PlayerId, Proof, String), Error> {
        let taken = || Error::new(ErrorCode::NameTaken, format!("The name {name} is taken."));
        reserved::check(name).map_err(|kept| Error::new(ErrorCode::NameTaken, kept))?;
        if self.store.player_named(&name.key()).await?.is_some() {
            return Err(taken());
        }
        if let Some(other) = self.store.name_like(name).await? {
            let message = format!("The name {name} looks too much like {other}, which is taken.");
            return Err(Error::new(ErrorCode::NameTaken, message));
        }
        if let Some(until) = self.store.address_held(&caller.address.to_string()).await? {
            let until = wording::minute(until);
            let message = format!("No new name can be made from your address until {until}.");
            return Err(Error::new(ErrorCode::Banned, message));
        }
        self.limiter.new_name(caller.address)?;
        if matches!(entry, Entry::Pass(pass) if !self.directory.hall.use_pass(&pass)) {
            return Err(entry_required("That invitation has just been used."));
        }
        let player = stamp.player;
        let (proof, token) = new_sign_in(caller, player, stamp);
        if !self.store.register(name, &proof, &caller.visit(player, proof.id())).await? {
            return Err(taken());
        }
        // A log outlives a deletion, so it gets no name or address.
        tracing::info!(%player, "new player");
        Ok((player, proof, token))
    }

    async fn by_password(
        &self,
        caller: &Caller,
        name: &Name,
        password: String,
        stamp: &Stamp,
    ) -> Result<(PlayerId, Proof, String), Error> {
        // A private hall does not tell a stranger which names it has.
        let wrong = |message: String| match self.entry_code {
            Some(_) => {
                Error::new(ErrorCode::BadPassword, "That name and password open nothing here.")
            }
            None => Error::new(ErrorCode::BadPassword, message),
        };
        let not_it = || wrong(format!("That is not the password of {name}."));
        let row = self.store.player_named(&name.key()).await?;
        let Some((hash, row)) = row.and_then(|row| Some((row.password_hash.clone()?, row))) else {
            if self.entry_code.is_some() {
                // Nor by its limits, or by how long it takes.
                let stand_in = hex::encode(&digest(&name.key())[..16]).parse().unwrap_or_default();
                self.limiter.password_attempt(caller.address, stand_in)?;
                off_thread(&self.work, move || password::verify(&password, password::STAND_IN))
                    .await?;
            }
            return Err(wrong(format!("No password is set for the name {name}.")));
        };
        self.limiter.password_attempt(caller.address, row.player.id)?;
        let stored = hash.clone();
        if !off_thread(&self.work, move || password::verify(&password, &stored)).await? {
            return Err(not_it());
        }
        // Only the hash of the first token is kept, so this machine gets a token of its own.
        let player = row.unless_banned()?.player.id;
        let (proof, token) = new_sign_in(caller, player, stamp);
        match self.store.add_sign_in(&hash, &proof, &caller.visit(player, proof.id())).await? {
            true => Ok((player, proof, token)),
            false => Err(not_it()),
        }
    }

    pub(crate) async fn set_password(
        &self,
        from: Address,
        visit: &Visit,
        password: String,
    ) -> Result<(), Error> {
        if !PASSWORD_LENGTH.contains(&password.nfc().count()) {
            let (fewest, most) = PASSWORD_LENGTH.into_inner();
            let message = format!("A password has {fewest} to {most} characters.");
            return Err(Error::new(ErrorCode::BadPassword, message));
        }
        self.limiter.password_attempt(from, visit.player)?;
        let hash = off_thread(&self.work, move || password::hash(&password));
        let hash =
            hash.await?.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
        self.store.set_password(visit, &hash).await?;
        self.current(visit).await.map(drop)
    }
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

fn unknown_token() -> Error {
    Error::new(ErrorCode::BadToken, "This server does not know that token.")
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
