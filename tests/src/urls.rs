//! Where a node finds its hall.

use std::net::SocketAddr;
use std::process::Command;

use anyhow::Result;

use crate::process::output;

#[derive(Clone)]
pub struct Urls {
    pub postgres: SocketAddr,
    pub nats: SocketAddr,
    /// The database's.
    pub name: String,
}

impl Urls {
    pub fn database(&self) -> String {
        format!("postgres://hall@{}/{}", self.postgres, self.name)
    }

    pub fn flags(&self) -> [String; 2] {
        [format!("--database={}", self.database()), format!("--nats=nats://{}", self.nats)]
    }

    pub fn psql(&self) -> Command {
        let mut psql = Command::new("psql");
        psql.args(["-XAtq", &self.database()]);
        psql
    }

    /// Gives a line for each row.
    pub fn sql(&self, statement: &str) -> Result<String> {
        output(self.psql().args(["-c", statement]))
    }
}
