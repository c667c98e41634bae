//! The server, with a faulty game beside the real ones. `REVISED=1` raises every rules version,
//! and with `IDLE=1` that game is saved after an idle second.

use tiltyard_games::{Catalog, Mode, SECOND};
use tiltyard_tests::Faulty;

fn main() -> std::process::ExitCode {
    let mut catalog = Catalog::default().with(Mode::of::<Faulty>());
    if std::env::var_os("IDLE").is_some() {
        catalog = catalog.with(Mode::of::<Faulty<SECOND>>());
    }
    if std::env::var_os("REVISED").is_some() {
        for mode in catalog.modes().to_vec() {
            catalog = catalog.with(mode.revised());
        }
    }
    tiltyard_server::main_with(catalog)
}
