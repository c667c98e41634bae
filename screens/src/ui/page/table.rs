//! A page's key table. Each row has its keys, its label, and what it does.

use std::borrow::Cow;
use std::sync::Arc;

use super::{CHAT, Go, Page, Route};
use crate::ui::context::Context;
use crate::ui::keys::{Binding, Key};

type Action<P> = Box<dyn FnOnce(&mut P, &mut Context) -> Go>;

/// A row that needs nothing of the page that shows it, so that anyone can make one.
pub(crate) type Offer = Binding<Arc<dyn Fn(&mut Context) -> Go + Send + Sync>>;

/// An action that returns nothing stays on the page, here and in `Keys`.
pub(crate) fn offer<G: Into<Go>>(
    key: impl Into<Key>,
    label: impl Into<Cow<'static, str>>,
    action: impl Fn(&mut Context) -> G + Send + Sync + 'static,
) -> Offer {
    Binding::new(key, label, Arc::new(move |context| action(context).into()))
}

pub(crate) fn challenge_offer(opponent: Option<&str>, mode: &str) -> Offer {
    let (opponent, mode) = (opponent.map(str::to_owned), mode.to_owned());
    offer('g', "challenge", move |_| {
        Go::To(Route::Challenge { opponent: opponent.clone(), mode: mode.clone() })
    })
}

pub(crate) struct Keys<P>(Vec<Binding<Action<P>>>);

impl<P: Page> Keys<P> {
    pub(super) fn of(page: &mut P, context: &Context) -> Vec<Binding<Action<P>>> {
        let mut keys = Self(Vec::new());
        page.keys(&mut keys, context);
        keys.0
    }

    pub(crate) fn on<G: Into<Go>>(
        &mut self,
        key: impl Into<Key>,
        label: impl Into<Cow<'static, str>>,
        action: impl FnOnce(&mut P, &mut Context) -> G + 'static,
    ) -> &mut Self {
        let action: Action<P> = Box::new(move |page, context| action(page, context).into());
        self.0.push(Binding::new(key, label, action));
        self
    }

    /// Keeps the last row out of the hint bar.
    pub(crate) fn unhinted(&mut self) {
        self.0.last_mut().into_iter().for_each(|row| row.hinted = false);
    }

    /// A row whose keys each give `action` a value of their own.
    pub(crate) fn row<T: 'static, G: Into<Go>>(
        &mut self,
        row: Binding<T>,
        action: impl Fn(&mut P, T, &mut Context) -> G + Copy + 'static,
    ) -> &mut Self {
        self.0.push(row.map(|value| -> Action<P> {
            Box::new(move |page, context| action(page, value, context).into())
        }));
        self
    }

    pub(crate) fn offers(&mut self, offers: impl IntoIterator<Item = Offer>) {
        for offer in offers {
            self.row(offer, |_, action, context| action(context));
        }
    }

    /// Offers that the page itself shows, and so the bar does not.
    pub(crate) fn listed(&mut self, offers: impl IntoIterator<Item = Offer>) {
        self.offers(offers.into_iter().map(Binding::unhinted));
    }

    /// For someone who has a name.
    pub(crate) fn chat(&mut self, context: &Context) {
        self.offers(context.account.player().map(|_| offer(CHAT, "chat", |_| Go::To(Route::Chat))));
    }

    pub(crate) fn way_out<G: Into<Go>>(
        &mut self,
        label: &'static str,
        action: impl FnOnce(&mut P, &mut Context) -> G + Copy + 'static,
    ) {
        self.on('q', label, action).unhinted();
        self.on(Key::Esc, label, action);
    }

    pub(crate) fn back(&mut self) {
        self.way_out("back", |_, _| Go::Back);
    }

    /// The way out of a page on which `q` is typed.
    pub(crate) fn cancel(&mut self, label: &'static str) {
        self.on(Key::Esc, label, |_, _| Go::Back);
    }
}
