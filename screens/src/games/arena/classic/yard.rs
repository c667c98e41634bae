//! The top of the screen: each side's bars, pavilion and character, and the blows between them.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::classic::{Entity, Event, EventKind};
use tiltyard_protocol::arena::tactical::Loadout;

use super::{Duel, actions};
use crate::games::arena::figure::{self, HAND};
use crate::games::arena::half::{Half, Pose};
use crate::ui::look::prelude::*;

/// The column where a character stands, from its own edge.
const MARK: i32 = 18;
const HEALTH_BAR: u16 = 23;
const SPELL_BAR: u16 = 12;
/// A blow's course in ticks: it lands, the victim stops reeling, and its figure fades.
pub(super) const LANDS: u32 = 3;
const SETTLES: u32 = 9;
const FADES: u32 = 27;

pub(super) fn draw(duel: &Duel, area: Rect, buffer: &mut Buffer) {
    for seat in Seat::first(2) {
        Camp { duel, seat, half: Half { seat, area, buffer } }.draw_camp();
    }
    // A lunge or a spell crosses the yard, so these go over both camps.
    for seat in Seat::first(2) {
        Camp { duel, seat, half: Half { seat, area, buffer } }.draw_effects();
    }
}

struct Camp<'a> {
    duel: &'a Duel<'a>,
    seat: Seat,
    half: Half<'a>,
}

impl<'a> Camp<'a> {
    fn draw_camp(&mut self) {
        let character = self.duel.character(self.seat);
        if character.is_none() && self.duel.seat == Some(self.seat) {
            return self.draw_candidates();
        }
        self.half.art(2, 1, figure::PAVILION, self.colour().dim());
        match character {
            Some(character) => {
                self.draw_bars(character);
                self.draw_character(character);
            }
            None => self.half.art(MARK, 1, figure::STRANGER, palette::FAINT),
        }
    }

    fn draw_candidates(&mut self) {
        for (x, (key, class)) in [5, 22].into_iter().zip(actions::CLASSES) {
            self.half.art(x, 1, figure::body(class, self.duel.look), self.colour());
            self.half.text(x - 2, 7, self.duel.look.key(key));
        }
    }

    fn draw_bars(&mut self, character: &Entity) {
        let &Entity { health, max_health, spell_points, max_spell_points, .. } = character;
        let style = palette::health(health, max_health);
        let [left, lost] = paint::meter(health, max_health, HEALTH_BAR, style);
        self.half.stroke(1 + left.width() as i32, 0, &lost.content, lost.style);
        // What the last blow took lingers on the bar.
        if let Some((_, blow)) = self.suffered(EventKind::Damaged) {
            let before = health.saturating_add(blow.amount.unwrap_or(0));
            let [before, _] = paint::meter(before, max_health, HEALTH_BAR, style);
            self.half.stroke(1, 0, &"▒".repeat(before.width()), palette::BAD);
        }
        self.half.stroke(1, 0, &left.content, style);
        if max_spell_points > 0 {
            let [left, spent] =
                paint::meter(spell_points, max_spell_points, SPELL_BAR, palette::SKY);
            self.half.stroke(1, 1, &left.content.replace('█', "■"), left.style);
            let dots = spent.content.replace('░', "·");
            self.half.stroke(1 + left.width() as i32, 1, &dots, spent.style);
        }
    }

