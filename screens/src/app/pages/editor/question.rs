//! What the editor asks for: a name, a file, or a village's text.

use super::super::dialog::Dialog;
use super::super::form::{Action, draw_form, submit_keys};
use super::super::prelude::*;
use crate::app::Effect;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Topic {
    Name,
    Open,
    Save,
    /// A phone can paste only into a field.
    Paste,
}

pub(super) struct Question {
    topic: Topic,
    field: Field,
}

impl Question {
    pub(super) fn new(topic: Topic, context: &Context) -> Self {
        let draft = &context.draft;
        let field = match topic {
            Topic::Name => Field::new(&draft.blueprint.plan.name, 24),
            Topic::Open | Topic::Paste => Field::new("", 500),
            Topic::Save => Field::new(draft.file.as_deref().unwrap_or("my.village"), 500),
        };
        Self { topic, field }
    }
}

impl Keyed for Question {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        submit_keys("done", "cancel")
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let (answer, draft) = (self.field.text().trim().to_owned(), &mut context.draft);
        match (action, self.topic) {
            (Action::Cancel, _) => {}
            _ if answer.is_empty() => return Go::Stay,
            // It stays open, or the village's other lines would run as the editor's keys.
            (_, Topic::Paste) => {
                context.warn("That came as keys. Paste it, in a terminal with bracketed paste.");
                return Go::Stay;
            }
            (_, Topic::Name) if answer.contains('#') => {
                context.warn("A name cannot hold #, which begins a comment in the village's file.");
                return Go::Stay;
            }
            (_, Topic::Name) => {
                _ = draft.edit(|blueprint| {
                    blueprint.plan.name = answer;
                    Ok(())
                })
            }
            (_, Topic::Open) => context.effects.push(Effect::OpenFile(answer)),
            (_, Topic::Save) => {
                let (overwrite, text) = (draft.file.as_ref() == Some(&answer), draft.text.clone());
                context.effects.push(Effect::SaveFile { path: answer, text, overwrite });
            }
        }
        Go::Back
    }
}

impl Page for Question {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Go {
        if self.topic == Topic::Paste {
            return Go::Become(Box::new(Dialog::replace_draft(text.into(), None, context)));
        }
        self.field.paste(text, context);
        Go::Stay
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let (title, about) = match self.topic {
            Topic::Name => ("The village's name", "Raiders see it."),
            Topic::Open => ("Open a village file", "You are asked before it replaces your draft."),
            Topic::Save => ("Save a village file", "The hall keeps your draft in any case."),
            Topic::Paste => {
                ("Paste a village's text", "You are asked before it replaces your draft.")
            }
        };
        draw_form(buffer, area, title, about, &self.field, "");
    }
}
