//! Before a run: the hero's name, class and colours.

use serde::Deserialize;
use tiltyard_protocol::arena::champion::Colours;
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::client::Create;
use tiltyard_protocol::quest::Options;
use tiltyard_protocol::quest::listings::SOLO;
use tiltyard_protocol::{Choice, Name, Object};

use super::dungeon::Dungeon;
use crate::games::arena::figure::{Figure, class_name, livery, wearing};
use crate::games::arena::yard;
use crate::ui::prelude::*;

const CLASS: &Choice = &SOLO.choices[0];
/// How each of its values is drawn.
const HEROES: [Loadout; 2] = [
    Loadout { class: Class::Fighter, weapon: Weapon::Sword, armor: Armor::Leather },
    Loadout { class: Class::Wizard, weapon: Weapon::Staff, armor: Armor::None },
];

/// It is kept for the next run.
#[derive(Clone)]
struct Recruit {
    name: Field,
    colours: Colours,
    problem: String,
}

/// A saved run is offered first.
pub(super) fn open(context: &mut Context) -> Go {
    let page = |context: &mut Context| {
        let (name, colours) = (Field::new("", Name::MAX_LENGTH), Colours::default());
        let kept = context.memory.get().cloned();
        Go::open(kept.unwrap_or(Recruit { name, colours, problem: String::new() }))
    };
    let mut saves = context.account.parked().iter();
    let Some(saved) = saves.find(|it| it.game == SOLO.game && !it.is_take_over()) else {
        return page(context);
    };
    let (id, label) = (saved.match_id, format!("Continue from {}", paint::clock(saved.tick.0)));
    let answers = [
        offer(Key::Enter, label, move |context| context.resume(id)),
        offer('h', "Set out with a new hero", move |context| page(context).in_place()),
    ];
    Dialog::ask("Your hero is waiting", "If you save a new run, it replaces this one.", answers)
}

/// With an empty name, the dice give one.
fn begin(name: &str, class: Class, colours: Colours, context: &mut Context) {
    let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    let options = Options { class, name, colours: Some(colours), ..Options::default() };
    let options = Object::deserialize(serde_json::json!(options)).ok();
    context.send(ClientMessage::Create(Create { options, ..Create::of(&SOLO) }));
}

fn class(context: &Context) -> usize {
    context.choices.variant(&SOLO, CLASS).unwrap_or(0)
}

impl Page for Recruit {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        keys.on(Key::Enter, "go down", |page, context| {
            page.problem.clear();
            context.memory.set(page.clone());
            begin(page.name.text(), HEROES[class(context)].class, page.colours, context);
        });
        let classes = cycle_keys([Arrow::Up, Arrow::Down], "class", class(context), HEROES.len());
        keys.row(classes, |_, class, context| context.choices.set_variant(&SOLO, CLASS, class));
        keys.on(Key::Tab, "colours", |page, _| {
            page.colours = Colours::ALL[(page.colours.index() + 1) % Colours::ALL.len()];
        });
        keys.cancel("back");
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.name)
    }

    fn receive(&mut self, message: &ServerMessage, _: &mut Context) -> Option<Go> {
        let ServerMessage::Error(error) = message else { return None };
        self.problem.clone_from(&error.message);
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (look, chosen) = (&context.look, class(context));
        let [stage, form] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(9)]).areas(area);
        let (figure, backdrop) = (Figure::Duelist(HEROES[chosen]), Dungeon::named("").backdrop);
        yard::draw_parade(&[figure], wearing(self.colours), backdrop, look, stage, buffer);

        let inside = paint::padded_panel(buffer, paint::centred(form, 80, 9), "Who goes down?");
        let label = |key: &str, text: &str| {
            let key = Span::styled(format!("{key:>4} "), palette::KEY);
            Line::from(vec![key, format!("{text:<9}").into()])
        };
        let mut name = label("", "Name");
        name.extend(self.name.line(Name::MAX_LENGTH + 1));
        let hint = Span::styled(" Type one, or leave it to the dice.", palette::FAINT);
        name.extend(self.name.text().is_empty().then_some(hint));
        let classes = HEROES.iter().zip(CLASS.values).enumerate().map(|(place, (hero, value))| {
            let mut row = if place == 0 { label("↑↓", "Class") } else { label("", "") };
            let (mark, style) =
                if place == chosen { ('▶', palette::GOLD.bold()) } else { (' ', palette::FAINT) };
            row.push_span(Span::styled(
                format!("{mark} {:<8}{}", class_name(hero.class), value.1),
                style,
            ));
            row
        });
        let mut colours = label("Tab", "Colours");
        colours.extend(Colours::ALL.map(|it| match it == self.colours {
            true => Span::styled(format!("[{it}]"), livery(it).reversed()),
            false => Span::styled(format!(" {it} "), livery(it).not_bold()),
        }));
        let gap = Line::default;
        let problem = Line::styled(&self.problem, palette::BAD);
        let rows = [name, problem].into_iter().chain(classes).chain([gap(), colours]);
        paint::put_rows(buffer, inside, rows);
    }
}
