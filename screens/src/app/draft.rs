//! The player's draft village, which the server keeps. Each edit is sent until it is known to be there.

use std::time::Duration;

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::client::{ClientMessage, VillageText};
use tiltyard_protocol::village::{Draft, Plan};

use super::context::Context;
use crate::blueprint::{Blueprint, Outcome};

const BETWEEN_SAVES: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(3);
const UNDOS: usize = 50;

#[derive(Default)]
pub(super) struct Drafting {
    pub(super) owner: Option<PlayerId>,
    pub(super) blueprint: Blueprint,
    /// As it was opened or pasted, until it is edited.
    pub(super) text: String,
    pub(super) budget: u32,
    /// Why the text that was last saved cannot be published.
    pub(super) fault: Option<String>,
    /// The file that it was last opened from or saved to.
    pub(super) file: Option<String>,
    earlier: Vec<(Plan, String, Option<String>)>,
    /// Until the server has answered for `text`: when to send that.
    save_at: Option<Duration>,
    next_save: Duration,
    /// The text that was last sent to be published, and whether it was.
    pub(super) published: (String, bool),
    /// Text from outside that the server is reading, and its file.
    incoming: Option<(String, Option<String>)>,
}

/// The comments in a village's text, a line each: what follows a `#` that stands alone, and any
/// setting with a `#` before it.
fn comments(village: &str) -> String {
    let lines = village.split(['\r', '\n']).filter_map(|line| {
        let line = format!(" {} ", line.trim().replace(char::is_whitespace, " "));
        let is_setting = line.starts_with(" #") && !line.starts_with(" #:") && line.contains(':');
        let start = if is_setting { 0 } else { line.find(" # ")? };
        Some(format!("{}\n", line[start..].trim()))
    });
    lines.collect()
}

impl Drafting {
    pub(super) fn is_open(&self) -> bool {
        !self.text.is_empty()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.save_at.is_none()
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        self.save_at
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Blueprint) -> Outcome) -> Outcome {
        let mut changed = self.blueprint.clone();
        change(&mut changed)?;
        if changed != self.blueprint {
            let text = comments(&self.text) + &changed.text();
            self.replace(changed.plan, text);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Outcome {
        (self.blueprint.plan, self.text, self.file) =
            self.earlier.pop().ok_or("There is nothing to undo.")?;
        self.save_at = Some(self.next_save);
        Ok(())
    }

    fn replace(&mut self, plan: Plan, text: String) {
        let plan = std::mem::replace(&mut self.blueprint.plan, plan);
        self.earlier.push((plan, std::mem::replace(&mut self.text, text), self.file.clone()));
        self.earlier.drain(..self.earlier.len().saturating_sub(UNDOS));
        self.save_at = Some(self.next_save);
    }

    /// Says whether text from outside has taken the draft's place.
    pub(super) fn receive(&mut self, draft: Draft) -> bool {
        let Draft { village, plan, designs, budget, fault, .. } = draft;
        (self.blueprint.designs, self.budget) = (designs, budget);
        if let Some((_, file)) = self.incoming.take_if(|(text, _)| *text == village) {
            self.replace(plan, village);
            self.file = file;
            return true;
        }
        if village == self.text {
            (self.save_at, self.fault) = (None, fault);
        } else if self.is_saved() {
            (self.blueprint.plan, self.text, self.fault, self.file) = (plan, village, fault, None);
        }
        false
    }
}

impl Context {
    /// It takes the draft's place if the server can read it, and that can be undone.
    pub(super) fn import_draft(&mut self, village: String, file: Option<String>) {
        self.draft.incoming = Some((village.clone(), file));
        self.send(ClientMessage::SaveDraft(VillageText { village }));
    }

    /// With `at_once`, it does not wait its turn.
    pub(super) fn save_draft(&mut self, at_once: bool) {
        if self.draft.save_at.is_some_and(|at| at_once || at <= self.now) {
            (self.draft.save_at, self.draft.next_save) =
                (Some(self.now + RETRY), self.now + BETWEEN_SAVES);
            self.send(ClientMessage::SaveDraft(VillageText { village: self.draft.text.clone() }));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_are_told_from_walls() {
        let village = "# one\r\n#cannon: 2\r#: wall 3\n####.#\n.##. # two  \nname: A #1\n#";
        assert_eq!(super::comments(village), "# one\n#cannon: 2\n# two\n#\n");
    }
}
