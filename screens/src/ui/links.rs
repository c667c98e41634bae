//! Showing a link, and copying it.

use super::look::prelude::*;
use super::page::{Offer, offer};
use crate::session::Effect;

pub(crate) const COPY: char = 'c';

pub(crate) fn link_span(link: String) -> Span<'static> {
    Span::styled(link, palette::GOLD.bold())
}

/// For a link, or a line that ends in one.
pub(crate) fn copy_offer(text: String) -> Offer {
    offer(COPY, "copy the link", move |context| {
        let what = if text.contains(' ') { "line" } else { "link" };
        context.outbox.push(Effect::Copy(text.clone()));
        context.tell(format!(
            "The {what} is copied, if your terminal allows that. If not, select it."
        ));
    })
}
