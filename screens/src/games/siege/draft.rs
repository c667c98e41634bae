//! The player's draft village, which the server keeps. Each edit is sent until it is known to be there.

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::client::VillageText;
use tiltyard_protocol::village::{Draft, Plan};

use super::blueprint::{Blueprint, Edited};
use crate::ui::prelude::*;

const BETWEEN_SAVES: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(3);
const UNDOS: usize = 50;

/// The draft as it was before an edit.
struct Undo {
    plan: Plan,
    text: String,
    file: Option<String>,
}

#[derive(Default)]
pub(super) struct LocalDraft {
    owner: Option<PlayerId>,
    pub(super) blueprint: Blueprint,
    /// As it was opened or pasted, until it is edited.
    pub(super) text: String,
    pub(super) budget: u32,
    /// Why the text that was last saved cannot be published.
    pub(super) fault: Option<String>,
    /// The file that it was last opened from or saved to.
    pub(super) file: Option<String>,
    undos: Vec<Undo>,
    /// Until the server has answered for `text`: when to send that.
    save_at: Option<Duration>,
    next_save: Duration,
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

impl LocalDraft {
    /// `None` until the server has sent it.
    pub(super) fn of(context: &Context) -> Option<&Self> {
        context.memory.get()
    }

    /// `None` once the server has it.
    pub(super) fn save_at(&self) -> Option<Duration> {
        self.save_at
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Blueprint) -> Edited) -> Edited {
        let mut changed = self.blueprint.clone();
        change(&mut changed)?;
        if changed != self.blueprint {
            let text = comments(&self.text) + &changed.text();
            self.replace(changed.plan, text);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Edited {
        let Undo { plan, text, file } = self.undos.pop().ok_or("There is nothing to undo.")?;
        (self.blueprint.plan, self.text, self.file) = (plan, text, file);
        self.save_at = Some(self.next_save);
        Ok(())
    }

    fn replace(&mut self, plan: Plan, text: String) {
        let plan = std::mem::replace(&mut self.blueprint.plan, plan);
        let text = std::mem::replace(&mut self.text, text);
        self.undos.push(Undo { plan, text, file: self.file.clone() });
        self.undos.drain(..self.undos.len().saturating_sub(UNDOS));
        self.save_at = Some(self.next_save);
    }

    /// Says whether text from outside has taken the draft's place.
    fn receive(&mut self, draft: Draft) -> bool {
        let Draft { village, plan, designs, budget, fault } = draft;
        let Blueprint { plan, designs } = Blueprint::new(&plan, &designs);
        (self.blueprint.designs, self.budget) = (designs, budget);
        if let Some((_, file)) = self.incoming.take_if(|(text, _)| *text == village) {
            self.replace(plan, village);
            self.file = file;
            return true;
        }
        if village == self.text {
            (self.save_at, self.fault) = (None, fault);
        } else if self.save_at.is_none() {
            (self.blueprint.plan, self.text, self.fault, self.file) = (plan, village, fault, None);
        }
        false
    }
}

pub(super) fn receive(message: &ServerMessage, context: &mut Context) {
    let owner = context.account.player().map(|player| player.id);
    if owner.is_some() && LocalDraft::of(context).is_some_and(|draft| draft.owner != owner) {
        context.memory.forget::<LocalDraft>();
    }
    let ServerMessage::Draft(sent) = message else { return };
    if LocalDraft::of(context).is_none() {
        context.memory.set(LocalDraft { owner, ..Default::default() });
    }
    if context.memory.get_mut::<LocalDraft>().is_some_and(|it| it.receive((**sent).clone())) {
        let undo = context.look.keymap.label('u');
        context.tell(format!("That is now your draft. {undo} brings back the one before."));
    }
}

pub(super) fn save(context: &mut Context) {
    let Some(draft) = context.memory.get_mut::<LocalDraft>() else { return };
    (draft.save_at, draft.next_save) = (Some(context.now + RETRY), context.now + BETWEEN_SAVES);
    let village = draft.text.clone();
    context.send(ClientMessage::SaveDraft(VillageText { village }));
}

/// After a yes, the text takes the draft's place if the server can read it. That can be undone.
pub(super) fn ask_to_replace(village: String, file: Option<String>, context: &Context) -> Go {
    let Some(draft) = LocalDraft::of(context) else { return Go::Stay };
    let (name, copy) = (&draft.blueprint.plan.name, context.look.keymap.label(COPY));
    let text = format!(
        "The hall keeps one draft, and you would lose {name}. To keep its text, stay, and copy it with {copy}."
    );
    let label =
        if file.is_some() { "Replace it with the file" } else { "Replace it with the paste" };
    Dialog::confirm("Replace your draft?", text, label, move |context| {
        let draft = context.memory.get_mut::<LocalDraft>();
        let Some(draft) = draft.filter(|_| context.connection.is_welcomed()) else {
            return Go::Front;
        };
        draft.incoming = Some((village.clone(), file.clone()));
        context.send(ClientMessage::SaveDraft(VillageText { village: village.clone() }));
        Go::Back
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_are_told_from_walls() {
        let village = "# one\r\n#cannon: 2\r#: wall 3\n####.#\n.##. # two  \nname: A #1\n#";
        assert_eq!(super::comments(village), "# one\n#cannon: 2\n# two\n#\n");
    }
}
