//! What the games' messages say most often. Each compact client is sent the list, so it may change.

use std::sync::LazyLock;

use tiltyard_protocol::compact::Words;

use crate::arena::tactical;

/// The first 16 take one byte as values, and the first 127 as keys.
const NAMES: &str = "
    mark blow hit dodged blocked fighter fireball charge up down left right attack shot barbarian archer
    changed removed status events revealed id kind text x y w h health max_health seat phase
    ready_at charge_at spell_points doing deed began_at lands_at ends_at owner cells amount
    round wins_needed map deadline sides wins picked loadout class weapon armor step_ticks
    max_spell_points charge_ticks spells armory fire safe next closes_at result winner ended_at
    level range blast air hidden raging facing attack_at special_at target by area radius
    reserves troop spell stars destroyed levels score movement heroes special damage cooldown
    cell coins steps health_lost met playing state hears source direction ability chance creature
    gone hand against difficulty starts_at step_cost
    type tick protocol match game mode players name bot tick_rate last_seq log view terrain entities
    snapshot arena tactical choose battle wizard lightning_bolt heal burned healed round_began
    round_ended dagger axe staff sword none leather chain plate
    wall hut cannon wizard_tower town_hall stealth_archer dragon balloon healer
    hero exploring monster stalker meeting_began meeting_ended # .
";

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let names = NAMES.split_whitespace().map(|name| format!("\"{name}\""));
    let literals = ["true", "false", "null"].map(str::to_owned);
    Words::new(names.chain(literals).chain(tactical::constants()).collect())
});
