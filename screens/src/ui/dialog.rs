//! A question that must be answered before anything else is done.

use super::context::Context;
use super::keys::Key;
use super::look::prelude::*;
use super::page::{Go, Keys, Layer, Offer, Page, offer};

pub(crate) struct Dialog {
    title: &'static str,
    text: String,
    answers: Vec<Offer>,
}

impl Dialog {
    /// An answer that would stay closes the dialog. To keep it open, give `Go::Front`.
    pub(crate) fn ask(
        title: &'static str,
        text: impl Into<String>,
        answers: impl IntoIterator<Item = Offer>,
    ) -> Go {
        Go::open(Self { title, text: text.into(), answers: answers.into_iter().collect() })
    }

    /// A question with one answer, on `y`.
    pub(crate) fn confirm<G: Into<Go>>(
        title: &'static str,
        text: impl Into<String>,
        label: &'static str,
        action: impl Fn(&mut Context) -> G + Send + Sync + 'static,
    ) -> Go {
        Self::ask(title, text, [offer('y', label, action)])
    }

    fn way_out(&self) -> &'static str {
        if self.answers.iter().any(|row| row.hinted) { "Stay" } else { "Play on" }
    }
}

impl Page for Dialog {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        for answer in self.answers.clone() {
            keys.row(answer, |_, action, context| match action(context) {
                Go::Stay => Go::Back,
                go => go,
            });
        }
        keys.on('n', self.way_out(), |_, _| Go::Back).unhinted();
        keys.way_out(self.way_out(), |_, _| Go::Back);
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let way_out = offer(Key::Esc, self.way_out(), |_| ());
        let rows: Vec<_> = self.answers.iter().filter(|row| row.hinted).chain([&way_out]).collect();
        let width = rows.iter().map(|row| row.label.len() as u16 + 13).fold(56, u16::max);
        let frame = paint::centred(area, width, rows.len() as u16 + 6);
        let inside = paint::padded_panel(buffer, frame, self.title);
        paint::prose(buffer, inside, [Line::raw(&self.text)]);
        for (y, row) in (4..).zip(rows) {
            let caption = format!("{:<6} ", row.caption(&context.look.keymap));
            let line =
                Line::from(vec![Span::styled(caption, palette::KEY), Span::raw(&*row.label)]);
            paint::put(buffer, inside, 2, y, line);
        }
    }
}
