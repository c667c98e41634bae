use std::time::Duration;

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::style::Color;
use tiltyard_games::Dice;

use super::changes::changes;
use super::{Keyboard, ansi};
use crate::shell::Event;
use crate::ui::look::{paint, palette};

fn words(events: Vec<Event>) -> String {
    let word = |event| match event {
        Event::Press(key) => key.to_string(),
        Event::PressTyping { key, typed } => format!("{key}={typed}"),
        Event::Release(key) => format!("-{key}"),
        Event::Paste(text) => format!("<{text}>"),
        Event::Interrupt => "Ctrl-C".into(),
        Event::Suspend => "Ctrl-Z".into(),
        _ => "other".into(),
    };
    events.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

/// The keys in these reads, and in the silence after them.
fn keys<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut keyboard = Keyboard::default();
    let mut events: Vec<_> =
        reads.into_iter().flat_map(|bytes| keyboard.read(bytes, Duration::ZERO)).collect();
    while let Some(deadline) = keyboard.deadline() {
        events.extend(keyboard.expire(deadline));
    }
    words(events)
}

#[test]
fn a_key_is_the_same_wherever_its_reads_end() {
    for (bytes, meaning) in [
        ("\x1b[A\x1bOB", "↑ ↓"),
        ("\x1b\x1b[A\x1b\x1bOD\x1b[1;3C", "↑ ← →"),
        ("\x1b[H\x1bOH\x1b[1~\x1b[F\x1bOF\x1b[4~", "Home Home Home End End End"),
        ("\x1b", "Esc"),
        ("\x1b\x1b\x1b", "Esc Esc Esc"),
        ("é孫😀\r\n\x7f\x08\x15\x1a", "é 孫 😀 Enter Backspace Backspace Ctrl-U Ctrl-Z"),
        (
            "a\r\nb\r\0c\r\rd\n\ne\r\n\r\n",
            "a Enter b Enter c Enter Enter d Enter Enter e Enter Enter",
        ),
        ("\x1b[3~\x1b\x1b[5~\x1b[15;2~\x1b[[A\x1b[2$\x1b[a\x1bO2P\x1b[Zx", "Delete x"),
        ("\x1b[<0;00m\x1b[32;0;0M\x1b[M aa\x1b[?62;4c\x1b[?1;2$y\x1b[0nx", "x"),
        ("\x1b[1;\x03\x1b[1\x1b[B", "Ctrl-C ↓"),
        ("\x1b[200~q\x1b[20y\r\x1b\x1b[201~x", "<q\x1b[20y\r\x1b> x"),
        ("\x1b[200~never ended", "<never ended>"),
    ] {
        for size in 1..=bytes.len() {
            assert_eq!(keys(bytes.as_bytes().chunks(size)), meaning, "{bytes:?} by {size}");
        }
    }
}

#[test]
fn what_follows_esc_in_the_same_read_never_acts_behind_a_closed_line() {
    for (bytes, meaning) in [
        (&b"\x1ba\x1b\x7f\x1b\x03"[..], "a Backspace Ctrl-C"),
        (b"\x1b\r", "Esc"),
        (b"\x1b\r\n", "Esc"),
        (b"\x1b]11;rgb:0/0/0\x07\x1bP>|xterm\x1b\\x", "x"),
        (b"\xe9a\xff\x80b", "a b"),
    ] {
        assert_eq!(keys([bytes]), meaning);
    }
    assert_eq!(keys([&b"\x1b"[..], b"\r"]), "Esc Enter");
}

#[test]
fn the_late_end_of_an_arrow_is_not_typed() {
    let mut keyboard = Keyboard::default();
    keyboard.read(b"\x1b", Duration::ZERO);
    let late = keyboard.deadline().unwrap();
    assert_eq!(words(keyboard.expire(late)), "Esc");
    assert_eq!(words(keyboard.read(b"[A[A", late)), "↑ [ A");
}

