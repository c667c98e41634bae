//! The machine that is measured on: its two cores, its processes, and the programs to start.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tiltyard_tests::Server;

/// All the load comes from one address, and a core may hold more matches than the default allows.
const LIFTED: [&str; 6] = [
    "--tables=10000",
    "--connections=19000",
    "--connections-per-address=20000",
    "--address-names-per-hour=1000000",
    "--address-tables-per-minute=1000000",
    "--address-costly-calls-per-minute=1000000",
];

/// The unit of times in `/proc`, on every kind of Linux that Rust builds for.
const USER_HZ: f64 = 100.0;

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
        Self::built_with("tiltyard-server")
    }

    pub(crate) fn for_nodes() -> Result<Self> {
        Self::built_with("tiltyard-server --features tiltyard-server/cluster")
    }

    fn built_with(words: &str) -> Result<Self> {
        let binary = std::env::var("TILTYARD_SERVER_BINARY").or_else(|_| build(words))?;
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
        self.server(&[&[binary][..], &LIFTED].concat())
    }
}

/// Gives the path of a program's release build. Its name may be followed by flags for cargo.
pub(crate) fn build(program: &str) -> Result<String> {
    // With the others, as it is shipped; that also shares the dependencies built for this program.
    let arguments = "build --release --workspace --exclude tiltyard-python --message-format=json-render-diagnostics --bin";
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(arguments.split(' '))
        .args(program.split(' '))
        .current_dir(project())
        .stderr(std::process::Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{program} does not build");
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
    stat_seconds(pid, 2)
}

/// With that of its children, living and dead.
#[cfg(unix)]
pub(crate) fn family_cpu_seconds(pid: u32) -> Result<f64> {
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"))?;
    let living = children.split_whitespace().filter_map(|it| cpu_seconds(it.parse().ok()?).ok());
    Ok(living.sum::<f64>() + stat_seconds(pid, 4)?)
}

#[cfg(unix)]
pub(crate) fn bytes_read(pid: u32) -> Result<f64> {
    let io = fs::read_to_string(format!("/proc/{pid}/io"))?;
    Ok(io.lines().find_map(|line| line.strip_prefix("rchar: ")).context("no rchar")?.parse()?)
}

fn stat_seconds(pid: u32, times: usize) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks: Result<f64, _> = fields.skip(11).take(times).map(str::parse::<f64>).sum();
    Ok(ticks? / USER_HZ)
}

/// The same to the nanosecond, but only of the threads that still run, and whose names begin so.
pub(crate) fn thread_seconds(pid: u32, name: &str) -> Result<f64> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"))?.flatten();
    let nanoseconds = threads.filter_map(|thread| {
        let read = |file| fs::read_to_string(thread.path().join(file)).ok();
        read("comm").filter(|own| own.starts_with(name))?;
        read("schedstat")?.split(' ').next()?.parse::<f64>().ok()
    });
    Ok(nanoseconds.sum::<f64>() / 1e9)
}

/// Of the one core that this process and its children are kept on.
pub(crate) fn idle_seconds() -> Result<f64> {
    let core = format!("\ncpu{} ", status(std::process::id(), "Cpus_allowed_list:")?);
    let stat = fs::read_to_string("/proc/stat")?;
    let idle = stat.split_once(&core).and_then(|(_, times)| times.split(' ').nth(3));
    Ok(idle.context("no such core")?.parse::<f64>()? / USER_HZ)
}

pub(crate) fn resident_kib(pid: u32) -> Result<f64> {
    status(pid, "VmRSS:")
}

pub(crate) fn peak_resident_kib(pid: u32) -> Result<f64> {
    status(pid, "VmHWM:")
}

fn status(pid: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line =
        status.lines().find_map(|line| line.strip_prefix(field)).context("no such figure")?;
    Ok(line.trim().trim_end_matches(" kB").parse()?)
}
