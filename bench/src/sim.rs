//! Bots with no clock. The measuring is done in `bench/sim`, through the Python package.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::machine::{self, project};
use crate::targets::Targets;

/// Ours, the peer, and the least ratio. The peer is the quickest of the figures that begin so.
const RACES: [(&str, &str, f64); 5] = [
    ("tactical, batched", "laser_tag", 5.0),
    ("feint, batched", "goofspiel", 1.5),
    ("feint, one environment", "rps", 5.0),
    ("feint, clones", "feint replayed", 50.0),
    ("tactical, clones", "tactical replayed", 50.0),
];

fn output(program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(project()).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}

/// A script prints a list of names and figures.
fn figures(python: &Path, arguments: &[&str]) -> Result<Vec<(String, f64)>> {
    Ok(serde_json::from_slice(&output(python, arguments)?)?)
}

pub(crate) fn run(targets: &mut Targets) -> Result<()> {
    let client = machine::build("tiltyard")?;
    output("python3", &["-m", "venv", "target/sim"])?;
    let python = project().join("target/sim/bin/python");
    output(&python, &["-m", "pip", "install", "./python[rl]", "open_spiel==2.0.2", "pygame-ce"])?;

    let rates = figures(&python, &["bench/sim/speed.py"])?;
    for (name, rate) in &rates {
        println!("{name:<40} {rate:>10.0} a second");
    }
    for (ours, peer, least) in RACES {
        let own = rates.iter().find(|(name, _)| name == ours).context(ours)?.1;
        let peers = rates.iter().filter(|(name, _)| name.starts_with(peer));
        let (peer, best) = peers.max_by(|one, next| one.1.total_cmp(&next.1)).context(peer)?;
        let (what, ratio) = (format!("{ours}, to {peer}"), own / best);
        targets.check(&what, format!("{ratio:.1}"), &format!("{least} or more"), ratio >= least);
    }
    for (name, seconds) in figures(&python, &["bench/sim/contests.py", &client])? {
        println!("{name:<60} {seconds:>7.2} s");
    }
    Ok(())
}
