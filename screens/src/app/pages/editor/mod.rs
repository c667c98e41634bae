//! The village editor.

mod question;
mod tools;

use tiltyard_protocol::client::VillageText;
use tiltyard_protocol::{BotLevel, Cell, Direction};

use self::question::{Question, Topic};
use self::tools::{Hand, NAMES, TOOLS, Tool};
use super::dialog::Dialog;
use super::prelude::*;
use crate::app::Effect;
use crate::app::sieges::Partner;
use crate::games::draw_plan;
use crate::keys::steering;

const PRESS: char = ' ';
const LEVEL: char = 'l';

pub(in crate::app) struct Editor {
    hand: Hand,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Step(Direction),
    Press,
    Take(Tool),
    NextLevel,
    Undo,
    Test(Partner),
    Publish,
    Copy,
    Ask(Topic),
    Back,
}

impl Editor {
    pub(in crate::app) fn new(context: &mut Context) -> Self {
        context.send(ClientMessage::OpenDraft);
        Self { hand: Hand::default() }
    }

    /// Those that the screen lists under the tools.
    fn errands(context: &Context) -> Vec<Binding<Action>> {
        let mut rows = vec![
            Binding::new('t', "test", Action::Test(Partner::Nobody)),
            Binding::new('b', "bot's test", Action::Test(Partner::Bot(BotLevel::Hard))),
            Binding::new('p', "publish", Action::Publish),
            Binding::new('n', "name", Action::Ask(Topic::Name)),
            Binding::new(links::COPY, "copy", Action::Copy),
        ];
        match context.way {
            Way::Terminal { .. } => rows.extend([
                Binding::new('o', "open file", Action::Ask(Topic::Open)),
                Binding::new('f', "save file", Action::Ask(Topic::Save)),
            ]),
            _ => rows.push(Binding::new('v', "paste", Action::Ask(Topic::Paste))),
        }
        rows
    }

    fn tools_line(&self, context: &Context) -> Line<'static> {
        let tools =
            ('1'..='9').zip(TOOLS.into_iter().zip(NAMES)).flat_map(|(key, (tool, name))| {
                let style = if tool == self.hand.tool {
                    palette::GOLD.patch(palette::SELECTED)
                } else {
                    palette::PLAIN
                };
                offer(context, key, format!(" {name}"))
                    .into_iter()
                    .map(move |it| it.patch_style(style))
                    .chain(["  ".into()])
            });
        tools.chain(offer(context, LEVEL, format!(" level is {}", self.hand.level))).collect()
    }
}

impl Keyed for Editor {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let way_out =
            back(if self.hand.anchor.is_some() { "let go" } else { "back" }, Action::Back);
        if !context.draft.is_open() {
            return way_out.into();
        }
        let verb = self.hand.verb();
        let [letters, arrows] = steering("cursor", Action::Step);
        let own = [
            Binding::new(Key::Enter, verb, Action::Press).unhinted(),
            Binding::new(PRESS, verb, Action::Press),
            Binding::new('u', "undo", Action::Undo),
            letters,
            arrows,
            Binding::group(('1'..='9').zip(TOOLS.map(Action::Take)), "tool")
                .with_buttons(&NAMES)
                .unhinted(),
            Binding::new(LEVEL, "next level", Action::NextLevel).unhinted(),
        ];
        own.into_iter()
            .chain(Self::errands(context).into_iter().map(Binding::unhinted))
            .chain(way_out)
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let (hand, draft, mut outcome) = (&mut self.hand, &mut context.draft, Ok(()));
        match action {
            Action::Step(way) if draft.blueprint.contains(hand.cell.step(way)) => {
                hand.cell = hand.cell.step(way)
            }
            Action::Step(_) => {}
            Action::Press => outcome = hand.press(draft),
            Action::Take(tool) => (hand.tool, hand.anchor) = (tool, None),
            Action::NextLevel => hand.level = hand.level % 5 + 1,
            Action::Undo | Action::Back if hand.anchor.take().is_some() => {}
            Action::Undo => outcome = draft.undo(),
            Action::Test(partner) => context.test_draft(partner),
            Action::Publish => {
                let village = draft.text.clone();
                draft.published = (village.clone(), false);
                context.send(ClientMessage::PublishVillage(VillageText { village }));
            }
            Action::Copy => {
                context.effects.push(Effect::Copy(context.draft.text.clone()));
                context.tell("The village's text is copied.");
            }
            Action::Ask(topic) => return Go::open(Question::new(topic, context)),
            Action::Back => {
                context.came_from.take_if(|from| *from == Destination::Editor);
                return Go::Back;
            }
        }
        outcome.unwrap_or_else(|cause| context.warn(cause));
        Go::Stay
    }
}

