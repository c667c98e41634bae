//! The runs of `versus`, as a table and as ratios. A run that failed stays in both.

use serde_json::{Map, Value};

use super::{Figures, MATCHES, NAMES, Run};
use crate::targets::{Targets, quantile};

type Figure = fn(&Figures) -> f64;

const CPU: Figure = |it| it.sample.cpu;
const MEMORY: Figure = |it| it.kib_a_connection;
const CAPACITY: Figure = |it| it.capacity.0;
const BYTES: Figure = |it| it.sample.bytes;
const LOAD: Figure = |it| 100.0 * it.last_step.load_cpu;
const FRAMES: Figure = |it| it.sample.frames;
const COMMANDS: Figure = |it| it.sample.commands;

/// The median, and the range.
fn spread(figures: &[f64], decimals: usize) -> String {
    let [median, least, most] = [0.5, 0.0, 1.0].map(|at| quantile(figures.iter().copied(), at));
    format!("{median:.decimals$} ({least:.decimals$}-{most:.decimals$})")
}

pub(super) fn print_table(runs: &[Run]) {
    let row = |what: &str, cell: &dyn Fn(usize) -> String| {
        println!(
            "{what:<30}{}",
            String::from_iter((0..NAMES.len()).map(|it| format!("{:>21}", cell(it))))
        );
    };
    println!("\nAt {MATCHES} matches: the median of {} runs, and the range", runs.len());
    row("", &|server| NAMES[server].into());
    let of = |server: usize| runs.iter().filter_map(move |run| run[server].as_ref());
    row("runs that failed", &|server| {
        (runs.len() - of(server).filter(|it| it.sample.keeps_up()).count()).to_string()
    });
    for (what, decimals, figure) in [
        ("CPU ms per match-second", 3, CPU),
        ("KiB per connection", 1, MEMORY),
        ("bytes a second per client", 0, BYTES),
        ("frames a second per client", 1, FRAMES),
        ("commands a second per client", 1, COMMANDS),
        ("commands timed, %", 0, |it| 100.0 * it.sample.timed),
        ("command to ack, p50 ms", 0, |it| it.sample.p50),
        ("command to ack, p99 ms", 0, |it| it.sample.p99),
        ("capacity in matches", 0, CAPACITY),
        ("first step that failed", 0, |it| it.capacity.1),
        ("its own core there, %", 0, |it| it.last_step.cpu * it.capacity.1 / 10.0),
        ("the load's core there, %", 0, LOAD),
        ("ticks on schedule there, %", 0, |it| 100.0 * it.last_step.on_schedule),
        ("frames a second there", 1, |it| it.last_step.frames),
    ] {
        row(what, &|server| spread(&Vec::from_iter(of(server).map(figure)), decimals));
    }
    println!();
}

/// Each is taken within a run, against whichever Colyseus did best in it.
pub(super) fn check_ratios(runs: &[Run], targets: &mut Targets) -> Map<String, Value> {
    let failed =
        runs.iter().flatten().filter(|it| !it.as_ref().is_some_and(|it| it.sample.keeps_up()));
    let failed = failed.count();
    targets.check("runs that failed, or fell behind", failed, "none", failed == 0);
    let ratios = |figure: Figure, rivals: &[usize], best: f64| {
        let of_run = |run: &Run| {
            let theirs = rivals.iter().filter_map(|rival| run[*rival].as_ref()).map(figure);
            run[0].as_ref().map_or(f64::NAN, figure) / quantile(theirs, best)
        };
        Vec::from_iter(runs.iter().map(of_run))
    };
    let work = [FRAMES, COMMANDS]
        .into_iter()
        .flat_map(|it| [1, 2, 3].map(|rival| ratios(it, &[rival], 0.0)));
    let mismatch = quantile(work.flatten().map(|ratio| (ratio - 1.0).abs()), 1.0);
    let what = "the rivals' frames and commands differ from Tiltyard's by";
    targets.check(what, format!("{:.1}%", 100.0 * mismatch), "at most 10%", mismatch <= 0.1);

    let load = quantile(runs.iter().flatten().flatten().map(LOAD), 1.0);
    let what = "the load's core at any server's last step";
    targets.check(what, format!("{load:.0}%"), "under 90%", load < 90.0);

    let mut medians = Map::new();
    for (name, figure, rivals, limit) in [
        ("cpu_vs_colyseus", CPU, &[1, 2][..], 0.65),
        ("memory_vs_colyseus", MEMORY, &[1, 2], 0.15),
        ("capacity_vs_colyseus", CAPACITY, &[1, 2], 1.3),
        ("cpu_vs_floor", CPU, &[3], 1.7),
        ("bytes_vs_colyseus", BYTES, &[1, 2], 1.0),
    ] {
        let more_is_better = name == "capacity_vs_colyseus";
        if more_is_better && runs.iter().flatten().flatten().all(|it| it.capacity.0.is_nan()) {
            continue;
        }
        let ratios = ratios(figure, rivals, more_is_better.into());
        let median = quantile(ratios.iter().copied(), 0.5);
        let (bound, met) =
            if more_is_better { ("least", median >= limit) } else { ("most", median <= limit) };
        targets.check(name, spread(&ratios, 2), &format!("at {bound} {limit}"), met);
        medians.insert(name.to_owned(), ((median * 1000.0).round() / 1000.0).into());
    }
    medians
}