#[test]
fn a_kitty_report_names_the_key_under_shift_and_under_another_script() {
    for (report, meaning) in [
        ("1089::99;5", "Ctrl-C"),
        ("1089:1057:99;70", "Ctrl-C"),
        ("1103::122;5", "Ctrl-Z"),
        ("1094::119", "w=ц"),
        ("1094::119;1:3", "-ц -w"),
        ("52:36;2", "4=$"),
        ("52:36;2:3", "-$ -4"),
        ("52;2", "4"),
        ("97;2", "A"),
        // Dvorak's j is where QWERTY has c.
        ("106::99;5", "Enter"),
        ("57403", "4"),
        ("57441;2", ""),
    ] {
        assert_eq!(keys([format!("\x1b[{report}u").as_bytes()]), meaning, "{report}");
    }
}

#[test]
fn no_bytes_panic_the_keyboard_or_leave_it_deaf() {
    let pieces: Vec<_> =
        b"\x1b[ \x1b[ \x1b O [ < ? ; : 0 1 32 200~ 201~ 99999999999 M m u ~ A ] \\ \xe5 \x80 \r"
            .split(|&byte| byte == b' ')
            .collect();
    let mut dice = Dice::new(1.into(), 0);
    for _ in 0..20_000 {
        let mut keyboard = Keyboard::default();
        for _ in 0..12 {
            keyboard.read(dice.pick(&pieces).unwrap(), Duration::ZERO);
        }
        keyboard.expire(Duration::ZERO);
        assert_eq!(words(keyboard.read(b"x", Duration::ZERO)), "x");
    }
}

#[test]
fn an_endless_paste_or_sequence_is_read_to_its_end_and_not_kept() {
    let digits = "1".repeat(100_000);
    assert_eq!(keys([format!("\x1b[{digits}ux").as_bytes()]), "x");
    let pasted = keys([format!("\x1b[200~{digits}\x1b[201~x").as_bytes()]);
    assert_eq!(pasted, format!("<{}> x", &digits[..=crate::PASTE_BYTES]));
}

#[test]
fn only_the_part_of_a_style_that_changes_is_written() {
    let (orange, blank) = (Color::Rgb(250, 130, 0), Buffer::empty(Rect::new(0, 0, 5, 1)));
    let mut next = blank.clone();
    next[(0, 0)].set_char('a').set_fg(orange).set_bg(Color::Indexed(17));
    next[(1, 0)].set_bg(Color::DarkGray);
    next[(2, 0)].set_char('b').set_fg(orange);
    next[(3, 0)].set_char('c').set_style(palette::BAD.bold());
    let mut text = String::new();
    ansi::write(changes(&blank, &next), &mut text);
    let expected = "^1;1H^38;2;250;130;0;48;5;17ma^100m ^49mb^0;1;31mc^0m";
    assert_eq!(text.replace("\x1b[", "^"), expected);
}

#[test]
fn text_spoils_only_its_own_cells_however_wide_it_is_drawn() {
    let row = |text: &str| {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 20, 1));
        let area = buffer.area;
        paint::put(&mut buffer, area, 0, 0, "|..................|");
        paint::put(&mut buffer, area, 2, 0, text);
        buffer
    };
    let rows = ["", "রাধারাণী", "ரொம்ப", "👩\u{200d}🚀❤\u{fe0f}", "孫悟空", "plain", ""].map(row);
    for drawn_width in 0..5 {
        let (mut shown, mut terminal) = (&Buffer::empty(rows[0].area), [' '; 30]);
        for next in &rows {
            for run in changes(shown, next) {
                let (mut cursor, mut last) = (0, None);
                for (x, _, cell) in run {
                    if last.replace(x).map(|last| last + 1) != Some(x) {
                        cursor = usize::from(x);
                    }
                    let plain = cell.symbol().parse().ok().filter(char::is_ascii);
                    let width = plain.map_or(drawn_width, |_| 1);
                    terminal[cursor..cursor + width].fill(plain.unwrap_or('#'));
                    cursor += width;
                }
            }
            for (cell, &drawn) in next.content.iter().zip(&terminal) {
                let own = cell.symbol() == " " || !cell.symbol().is_ascii();
                assert!(if own { " #" } else { cell.symbol() }.contains(drawn), "{terminal:?}");
            }
            assert!(changes(next, next).is_empty());
            shown = next;
        }
    }
}
