//! What one whole key's bytes mean to the screens.

use terminput::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::shell::Event;
use crate::ui::keys::{Arrow, Key};

pub(super) fn decode(bytes: &[u8]) -> Vec<Event> {
    // Terminput panics on some mouse reports.
    if matches!(bytes, [_, b'[', b'<' | b'M', ..] | [_, b'[', .., b'M']) {
        return Vec::from_iter(click(bytes));
    }
    match terminput::Event::parse_from(bytes) {
        Ok(Some(terminput::Event::Key(key))) => events(key, unshifted(bytes)),
        Ok(Some(terminput::Event::FocusLost)) => vec![Event::FocusLost],
        _ => Vec::new(),
    }
}

/// A press of the left button, `CSI < 0 ; column ; row M`.
fn click(bytes: &[u8]) -> Option<Event> {
    let (x, y) =
        str::from_utf8(bytes).ok()?.strip_prefix("\x1b[<0;")?.strip_suffix('M')?.split_once(';')?;
    let from_zero = |number: &str| number.parse::<u16>().ok()?.checked_sub(1);
    Some(Event::ClickAt(from_zero(x)?, from_zero(y)?))
}

/// The key itself in a kitty report, `CSI key:shifted:latin;… u`, which terminput does not keep.
/// On a layout of another script, that is the Latin key in the same place.
fn unshifted(bytes: &[u8]) -> Option<char> {
    let report = str::from_utf8(bytes).ok()?.strip_prefix("\x1b[")?.strip_suffix('u')?;
    let codes = report.split(';').next()?.split(':').step_by(2);
    codes.filter_map(|code| char::from_u32(code.parse().ok()?)).find(char::is_ascii)
}

fn events(KeyEvent { code, modifiers, kind, .. }: KeyEvent, unshifted: Option<char>) -> Vec<Event> {
    let released = kind == KeyEventKind::Release;
    // AltGr arrives as Control and Alt together, and types an ordinary character.
    let control = modifiers.contains(KeyModifiers::CTRL) && !modifiers.contains(KeyModifiers::ALT);
    let key = match code {
        KeyCode::Char(typed) => match unshifted.unwrap_or(typed) {
            // Shift may have changed since the press, which went by either name.
            key if released => return [typed, key].map(|key| Event::Release(key.into())).into(),
            'c' | 'C' if control => return vec![Event::Interrupt],
            'z' | 'Z' if control => return vec![Event::Suspend],
            'h' if control => Key::Backspace,
            'j' if control => Key::Enter,
            'u' if control => Key::ClearLine,
            _ if control || modifiers.contains(KeyModifiers::SUPER) => return Vec::new(),
            key if key != typed => return vec![Event::PressTyping { key, typed }],
            key if modifiers.contains(KeyModifiers::SHIFT) => key.to_ascii_uppercase().into(),
            key => key.into(),
        },
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Enter => Key::Enter,
        KeyCode::Up => Arrow::Up.into(),
        KeyCode::Down => Arrow::Down.into(),
        KeyCode::Left => Arrow::Left.into(),
        KeyCode::Right => Arrow::Right.into(),
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab if !modifiers.contains(KeyModifiers::SHIFT) => Key::Tab,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        _ => return Vec::new(),
    };
    vec![if released { Event::Release(key) } else { Event::Press(key) }]
}
