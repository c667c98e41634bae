//! Plays every match of a contest, a batch at a time on each core.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;
use tiltyard_games::offline::{self, Pairing};
use tiltyard_games::{Mode, Run};
use tiltyard_protocol::{MatchId, Object, text};
use tokio::sync::watch;

use super::player::Player;
use super::program::{Failure, Fault, Limits, Program};
use super::standings::{Heading, Part, Standings};

/// The most matches that one process of a program plays. It does not depend on the number of cores,
/// so a program that remembers earlier matches plays alike on any machine.
const BATCH: u64 = 20;
/// A program that gives no first answer so many times running, and never has, is not started again.
const SILENT_STARTS: u32 = 2;

pub(super) struct Contest {
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) players: Vec<Player>,
    /// For each pair.
    pub(super) matches: u64,
    pub(super) seed: String,
    pub(super) limits: Limits,
    pub(super) jobs: usize,
    pub(super) replays: Option<PathBuf>,
    pub(super) shows_stderr: bool,
}

/// What the threads share.
struct Progress {
    standings: Mutex<Standings>,
    bar: ProgressBar,
    has_answered: Vec<AtomicBool>,
    /// For each player that is not started again, why.
    silent: Vec<Mutex<Option<Fault>>>,
}

/// A player in one batch.
struct Side {
    player: usize,
    program: Option<Program>,
    silent_starts: u32,
}

