//! Who a connection is: new names, tokens and passwords.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tiltyard_protocol::client::Hello;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::PASSWORD_LENGTH;
use tiltyard_protocol::{ErrorCode, Name, Player, PlayerId, build};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::entropy::random_bytes;
use crate::limits::{Address, Limiter};
use crate::store::Store;
use crate::work::off_thread;
use crate::{house_bots, password};

pub(crate) struct Account {
    pub(crate) player: Player,
    pub(crate) token: String,
}

pub(crate) struct Accounts {
    store: Arc<Store>,
    limiter: Arc<Limiter>,
    /// Turns at hashing a password.
    work: Arc<Semaphore>,
}

impl Accounts {
    pub(crate) fn new(store: Arc<Store>, limiter: Arc<Limiter>) -> Self {
        Self { store, limiter, work: Semaphore::new(1).into() }
    }

    /// The account that a `hello` opens, or `None` for someone who only watches.
    pub(crate) async fn identify(
        &self,
        from: Address,
        hello: Hello,
    ) -> Result<Option<Account>, Error> {
        let account = match (hello.token, hello.name, hello.password) {
            (Some(token), ..) => self.by_token(token.trim().to_owned()).await?,
            (None, Some(name), Some(password)) => {
                self.by_password(from, &parse_name(&name)?, password).await?
            }
            (None, Some(name), None) => self.register(from, &parse_name(&name)?).await?,
            (None, None, _) => return Ok(None),
        };
        Ok(Some(account))
    }

    async fn by_token(&self, token: String) -> Result<Account, Error> {
        let player = self.store.player_with_token(&digest(&token)).await?;
        let unknown = || Error::new(ErrorCode::BadToken, "This server does not know that token.");
        Ok(Account { player: player.ok_or_else(unknown)?, token })
    }

    async fn register(&self, from: Address, name: &Name) -> Result<Account, Error> {
        let taken = |by| Error::new(ErrorCode::NameTaken, format!("The name {name} is {by}."));
        if house_bots::is_reserved(name) {
            return Err(taken("kept for a house bot"));
        }
        if self.store.player_named(&name.key()).await?.is_some() {
            return Err(taken("taken"));
        }
        if let Some(other) = self.store.name_like(name).await? {
            let message = format!("The name {name} looks too much like {other}, which is taken.");
            return Err(Error::new(ErrorCode::NameTaken, message));
        }
        self.limiter.new_name(from)?;
        let player = build!(Player { id: PlayerId::generate(), name: name.to_string() });
        let token = new_token();
        if !self.store.register(&player, &digest(&token)).await? {
            return Err(taken("taken"));
        }
        tracing::info!(player = %player.id, name = player.name, "new player");
        Ok(Account { player, token })
    }

    async fn by_password(
        &self,
        from: Address,
        name: &Name,
        password: String,
    ) -> Result<Account, Error> {
        let wrong = |message: String| Error::new(ErrorCode::BadPassword, message);
        let found = self.store.player_named(&name.key()).await?;
        let Some((player, Some(hash))) = found.map(|row| (row.player, row.password_hash)) else {
            return Err(wrong(format!("No password is set for the name {name}.")));
        };
        self.limiter.password_attempt(from, player.id)?;
        if !off_thread(&self.work, move || password::verify(&password, &hash)).await? {
            return Err(wrong(format!("That is not the password of {name}.")));
        }
        // Only the hash of the first token is kept, so this machine gets a token of its own.
        let token = new_token();
        self.store.add_token(player.id, &digest(&token)).await?;
        Ok(Account { player, token })
    }

    pub(crate) async fn set_password(
        &self,
        from: Address,
        player: PlayerId,
        password: String,
    ) -> Result<(), Error> {
        if !PASSWORD_LENGTH.contains(&password.nfc().count()) {
            let (fewest, most) = PASSWORD_LENGTH.into_inner();
            let message = format!("A password has {fewest} to {most} characters.");
            return Err(Error::new(ErrorCode::BadPassword, message));
        }
        self.limiter.password_attempt(from, player)?;
        let hash = off_thread(&self.work, move || password::hash(&password));
        let hash =
            hash.await?.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
        Ok(self.store.set_password(player, &hash).await?)
    }
}

fn parse_name(name: &str) -> Result<Name, Error> {
    name.parse().map_err(|cause| Error::new(ErrorCode::BadName, format!("Bad name: {cause}.")))
}

fn new_token() -> String {
    hex::encode(random_bytes::<32>())
}

/// A token is 256 random bits, so a fast hash is enough.
fn digest(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}
