//! The machine that is measured on: its two cores, its processes, and the programs to start.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tiltyard_tests::Server;

/// All the load comes from one address, so the limits for an address are lifted. No others are.
const ONE_ADDRESS: [&str; 4] = [
    "--connections-per-address=20000",
    "--address-names-per-hour=1000000",
    "--address-tables-per-minute=1000000",
    "--address-costly-calls-per-minute=1000000",
];

pub(crate) fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub(crate) struct Machine {
    binary: String,
    /// What goes before a server's command to keep it on its own core.
    pinned: Vec<String>,
}

impl Machine {
    /// Builds the release server, unless `TILTYARD_SERVER_BINARY` names one.
    pub(crate) fn shared() -> Result<Self> {
        let binary = std::env::var("TILTYARD_SERVER_BINARY").or_else(|_| build())?;
        Ok(Self { binary, pinned: Vec::new() })
    }

    /// The same, with servers on one core and this process on another.
    pub(crate) fn divided() -> Result<Self> {
        Self::divided_for(Self::shared()?.binary)
    }

    pub(crate) fn divided_for(binary: String) -> Result<Self> {
        let core = claim_second_core()?;
        Ok(Self { binary, pinned: vec!["taskset".into(), "-c".into(), core.to_string()] })
    }

    pub(crate) fn server(&self, command: &[&str]) -> Result<Server> {
        Server::new(self.pinned.iter().map(String::as_str).chain(command.iter().copied()))
    }

    /// Not yet started.
    pub(crate) fn tiltyard(&self) -> Result<Server> {
        self.build_of_tiltyard(&self.binary)
    }

    /// With no limit lifted.
    pub(crate) fn tiltyard_as_shipped(&self) -> Result<Server> {
        self.server(&[&self.binary])
    }

    pub(crate) fn build_of_tiltyard(&self, binary: &str) -> Result<Server> {
        self.server(&[&[binary][..], &ONE_ADDRESS].concat())
    }
}

fn build() -> Result<String> {
    // With the client, as it is shipped; that also shares the dependencies built for this program.
    let arguments = "build --release --workspace --bin tiltyard-server --message-format=json-render-diagnostics";
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(arguments.split(' '))
        .current_dir(project())
        .stderr(std::process::Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the server does not build");
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .flatten();
    messages
        .find_map(|message| Some(message["executable"].as_str()?.to_owned()))
        .context("cargo named no binary")
}

/// Moves this process to the second core that it may use, and gives the first.
#[cfg(target_os = "linux")]
fn claim_second_core() -> Result<usize> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let allowed = sched_getaffinity(None)?;
    let mut cores = (0..CpuSet::MAX_CPU).filter(|core| allowed.is_set(*core));
    let (first, second) =
        cores.next().zip(cores.next()).context("this benchmark needs two cores")?;
    let mut own = CpuSet::new();
    own.set(second);
    sched_setaffinity(None, &own)?;
    Ok(first)
}

#[cfg(not(target_os = "linux"))]
fn claim_second_core() -> Result<usize> {
    anyhow::bail!("this benchmark needs Linux")
}

/// In user and kernel mode, over all of a process's threads.
pub(crate) fn cpu_seconds(pid: u32) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks: Result<f64, _> = fields.skip(11).take(2).map(str::parse::<f64>).sum();
    Ok(ticks? / rustix::param::clock_ticks_per_second() as f64)
}

pub(crate) fn resident_kib(pid: u32) -> Result<f64> {
    status_kib(pid, "VmRSS:")
}

pub(crate) fn peak_resident_kib(pid: u32) -> Result<f64> {
    status_kib(pid, "VmHWM:")
}

fn status_kib(pid: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line =
        status.lines().find_map(|line| line.strip_prefix(field)).context("no such figure")?;
    Ok(line.trim().trim_end_matches(" kB").parse()?)
}
