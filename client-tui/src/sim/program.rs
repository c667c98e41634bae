//! One running program: a line to it, a line back, and what went wrong if that fails.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use serde_json::Value;
use tiltyard_protocol::text;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::processes::Group;

/// For one answer, with any blank lines before it.
const ANSWER_BYTES: u64 = 64 << 10;
/// How many lines of its output are shown with a fault, which is enough for a trace of Node's.
const SHOWN_LINES: usize = 20;
/// A longer line of its standard error counts as several.
const LINE_BYTES: u64 = 4 << 10;
/// How long it has to end: once its input is closed, and again once it is interrupted.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) each_move: Duration,
    /// Added for the first move.
    pub(super) start: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    Ended,
    TookTooLong,
    Flooded,
    WroteTwice,
    WroteRubbish,
}

/// Why a program lost a match, and the last lines that it wrote.
#[derive(Clone)]
pub(super) struct Fault {
    pub(super) cause: String,
    pub(super) output: Vec<String>,
}

pub(super) struct Program {
    group: Group,
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    errors: JoinHandle<VecDeque<Vec<u8>>>,
    /// What it last wrote to its standard output.
    answer: Vec<u8>,
    limits: Limits,
    pub(super) has_answered: bool,
}

impl Program {
    /// With `echo`, its standard error is copied to ours, after that name.
    pub(super) fn start(
        command: &[String],
        limits: Limits,
        echo: Option<String>,
    ) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Python would otherwise hold its answers back, and order its sets anew in each run.
        command.envs([("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")]);
        let (mut child, group) = Group::spawn(&mut command)?;
        let (input, pipes) = (child.stdin.take(), child.stdout.take().zip(child.stderr.take()));
        let (output, errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (output, errors) = (BufReader::new(output), tokio::spawn(last_lines(errors, echo)));
        Ok(Self {
            group,
            child,
            input,
            output,
            errors,
            answer: Vec::new(),
            limits,
            has_answered: false,
        })
    }

    fn time_allowed(&self) -> Duration {
        self.limits.each_move + if self.has_answered { Duration::ZERO } else { self.limits.start }
    }

    /// Gives its command, as JSON, or `None` if it does nothing.
    pub(super) async fn ask(&mut self, turn: &str) -> Result<Option<String>, Failure> {
        timeout(self.time_allowed(), self.exchange(turn)).await.or(Err(Failure::TookTooLong))??;
        self.has_answered = true;
        let (answer, ..) = encoding_rs::UTF_8.decode(&self.answer);
        let command = match serde_json::from_str(&answer) {
            Ok(Value::Null) => None,
            Ok(Value::Object(_)) => Some(answer.into_owned()),
            _ => return Err(Failure::WroteRubbish),
        };
        if !self.output.buffer().trim_ascii().is_empty() {
            self.answer.extend(self.output.buffer());
            return Err(Failure::WroteTwice);
        }
        Ok(command)
    }

    async fn exchange(&mut self, turn: &str) -> Result<(), Failure> {
        self.answer.clear();
        // A program that has ended may still have left something to read.
        if let Some(input) = &mut self.input {
            let _ = input.write_all(turn.as_bytes()).await;
        }
        let mut output = (&mut self.output).take(ANSWER_BYTES);
        loop {
            match output.read_until(b'\n', &mut self.answer).await {
                _ if output.limit() == 0 => return Err(Failure::Flooded),
                Ok(0) | Err(_) => return Err(Failure::Ended),
                Ok(_) if self.answer.trim_ascii().is_empty() => self.answer.clear(),
                Ok(_) => return Ok(()),
            }
        }
    }

    /// Ends it, and says what it did wrong.
    pub(super) async fn fail(mut self, failure: Failure) -> Fault {
        let wait = if failure == Failure::Ended { GRACE } else { Duration::ZERO };
        let status = timeout(wait, self.child.wait()).await.ok().and_then(Result::ok);
        let (cause, answer) = (self.cause(failure, status), std::mem::take(&mut self.answer));
        if status.is_none() {
            self.interrupt().await;
        }
        let mut lines = self.end().await;
        // Where the answer is at fault, its errors would only tell of being ended.
        lines.retain(|_| matches!(failure, Failure::Ended | Failure::TookTooLong));
        lines.extend(answer.split(|&byte| byte == b'\n').take(SHOWN_LINES).map(Vec::from));
        let lines = lines.iter().filter(|line| !line.trim_ascii().is_empty());
        Fault { cause, output: lines.map(|line| shown(line, 200)).collect() }
    }

    fn cause(&self, failure: Failure, status: Option<ExitStatus>) -> String {
        let ms = self.time_allowed().as_millis();
        let advice = "Write moves as JSON, and all else to standard error";
        match (failure, status) {
            (Failure::Ended, Some(status)) if status.success() && !self.has_answered => {
                "ended with no answer. It must read turns in a loop, as tiltyard.serve does".into()
            }
            (Failure::Ended | Failure::TookTooLong, Some(status)) => {
                format!("crashed or ended ({status})")
            }
            (Failure::Ended, None) => "closed its output".into(),
            (Failure::TookTooLong, _) if self.has_answered => format!("took over {ms} ms"),
            (Failure::TookTooLong, _) => format!(
                "gave no first answer in {ms} ms. It is stuck, slow to start, or did not flush its line"
            ),
            (Failure::Flooded, _) => format!("flooded its output with over {ANSWER_BYTES} bytes"),
            (Failure::WroteTwice, _) => format!("wrote more than one line for a turn. {advice}"),
            (Failure::WroteRubbish, _) => {
                format!("wrote a line that is neither a JSON object nor null. {advice}")
            }
        }
    }

    /// It has no more matches to play.
    pub(super) async fn finish(mut self) {
        self.input = None;
        if timeout(GRACE, self.child.wait()).await.is_err() {
            self.interrupt().await;
        }
        self.end().await;
    }

    async fn interrupt(&mut self) {
        self.group.interrupt();
        if timeout(GRACE, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
    }

    /// Kills what is left of its group, and gives the end of its standard error.
    async fn end(self) -> VecDeque<Vec<u8>> {
        let Self { group, mut errors, .. } = self;
        drop(group);
        // A process that has left the group may hold the pipe open.
        let last = timeout(GRACE, &mut errors).await;
        errors.abort();
        last.ok().and_then(Result::ok).unwrap_or_default()
    }
}

async fn last_lines(errors: ChildStderr, echo: Option<String>) -> VecDeque<Vec<u8>> {
    let (mut errors, mut kept) = (BufReader::new(errors), VecDeque::new());
    loop {
        let mut line = Vec::new();
        if !matches!((&mut errors).take(LINE_BYTES).read_until(b'\n', &mut line).await, Ok(1..)) {
            return kept;
        }
        if let Some(name) = &echo {
            let _ = writeln!(io::stderr(), "{name}: {}", shown(&line, LINE_BYTES as usize));
        }
        kept.push_back(line);
        if kept.len() > SHOWN_LINES {
            kept.pop_front();
        }
        // Lines that are already buffered would otherwise keep the match waiting.
        tokio::task::consume_budget().await;
    }
}

fn shown(line: &[u8], limit: usize) -> String {
    text::shorten(String::from_utf8_lossy(line).trim_end(), limit)
}
