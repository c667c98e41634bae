//! What the games' messages say most often. Each compact client is sent the list, so it may change.

use std::sync::LazyLock;

use tiltyard_protocol::compact::Words;

use crate::catalog::Catalog;
use crate::game::quoted;

/// The commonest of all games, in order: the first 16 take one byte as values, and the first 127 as
/// keys. A game adds any others through [`Game::words`](crate::Game::words).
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
    snapshot # .
";

/// Those of `match_info` and `ended`, which come once in a match.
const RARE_NAMES: &str = "
    match_info watchers policy can_save can_pause can_interrupt can_rematch can_watch counts series
    ended outcome winners reason seats characters details win loss
";

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let literals = ["true", "false", "null"].map(str::to_owned);
    let mut words =
        Vec::from_iter(quoted(NAMES).into_iter().chain(literals).chain(quoted(RARE_NAMES)));
    for word in Catalog::default().modes().iter().flat_map(|mode| mode.words()) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    Words::new(words)
});
