//! One running program: a line to it, a line back, and what went wrong if that fails.

use std::io;
use std::process::Stdio;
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
/// How much of its standard error is kept, and how many lines of that are shown.
const ERROR_BYTES: usize = 4 << 10;
const SHOWN_LINES: usize = 8;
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
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: JoinHandle<Vec<u8>>,
    /// What it last wrote to its standard output.
    answer: Vec<u8>,
    limits: Limits,
    pub(super) has_answered: bool,
}

impl Program {
    pub(super) fn start(command: &[String], limits: Limits) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Python would otherwise hold its answers back, and order its sets anew in each run.
        command.envs([("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")]);
        let (mut child, group) = Group::spawn(&mut command)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (output, errors) = (BufReader::new(output), tokio::spawn(last_bytes(errors)));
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
        let _ = self.input.write_all(turn.as_bytes()).await;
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
        let ms = self.time_allowed().as_millis();
        let cause = match (failure, status) {
            (Failure::Ended | Failure::TookTooLong, Some(status)) => {
                format!("crashed or ended ({status})")
            }
            (Failure::Ended, None) => "closed its output".into(),
            (Failure::TookTooLong, _) if self.has_answered => format!("took over {ms} ms"),
            (Failure::TookTooLong, _) => {
                format!(
                    "took over {ms} ms to start and answer. It must flush each line. See --start-ms"
                )
            }
            (Failure::Flooded, _) => {
                format!("flooded its output: an answer has at most {ANSWER_BYTES} bytes")
            }
            (Failure::WroteTwice, _) => "wrote more than one line for a turn".into(),
            (Failure::WroteRubbish, _) => {
                "wrote a line that is neither a JSON object nor null".into()
            }
        };
        let answer = std::mem::take(&mut self.answer);
        let errors = self.end(Duration::ZERO).await;
        Fault { cause, output: [last_lines(&errors), last_lines(&answer)].concat() }
    }

    /// It has no more matches to play.
    pub(super) async fn finish(self) {
        self.end(GRACE).await;
    }

    /// Gives the end of its standard error.
    async fn end(self, grace: Duration) -> Vec<u8> {
        let Self { group, mut child, input, mut errors, .. } = self;
        drop(input);
        if timeout(grace, child.wait()).await.is_err() {
            group.interrupt();
            if timeout(GRACE, child.wait()).await.is_err() {
                let _ = child.kill().await;
            }
        }
        drop(group);
        // A process that has left the group may hold the pipe open.
        let last = timeout(GRACE, &mut errors).await;
        errors.abort();
        last.ok().and_then(Result::ok).unwrap_or_default()
    }
}

async fn last_bytes(mut errors: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::with_capacity(16 * ERROR_BYTES);
    while errors.read_buf(&mut kept).await.is_ok_and(|count| count > 0) {
        kept.drain(..kept.len().saturating_sub(ERROR_BYTES));
    }
    kept
}

fn last_lines(output: &[u8]) -> Vec<String> {
    let output = String::from_utf8_lossy(output);
    let lines = Vec::from_iter(output.lines().filter(|line| !line.trim().is_empty()));
    let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
    last.iter().map(|line| text::shorten(line, 200)).collect()
}
