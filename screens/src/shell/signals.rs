//! The window's title and the bell, which call a player who is looking elsewhere.

use tiltyard_protocol::text;

use crate::ui::context::Context;
use crate::ui::page::AnyPage;

const LONGEST_TITLE: usize = 100;

/// The title, the bell and the mouse, as a terminal takes them.
pub(crate) struct Signals {
    /// `None` if no page has one, or the player wants none.
    pub(crate) title: Option<String>,
    /// The bell rings when this changes.
    pub(crate) bells: u32,
    pub(crate) mouse: bool,
}

impl Signals {
    pub(super) fn of(pages: &mut [Box<dyn AnyPage>], context: &Context) -> Self {
        let title = pages.iter_mut().rev().find_map(|page| page.title(context));
        let title = title.filter(|_| context.account.alerts().title).map(|it| it + " · Tiltyard");
        let title = title.map(|title| match text::shorten(&title, LONGEST_TITLE) {
            title if context.look.ascii => {
                title.replace('·', "-").replace(|sign: char| !sign.is_ascii(), "?")
            }
            title => title,
        });
        Self {
            title,
            bells: context.notices.bells(),
            mouse: pages.last().is_some_and(|page| page.wants_mouse()),
        }
    }
}
