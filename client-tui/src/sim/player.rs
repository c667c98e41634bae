//! Reads the players of a contest from the command line. No shell sees any of it.

use std::path::Path;

use tiltyard_games::offline::{Entrant, level_named};
use tiltyard_protocol::{Name, text};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub(super) struct Player {
    /// As it was typed, and numbered if it was typed again.
    pub(super) label: String,
    pub(super) entrant: Entrant,
    /// Empty for a house bot.
    pub(super) command: Vec<String>,
    /// The command is the entrant's own file, so a failure to start it is the entrant's.
    pub(super) is_own_file: bool,
}

/// `run` is the command for a player that is a file.
pub(super) fn read_all(typed: &[String], run: Option<&str>) -> Result<Vec<Player>, String> {
    let run = run.map(words).transpose()?;
    if run.as_ref().is_some_and(|words| !words.iter().any(|word| word.contains("{}"))) {
        return Err("--run needs {} in the place of the file, as in --run \"node {}\"".into());
    }
    let mut players: Vec<Player> = Vec::new();
    for typed in typed {
        let mut player = read(typed, run.as_deref())?;
        for number in 2.. {
            if players.iter().all(|other| other.label != player.label) {
                break;
            }
            player.label = format!("{typed} ({number})");
        }
        players.push(player);
    }
    Ok(players)
}

fn read(typed: &str, run: Option<&[String]>) -> Result<Player, String> {
    let (label, file) = (typed.to_owned(), Path::new(typed));
    if let Some(level) = level_named(typed) {
        let entrant = Entrant::House(level);
        return Ok(Player { label, entrant, command: Vec::new(), is_own_file: false });
    }
    if file.is_dir() {
        return Err(format!(
            "`{typed}` is a folder. Name its files, as in {}",
            file.join("*.py").display()
        ));
    }
    if !file.is_file() {
        let command = words(typed)?;
        let file = command.iter().rfind(|word| Path::new(word).is_file()).or(command.first());
        let entrant = Entrant::Program(name(Path::new(file.map_or(typed, |word| word))));
        return Ok(Player { label, entrant, command, is_own_file: false });
    }
    let path = std::path::absolute(file).map_err(|error| error.to_string())?.display().to_string();
    let is_python = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("py"));
    let command = match run {
        Some(words) => words.iter().map(|word| word.replace("{}", &path)).collect(),
        None if is_python => vec![PYTHON.into(), path],
        None => vec![path],
    };
    let is_own_file = run.is_none() && !is_python;
    Ok(Player { label, entrant: Entrant::Program(name(file)), command, is_own_file })
}

fn words(command: &str) -> Result<Vec<String>, String> {
    // There a backslash parts folders, and escapes nothing.
    let command = if cfg!(windows) { &command.replace('\\', "/") } else { command };
    shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
        format!("`{}` is empty, or has a quote that is not closed", text::excerpt(command))
    })
}

/// What a replay calls the program in this file.
fn name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let plain = |it: char| if it.is_alphanumeric() || "_-.'".contains(it) { it } else { ' ' };
    let stem = String::from_iter(stem.chars().map(plain).take(Name::MAX_LENGTH));
    stem.parse::<Name>().map_or_else(|_| "Program".into(), |name| name.as_str().into())
}
