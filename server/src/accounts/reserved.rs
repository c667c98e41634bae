//! The names that nobody may take, since they would speak for the hall.

use tiltyard_games::house_bots;
use tiltyard_protocol::Name;
use unicode_security::skeleton;

const OF_THE_HALL: [&str; 5] = ["admin", "moderator", "server", "tiltyard", Name::DELETED];

/// Nobody is honestly named `Hard B0t` or `_ADM1N_`, so punctuation is left out, and the likenesses
/// among Latin letters and digits count too.
fn looks(name: &str) -> [String; 3] {
    let [written, lower] = Name::looks_of(name);
    let any_case = skeleton(name).collect::<String>().to_lowercase();
    [written, lower, skeleton(&any_case).collect()]
        .map(|look| look.replace(|sign: char| !sign.is_alphanumeric(), ""))
}

/// The error says whom the name is kept for.
pub(crate) fn check(name: &Name) -> Result<(), String> {
    let own = looks(name.as_str());
    let is_like = |kept: &str| looks(kept).iter().zip(&own).any(|(one, other)| one == other);
    if is_like("House Bot") || house_bots::all().any(|bot| is_like(&bot.name)) {
        return Err(format!("The name {name} is kept for a house bot."));
    }
    if OF_THE_HALL.iter().any(|kept| is_like(kept) || is_like(&kept.to_uppercase())) {
        return Err(format!("The name {name} is kept for the hall itself."));
    }
    Ok(())
}
