//! Finds out that a container's terminal has been closed. Docker keeps its own end open and sends
//! no signal, so the only sign is that a terminal which answered questions no longer does.

use std::io::{self, Write};
use std::path::Path;

const QUESTION: &[u8] = b"\x1b[5n";
const ANSWER: &[u8] = b"\x1b[0n";
/// In checks, not seconds, so that time for which the machine slept does not count.
const ASK_EVERY: u32 = 4;
const GIVE_UP_AFTER: u32 = 5 * ASK_EVERY;

pub(super) struct Probe {
    wanted: bool,
    has_answered: bool,
    quiet_checks: u32,
}

impl Probe {
    pub(super) fn new() -> Self {
        let set = |name| crate::variables::get(name).is_some();
        let contained = set("container") || Path::new("/.dockerenv").exists();
        // Sshd hangs up by itself, and a link that stalls must not end the client.
        Self { wanted: contained && !set("SSH_TTY"), has_answered: false, quiet_checks: 0 }
    }

    pub(super) fn hear(&mut self, bytes: &[u8]) {
        self.has_answered |= bytes.windows(ANSWER.len()).any(|part| part == ANSWER);
        if self.has_answered {
            self.quiet_checks = 1;
        }
    }

    /// To be called at a steady pace.
    pub(super) fn finds_it_gone(&mut self) -> bool {
        if self.quiet_checks >= GIVE_UP_AFTER {
            return self.has_answered;
        }
        if self.wanted && self.quiet_checks.is_multiple_of(ASK_EVERY) {
            let _ = io::stdout().write_all(QUESTION).and_then(|()| io::stdout().flush());
        }
        self.quiet_checks += 1;
        false
    }
}
