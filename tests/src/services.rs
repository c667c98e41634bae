//! A PostgreSQL and a NATS of our own, on loopback.

use std::fs::{self, File, Permissions};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Signal, geteuid};
use tempfile::TempDir;

use crate::process::{output, signal};
use crate::{TIMEOUT, Urls};

/// PostgreSQL and PgBouncer refuse to run as root.
const NOBODY: u32 = 65534;

pub struct Services {
    pub postgres: Service,
    pub nats: Service,
    databases: AtomicU32,
    folder: TempDir,
}

pub struct Service {
    pub address: SocketAddr,
    command: Command,
    child: Option<Child>,
    /// To each it is as a crash.
    stop_signal: Signal,
}

impl Service {
    /// `command` is given the port.
    fn new(
        log: &Path,
        stop_signal: Signal,
        command: impl FnOnce(u16) -> Result<Command>,
    ) -> Result<Self> {
        // None of them takes port 0 and comes back on the same one.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let (mut command, log) = (command(address.port())?, File::create(log)?);
        command.stdout(log.try_clone()?).stderr(log);
        let mut service = Self { address, command, child: None, stop_signal };
        service.start()?;
        Ok(service)
    }

    pub fn start(&mut self) -> Result<()> {
        let started = self.command.spawn();
        self.child = Some(started.with_context(|| format!("cannot run {:?}", self.command))?);
        wait_until(|| Ok(TcpStream::connect(self.address).map(drop)?))
    }

    pub fn stop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = signal(child.id(), self.stop_signal);
            let _ = child.wait();
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.as_ref().map_or(0, Child::id)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Services {
    /// Without `fsync` it is quicker, and still outlasts a crash of PostgreSQL's own.
    pub fn start(fsync: bool) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let programs = output(Command::new("pg_config").arg("--bindir"))?;
        let program = |name| {
            let mut command = unprivileged(Path::new(&programs).join(name));
            command.current_dir(&folder).args(["-D", "data"]);
            command
        };
        hand_over(folder.path())?;
        output(program("initdb").args(["-U", "hall", "-A", "trust", "-E", "UTF8", "--no-sync"]))?;
        let (mut postgres, mut nats) = (program("postgres"), Command::new("nats-server"));
        postgres.args(["-h", "127.0.0.1", "-k", "", "-N", "400", &format!("--fsync={fsync}")]);
        fs::write(folder.path().join("nats.conf"), "debug: false")?;
        nats.current_dir(&folder).args(["-a", "127.0.0.1", "-c", "nats.conf"]);
        let start = |mut command: Command, log| {
            Service::new(&folder.path().join(log), Signal::QUIT, |port| {
                command.args(["-p", &port.to_string()]);
                Ok(command)
            })
        };
        let services = Self {
            postgres: start(postgres, "postgres.log")?,
            nats: start(nats, "nats.log")?,
            databases: 0.into(),
            folder,
        };
        wait_until(|| services.admin().sql("SELECT 1").map(drop))?;
        Ok(services)
    }

    fn admin(&self) -> Urls {
        Urls { postgres: self.postgres.address, nats: self.nats.address, name: "postgres".into() }
    }

    /// With an empty database.
    pub fn new_hall(&self) -> Result<Urls> {
        let name = format!("hall{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.admin().sql(&format!("CREATE DATABASE {name}"))?;
        Ok(Urls { name, ..self.admin() })
    }

    /// A file that PostgreSQL can read. Its own are under `data/`.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let file = self.folder.path().join(name);
        fs::write(&file, text)?;
        fs::set_permissions(&file, Permissions::from_mode(0o600))?;
        hand_over(&file).map(|()| file)
    }

    /// It takes effect in a moment, with no restart.
    pub fn configure_nats(&self, config: &str) -> Result<()> {
        self.write("nats.conf", config)?;
        signal(self.nats.pid(), Signal::HUP)
    }

    /// A PgBouncer before PostgreSQL.
    pub fn pooler(&self, mode: &str) -> Result<Service> {
        Service::new(&self.folder.path().join("pgbouncer.log"), Signal::KILL, |port| {
            let config = format!(
                "[databases]\n* = host=127.0.0.1 port={} user=hall\n[pgbouncer]\nlisten_addr = 127.0.0.1
listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\ndefault_pool_size = 40",
                self.postgres.address.port()
            );
            let mut pooler = unprivileged("pgbouncer".into());
            pooler.arg(self.write(&format!("{mode}.ini"), &config)?);
            Ok(pooler)
        })
    }

    pub fn postgres_log(&self) -> String {
        fs::read_to_string(self.folder.path().join("postgres.log")).unwrap_or_default()
    }

    /// They last as long as this process.
    pub(crate) fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<(Child, Services)>> =
            LazyLock::new(|| Services::start(false).and_then(|it| Ok((it.watchdog()?, it))));
        SHARED.as_ref().map(|(_, services)| services).map_err(|error| anyhow!("{error:#}"))
    }

    /// It ends them once its pipe closes.
    fn watchdog(&self) -> Result<Child> {
        let (postgres, nats) = (self.postgres.pid(), self.nats.pid());
        let script = format!("read _; kill -QUIT {postgres} {nats}; sleep 1; rm -r \"$0\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).arg(self.folder.path()).stdin(Stdio::piped());
        Ok(shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
    }
}

fn unprivileged(program: PathBuf) -> Command {
    let mut command = Command::new(program);
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// To the user that [`unprivileged`] runs as.
fn hand_over(path: &Path) -> Result<()> {
    let owner = geteuid().is_root().then_some(NOBODY);
    Ok(std::os::unix::fs::chown(path, owner, owner)?)
}

fn wait_until(attempt: impl Fn() -> Result<()>) -> Result<()> {
    let deadline = Instant::now() + TIMEOUT;
    while attempt().is_err() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    attempt()
}
