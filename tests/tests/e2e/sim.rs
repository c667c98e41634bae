//! `tiltyard sim`, with shell scripts for programs.

use std::path::Path;
use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use tempfile::TempDir;
use tiltyard_games::Catalog;
use tokio::process::Command;

use super::*;

/// Answers the turn in `$turn` with its first choice.
const ANSWER: &str = r#"first=${turn##*'"choices":[{'}; printf '{%s}\n' "${first%%\}*}""#;

/// A folder with these scripts, in each of which `ANSWER` stands for the above.
fn class(scripts: &[(&str, &str)]) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, script) in scripts {
        std::fs::write(folder.path().join(name), script.replace("ANSWER", ANSWER))?;
    }
    Ok(folder)
}

const FIRST: (&str, &str) = ("first", "while read -r turn; do ANSWER; done");

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-client"));
    command.args(["sim", "--run", "sh {}"]).args(arguments.split(' ')).current_dir(folder);
    command
}

async fn printed(folder: &Path, arguments: &str) -> Result<String> {
    let Output { status, stdout, stderr } = command(folder, arguments).output().await?;
    anyhow::ensure!(status.success(), "{}", String::from_utf8(stderr)?);
    Ok(String::from_utf8(stdout)?)
}

async fn results(folder: &Path, arguments: &str) -> Result<Value> {
    Ok(serde_json::from_str(&printed(folder, &format!("{arguments} --json")).await?)?)
}

fn row<'a>(results: &'a Value, player: &str) -> &'a Value {
    results["ranking"].as_array().unwrap().iter().find(|row| row["player"] == player).unwrap()
}

fn record(row: &Value) -> [u64; 4] {
    ["wins", "losses", "draws", "forfeits"].map(|figure| row[figure].as_u64().unwrap())
}

