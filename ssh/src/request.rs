//! What an SSH client has asked for, by the time that it asks for a shell or gives a command.

use russh::server::Msg;
use russh::{Channel, ChannelMsg};
use tiltyard_protocol::Destination;
use tiltyard_screens::{Colours, Look, ansi};

/// A larger window gets a screen of this size.
const LARGEST: (u32, u32) = (200, 60);

/// Columns and rows.
pub(crate) type Size = (u16, u16);

#[derive(Default)]
pub(crate) struct Request {
    /// Its kind, and its size.
    terminal: Option<(String, Size)>,
    locales: [Option<String>; 3],
    no_colour: bool,
    colorterm: Option<String>,
    /// It is only ever read as words.
    command: String,
}

impl Request {
    pub(crate) async fn read(channel: &mut Channel<Msg>) -> Option<Self> {
        let mut request = Self::default();
        loop {
            match channel.wait().await? {
                ChannelMsg::RequestPty { term, col_width, row_height, .. } => {
                    request.terminal = Some((term, size(col_width, row_height)))
                }
                ChannelMsg::SetEnv { variable_name: name, variable_value: value, .. }
                    if !value.trim().is_empty() =>
                {
                    request.no_colour |= name == "NO_COLOR";
                    if let Some(place) = ansi::LOCALES.iter().position(|known| *known == name) {
                        request.locales[place] = Some(value);
                    } else if name == "COLORTERM" {
                        request.colorterm = Some(value);
                    }
                }
                ChannelMsg::Exec { command, .. } => {
                    return Some(Self {
                        command: String::from_utf8_lossy(&command).into(),
                        ..request
                    });
                }
                ChannelMsg::RequestShell { .. } => return Some(request),
                _ => {}
            }
        }
    }

    pub(crate) fn destination(&self) -> Result<Destination, String> {
        self.command.parse().map_err(|cause| format!("This is a game hall, with no shell. {cause}"))
    }

    pub(crate) fn size(&self) -> Result<Size, String> {
        let none = "Tiltyard needs a terminal. Add -t to your ssh command.";
        let (kind, size) = self.terminal.as_ref().ok_or(none)?;
        ansi::check_terminal(kind).map_err(|cause| format!("Tiltyard cannot start: {cause}."))?;
        Ok(*size)
    }

    pub(crate) fn look(&self) -> Look {
        let locale = self.locales.iter().flatten().next();
        let ascii = !ansi::has_unicode(locale.map(String::as_str));
        let colours = match &self.terminal {
            Some((kind, _)) if !self.no_colour => {
                Colours::of_terminal(kind, self.colorterm.as_deref())
            }
            _ => Colours::None,
        };
        Look { ascii, colours, ..Look::default() }
    }
}

/// A client that does not know its size gives 0.
pub(crate) fn size(columns: u32, rows: u32) -> Size {
    if columns == 0 || rows == 0 {
        return (80, 24);
    }
    (columns.min(LARGEST.0) as u16, rows.min(LARGEST.1) as u16)
}
