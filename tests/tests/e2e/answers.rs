//! Any search, insight or statistic agrees with a recount from the replays.

use tiltyard_games::Dice;
use tiltyard_protocol::http::{Insights, ReplaySummary};
use tiltyard_tests::{Web, made_up_name};

use super::archive::{all_pages, seeded};
use super::recount::{self, Counts, Filters};
use super::statistics::served;
use super::*;

const DIMENSIONS: &str = "day week month game mode opponent as against weapon armor loadout \
    against_loadout map opening previous_move move";
const MOVES: &str = "strike guard lightning_bolt none";
const LOADOUTS: &str = "wizard/staff/none fighter/axe/plate";
const WORDS: [(&str, &str); 21] = [
    ("game", "arena arena siege maze"),
    ("mode", "tactical feint classic campaign race"),
    ("rated", "true false"),
    ("bots", "true false"),
    ("character", "wizard fighter queen hero wiz"),
    ("origin", "table queue"),
    ("played", "true true false"),
    ("tournament", "00000000-0000-0000-0000-000000000000"),
    ("as", "wizard fighter queen"),
    ("against", "wizard fighter hero"),
    ("weapon", "axe staff none"),
    ("armor", "plate none"),
    ("loadout", LOADOUTS),
    ("against_loadout", LOADOUTS),
    ("result", "win loss draw"),
    ("health_below", "0 1 2 3 5 8 9 30"),
    ("reason", "played_out resigned"),
    ("map", "The+Gates"),
    ("opening", MOVES),
    ("previous_move", MOVES),
    ("move", MOVES),
];