impl Page for Editor {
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

    fn place(&self, _: &Context) -> Option<Destination> {
        Some(Destination::Editor)
    }

    /// It is what a browser copies.
    fn link(&self, context: &Context) -> Option<String> {
        Some(context.draft.text.clone()).filter(|_| context.draft.is_open())
    }

    fn wants_mouse(&self) -> bool {
        true
    }

    fn paste(&mut self, text: &str, context: &mut Context) -> Go {
        match context.draft.is_open() {
            true => Go::open(Dialog::replace_draft(text.into(), None, context)),
            false => Go::Stay,
        }
    }

    fn click(&mut self, item: usize, context: &mut Context) -> Go {
        let [x, y] = (item as u16).to_be_bytes();
        self.hand.cell = Cell::new(x.into(), y.into());
        self.act(Action::Press, context)
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Welcome(_) => context.send(ClientMessage::OpenDraft),
            ServerMessage::VillagePublished(it) => {
                context.draft.published.1 = true;
                context.tell(format!("Published. Its page: {}", paint::fit(&it.url, 130)));
                return Some(Go::Stay);
            }
            _ => {}
        }
        None
    }

    /// Another village may be smaller.
    fn pass_time(&mut self, context: &mut Context) {
        if context.draft.is_open() && !context.draft.blueprint.contains(self.hand.cell) {
            (self.hand.cell, self.hand.anchor) = (Cell::default(), None);
        }
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (draft, blueprint) = (&context.draft, &context.draft.blueprint);
        if !draft.is_open() {
            return paint::put_centred(buffer, area, 10, Span::styled("Loading…", palette::FAINT));
        }
        let is_large = area.width >= 146 && area.height >= 41;
        let area =
            if is_large { paint::centred(area, 146, 41) } else { paint::centred(area, 80, 23) };
        let frame = paint::centred(
            Rect { height: area.height - 3, ..area },
            if is_large { 146 } else { 74 },
            38,
        );
        let inside = paint::panel(buffer, frame, &*blueprint.plan.name);
        let (shown, lit) = self.hand.preview(blueprint);
        draw_plan(&shown, &lit, &context.look, inside, buffer);

        let edge = frame.inner(Margin::new(1, 0));
        let style =
            if blueprint.spent() > draft.budget.into() { palette::BAD } else { palette::PLAIN };
        let price = match self.hand.tool {
            Tool::Build(kind) => {
                format!(" next costs {} ·", blueprint.cost(kind, Some(self.hand.level)))
            }
            _ => String::new(),
        };
        let budget = format!("{price} spent {} of {} ", blueprint.spent(), draft.budget);
        paint::put_right(buffer, edge, 0, Span::styled(budget, style.not_dim()));
        let saving = if draft.is_saved() { " saved " } else { " saving… " };
        paint::put_right(buffer, edge, i32::from(frame.height) - 1, saving);

        let below = Rect { y: frame.bottom(), height: 3, ..area };
        let verdict = match &draft.fault {
            Some(fault) => Span::styled(paint::fit(fault, 80), palette::BAD.bold()),
            None if draft.published.1 && draft.published.0 == draft.text => {
                Span::styled("It is published.", palette::GOOD)
            }
            None => Span::styled("It can be published.", palette::GOOD),
        };
        paint::put_centred(buffer, below, 0, verdict);
        paint::put_centred(buffer, below, 1, self.tools_line(context));
        let errands = Self::errands(context).into_iter();
        let errands = errands.filter_map(|row| {
            Some(offer(context, row.keys.first()?.0, format!(" {}  ", row.label)))
        });
        paint::put_centred(buffer, below, 2, Line::from_iter(errands.flatten()));
    }
}
