//! What the player and the system do to a Unix terminal: keys, resizing, job control and hanging up.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{self, Signal};
use tiltyard_screens::{Event, Keyboard};
use tokio::signal::unix::{self, SignalKind};
use tokio::sync::mpsc;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval, sleep_until};

use super::probe::Probe;
use super::{Terminal, is_taken, restore};

const QUEUE: usize = 16;
/// How often to look for what no signal tells of.
const CHECK: Duration = Duration::from_millis(500);

pub(crate) struct TerminalInput {
    reads: mpsc::Receiver<Vec<u8>>,
    keyboard: Keyboard,
    events: VecDeque<Event>,
    start: Instant,
    ends: [unix::Signal; 3],
    stopped: unix::Signal,
    continued: unix::Signal,
    resized: unix::Signal,
    checks: Interval,
    probe: Probe,
}

impl TerminalInput {
    pub(crate) fn start() -> io::Result<Self> {
        let listen = |signal: Signal| unix::signal(SignalKind::from_raw(signal.as_raw()));
        let (sender, reads) = mpsc::channel(QUEUE);
        std::thread::spawn(move || read(&sender));
        let mut checks = interval(CHECK);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            reads,
            keyboard: Keyboard::default(),
            events: VecDeque::new(),
            start: Instant::now(),
            ends: [listen(Signal::TERM)?, listen(Signal::HUP)?, listen(Signal::INT)?],
            stopped: listen(Signal::TSTP)?,
            continued: listen(Signal::CONT)?,
            resized: listen(Signal::WINCH)?,
            checks,
            probe: Probe::new(),
        })
    }

    /// `None` when the client is to end. Nothing is lost if this is cancelled.
    pub(crate) async fn next(&mut self, terminal: &mut Terminal) -> Option<Event> {
        while self.events.is_empty() {
            let [terminate, hangup, interrupt] = &mut self.ends;
            let deadline = self.keyboard.deadline();
            tokio::select! {
                biased;
                _ = terminate.recv() => return None,
                _ = hangup.recv() => return None,
                _ = interrupt.recv() => return None,
                _ = self.continued.recv() => {
                    // SIGSTOP gives no notice, and the shell may have changed anything since.
                    restore();
                    self.checks.reset_immediately();
                }
                _ = self.stopped.recv() => {
                    restore();
                    let _ = process::kill_process(process::getpid(), Signal::STOP);
                }
                _ = self.resized.recv() => {
                    terminal.display = Default::default();
                    return Some(Event::Wake);
                }
                // Before the deadline's branch: bytes that waited for a busy client were not late.
                bytes = self.reads.recv() => {
                    let bytes = bytes?;
                    self.probe.hear(&bytes);
                    self.events.extend(self.keyboard.read(&bytes, self.start.elapsed()));
                }
                () = sleep_until(self.start + deadline.unwrap_or_default()), if deadline.is_some() => {
                    self.events.extend(self.keyboard.expire(self.start.elapsed()));
                }
                _ = self.checks.tick() => {
                    if !io::stdout().is_terminal() || is_taken() && self.probe.finds_it_gone() {
                        return None;
                    }
                    if !is_taken() && is_in_front() {
                        terminal.enter().ok()?;
                        // Any key that was down has been let go unseen.
                        return Some(Event::FocusLost);
                    }
                }
            }
        }
        self.events.pop_front()
    }
}

/// Stops the whole job, as Ctrl-Z does. With no shell above it, nobody could continue it.
pub(crate) fn suspend() {
    if process::getsid(None).is_ok_and(|leader| leader != process::getpgrp()) {
        restore();
        let _ = process::kill_current_process_group(Signal::STOP);
    }
}

fn is_in_front() -> bool {
    !rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|front| front != process::getpgrp())
}

/// Runs on a thread that nobody waits for, until the terminal hangs up.
fn read(sender: &mpsc::Sender<Vec<u8>>) {
    let (stdin, mut bytes) = (io::stdin(), [0; 4096]);
    loop {
        // Reading from behind the shell would stop the client, so it does not wait inside a read.
        if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None) == Err(Errno::INTR) {
            continue;
        }
        if !is_in_front() {
            std::thread::sleep(CHECK / 10);
            continue;
        }
        match rustix::io::read(&stdin, &mut bytes) {
            Ok(count @ 1..) if sender.blocking_send(bytes[..count].to_vec()).is_ok() => {}
            Err(Errno::INTR | Errno::AGAIN) => {}
            _ => return,
        }
    }
}
