//! The real client in a pseudo-terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Context;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::*;

pub(super) const CLIENT: &str = env!("CARGO_BIN_EXE_test-client");

pub(super) struct Client {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    /// The screen, and every byte that drew it.
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

impl Client {
    pub(super) fn start(
        config: &Path,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Result<Self> {
        Self::run(CLIENT, config, arguments, variables)
    }

    pub(super) fn run(
        program: &str,
        config: &Path,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Result<Self> {
        let pty = native_pty_system().openpty(PtySize::default())?;
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(config);
        command.env_remove("NO_COLOR");
        command.env_remove("COLORTERM");
        command.env_remove("SSH_TTY");
        command.env("LC_ALL", "C.UTF-8");
        command.env("TERM", "xterm");
        command.env("XDG_CONFIG_HOME", config);
        command.env("XDG_DATA_HOME", config);
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command)?;
        let output = Arc::new(Mutex::new((
            vt100::Parser::new(24.try_into()?, 80.try_into()?, 0),
            Vec::new(),
        )));
        let (mut reader, shared) = (pty.master.try_clone_reader()?, output.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let (screen, all) = &mut *shared.lock().unwrap();
                screen.process(&bytes[..count]);
                all.extend(&bytes[..count]);
            }
        });
        Ok(Self { keyboard: pty.master.take_writer()?, master: pty.master, child, output })
    }

    /// In the hall, under this name.
    pub(super) async fn named(server: &Server, name: &str) -> Result<Self> {
        let client = Self::start(
            server.folder(),
            &["--server", &server.address.to_string(), "--name", name],
            &[],
        )?;
        client.sees("Join by code").await?;
        Ok(client)
    }

    pub(super) fn press(&mut self, keys: &str) -> Result<()> {
        Ok(self.keyboard.write_all(keys.as_bytes())?)
    }

    pub(super) async fn press_for(&mut self, keys: &str, text: &str) -> Result<String> {
        self.press(keys)?;
        self.sees(text).await
    }

    pub(super) async fn resign_for(&mut self, text: &str) -> Result<String> {
        self.press_for("q", "Leave the match?").await?;
        self.press_for("y", text).await
    }

    pub(super) fn screen(&self) -> String {
        self.output.lock().unwrap().0.screen().contents()
    }

    pub(super) fn cell(&self, row: u16, column: u16) -> String {
        self.output.lock().unwrap().0.screen().cell(row, column).unwrap().contents().to_owned()
    }

    pub(super) fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().1).into_owned()
    }

    pub(super) async fn sees(&self, text: &str) -> Result<String> {
        let seen =
            eventually(text, async || Some(self.screen()).filter(|screen| screen.contains(text)))
                .await;
        seen.with_context(|| format!("the screen was:\n{}", self.screen()))
    }

    /// For what does not show on the screen, and may come after it.
    pub(super) async fn writes(&self, text: &str) -> Result<()> {
        eventually(&format!("{text:?}"), async || self.bytes().contains(text).then_some(())).await
    }

    pub(super) async fn loses(&self, text: &str) -> Result<()> {
        let gone = eventually(text, async || (!self.screen().contains(text)).then_some(())).await;
        gone.with_context(|| format!("it stayed on the screen:\n{}", self.screen()))
    }

    pub(super) fn resize(&self, cols: u16, rows: u16) -> Result<()> {
        self.output.lock().unwrap().0.screen_mut().set_size(rows.try_into()?, cols.try_into()?);
        self.master.resize(PtySize { rows, cols, ..PtySize::default() })
    }

    /// The process that leads the job in front, which under a shell is the client.
    pub(super) fn job(&self) -> u32 {
        self.master.process_group_leader().unwrap().unsigned_abs()
    }

    pub(super) fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits for the exit, checks that the terminal was given back, and gives the exit code.
    pub(super) async fn exit(&mut self) -> Result<u32> {
        let status = eventually("the client to exit", async || self.child.try_wait().ok()?).await?;
        self.has_given_the_terminal_back().await?;
        Ok(status.exit_code())
    }

    pub(super) async fn has_given_the_terminal_back(&self) -> Result<()> {
        let restored = async || {
            let (parser, _) = &*self.output.lock().unwrap();
            let screen = parser.screen();
            (!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste())
                .then_some(())
        };
        eventually("the screen to be restored", restored).await?;
        let cooked =
            async || format!("{:?}", self.master.get_termios()).contains("ICANON").then_some(());
        eventually("the terminal to stop being raw", cooked).await
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = tiltyard_tests::signal(self.pid(), rustix::process::Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

/// The word that follows `marker` on a screen.
pub(super) fn word_after(screen: &str, marker: &str) -> String {
    screen.split_once(marker).unwrap().1.split_whitespace().next().unwrap().to_owned()
}
