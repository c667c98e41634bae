//! The village editor.

mod question;
mod tools;

use tiltyard_protocol::client::VillageText;
use tiltyard_protocol::village::Village;
use tiltyard_protocol::{BotLevel, Cell};

use self::question::{Question, Topic};
use self::tools::{Brush, NAMES, TOOLS, Tool};
use super::blueprint::Edited;
use super::draft::{self, LocalDraft};
use super::plan::draw_plan;
use super::scouting::village_of;
use super::start::{self, Partner};
use crate::ui::keys::steering;
use crate::ui::prelude::*;

const LEVEL: char = 'l';

pub(super) struct Editor {
    brush: Brush,
    published: Query<Village>,
}

/// The commands that the screen lists under the tools.
fn commands(context: &Context) -> Vec<Offer> {
    let with_text = |key, label, action: fn(String, &mut Context)| {
        offer(key, label, move |context| {
            let text = LocalDraft::of(context).map(|draft| draft.text.clone());
            text.into_iter().for_each(|text| action(text, context))
        })
    };
    let ask = |key, label, topic| {
        offer(key, label, move |context| {
            LocalDraft::of(context).map_or(Go::Stay, |it| Go::open(Question::new(topic, it)))
        })
    };
    let mut rows = vec![
        with_text('t', "test", |text, context| start::test(&text, Partner::Nobody, context)),
        with_text('b', "bot's test", |text, context| {
            start::test(&text, Partner::Bot(BotLevel::Hard), context)
        }),
        with_text('p', "publish", |village, context| {
            context.send(ClientMessage::PublishVillage(VillageText { village }))
        }),
        ask('n', "name", Topic::Name),
        with_text(COPY, "copy", |text, context| {
            context.outbox.push(Effect::Copy(text));
            context.tell("The village's text is copied.");
        }),
    ];
    if context.device.is_terminal() {
        rows.extend([ask('o', "open file", Topic::Open), ask('f', "save file", Topic::Save)]);
    }
    rows
}

fn edit(context: &mut Context, change: impl FnOnce(&mut LocalDraft) -> Edited) {
    if let Some(Err(cause)) = context.memory.get_mut().map(change) {
        context.warn(cause);
    }
}

impl Editor {
    pub(super) fn new(context: &mut Context) -> Self {
        context.send(ClientMessage::OpenDraft);
        let own = context.account.name().to_owned();
        Self { brush: Brush::default(), published: village_of(&own, context) }
    }

    fn apply(&mut self, context: &mut Context) {
        edit(context, |draft| self.brush.press(draft));
    }

    fn undo(&mut self, context: &mut Context) {
        if self.brush.anchor.take().is_none() {
            edit(context, LocalDraft::undo);
        }
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        if self.brush.anchor.take().is_some() {
            return Go::Stay;
        }
        if context.navigation.way_back() == Some(&Destination::Editor) {
            context.navigation.set_way_back(None);
        }
        Go::Back
    }

    fn tools_line(&self, context: &Context) -> Line<'static> {
        let tools =
            ('1'..='9').zip(TOOLS.into_iter().zip(NAMES)).flat_map(|(key, (tool, name))| {
                let style = if tool == self.brush.tool {
                    palette::GOLD.patch(palette::SELECTED)
                } else {
                    palette::PLAIN
                };
                let line = context.look.key_line(key, format!(" {name}"));
                line.into_iter().map(move |it| it.patch_style(style)).chain(["  ".into()])
            });
        tools
            .chain(context.look.key_line(LEVEL, format!(" level is {}", self.brush.level)))
            .collect()
    }
}

