//! Small parts that all the others share.

pub(crate) mod clock;
pub(crate) mod database;
pub(crate) mod day;
pub(crate) mod entropy;
pub(crate) mod error;
pub(crate) mod metrics;
pub(crate) mod query;
pub(crate) mod secrets;
pub(crate) mod settings;
pub(crate) mod supervisor;
pub(crate) mod webhook;
pub(crate) mod work;
