//! What a release stored besides matches: champions, villages, tournaments and reports.

use std::fs;
use std::path::Path;

use super::releases::{back_up, folders, prefer_dump, to_record};
use super::tournaments::about;
use super::*;

const DATABASE: &str = "features.db";
const ANSWERS: &str = "features.json";

#[tokio::test]
async fn champions_villages_tournaments_and_reports_outlast_their_release() -> Result<()> {
    if let Some(folder) = to_record(DATABASE) {
        record(&folder).await?;
    }
    let recorded = Vec::from_iter(folders()?.into_iter().filter(|it| it.join(DATABASE).exists()));
    assert!(!recorded.is_empty());
    for folder in recorded {
        let mut server = Server::new([SERVER])?;
        fs::copy(folder.join(DATABASE), server.database())?;
        prefer_dump(&server, &folder.join(DATABASE))?;
        // A report is dropped after 30 days.
        let now = jiff::Timestamp::now().as_microsecond();
        sql(&server, &format!("UPDATE reports SET at = {now}")).await?;
        server.start().await?;
        let then: Value = serde_json::from_slice(&fs::read(folder.join(ANSWERS))?)?;
        for (question, then) in then.as_object().unwrap() {
            let now = answer(&server, question).await?;
            assert!(holds(&now, then), "{question}:\n{then}\n{now}");
        }
    }
    Ok(())
}

/// To a path, or the first item that a host's command lists.
async fn answer(server: &Server, question: &str) -> Result<Value> {
    if question.starts_with('/') {
        return server.web().json(question).await;
    }
    Ok(order(server, &[question, "--json"]).await?.parse::<Value>()?[0].take())
}

/// An answer may have gained fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(field, then)| holds(&now[field], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

async fn record(folder: &Path) -> Result<()> {
    let server = serve(&[]).await?;
    let knockout = ["arena/classic", "knockout"];
    let ([mut ada, mut brin], cup) =
        formats::rostered(&server, ["Ada", "Brin"], &[], knockout).await?;
    brin.expect("snapshot").await?;
    brin.send(json!({"type": "resign"})).await?;
    for peer in [&mut ada, &mut brin] {
        peer.until(|it| it["state"] == "ended").await?;
    }
    let words = "tournament create --game arena --mode feint --name Fridays --zone berlin";
    let mut words = Vec::from_iter(words.split(' '));
    words.extend(["--format", "round_robin", "--starts-at", "friday 5pm", "--repeat", "weekly"]);
    let weekly = order(&server, &words).await?.trim().rsplit('/').next().unwrap().to_owned();
    ada.ask(about("enter", &weekly), "tournament").await?;

    let (mut cato, mut dara) = (server.player("Cato").await?, server.player("Dara").await?);
    quest::crown(&mut cato, json!({"name": "Wren", "class": "wizard"})).await?;
    champions::try_ghost(&mut dara, champions::ghost("Cato")).await?;
    cato.expect("ghost_fought").await?;
    cato.ask(raids::publish(raids::OUTPOST), "village_published").await?;
    raids::flee(&mut dara, "Cato").await?;
    dara.ask(say("fools"), "chat").await?;
    cato.ask(reports::report("Dara", "insults"), "notice").await?;

    let mut answers = json!({});
    // The fields that stay the same as time passes.
    for (question, fields) in [
        (format!("/api/v1/tournaments/{cup}"), "name format state pairings standings"),
        (format!("/api/v1/tournaments/{weekly}"), "name format zone repeat starts_at"),
        ("/api/v1/players/Ada".into(), "podiums"),
        ("/api/v1/players/Cato".into(), "champion"),
        ("/api/v1/villages/Cato".into(), "owner village raids"),
        ("reports".into(), "reporter reason lines"),
    ] {
        let whole = answer(&server, &question).await?;
        for field in fields.split(' ') {
            answers[&question][field] = whole.get(field).unwrap().clone();
        }
    }
    fs::write(folder.join(ANSWERS), format!("{answers}\n"))?;
    back_up(&server, &folder.join(DATABASE))
}