impl Page for Editor {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        if let Some(draft) = LocalDraft::of(context) {
            keys.on(Key::Enter, self.brush.verb(), Self::apply).unhinted();
            keys.on(' ', self.brush.verb(), Self::apply).on('u', "undo", Self::undo);
            let here = self.brush.cell;
            let step = |way| Some(here.step(way)).filter(|to| draft.blueprint.contains(*to));
            for row in steering("cursor", |way| step(way).unwrap_or(here)) {
                keys.row(row, |page, cell, _| page.brush.cell = cell);
            }
            let tools = Binding::group(('1'..='9').zip(TOOLS), "tool").unhinted();
            keys.row(tools, |page, tool, _| (page.brush.tool, page.brush.anchor) = (tool, None));
            let next = self.brush.level % 5 + 1;
            keys.on(LEVEL, "next level", move |page, _| page.brush.level = next).unhinted();
            keys.listed(commands(context));
        }
        keys.way_out(if self.brush.anchor.is_some() { "let go" } else { "back" }, Self::leave);
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.published]
    }

    fn guide(&self) -> &'static [&'static str] {
        &[
            "Choose a tool, then click a cell, or move the",
            "cursor there and press. A wall takes two presses,",
            "one at each end, and turns a corner if it must.",
            "",
            "Walls of level 3 and up explode as they fall.",
            "Cannons shoot ground troops, and towers anything.",
            "Red dots are in their range. Raiders must raze every",
            "building but the walls in 3 minutes, so huts far",
            "apart cost them time.",
            "",
            "Troops spawn at 1, 2 and 3, and the hero starts at",
            "@. Each needs room, and @ must be out of range.",
            "",
            "The hall keeps your draft as you work. Raiders see",
            "only what you last published. To bring in a",
            "village's text, paste it here.",
        ]
    }

    fn wants_mouse(&self) -> bool {
        true
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Go {
        draft::ask_to_replace(text.into(), None, context)
    }

    fn file_opened(&mut self, path: String, text: String, context: &mut Context) -> Go {
        draft::ask_to_replace(text, Some(path), context)
    }

    fn file_saved(&mut self, path: String, context: &mut Context) -> Go {
        context.tell(format!("Saved to {path}."));
        if let Some(draft) = context.memory.get_mut::<LocalDraft>() {
            draft.file = Some(path);
        }
        Go::Stay
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        let [x, y] = (item as u16).to_be_bytes();
        self.brush.cell = Cell::new(x.into(), y.into());
        self.apply(context);
        Go::Stay
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Welcome(_) => context.send(ClientMessage::OpenDraft),
            ServerMessage::VillagePublished(it) => {
                self.published.refresh(context);
                context.tell(format!("Published. Its page: {}", paint::fit(&it.url, 130)));
                return Some(Go::Stay);
            }
            _ => {}
        }
        None
    }

    /// Another village may be smaller.
    fn pass_time(&mut self, context: &mut Context) {
        if LocalDraft::of(context).is_some_and(|draft| !draft.blueprint.contains(self.brush.cell)) {
            (self.brush.cell, self.brush.anchor) = (Cell::default(), None);
        }
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Some(draft @ LocalDraft { blueprint, .. }) = LocalDraft::of(context) else {
            return paint::put_centred(buffer, area, 10, Span::styled("Loading…", palette::FAINT));
        };
        let is_large = area.width >= 146 && area.height >= 41;
        let (width, height, map_width) = if is_large { (146, 41, 146) } else { (80, 23, 74) };
        let area = paint::centred(area, width, height);
        let frame = paint::centred(Rect { height: area.height - 3, ..area }, map_width, 38);
        let inside = paint::panel(buffer, frame, &*blueprint.plan.name);
        let (shown, lit) = self.brush.preview(blueprint);
        draw_plan(&shown, &lit, &context.look, inside, buffer);

        let edge = frame.inner(Margin::new(1, 0));
        let style =
            if blueprint.spent() > draft.budget.into() { palette::BAD } else { palette::PLAIN };
        let price = match self.brush.tool {
            Tool::Build(kind) => {
                format!(" next costs {} ·", blueprint.cost(kind, Some(self.brush.level)))
            }
            _ => String::new(),
        };
        let budget = format!("{price} spent {} of {} ", blueprint.spent(), draft.budget);
        paint::put_right(buffer, edge, 0, Span::styled(budget, style.not_dim()));
        let saving = if draft.save_at().is_none() { " saved " } else { " saving… " };
        paint::put_right(buffer, edge, i32::from(frame.height) - 1, saving);

        let below = Rect { y: frame.bottom(), height: 3, ..area };
        let verdict = match &draft.fault {
            Some(fault) => Span::styled(paint::fit(fault, 80), palette::BAD.bold()),
            None if self.published.ready().is_some_and(|it| it.village == draft.text) => {
                Span::styled("It is published.", palette::GOOD)
            }
            None => Span::styled("It can be published.", palette::GOOD),
        };
        paint::put_centred(buffer, below, 0, verdict);
        paint::put_centred(buffer, below, 1, self.tools_line(context));
        let line = |row| context.look.row_line(&row, " ").into_iter().chain(["  ".into()]);
        let commands = Line::from_iter(commands(context).into_iter().flat_map(line));
        paint::put_centred(buffer, below, 2, commands);
    }
}
