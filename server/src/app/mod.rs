//! The program: its command line, and starting and stopping a server.

pub(crate) mod cli;
pub(crate) mod config;
pub(crate) mod host_commands;
pub(crate) mod server;
pub(crate) mod store;
