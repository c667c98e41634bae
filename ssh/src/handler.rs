//! Answers an SSH client's requests. Russh itself refuses every kind of forwarding.

use russh::keys::HashAlg;
use russh::server::{self, Auth, ChannelOpenHandle, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, Error, Pty};
use tiltyard_protocol::{Name, text};
use tokio::sync::mpsc;

pub(crate) struct Caller {
    pub(crate) user: String,
    /// Its fingerprint.
    pub(crate) key: Option<String>,
}

pub(crate) enum Step {
    LoggedIn(Caller),
    Opened(Channel<Msg>),
}

pub(crate) struct Handler(mpsc::Sender<Step>);

impl Handler {
    pub(crate) fn new(steps: mpsc::Sender<Step>) -> Self {
        Self(steps)
    }

    fn log_in(&self, user: &str, key: Option<String>) -> Result<Auth, Error> {
        let user = text::printable(user).chars().take(Name::MAX_LENGTH).collect();
        let told = self.0.try_send(Step::LoggedIn(Caller { user, key }));
        Ok(told.map_or(Auth::reject(), |()| Auth::Accept))
    }
}

impl server::Handler for Handler {
    type Error = Error;

    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
        self.log_in(user, Some(key.public_key.fingerprint(HashAlg::Sha256).to_string()))
    }

    /// It asks nothing, which lets in someone with no key.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        self.log_in(user, None)
    }

    /// For a client that knows no other way. Any password lets it in, as someone with no key.
    async fn auth_password(&mut self, user: &str, _: &str) -> Result<Auth, Error> {
        self.log_in(user, None)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.0.try_send(Step::Opened(channel)).is_ok() {
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_success(id)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_success(id)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        session.channel_success(id)
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_success(id)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(id)
    }
}
