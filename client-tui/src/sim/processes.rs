//! Ends a program together with all that it has started, on Unix.

use std::io;

use rustix::process::{self, Pid, Signal, WaitOptions};
use tokio::process::{Child, Command};
use tokio::signal::unix::{self, SignalKind};

/// A program's own process group. Dropping it kills every process in that.
pub(super) struct Group(Option<Pid>);

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = command.process_group(0).spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        Ok((child, Self(leader)))
    }

    /// As Ctrl-C does, which `docker run` passes on, and at which Python says where it was.
    pub(super) fn interrupt(&self) {
        self.0.map(|group| process::kill_process_group(group, Signal::INT));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(group) = self.0
            && process::kill_process_group(group, Signal::KILL).is_ok()
        {
            while process::waitpgid(group, WaitOptions::empty()).is_ok() {}
        }
    }
}

/// On Linux, a process that leaves its group falls to this one when its parent ends.
pub(super) struct Descendants {
    /// Children from before the contest, such as the reader of a shell's `>(…)`.
    spared: Vec<Pid>,
}

impl Descendants {
    pub(super) fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        Self { spared: children() }
    }

    pub(super) fn end(self) {
        let is_killed = |child: &Pid| {
            !self.spared.contains(child) && process::kill_process(*child, Signal::KILL).is_ok()
        };
        while let Some(child) = children().into_iter().find(is_killed) {
            let _ = process::waitpid(Some(child), WaitOptions::empty());
        }
    }
}

fn children() -> Vec<Pid> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children")));
    let ids = String::from_iter(lists);
    ids.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// The signals that end a contest. The programs get none from the terminal, being in other groups.
pub(super) struct StopSignals([unix::Signal; 4]);

impl StopSignals {
    pub(super) fn listen() -> io::Result<Self> {
        let listen = |signal: Signal| unix::signal(SignalKind::from_raw(signal.as_raw()));
        let [a, b, c, d] = [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT].map(listen);
        Ok(Self([a?, b?, c?, d?]))
    }

    pub(super) async fn next(&mut self) {
        futures_util::future::select_all(self.0.iter_mut().map(|it| Box::pin(it.recv()))).await;
    }
}
