//! The two duelists, with a card each between them. A reveal turns the cards, and then the blows land.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::{Entity, Event, Loadout, Move, Phase, PlayedMove};

use super::{Duel, colour, name};
use crate::games::arena::figure;
use crate::games::arena::half::{Half, Pose};
use crate::ui::look::prelude::*;

/// A reveal's course in ticks: the cards turn, the blows land, and the duelists settle.
const TURNS: u32 = 5;
pub(super) const LANDS: u32 = 12;
const SETTLES: u32 = 20;
/// The column where a duelist stands, and where its card lies, from its own edge.
const MARK: i32 = 13;
const CARD: u16 = 28;
const CARD_COLUMNS: u16 = 11;
const HEALTH_BAR: u16 = 24;

/// Whether the last reveal is less than this old.
fn is_before(duel: &Duel, ticks: u32) -> bool {
    duel.fresh(ticks).any(|(_, event)| *event == Event::Revealed)
}

/// The view has the turn's result, which the screen is not to show yet.
pub(super) fn is_in_suspense(duel: &Duel) -> bool {
    is_before(duel, LANDS)
}

pub(super) fn draw(duel: &Duel, played: Option<Move>, area: Rect, buffer: &mut Buffer) {
    let status = duel.status;
    let deeds = status.history.last().filter(|_| status.phase != Phase::Battle);
    for duelist in Seat::first(2).filter_map(|seat| duel.duelist(seat)) {
        let seat = duelist.seat;
        let own = deeds.map(|deeds| (deeds[seat.index()], deeds[seat.other().index()].damage));
        let mut half = Half { seat, area, buffer };
        draw_sheet(duel, duelist, own, &mut half);
        draw_figure(duel, duelist, own, &mut half);
        draw_card(duel, duelist, own, played.filter(|_| duel.seat == Some(seat)), &mut half);
    }
    let turn = format!("Turn {} of {}", status.turn.max(1), status.turn_limit);
    paint::put_centred(buffer, area, 0, Span::styled(turn, palette::STRONG));
    if status.phase == Phase::Battle {
        paint::put_centred(buffer, area, 1, duel.clock_face());
    }
    if let Some(line) = duel.log.last().filter(|_| !is_in_suspense(duel)) {
        let style = if status.phase == Phase::Battle { palette::FAINT } else { palette::STRONG };
        paint::put_centred(buffer, area, 10, Span::styled(paint::fit(line, 80), style));
    }
}

/// `turn` is what the duelist did and suffered, while that is on show.
fn draw_sheet(duel: &Duel, duelist: &Entity, turn: Option<(PlayedMove, i32)>, half: &mut Half) {
    let &Entity { seat, max_health, power, max_power, .. } = duelist;
    let you = if duel.seat == Some(seat) { " (you)" } else { "" };
    let who = paint::fit(duel.name(seat), 24) + you;
    half.text(1, 0, Span::styled(who, palette::seat(seat).bold()));

    let (deed, suffered) = turn.unwrap_or_default();
    let before =
        duelist.health.saturating_add(suffered).saturating_sub(deed.healed).min(max_health);
    let health = if is_in_suspense(duel) { before } else { duelist.health.max(0) };
    let style = palette::health(health, max_health);
    half.stroke(1, 1, &"░".repeat(HEALTH_BAR.into()), palette::FAINT);
    let [wound, _] = paint::meter(before, max_health, HEALTH_BAR, style);
    half.stroke(1, 1, &"▒".repeat(wound.width()), palette::BAD);
    half.stroke(1, 1, &paint::meter(health, max_health, HEALTH_BAR, style)[0].content, style);
    half.text(i32::from(HEALTH_BAR) + 2, 1, Span::styled(health.to_string(), palette::STRONG));
    let mut gear = format!("{}, speed {}", duelist.weapon, duelist.speed);
    match duelist.moves.iter().any(|facts| facts.cost > 0) {
        true => gear += &format!(", {}sp", duelist.spell_points),
        false => gear = format!("{}, {gear}", duelist.armor),
    }
    half.text(1, 2, Span::styled(gear, palette::FAINT));

    let powers =
        [(Move::Strike, power.strike), (Move::Feint, power.feint), (Move::Guard, power.guard)];
    for (y, (stance, power)) in [4, 6, 8].into_iter().zip(powers).filter(|_| !is_in_suspense(duel))
    {
        half.text(1, y, Span::styled(format!("{:<6}{power:>+4}", name(stance)), colour(stance)));
        let [stored, room] = paint::meter(power, max_power, 10, colour(stance));
        half.stroke(1, y + 1, &"━".repeat(stored.width()), stored.style);
        half.stroke(1 + stored.width() as i32, y + 1, &"·".repeat(room.width()), room.style);
    }
}

fn draw_figure(duel: &Duel, duelist: &Entity, turn: Option<(PlayedMove, i32)>, half: &mut Half) {
    let (deed, suffered) = turn.unwrap_or_default();
    let is_moving = !is_before(duel, LANDS - 3) && is_before(duel, SETTLES);
    let (x, pose) = match () {
        () if is_moving && suffered > 0 && !is_in_suspense(duel) => (MARK - 1, Pose::Reeling),
        () if is_moving && deed.damage > 0 => (MARK + 2, Pose::Thrusting),
        () if duelist.health <= 0 && !is_before(duel, SETTLES) => {
            return half.art(MARK - 1, 3, figure::fallen(duel.look), palette::seat(duelist.seat));
        }
        () => (MARK, Pose::Ready),
    };
    let loadout = Loadout::new(duelist.kind, duelist.weapon, duelist.armor);
    half.character(x, 3, loadout, pose, duel.look);
}

fn draw_card(
    duel: &Duel,
    duelist: &Entity,
    turn: Option<(PlayedMove, i32)>,
    played: Option<Move>,
    half: &mut Half,
) {
    let Half { seat, area, buffer } = half;
    let x = if *seat == Seat(0) { CARD } else { area.width - CARD - CARD_COLUMNS };
    let card = Rect::new(area.x + x, area.y + 3, CARD_COLUMNS, 3);
    let face = |chosen| {
        let stance = duelist.moves.iter().find(|it| it.name == chosen).map(|it| it.stance);
        Span::styled(name(chosen), colour(stance.unwrap_or_default()))
    };
    let back = Span::styled("▒".repeat(9), palette::seat(*seat));
    let shown = match (turn, played) {
        (Some(_), _) if is_before(duel, TURNS) => back.style(palette::SELECTED),
        (Some((deed, _)), _) => deed.chosen.map_or("too late".into(), face),
        _ if duel.status.phase != Phase::Battle => return,
        (None, Some(chosen)) => face(chosen),
        _ if duel.choices(*seat).is_empty() => back,
        _ if duel.seat == Some(*seat) => {
            Span::styled(" choose! ", palette::GOLD.patch(palette::SELECTED))
        }
        _ => Span::styled("thinking", palette::FAINT),
    };
    let inside = paint::panel(buffer, card, "");
    paint::put_centred(buffer, inside, 0, shown);

    let (deed, suffered) = turn.filter(|_| !is_in_suspense(duel)).unwrap_or_default();
    let changes = [(suffered.saturating_neg(), palette::BAD), (deed.healed, palette::GOOD)];
    let changes = changes.into_iter().filter(|(amount, _)| *amount != 0).map(|(amount, style)| {
        Span::styled(format!(" {amount:+} "), style.patch(palette::SELECTED).bold())
    });
    paint::put_centred(buffer, Rect { height: 6, ..card }, 5, changes.collect::<Line>());
}
