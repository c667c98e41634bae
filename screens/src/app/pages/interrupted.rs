//! Takes the rest of a line whose form has closed under it, so that none of it runs as keys.

use super::prelude::*;

pub(in crate::app) struct Interrupted(Field);

impl Interrupted {
    /// `None` if the line was finished.
    pub(in crate::app) fn of(field: &Field) -> Option<Self> {
        (!field.is_entered).then(|| Self(field.clone()))
    }
}

impl Keyed for Interrupted {
    type Action = ();

    fn keys(&mut self, _: &Context) -> Vec<Binding<()>> {
        // A new password is typed twice, so Enter is not the end of it.
        let enter = (!self.0.secret).then(|| Binding::new(Key::Enter, "go on", ()).unhinted());
        enter.into_iter().chain([Binding::new(Key::Esc, "go on", ())]).collect()
    }

    fn act(&mut self, (): (), _: &mut Context) -> Go {
        Go::Back
    }
}

impl Page for Interrupted {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn field(&mut self) -> Option<&mut Field> {
        self.0.clear();
        Some(&mut self.0)
    }

    fn status(&self, _: &Context, _: u16) -> Line<'static> {
        Span::styled(" The form closed as you typed, and nothing was sent.", palette::GOLD.bold())
            .into()
    }

    fn draw(&mut self, _: &Context, _: Rect, _: &mut Buffer) {}
}