/// The processes whose ids are in the folder's file `ids`.
fn listed(folder: &Path) -> Vec<Pid> {
    let ids = std::fs::read_to_string(folder.join("ids")).unwrap_or_default();
    ids.lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

async fn assert_all_ended(folder: &Path, count: usize) -> Result<()> {
    assert_eq!(listed(folder).len(), count);
    let are_gone = || listed(folder).into_iter().all(|id| test_kill_process(id).is_err());
    eventually("every process to end", async || are_gone().then_some(())).await
}

#[tokio::test]
async fn a_round_robin_is_the_same_for_a_seed_on_any_number_of_cores() -> Result<()> {
    // It changes its play after its 30th turn, so it shows which matches one process is given.
    let moody = r#"n=0; while read -r turn; do n=$((n+1))
        if [ $n -gt 30 ] && [ $((n % 3)) = 0 ]; then echo null; else ANSWER; fi; done"#;
    let folder = class(&[("moody", moody)])?;
    let contest = "arena/feint easy moody hard easy --matches 30 --seed";
    let one = results(folder.path(), &format!("{contest} 7 --jobs 1")).await?;
    assert_eq!(one, results(folder.path(), &format!("{contest} 7 --jobs 5")).await?);
    assert_ne!(one["ranking"], results(folder.path(), &format!("{contest} 8")).await?["ranking"]);
    assert_eq!(one["ranking"][0]["player"], "hard");
    for player in ["easy", "easy (2)", "moody", "hard"] {
        let (own, [wins, losses, draws, forfeits]) = (row(&one, player), record(row(&one, player)));
        assert_eq!((wins + losses + draws, forfeits), (90, 0));
        assert!(
            own["low"].as_f64() <= own["share"].as_f64()
                && own["share"].as_f64() < own["high"].as_f64()
        );
        for (other, record) in own["against"].as_object().unwrap() {
            assert_eq!(record["wins"], row(&one, other)["against"][player]["losses"]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_tables_and_the_csv_say_what_the_json_does_and_a_name_stays_text() -> Result<()> {
    let name = "=$(touch\tran),\x1b[2J";
    let folder = class(&[(name, FIRST.1)])?;
    let contest = format!("feint easy hard {name} --matches 10 --seed 1");
    let json = results(folder.path(), &contest).await?;
    let [wins, losses, draws, _] = record(row(&json, name));
    let csv = printed(folder.path(), &format!("{contest} --csv")).await?;
    assert!(
        csv.starts_with("\u{feff}player,rank,wins,losses,draws,forfeits,refused,share,low,high,")
    );
    let line = csv.lines().find(|line| line.starts_with("\"'=$(touch ran),[2J\",")).unwrap();
    assert!(line.contains(&format!(",{wins},{losses},{draws},0,0,")), "{csv}");
    let text = printed(folder.path(), &contest).await?;
    let against_easy = &row(&json, "hard")["against"]["easy"];
    let share =
        10 * against_easy["wins"].as_u64().unwrap() + 5 * against_easy["draws"].as_u64().unwrap();
    let cross = text.lines().rfind(|line| line.ends_with("  hard")).unwrap();
    assert!(cross.starts_with("  1   -") && cross.contains(&format!(" {share} ")), "{text}");
    assert!(!text.contains('\x1b') && !folder.path().join("ran").exists());
    Ok(())
}

#[tokio::test]
async fn a_program_is_told_only_its_turn_and_has_each_seat_in_turn() -> Result<()> {
    // As a careless program on Windows would answer.
    let script = r#"while read -r turn; do printf '%s\n' "$turn" >>turns
        printf '\357\273\277%s \r\n\r\n' "$(ANSWER)"; done"#;
    let folder = class(&[("spy", script)])?;
    let json = results(folder.path(), "Arena/FEINT spy Hard --matches 4").await?;
    assert_eq!(
        (&row(&json, "spy")["forfeits"], &row(&json, "spy")["refused"]),
        (&json!(0), &json!(0))
    );
    let turns = std::fs::read_to_string(folder.path().join("turns"))?;
    let mut seats = Vec::new();
    for line in turns.lines() {
        let turn: Value = serde_json::from_str(line)?;
        let keys = Vec::from_iter(turn.as_object().unwrap().keys());
        assert_eq!(keys, ["choices", "luck", "match", "mode", "seat", "tick", "view"]);
        let seat = turn["seat"].as_u64().unwrap();
        assert_eq!(turn["choices"], turn["view"]["status"]["choices"][seat as usize]);
        seats.push((turn["match"].as_u64().unwrap(), seat));
    }
    seats.dedup();
    assert_eq!(seats, [(0, 0), (1, 1), (2, 0), (3, 1)]);
    Ok(())
}

#[tokio::test]
async fn a_program_that_fails_loses_with_its_cause_and_last_words_and_leaves_no_process()
-> Result<()> {
    let helper = "sleep 600 & echo $! >>ids; echo $$ >>ids";
    let hangs = format!("{helper}; trap '' INT; read -r turn; ANSWER; echo stuck >&2; wait");
    let failures = [
        (
            "crashes",
            "read -r turn; echo 'no such move' >&2; exit 3",
            "(exit status: 3)",
            "no such move",
        ),
        ("hangs", &hangs, "took over 1500 ms", "stuck"),
        ("floods", "while :; do printf xxxxxxxxxxxxxxxx; done", "flooded", "xxxx"),
        (
            "babbles",
            r"read -r turn; printf 'hello\033[2J\n'; read -r turn",
            "neither a JSON",
            "hello[2J",
        ),
        ("repeats", r"read -r turn; printf 'null\n{}\n'; read -r turn", "more than one line", "{}"),
        ("closes", "exec >&-; echo shut >&2; sleep 600", "closed its output", "shut"),
    ];
    let folder = class(&failures.map(|(name, script, ..)| (name, script)))?;
    let checks = failures.map(async |(name, _, cause, words)| {
        let json = results(folder.path(), &format!("feint {name} easy --matches 2 --move-ms 1500"))
            .await?;
        assert_eq!(
            [record(row(&json, name)), record(row(&json, "easy"))],
            [[0, 2, 0, 2], [2, 0, 0, 0]]
        );
        let fault = &row(&json, name)["faults"][0];
        assert!(fault["cause"].as_str().unwrap().contains(cause), "{fault}");
        assert!(fault["output"].to_string().contains(words), "{fault}");
        anyhow::Ok(())
    });
    futures_util::future::try_join_all(checks).await?;
    let text = printed(folder.path(), "feint crashes babbles --matches 2").await?;
    assert!(text.contains("crashes has 2 forfeits: it crashed") && text.contains("| no such move"));
    assert_eq!(text.matches("  0.0% ").count(), 2, "both lose: {text}");
    assert_all_ended(folder.path(), 4).await
}

#[tokio::test]
async fn a_crash_costs_one_match_and_a_program_that_never_answers_is_soon_left_out() -> Result<()> {
    let once =
        r#"while read -r turn; do case $turn in *'"match":1,'*) exit 1;; esac; ANSWER; done"#;
    let folder = class(&[("once", once), ("mute", "echo $$ >>ids; exec sleep 600")])?;
    let json = results(folder.path(), "feint once easy --matches 5").await?;
    assert_eq!(
        (record(row(&json, "once"))[3], &row(&json, "once")["faults"][0]["match"]),
        (1, &json!(1))
    );
    let contest = "feint mute easy hard --matches 50 --move-ms 300 --start-ms 200 --jobs 1";
    assert_eq!(record(row(&results(folder.path(), contest).await?, "mute")), [0, 100, 0, 100]);
    assert_all_ended(folder.path(), 2).await
}

#[tokio::test]
async fn refused_commands_are_counted_with_their_reasons_and_noise_on_the_side_is_no_fault()
-> Result<()> {
    let script = r#"head -c 3000000 /dev/zero >&2
        read -r turn; echo '{"do":"play","move":"strike"}'; while read -r turn; do ANSWER; done"#;
    let folder = class(&[("hasty", script)])?;
    let json = results(folder.path(), "feint hasty easy --matches 2").await?;
    let own = row(&json, "hasty");
    assert_eq!((&own["forfeits"], &own["refused"]), (&json!(0), &json!(1)));
    assert_eq!(own["refusals"], json!({ "Choose a loadout first.": 1 }));
    Ok(())
}

#[tokio::test]
async fn a_program_s_own_prints_can_be_shown_and_one_that_never_moves_is_named() -> Result<()> {
    let script = r"while read -r turn; do printf 'hm\033[2J\n' >&2; echo null; done";
    let folder = class(&[("Ann(1)", script)])?;
    let contest = "feint Ann(1) easy --matches 1 --stderr --replays kept";
    let Output { stdout, stderr, .. } = command(folder.path(), contest).output().await?;
    assert!(String::from_utf8(stderr)?.starts_with("Ann(1): hm[2J\n"));
    assert!(String::from_utf8(stdout)?.contains("Ann(1) sent no command"));
    let file = std::fs::read_dir(folder.path().join("kept"))?.next().unwrap()?.file_name();
    assert!(file.to_string_lossy().starts_with("0000-ann-1-vs-easy-bot-"));
    Ok(())
}

#[tokio::test]
async fn an_interrupted_contest_leaves_no_process() -> Result<()> {
    let escape = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let script = format!("trap '' INT; {escape} sleep 600 & echo $! >>ids; echo $$ >>ids; wait");
    for signal in [Signal::INT, Signal::TERM] {
        let folder = class(&[("stubborn", &script)])?;
        let mut contest =
            command(folder.path(), "feint stubborn easy --matches 2 --move-ms 600000");
        let contest = contest.stderr(Stdio::piped()).spawn()?;
        eventually("the program", async || (listed(folder.path()).len() == 2).then_some(()))
            .await?;
        kill_process(Pid::from_raw(contest.id().unwrap().try_into()?).unwrap(), signal)?;
        let Output { status, stderr, .. } = contest.wait_with_output().await?;
        assert!(!status.success() && String::from_utf8(stderr)?.contains("stopped after 0 of 2"));
        assert_all_ended(folder.path(), 2).await?;
    }
    Ok(())
}

#[tokio::test]
async fn every_mode_is_played_and_its_replays_play_in_the_client() -> Result<()> {
    let folder = class(&[("brief", "for n in 1 2 3; do read -r turn; ANSWER; done")])?;
    for mode in Catalog::default().modes() {
        let opponent = if mode.is_versus() { " easy" } else { "" };
        let contest = format!("{mode} brief{opponent} --matches 1 --replays {mode}");
        let json = results(folder.path(), &contest).await?;
        assert_eq!(row(&json, "brief")["refused"], 0, "{mode}");
        let files = Vec::from_iter(std::fs::read_dir(folder.path().join(mode.to_string()))?);
        let [Ok(file)] = &files[..] else { panic!("{files:?}") };
        assert!(file.file_name().to_string_lossy().starts_with("0000-brief-"));
        let playback = tiltyard_screens::Playback::parse(std::fs::read_to_string(file.path())?);
        playback.map_err(anyhow::Error::msg)?;
    }
    let alone =
        results(folder.path(), "maze/solo easy hard --matches 2 --option difficulty=hard").await?;
    assert_eq!(record(row(&alone, "hard"))[..3].iter().sum::<u64>(), 2);
    Ok(())
}

#[tokio::test]
async fn bad_arguments_are_named_before_anything_is_printed() -> Result<()> {
    let folder = class(&[FIRST])?;
    for (arguments, cause) in [
        ("chess easy hard", "`chess` is not one of the modes: arena/classic,"),
        ("solo easy", "`solo` could be any of: maze/solo, quest/solo."),
        ("feint easy .", "is a folder"),
        ("feint first", "needs two players"),
        ("feint first hrad", "cannot start `hrad`"),
        ("feint easy 'python3", "quote that is not closed"),
        ("feint easy hard --matches 0", "--matches"),
        ("campaign easy --option level=12", "`level` must be from 1 to 9"),
        ("campaign easy --village nowhere", "nowhere"),
        ("feint easy hard --replays first", "cannot make first"),
    ] {
        let Output { status, stdout, stderr } = command(folder.path(), arguments).output().await?;
        let stderr = String::from_utf8(stderr)?;
        assert!(!status.success() && stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
    Ok(())
}
