//! What the editor asks for: a name or a file.

use crate::games::siege::draft::LocalDraft;
use crate::ui::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Topic {
    Name,
    Open,
    Save,
}

pub(super) struct Question {
    topic: Topic,
    field: Field,
}

impl Question {
    pub(super) fn new(topic: Topic, draft: &LocalDraft) -> Self {
        let field = match topic {
            Topic::Name => Field::new(&draft.blueprint.plan.name, 24),
            Topic::Open => Field::new("", 500),
            Topic::Save => Field::new(draft.file.as_deref().unwrap_or("my.village"), 500),
        };
        Self { topic, field }
    }

    fn submit(&mut self, context: &mut Context) -> Go {
        let answer = self.field.text().trim().to_owned();
        let Some(draft) = context.memory.get_mut::<LocalDraft>() else { return Go::Back };
        match self.topic {
            _ if answer.is_empty() => return Go::Stay,
            Topic::Name if answer.contains('#') => {
                context.warn("A name cannot hold #, which begins a comment in the village's file.");
                return Go::Stay;
            }
            Topic::Name => {
                _ = draft.edit(|blueprint| {
                    blueprint.plan.name = answer;
                    Ok(())
                })
            }
            Topic::Open => context.outbox.push(Effect::OpenFile(answer)),
            Topic::Save => {
                let (overwrite, text) = (draft.file.as_ref() == Some(&answer), draft.text.clone());
                context.outbox.push(Effect::SaveFile { path: answer, text, overwrite });
            }
        }
        Go::Back
    }
}

impl Page for Question {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.on(Key::Enter, "done", Self::submit).cancel("cancel");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let (title, about) = match self.topic {
            Topic::Name => ("The village's name", "Raiders see it."),
            Topic::Open => ("Open a village file", "You are asked before it replaces your draft."),
            Topic::Save => ("Save a village file", "The hall keeps your draft in any case."),
        };
        draw_form(buffer, area, title, about, &self.field, "");
    }
}
