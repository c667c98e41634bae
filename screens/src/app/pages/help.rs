//! Every key of the page behind, and how to play there.

use super::prelude::*;
use crate::app::page::AnyPage;

pub(in crate::app) struct Help {
    /// Each label, with the captions of all its keys.
    keys: Vec<(String, String)>,
    guide: &'static [&'static str],
    /// Over a match: whether that is paused.
    pauses: Option<bool>,
}

impl Help {
    pub(in crate::app) fn new(page: &mut dyn AnyPage, context: &Context) -> Self {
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
        if context.way != Way::Browser {
            keys.push(("leave at once".into(), "Ctrl-C".into()));
        }
        Self { keys, guide: page.guide(), pauses: page.steers().then(|| page.pauses(context)) }
    }
}

impl Keyed for Help {
    type Action = ();

    fn keys(&mut self, _: &Context) -> Vec<Binding<()>> {
        [Binding::new('?', "back", ()), Binding::new(Key::Enter, "back", ())]
            .map(Binding::unhinted)
            .into_iter()
            .chain(back("back", ()))
            .collect()
    }

    fn act(&mut self, (): (), _: &mut Context) -> Go {
        Go::Back
    }
}

impl Page for Help {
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
        let guide = paint::panel(
            buffer,
            Rect { x: area.right() - guide_width, width: guide_width, ..area },
            "Help",
        );
        paint::prose(buffer, guide, self.guide.iter().copied().map(Line::raw));
    }
}
