//! A contest's results for a terminal, as JSON and as CSV.

use std::io;

use tiltyard_protocol::text::{for_spreadsheet, printable, shorten};
use tiltyard_protocol::wording::count;

use super::standings::{Record, Results, Row};

/// How many reasons for refusals are printed for a player. JSON has more.
const SHOWN_REASONS: usize = 3;

fn label(player: &str) -> String {
    shorten(player, 60)
}

fn percent(share: f64) -> String {
    format!("{:.0}", 100.0 * share)
}

/// The ranking, and for three or more the cross-table. A player's name ends each line, so that no
/// width of it moves a column.
pub(super) fn tables(Results { mode, is_versus, seed, matches, ranking }: &Results) -> String {
    let each = if *is_versus { "pair" } else { "player" };
    let noun = if *matches == 1 { "match" } else { "matches" };
    let mut lines = vec![
        format!("{mode}, {matches} {noun} for each {each}, seed {}", printable(seed)),
        String::new(),
        "  #  points  95% range    wins  losses  draws  forfeits   score  player".into(),
    ];
    for (rank, row) in (1..).zip(ranking) {
        let Row { record: Record { wins, losses, draws }, forfeits, mean_score, .. } = row;
        let range = format!("{}-{}%", percent(row.low), percent(row.high));
        let (points, player) = (100.0 * row.share, label(row.player));
        lines.push(format!(
            "{rank:>3} {points:>6.1}% {range:>10} {wins:>7} {losses:>7} {draws:>6} {forfeits:>9} \
             {mean_score:>7.1}  {player}"
        ));
    }
    if *is_versus && ranking.len() > 2 {
        let cells = |cell: &dyn Fn(usize, &Row) -> String| {
            let cells = (1..).zip(ranking).map(|(rank, row)| format!("{:>4}", cell(rank, row)));
            String::from_iter(cells)
        };
        lines.push("\nEach row's share of the points against each column, in percent:\n".into());
        lines.push(format!("   {}", cells(&|rank, _| format!("#{rank}"))));
        for (rank, row) in (1..).zip(ranking) {
            let share = |_, other: &Row| {
                row.against.get(other.player).map_or("-".into(), |it| percent(it.share()))
            };
            lines.push(format!("{rank:>3}{}  {}", cells(&share), label(row.player)));
        }
    }
    lines.join("\n") + "\n"
}

/// Each player's forfeits and refused commands.
pub(super) fn forfeits_and_refusals(results: &Results) -> String {
    let mut lines = Vec::new();
    for Row { player, turns, faults, commands, refused, refusals, .. } in &results.ranking {
        let player = label(player);
        if *turns > 0 && *commands == 0 && faults.is_empty() {
            lines.push(format!("\n{player} sent no command: it answered null to every turn"));
        }
        for fault in faults {
            let times = count(fault.count as i64, "forfeit");
            let against = fault.opponent.map(|it| format!(", against {}", label(it)));
            let replay = fault.replay.as_ref().map(|it| format!(": {}", printable(it)));
            let [against, replay] = [against, replay].map(Option::unwrap_or_default);
            lines.push(format!("\n{player} has {times}: it {}", fault.cause));
            lines.push(format!("  The first was match {}{against}{replay}", fault.first_match));
            lines.extend(fault.output.iter().map(|line| format!("  | {line}")));
        }
        if *refused > 0 {
            let mut reasons = Vec::from_iter(*refusals);
            reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            lines.push(format!("\n{player} had {} refused:", count(*refused as i64, "command")));
            let shown = reasons.into_iter().take(SHOWN_REASONS);
            lines.extend(shown.map(|(reason, count)| format!("{count:>7}  {}", printable(reason))));
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

pub(super) fn json(results: &Results) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(results)? + "\n").into())
}

/// A row for each player, with its share against each of the others.
pub(super) fn csv(Results { ranking, is_versus, .. }: &Results) -> io::Result<Vec<u8>> {
    // Without the byte order mark, Excel reads the file in the machine's own code page.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let opponents = if *is_versus { &ranking[..] } else { &[] };
    let head = "player rank wins losses draws forfeits refused share low high mean_score";
    let against = opponents.iter().map(|other| format!("vs {}", printable(other.player)));
    writer.write_record(head.split(' ').map(String::from).chain(against))?;
    for (rank, row) in (1..).zip(ranking) {
        let Row { record: Record { wins, losses, draws }, forfeits, refused, .. } = *row;
        let mut cells = vec![for_spreadsheet(&printable(row.player))];
        cells.extend([rank, wins, losses, draws, forfeits, refused].map(|it| it.to_string()));
        let against = opponents.iter().map(|it| row.against.get(it.player).map(|it| it.share()));
        let figures = [row.share, row.low, row.high, row.mean_score].map(Some);
        let figures = figures.into_iter().chain(against);
        cells.extend(figures.map(|it| it.map(|it| format!("{it:.4}")).unwrap_or_default()));
        writer.write_record(cells)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
