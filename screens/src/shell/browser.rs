//! What a page offers besides its cells, for a browser to build its title, buttons and input from.

use serde::Serialize;

use super::signals;
use crate::play::Playhead;
use crate::ui::keys::Keymap;
use crate::ui::page::AnyPage;
use crate::ui::prelude::*;

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct BrowserView {
    /// For the window.
    pub title: String,
    /// The bell rings when this rises.
    pub bells: u32,
    /// Where a reload returns to, as `Destination` reads it.
    pub place: String,
    pub link: Option<Link>,
    /// Set while typed characters are text, and not keys.
    pub field: Option<TextInput>,
    /// Whether keys are held down here.
    pub steers: bool,
    /// The key table, with each action once. The way out comes last.
    pub controls: Vec<ButtonGroup>,
    /// Only in a frame, since it changes with every tick.
    pub playhead: Option<Playhead>,
}

/// The one link on the screen, or a line to share that ends in one. Its text may be wrapped over rows.
#[derive(Clone, PartialEq, Serialize)]
pub struct Link {
    pub url: String,
    /// The key that copies it. A browser lets only the page do that, as the key is pressed.
    pub copy_key: String,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct TextInput {
    /// Empty if it is secret.
    pub text: String,
    pub secret: bool,
    /// In characters.
    pub limit: usize,
}

/// One button under its label, or a group of buttons under their own names.
#[derive(Clone, PartialEq, Serialize)]
pub struct ButtonGroup {
    pub label: String,
    pub buttons: Vec<Button>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Button {
    /// As `Key::named` reads it.
    pub key: String,
    pub name: String,
}

impl BrowserView {
    pub(super) fn of(
        pages: &mut [Box<dyn AnyPage>],
        playhead: Option<Playhead>,
        context: &Context,
    ) -> Self {
        let title = signals::title(pages, context).unwrap_or("Tiltyard".into());
        let place = match context.navigation.destination() {
            Destination::Hall => pages.iter().rev().find_map(|page| page.place(context)),
            pending => Some(pending),
        };
        let Some(page) = pages.last_mut() else { return Self::default() };
        let keymap = &context.look.keymap;
        let mut controls: Vec<ButtonGroup> = Vec::new();
        for control in page.bindings_and_help(context).into_iter().map(|row| control(row, keymap)) {
            if !control.buttons.is_empty() {
                controls.retain(|alias| alias.label != control.label);
                controls.push(control);
            }
        }
        Self {
            title,
            bells: context.notices.bells(),
            place: place.unwrap_or_default().to_string(),
            link: page
                .link(context)
                .map(|url| Link { url, copy_key: keymap.bound(COPY.into()).name() }),
            field: page.field().map(|field| TextInput {
                text: if field.secret { String::new() } else { field.text().to_owned() },
                secret: field.secret,
                limit: field.limit,
            }),
            steers: page.steers(),
            playhead: playhead.filter(|_| context.device.is_framed),
            controls,
        }
    }
}

fn control(row: Binding<Key>, keymap: &Keymap) -> ButtonGroup {
    let buttons = row.keys.iter().enumerate().map_while(|(index, (key, _))| {
        let name = match row.buttons {
            Some(names) => names.get(index)?.to_string(),
            None => keymap.label(*key),
        };
        Some(Button { key: keymap.bound(*key).name(), name })
    });
    ButtonGroup { buttons: buttons.collect(), label: row.label.into_owned() }
}
