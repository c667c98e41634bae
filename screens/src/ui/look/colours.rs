//! How many colours a terminal has, and the nearest of them to any other.

use ratatui_core::style::Color;

pub(crate) type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colours {
    /// Only bold, dim, underline and reverse reach the terminal.
    None,
    #[default]
    Sixteen,
    /// The 256 of xterm.
    Indexed,
    /// Eight bits each of red, green and blue.
    True,
}

impl Colours {
    /// By the values of `TERM` and `COLORTERM`. SSH seldom passes the second on.
    pub fn of_terminal(kind: &str, colorterm: Option<&str>) -> Self {
        const TRUE: [&str; 7] =
            ["direct", "truecolor", "kitty", "ghostty", "alacritty", "wezterm", "foot"];
        if matches!(colorterm, Some("truecolor" | "24bit"))
            || kind.split('-').any(|part| TRUE.contains(&part))
        {
            Self::True
        } else if kind.contains("256") {
            Self::Indexed
        } else {
            Self::Sixteen
        }
    }

    pub(crate) fn nearest(self, colour @ [red, green, blue]: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Sixteen => by_hue(colour),
            Self::Indexed => Color::Indexed(index(colour)),
            Self::True => Color::Rgb(red, green, blue),
        }
    }
}

/// From 0 to 255.
pub(crate) fn brightness(colour: Rgb) -> i32 {
    let [red, green, blue] = colour.map(i32::from);
    (3 * red + 6 * green + blue) / 10
}

/// The first sixteen are whatever a theme makes them, so only the cube and the greys are tried.
fn index(colour: Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let below = colour.map(|part| (part.saturating_sub(55) / 40).min(4));
    let corners = (0..8).map(|corner| {
        let steps = [0, 1, 2].map(|axis| below[axis] + (corner >> axis & 1));
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2], steps.map(|step| LEVELS[usize::from(step)]))
    });
    let grey = ((brightness(colour) - 3) / 10).clamp(0, 23) as u8;
    // A wrong hue shows more than a wrong brightness: by plain distance, sand turns pink.
    let distance = |other: Rgb| {
        let [red, green, blue] =
            [0, 1, 2].map(|axis| i32::from(colour[axis]) - i32::from(other[axis]));
        (brightness(colour) - brightness(other)).pow(2)
            + (red - green).pow(2)
            + (green - blue).pow(2)
    };
    let candidates = corners.chain([(232 + grey, [8 + 10 * grey; 3])]);
    candidates.min_by_key(|(_, other)| distance(*other)).map_or(16, |(index, _)| index)
}

/// Themes disagree on the sixteen colours' values, but not on their names.
fn by_hue(colour: Rgb) -> Color {
    use Color::*;
    let [red, green, blue] = colour.map(i32::from);
    let (most, light) = (red.max(green).max(blue), brightness(colour));
    let spread = most - red.min(green).min(blue);
    if spread < 48 {
        return [(50, Black), (120, DarkGray), (200, Gray)]
            .into_iter()
            .find_map(|(below, grey)| (light < below).then_some(grey))
            .unwrap_or(White);
    }
    let degrees = match most {
        _ if most == red => 60 * (green - blue) / spread,
        _ if most == green => 120 + 60 * (blue - red) / spread,
        _ => 240 + 60 * (red - green) / spread,
    };
    let (dark, bright, bright_from) = match degrees {
        -25..18 => (Red, LightRed, 105),
        18..70 => (Yellow, LightYellow, 195),
        70..170 => (Green, LightGreen, 170),
        170..205 => (Cyan, LightCyan, 170),
        205..255 => (Blue, LightBlue, 105),
        _ => (Magenta, LightMagenta, 150),
    };
    if light < bright_from { dark } else { bright }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_more_colours_than_it_claims() {
        for (kind, colorterm, colours) in [
            ("xterm", None, Colours::Sixteen),
            ("linux", Some("yes"), Colours::Sixteen),
            ("tmux-256color", None, Colours::Indexed),
            ("xterm-256color", Some("truecolor"), Colours::True),
            ("xterm-kitty", None, Colours::True),
        ] {
            assert_eq!(Colours::of_terminal(kind, colorterm), colours, "{kind}");
        }
    }

    #[test]
    fn a_colour_becomes_the_nearest_that_there_is() {
        for (colour, index, named) in [
            ([0, 0, 0], 16, Color::Black),
            ([255, 255, 255], 231, Color::White),
            ([128, 128, 130], 244, Color::Gray),
            ([0xaf, 0x97, 0x7e], 137, Color::Yellow),
            ([95, 135, 215], 68, Color::LightBlue),
            ([170, 10, 10], 124, Color::Red),
        ] {
            assert_eq!(Colours::Indexed.nearest(colour), Color::Indexed(index));
            assert_eq!(Colours::Sixteen.nearest(colour), named);
        }
    }
}
