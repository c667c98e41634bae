//! Every key of the page behind, and how to play there.

use crate::ui::page::{AnyPage, HELP};
use crate::ui::prelude::*;

pub(super) struct Help {
    /// Each label, with the captions of all its keys.
    keys: Vec<(String, String)>,
    guide: &'static [&'static str],
    /// Over a match: whether that is paused.
    pauses: Option<bool>,
}

impl Help {
    pub(super) fn new(page: &mut dyn AnyPage, context: &Context) -> Self {
        let mut keys: Vec<(String, String)> = Vec::new();
        for row in page.bindings(context) {
            let caption = row.caption(&context.look.keymap);
            match keys.last_mut() {
                Some((label, captions)) if *label == row.label => {
                    *captions += &format!(" {caption}")
                }
                _ => keys.push((row.label.into_owned(), caption)),
            }
        }
        keys.push(("leave at once".into(), "Ctrl-C".into()));
        Self { keys, guide: page.guide(), pauses: page.steers().then(|| page.pauses()) }
    }
}

impl Page for Help {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.listed([HELP, Key::Enter].map(|key| offer(key, "back", |_| Go::Back)));
        keys.back();
    }

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        match self.pauses {
            Some(true) => " The match is paused.".into(),
            Some(false) => Line::styled(" Play goes on behind this page!", palette::BAD.bold()),
            None => Line::default(),
        }
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 96, 23);
        let guide_width = if self.guide.is_empty() { 0 } else { 54 };
        let keys = paint::panel(buffer, Rect { width: area.width - guide_width, ..area }, "Keys");
        for (y, (label, caption)) in (0..).zip(&self.keys) {
            let caption = Span::styled(format!("{caption:<6} "), palette::KEY);
            paint::put(buffer, keys, 0, y, vec![caption, Span::raw(label)]);
        }
        let right = Rect { x: area.right() - guide_width, width: guide_width, ..area };
        let guide = paint::panel(buffer, right, "Help");
        paint::prose(buffer, guide, self.guide.iter().copied().map(Line::raw));
    }
}