/// Some names, times and `words`. `names` is the chance in a hundred of an opponent, and of a winner.
fn some_filters(
    dice: &mut Dice,
    replays: &[ReplaySummary],
    names: u32,
    words: &[(&'static str, &str)],
) -> Vec<(&'static str, String)> {
    let mut filters = std::collections::BTreeMap::new();
    for (name, chance) in [("player", 40), ("opponent", names), ("winner", names)] {
        if dice.chance(chance) {
            // Number 4 is renamed in one test, and the recount knows only today's names.
            filters.insert(name, made_up_name(*dice.pick(&[0, 1, 2, 3, 5]).unwrap()));
        }
    }
    for (name, part) in ["since", "until"].into_iter().zip(replays.chunks(replays.len() * 2 / 3)) {
        if dice.chance(25) {
            let time = dice.pick(part).unwrap().ended_at;
            let midnight = time.strftime("%FT00:00:00Z").to_string();
            filters.insert(name, if dice.chance(30) { midnight } else { time.to_string() });
        }
    }
    for _ in 0..dice.below(4) {
        let (name, values) = dice.pick(words).unwrap();
        filters
            .insert(name, dice.pick(&Vec::from_iter(values.split(' '))).unwrap().replace('+', " "));
    }
    filters.into_iter().collect()
}

/// As someone might type them.
fn query(filters: &Filters) -> String {
    let typed = |value: &String| value.to_uppercase().replace(' ', "+").replace('Ë', "E%CC%88");
    filters.iter().map(|(filter, value)| format!("{filter}={}&", typed(value))).collect()
}

pub(super) async fn insight(web: &mut Web, query: &str, by: &[&str]) -> Result<Counts> {
    let path = format!("/api/v1/insights?{query}&by={}", by.join(","));
    let rows = serde_json::from_value::<Insights>(web.json(&path).await?)?.rows.into_iter();
    let counts = rows.map(|row| {
        assert_eq!(row.count, row.wins + row.losses + row.draws);
        assert!((row.win_rate - row.wins as f64 / row.count as f64).abs() < 1e-12);
        assert!(row.low <= row.win_rate && row.win_rate <= row.high && row.low < row.high);
        (by.iter().map(|name| row.key[*name].clone()).collect(), [row.wins, row.losses, row.draws])
    });
    Ok(counts.collect())
}

/// Asks `count` of each kind of question.
pub(super) async fn assert_all_agree(
    server: &Server,
    replays: &[ReplaySummary],
    seed: u128,
    count: usize,
) -> Result<()> {
    let (mut web, mut dice, mut found) = (server.web(), Dice::new(seed.into(), 0), [0; 2]);
    for _ in 0..count {
        let filters = some_filters(&mut dice, replays, 25, &WORDS);
        let fitting = replays.iter().rev().filter(|replay| recount::fits(replay, &filters));
        let (expected, typed): (Vec<_>, _) =
            (fitting.map(|it| it.id.to_string()).collect(), query(&filters));
        let paged = format!("{typed}limit={}", dice.roll(20..=200));
        assert_eq!(all_pages(&mut web, &paged, async || ()).await?, expected, "{typed}");
        let exported = web.text(&format!("/api/v1/replays.ndjson?{typed}")).await?;
        assert!(exported.lines().map(|line| &line[7..43]).eq(&expected), "{typed}");
        found[0] += usize::from(!expected.is_empty());

        let (filters, mut by) = (
            some_filters(&mut dice, replays, 10, &WORDS),
            Vec::from_iter(DIMENSIONS.split_whitespace()),
        );
        dice.shuffle(&mut by);
        by.truncate(1 + dice.below(2) as usize);
        let (expected, typed) = (recount::insight(replays, &filters, &by), query(&filters));
        assert_eq!(insight(&mut web, &typed, &by).await?, expected, "{typed}by={by:?}");
        found[1] += usize::from(!expected.is_empty());

        // With no time, they would count what retention has deleted.
        let filters = some_filters(&mut dice, replays, 0, &WORDS[..4]);
        if filters.iter().any(|(name, _)| ["since", "until"].contains(name)) {
            assert_eq!(
                served(&mut web, &query(&filters)).await?,
                recount::stats(replays, &filters),
                "{filters:?}"
            );
        }
    }
    assert!(
        found.iter().all(|found| 4 * found > count),
        "too few found anything to prove much: {found:?}"
    );
    Ok(())
}

/// Returns once the totals have all the replays, with two more that they lack.
async fn hall_of(count: u32) -> Result<(Server, Vec<ReplaySummary>)> {
    let (server, mut replays) = seeded(count).await?;
    await_count(
        &server,
        "SELECT count(*) FROM replays, server WHERE ended_at >= totalled_until",
        0,
    )
    .await?;
    for names in [["Ada", "Brin"], ["Cato", "Dara"]] {
        let id = short_duel(&server, names).await?;
        replays.push(serde_json::from_value(
            server.web().json(&format!("/api/v1/replays/{id}")).await?,
        )?);
    }
    Ok((server, replays))
}

#[tokio::test]
async fn any_question_agrees_with_a_recount() -> Result<()> {
    let (server, replays) = hall_of(400).await?;
    assert_all_agree(&server, &replays, 2, 150).await
}

#[tokio::test]
async fn every_pair_of_dimensions_agrees_with_a_recount_for_the_whole_hall() -> Result<()> {
    let (server, replays) = hall_of(150).await?;
    let (mut web, dimensions) = (server.web(), Vec::from_iter(DIMENSIONS.split_whitespace()));
    for (at, one) in dimensions.iter().enumerate() {
        for by in dimensions[..at].iter().map(|other| [*one, *other]) {
            assert_eq!(
                insight(&mut web, "", &by).await?,
                recount::insight(&replays, &[], &by),
                "{by:?}"
            );
        }
    }
    let described = web.json("/openapi.json").await?["paths"]["/api/v1/insights"].to_string();
    assert!(described.contains(&dimensions.join(", ")));
    Ok(())
}

#[tokio::test]
async fn each_figure_on_the_page_leads_to_the_replays_that_it_counts() -> Result<()> {
    let (server, replays) = seeded(900).await?;
    let (mut web, since) = (server.web(), replays[130].ended_at.to_string());
    for (player, by) in [
        (0, &["month"][..]),
        (1, &["week", "opponent"]),
        (3, &["map", "against"]),
        (4, &["previous_move", "move"]),
    ] {
        let filters =
            [("player", made_up_name(player)), ("since", since.clone()), ("as", "wizard".into())];
        // As the form sends them.
        let asked =
            format!("{}by={}&then={}&mode=", query(&filters), by[0], by.get(1).unwrap_or(&""));
        let page = web.text(&format!("/insights?{asked}")).await?;
        let links = page
            .split("href=\"replays?")
            .filter_map(|it| it.split_once("\" rel=\"nofollow\" title=\"Won "));
        let (links, counts) = (Vec::from_iter(links), recount::insight(&replays, &filters, by));
        assert!(links.len() == counts.len() && counts.len() > 1, "{asked}");
        for ((link, title), (key, [wins, losses, _])) in links.into_iter().zip(counts) {
            assert!(title.starts_with(&format!("{wins}, lost {losses},")), "{key:?}");
            let narrowed =
                Vec::from_iter(filters.iter().cloned().chain(by.iter().copied().zip(key)));
            let found = replays.iter().filter(|it| !it.unplayed && recount::fits(it, &narrowed));
            let path = format!("/api/v1/replays?{}", link.replace("&#38;", "&"));
            assert_eq!(web.json(&path).await?["total"], found.count(), "{path}");
        }
    }
    let refusal = web.get("/insights?by=colour&player=%3Cb%3E").await?;
    assert!(
        refusal.status == 400
            && refusal.text().contains("must be one of these")
            && !refusal.text().contains("\"<b>")
    );
    Ok(())
}

#[tokio::test]
async fn answers_follow_a_deletion_a_removal_a_rename_and_retention() -> Result<()> {
    let (mut server, mut replays) = hall_of(300).await?;
    let (deleted, renamed) = (made_up_name(3), made_up_name(4));
    order(&server, &["player", "delete", &deleted]).await?;
    // Those in which nobody else had a part go with the player.
    replays.retain(|it| {
        it.players.iter().any(|it| it.bot.is_none() && it.name != deleted)
            || it.players.iter().all(|it| it.name != deleted)
    });
    assert!(replays.len() < 302);
    order(&server, &["player", "rename", &renamed, &made_up_name(5)]).await?;
    for player in replays.iter_mut().flat_map(|it| &mut it.players) {
        player.deleted = player.name == deleted;
        player.name = player.name.replace(&renamed, &made_up_name(5));
    }
    let named = "SELECT count(*) FROM sides WHERE player = 'zoë 3' OR opponent = 'zoë 3'";
    assert_eq!(
        count(&server, named).await?
            + count(&server, "SELECT count(*) FROM progress WHERE player = 'zoë 3'").await?,
        0
    );
    for at in [20, replays.len() - 2] {
        order(
            &server,
            &["remove", &format!("http://example.org/replays/{}?tick=3", replays.remove(at).id)],
        )
        .await?;
    }
    let whole = recount::stats(&replays, &[]);
    server.terminate().await?;
    server.command.push("--keep-replays=170".into());
    server.start().await?;
    await_count(&server, "SELECT count(*) FROM replays", 170).await?;
    assert_eq!(served(&mut server.web(), "").await?, whole);
    let kept = &replays[replays.len() - 170..];
    let former = insight(&mut server.web(), "player=Zo%C3%AB+4", &["opponent"]).await?;
    assert_eq!(former, recount::insight(kept, &[("player", made_up_name(5))], &["opponent"]));
    assert_all_agree(&server, kept, 3, 60).await
}
