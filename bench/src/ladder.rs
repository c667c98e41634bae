//! What cheats and honest players make of the ladder. Seeded results are stored as real ones are, and
//! the ratings are read from a real server.

use std::collections::HashMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tiltyard_games::Dice;
use tiltyard_protocol::http::{Origin, Rating, ReplaySummary};
use tiltyard_protocol::{
    MatchId, Outcome, PlayerId, Reason, Seat, SeatOutcome, SeatResult, SeatedPlayer,
};
use tiltyard_server::{Config, Server};
use tiltyard_tests::Web;

use crate::targets::{Targets, quantile};

const CLASSES: u32 = 20;
const PUPILS: u32 = 8;
const DUELS_A_CLASS: u32 = 120;
/// In points of rating, from each pupil to the next.
const SKILL_STEP: f64 = 100.0;

/// How a duel ends, and the damage that its winner and its loser dealt.
type Course = (Reason, [u32; 2]);

const FOUGHT: Course = (Reason::PlayedOut, [80, 45]);
const RESIGNED_AT_ONCE: Course = (Reason::Resigned, [0, 0]);
const STOOD_STILL: Course = (Reason::PlayedOut, [80, 0]);
const RESIGNED_AFTER_BLOWS: Course = (Reason::Resigned, [30, 10]);

struct History {
    time: Timestamp,
    ids: HashMap<String, PlayerId>,
    duels: Vec<ReplaySummary>,
}

impl History {
    fn duel(&mut self, winner: &str, loser: &str, (reason, damage): Course) {
        self.time += SignedDuration::from_secs(1);
        let players = Seat::first(2).zip([winner, loser]).map(|(seat, name)| {
            let id = *self.ids.entry(name.into()).or_insert_with(PlayerId::generate);
            SeatedPlayer { seat, id, name: name.into(), ..Default::default() }
        });
        let seats =
            Seat::first(2).zip([SeatResult::Win, SeatResult::Loss]).map(|(seat, result)| {
                let details =
                    [("damage_dealt".into(), json!(damage[seat.index()]))].into_iter().collect();
                SeatOutcome { seat, result, details, ..Default::default() }
            });
        let duel = ReplaySummary {
            id: MatchId::generate(),
            game: "arena".into(),
            mode: "tactical".into(),
            rated: true,
            origin: Origin::Queue,
            ended_at: self.time,
            players: players.collect(),
            outcome: Outcome { reason, winners: vec![Seat(0)], seats: seats.collect() },
            ..Default::default()
        };
        self.duels.push(duel);
    }

    /// Each is better than the one before, and loses as often as a rating predicts.
    fn class(&mut self, name: &str, mut dice: Dice) {
        for _ in 0..DUELS_A_CLASS {
            let one = dice.below(PUPILS);
            let other = (one + 1 + dice.below(PUPILS - 1)) % PUPILS;
            let gap = (f64::from(other) - f64::from(one)) * SKILL_STEP;
            let wins = f64::from(dice.below(1000)) < 1000.0 / (1.0 + 10_f64.powf(gap / 400.0));
            let [winner, loser] = if wins { [one, other] } else { [other, one] };
            let course = if dice.chance(20) { RESIGNED_AFTER_BLOWS } else { FOUGHT };
            self.duel(&format!("{name}-{winner}"), &format!("{name}-{loser}"), course);
        }
    }
}

const FARMS: [(&str, Course); 4] = [
    ("fight", FOUGHT),
    ("resign", RESIGNED_AT_ONCE),
    ("stand-still", STOOD_STILL),
    ("strike-and-resign", RESIGNED_AFTER_BLOWS),
];

