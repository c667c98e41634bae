//! Takes the rest of a line whose form has closed under it, so that none of it runs as keys.

use crate::ui::prelude::*;

pub(super) struct Interrupted(Field);

impl Interrupted {
    /// `None` if the line was finished.
    pub(super) fn of(field: &Field) -> Option<Self> {
        (!field.is_entered).then(|| Self(field.clone()))
    }
}

impl Page for Interrupted {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        // A new password is typed twice, so Enter is not the end of it.
        keys.listed((!self.0.secret).then(|| offer(Key::Enter, "go on", |_| Go::Back)));
        keys.cancel("go on");
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        // What is typed here is thrown away, so the line can never fill up.
        self.0.clear();
        Some(&mut self.0)
    }

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        Span::styled(" The form closed as you typed, and nothing was sent.", palette::GOLD.bold())
            .into()
    }

    fn draw(&mut self, _: &Context, _: Rect, _: &mut Buffer) {}
}