    fn draw_character(&mut self, character: &Entity) {
        let look = self.duel.look;
        let hurt = self.suffered(EventKind::Damaged).map(|(age, _)| age);
        if character.health <= 0 && hurt.is_none_or(|age| age >= SETTLES) {
            return self.half.art(MARK - 4, 1, figure::fallen(look), self.colour());
        }
        let lunge = self.done(EventKind::Attacked).map(|(age, _)| age).filter(|&age| age < SETTLES);
        let reeling = hurt.is_some_and(|age| (LANDS..SETTLES).contains(&age));
        let thrust = figure::thrust(character.weapon);
        let x = match lunge {
            Some(age) => {
                let gap = self.gap() + 3 - thrust.chars().count() as i32;
                let progress = (age + 1).min(SETTLES - age).min(LANDS + 1);
                MARK + gap * progress as i32 / (LANDS + 1) as i32
            }
            None if reeling => MARK - 2,
            None => MARK,
        };
        let loadout = Loadout::new(character.kind, character.weapon, character.armor);
        let pose =
            if reeling { Pose::Reeling } else { lunge.map_or(Pose::Ready, |_| Pose::Thrusting) };
        self.half.character(x, 1, loadout, pose, look);
    }

    fn draw_effects(&mut self) {
        if let Some((age, blow)) = self.done(EventKind::Damaged)
            && blow.target != Some(self.seat)
        {
            self.draw_spell(age, blow);
        }
        if let Some((age @ LANDS.., blow)) = self.suffered(EventKind::Damaged) {
            if age < SETTLES {
                let burst = [r"\ /", "", r"/ \"];
                self.half.art(MARK + 8, 4, &burst, palette::GOLD.bold());
            }
            self.float(age - LANDS, format!(" -{} ", blow.amount.unwrap_or(0)), palette::BAD);
        }
        if let Some((age, heal)) = self.suffered(EventKind::Healed) {
            for (x, lag) in [(-1, 0), (3, 3), (8, 1), (13, 2)] {
                let y = 7 - (age / 2 + lag) as i32 % 7;
                self.half.stroke(MARK + x, y, "+", palette::GOOD.bold());
            }
            self.float(age, format!(" +{} ", heal.amount.unwrap_or(0)), palette::GOOD);
        }
        if self.done(EventKind::Failed).is_some() {
            self.half.text(MARK + HAND.0 + 4, 2, Span::styled("failed", palette::BAD.bold()));
        }
    }

    fn draw_spell(&mut self, age: u32, blow: &Event) {
        let (start, gap) = (MARK + HAND.0 + 3, self.gap());
        match blow.spell.as_deref() {
            Some("Lightning Bolt") if age < SETTLES => {
                let zigzag = [r"/\  ", r"  \/"].map(|tooth| tooth.repeat(gap as usize / 4));
                let rows = zigzag.each_ref().map(String::as_str);
                self.half.art(start + age as i32 % 2, 3, &rows, palette::SKY.bold());
            }
            Some(_) if age <= LANDS => {
                let x = start + (gap - 10) * age as i32 / LANDS as i32;
                self.half.art(x, 3, &["  ·░▒▓▄", "·░▒▒▓███", "  ·░▒▓▀"], palette::BAD);
                self.half.stroke(x + 5, 4, "██", palette::GOLD);
            }
            _ => {}
        }
    }

    /// A figure that drifts up behind the character.
    fn float(&mut self, age: u32, figure: String, style: Style) {
        let style = style.patch(palette::SELECTED).bold();
        self.half.text(MARK - 7, 5 - (age / 6).min(3) as i32, Span::styled(figure, style));
    }

    /// The columns between the two characters' hands.
    fn gap(&self) -> i32 {
        (i32::from(self.half.area.width) - 2 * (MARK + HAND.0)).max(0)
    }

    fn colour(&self) -> Style {
        palette::seat(self.seat)
    }

    fn done(&self, kind: EventKind) -> Option<(u32, &'a Event)> {
        self.latest(|event| event.kind == kind && event.seat == self.seat)
    }

    fn suffered(&self, kind: EventKind) -> Option<(u32, &'a Event)> {
        self.latest(|event| event.kind == kind && event.target == Some(self.seat))
    }

    /// With its age, if it has not faded.
    fn latest(&self, wanted: impl Fn(&Event) -> bool) -> Option<(u32, &'a Event)> {
        let (at, event) = self.duel.fresh(FADES).rfind(|(_, event)| wanted(event))?;
        Some((self.duel.clock.ticks_since(*at), event))
    }
}