impl Contest {
    pub(super) fn heading(&self) -> Heading<'_> {
        Heading {
            mode: self.mode,
            seed: &self.seed,
            matches: self.matches,
            labels: self.players.iter().map(|player| &player.label[..]).collect(),
        }
    }

    /// Neighbours come first, so that a command which cannot start is soon found.
    fn groups(&self) -> Vec<Vec<usize>> {
        let count = self.players.len();
        if !self.mode.is_versus() {
            return (0..count).map(|player| vec![player]).collect();
        }
        (1..count).flat_map(|gap| (gap..count).map(move |last| vec![last - gap, last])).collect()
    }

    pub(super) fn total(&self) -> u64 {
        self.groups().len() as u64 * self.matches
    }

    /// It ends early once `stop` is set, as an error on any thread does.
    pub(super) fn play(&self, stop: &watch::Sender<bool>) -> Result<Standings, String> {
        let groups = self.groups();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left");
        let bar =
            ProgressBar::new(self.total()).with_style(style.map_err(|error| error.to_string())?);
        if self.shows_stderr {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        let progress = Progress {
            standings: Mutex::new(Standings::new(self.players.len())),
            bar: bar.with_finish(ProgressFinish::AndClear),
            has_answered: self.players.iter().map(|_| AtomicBool::default()).collect(),
            silent: self.players.iter().map(|_| Mutex::default()).collect(),
        };
        let batches = Mutex::new((0..self.matches).step_by(BATCH as usize).flat_map(|first| {
            groups.iter().map(move |group| (group, first..self.matches.min(first + BATCH)))
        }));
        let work = || {
            // A runtime of its own, so that no other match delays a program's answer.
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.map_err(|error| error.to_string())?;
            let next = || batches.lock().next().filter(|_| !*stop.borrow());
            std::iter::from_fn(next).try_for_each(|(group, numbers)| {
                runtime.block_on(self.play_batch(group, numbers, &progress, stop.subscribe()))
            })
        };
        let work = || work().inspect_err(|_| _ = stop.send_replace(true));
        std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..self.jobs).map(|_| scope.spawn(work)));
            let ends = Vec::from_iter(threads.into_iter().map(|thread| thread.join()));
            ends.into_iter().try_for_each(|end| end.unwrap_or(Err("a match failed".into())))
        })?;
        Ok(progress.standings.into_inner())
    }

    async fn play_batch(
        &self,
        group: &[usize],
        numbers: Range<u64>,
        progress: &Progress,
        mut stop: watch::Receiver<bool>,
    ) -> Result<(), String> {
        let side = |&player| Side { player, program: None, silent_starts: 0 };
        let mut sides = Vec::from_iter(group.iter().map(side));
        let matches = async {
            for number in numbers {
                self.play_match(&mut sides, number, progress).await?;
                progress.bar.inc(1);
                // House bots never wait, and so would not see a stop.
                tokio::task::yield_now().await;
            }
            Ok(())
        };
        let result = tokio::select! {
            result = matches => result,
            _ = stop.wait_for(|is_set| *is_set) => Ok(()),
        };
        let programs = sides.into_iter().filter_map(|side| side.program);
        futures_util::future::join_all(programs.map(Program::finish)).await;
        result
    }

    async fn play_match(
        &self,
        sides: &mut [Side],
        number: u64,
        progress: &Progress,
    ) -> Result<(), String> {
        let pairing = Pairing::new(&self.seed, number, sides.len());
        let entrants =
            Vec::from_iter(sides.iter().map(|it| self.players[it.player].entrant.clone()));
        let setup = pairing.setup(self.mode, &self.options, &entrants);
        let mut run = offline::start(self.mode, setup).map_err(|refusal| refusal.message)?;
        let part = |(place, side): (usize, &Side)| Part::new(side.player, pairing.seat_of(place));
        let mut parts = Vec::from_iter(sides.iter().enumerate().map(part));
        let outcome = loop {
            if let Some(outcome) = run.play().outcome() {
                break outcome;
            }
            let (tick, view, asked) = (run.play().tick(), run.view_json(), run.asked());
            let mut commands = Vec::new();
            for (place, (side, part)) in sides.iter_mut().zip(&mut parts).enumerate() {
                let (seat, mode) = (part.seat, self.mode);
                if asked.contains(&seat) {
                    part.turns += 1;
                    let (choices, luck) = (run.choices_json(seat), pairing.luck(seat));
                    let turn = format!(
                        "{{\"mode\":\"{mode}\",\"match\":{number},\"luck\":{luck},\"seat\":{seat},\
                         \"tick\":{tick},\"view\":{view},\"choices\":{choices}}}\n"
                    );
                    match self.ask(side, &turn, progress).await? {
                        Ok(command) => commands.extend(command.map(|it| (seat, place, it))),
                        Err(fault) => part.fault = Some(fault),
                    }
                }
            }
            commands.sort_by_key(|&(seat, ..)| seat);
            for (seat, place, command) in commands {
                parts[place].commands += 1;
                if let Err(refusal) = run.command_json(seat, &command) {
                    parts[place].refusals.add(refusal.message);
                }
            }
            parts.iter().filter(|it| it.fault.is_some()).for_each(|it| run.forfeit(it.seat));
            run.play_on();
        };
        let replay = self.save(&*run, number)?;
        progress.standings.lock().add(number, parts, &outcome, replay);
        Ok(())
    }

    /// The outer error ends the contest, and the inner one only this match.
    async fn ask(
        &self,
        side: &mut Side,
        turn: &str,
        progress: &Progress,
    ) -> Result<Result<Option<String>, Fault>, String> {
        let (player, silent) = (&self.players[side.player], &progress.silent[side.player]);
        let program = match &mut side.program {
            Some(program) => program,
            none => {
                if let Some(fault) = silent.lock().clone() {
                    return Ok(Err(fault));
                }
                let echo = self.shows_stderr.then(|| text::shorten(&player.label, 60));
                match Program::start(&player.command, self.limits, echo) {
                    Ok(program) => none.insert(program),
                    Err(error) if player.is_own_file => {
                        let cause = format!(
                            "cannot be run: {error}. A script needs a #! line, Unix line ends and chmod +x, or --run"
                        );
                        return Ok(Err(Fault { cause, output: Vec::new() }));
                    }
                    Err(error) => return Err(cannot_start(player, &error)),
                }
            }
        };
        let (answer, has_answered) = (program.ask(turn).await, &progress.has_answered[side.player]);
        has_answered.fetch_or(program.has_answered, Ordering::Relaxed);
        let Some((program, &failure)) =
            side.program.take_if(|_| answer.is_err()).zip(answer.as_ref().err())
        else {
            return Ok(Ok(answer.unwrap_or_default()));
        };
        let fault = program.fail(failure).await;
        side.silent_starts +=
            u32::from(failure == Failure::TookTooLong && !has_answered.load(Ordering::Relaxed));
        if side.silent_starts == SILENT_STARTS {
            *silent.lock() = Some(fault.clone());
        }
        Ok(Err(fault))
    }

    /// Gives the file, if replays are kept. Its name is new, so an earlier contest's are safe.
    fn save(&self, run: &dyn Run, number: u64) -> Result<Option<PathBuf>, String> {
        let Some(folder) = &self.replays else { return Ok(None) };
        let id = MatchId::generate();
        let replay = offline::replay_file(self.mode, run, id).map_err(|it| it.message)?;
        let path = folder.join(offline::replay_name(run, number, id));
        File::create_new(&path)
            .and_then(|mut file| file.write_all(&replay))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(Some(path))
    }
}

fn cannot_start(player: &Player, error: &std::io::Error) -> String {
    let program = text::shorten(player.command.first().map_or("", |word| word), 200);
    format!(
        "cannot start `{program}`: {error}. A player is easy, normal or hard, a program's file, or a command in quotes"
    )
}
