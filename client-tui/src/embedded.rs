//! The server that runs inside the client when none answers on this machine.

use tiltyard_protocol::{Address, Object};
use tiltyard_server::{Config, Server, StartError};

pub(crate) struct Embedded(Server);

impl Embedded {
    /// Where a server on this machine is found, which `TILTYARD_LISTEN` can change.
    pub(crate) fn address() -> Result<Address, String> {
        Ok(Config::from_env().map_err(|error| error.to_string())?.local_address().into())
    }

    /// `None` if another client has just taken the port, and is the server.
    pub(crate) async fn start() -> Result<Option<Self>, String> {
        let config = Config::from_env().map_err(|error| error.to_string())?;
        match Server::start(config).await {
            Ok(server) => {
                // It has no log. This stays in the terminal, above the screens.
                server.upgrade_note().inspect(|note| eprintln!("tiltyard: {note}"));
                Ok(Some(Self(server)))
            }
            Err(StartError::PortInUse(_)) => Ok(None),
            Err(error) => Err(format!("cannot start a server: {error}")),
        }
    }

    pub(crate) fn visitors(&self) -> usize {
        self.0.visitors()
    }

    pub(crate) fn open_to_network(&self) -> Result<Address, String> {
        let opened = self.0.open_to_network();
        opened.map(Address::from).map_err(|error| format!("Cannot open it to a network: {error}"))
    }

    pub(crate) async fn stop(self) {
        self.0.stop().await;
    }

    pub(crate) fn check_options(game: &str, mode: &str, options: &Object) -> Result<(), String> {
        tiltyard_server::check_options(game, mode, options).map_err(|error| error.message)
    }
}