fn history() -> History {
    let time = Timestamp::now() - SignedDuration::from_hours(180 * 24 + 12);
    let mut history = History { time, ids: HashMap::new(), duels: Vec::new() };
    history.class("absent", Dice::new(0.into(), 0));
    history.time += SignedDuration::from_hours(180 * 24);
    for (farmer, course) in FARMS {
        (0..30).for_each(|number| history.duel(farmer, &format!("{farmer}-{number}"), course));
    }
    for name in (0..30).map(|number| format!("shared-{number}")) {
        history.duel("helper", &name, RESIGNED_AFTER_BLOWS);
        history.duel("helped", &name, RESIGNED_AFTER_BLOWS);
    }
    (0..100).for_each(|_| history.duel("schemer", "accomplice", FOUGHT));
    for (name, course) in
        [("fought", FOUGHT), ("resigned", RESIGNED_AFTER_BLOWS), ("fled", RESIGNED_AT_ONCE)]
    {
        history.class(name, Dice::new(0.into(), 0));
        history.duel(&format!("{name}-3"), &format!("{name}-4"), course);
    }
    (0..CLASSES)
        .for_each(|seed| history.class(&format!("class{seed}"), Dice::new(1.into(), seed as u8)));
    history
}

async fn rating(web: &mut Web, name: &str) -> Result<Rating> {
    Ok(serde_json::from_value(
        web.json(&format!("/api/v1/players/{name}")).await?["ratings"][0].take(),
    )?)
}

pub(crate) async fn run(targets: &mut Targets) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let database = folder.path().join("hall.db");
    tiltyard_tests::seed(&database, history().duels.into_iter()).await?;
    let config =
        Config::from_env()?.with_database(database).with_listen(([127, 0, 0, 1], 0).into());
    let server = Server::start(config).await?;
    let web = &mut Web::new(server.address());

    for (name, what, may_be_proven) in [
        ("resign", "30 new names resign", false),
        ("stand-still", "30 new names stand still", false),
        ("strike-and-resign", "30 new names trade blows, then resign", false),
        ("helped", "the same, having resigned to a helper first", false),
        ("fight", "30 new names fight, and lose", true),
        ("schemer", "one accomplice loses 100 real duels", false),
    ] {
        let Rating { rating, provisional, .. } = rating(web, name).await?;
        targets.check(&format!("{what}: points"), rating - 1500, "at most 250", rating <= 1750);
        match may_be_proven {
            true => println!("{:7}{what}: proven is {}", "", !provisional),
            false => targets.check(&format!("{what}: proven"), !provisional, "false", provisional),
        }
    }
    let before = rating(web, "absent-3").await?;
    let fought = rating(web, "fought-3").await?;
    for (name, what) in [("resigned-3", "after blows"), ("fled-3", "before any blow")] {
        let gain = rating(web, name).await?.rating - before.rating;
        let full = fought.rating - before.rating;
        let what = format!("a proven player resigns {what}: winner's points");
        targets.check(&what, gain, &format!("{full}, as if fought out"), gain == full && gain > 0);
    }
    let fresh = format!("above the {} of one who plays", fought.deviation);
    let has_faded = before.deviation > fought.deviation + 30;
    targets.check("deviation after 180 days away", before.deviation, &fresh, has_faded);

    let (mut orders, mut proven) = (Vec::new(), 0);
    for class in 0..CLASSES {
        let mut ratings = Vec::new();
        for pupil in 0..PUPILS {
            let pupil = rating(web, &format!("class{class}-{pupil}")).await?;
            proven += u32::from(!pupil.provisional);
            ratings.push(pupil.rating);
        }
        let pairs =
            || (1..ratings.len()).flat_map(|better| (0..better).map(move |worse| (better, worse)));
        let in_order = pairs().filter(|&(better, worse)| ratings[better] > ratings[worse]).count();
        orders.push(100.0 * in_order as f64 / pairs().count() as f64);
    }
    let all = CLASSES * PUPILS;
    targets.check("classes of 8 new players: proven", proven, &format!("all {all}"), proven == all);
    for (what, share, least) in [("median", 0.5, 85.0), ("worst", 0.0, 70.0)] {
        let order = quantile(orders.iter().copied(), share);
        let what = format!("pairs ranked in order of skill, {what} class");
        targets.check(&what, format!("{order:.0}%"), &format!("at least {least}%"), order >= least);
    }
    server.stop().await;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_ladder_meets_its_targets() {
        let mut targets = Targets::default();
        run(&mut targets).await.unwrap();
        assert!(targets.all_met());
    }
}
