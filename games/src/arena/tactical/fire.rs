//! The fire that closes in on a long round.

use tiltyard_protocol::Tick;
use tiltyard_protocol::arena::tactical::{Area, Fire};

use super::figures::{FIRE_CLOSES_TICKS, FIRE_STARTS_TICKS, SAFE_GROUND};
use super::ground::CENTRE;

/// The fire at `now`, in a round whose fighting began at `start`.
pub(super) fn at(now: Tick, start: Tick) -> Fire {
    let burning = now.since(start).checked_sub(FIRE_STARTS_TICKS);
    let closings = burning.map_or(0, |ticks| ticks / FIRE_CLOSES_TICKS + 1);
    let (safe, next) = (safe_after(closings), safe_after(closings + 1));
    let closes_at = start + (FIRE_STARTS_TICKS + closings * FIRE_CLOSES_TICKS);
    Fire { safe, next, closes_at }
}

fn safe_after(closings: u32) -> Area {
    let (w, h) = SAFE_GROUND.get(closings as usize).copied().unwrap_or_default();
    Area { x: CENTRE.x - w / 2, y: CENTRE.y - h / 2, w, h }
}
