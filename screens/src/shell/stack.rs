//! The open pages, one in front of another.

use std::any::Any;

use bytes::Bytes;

use super::interrupted::Interrupted;
use super::routes;
use crate::pages::hall::ChatLine;
use crate::ui::page::AnyPage;
use crate::ui::prelude::*;

#[derive(Default)]
pub(super) struct Stack {
    /// The last is in front. Going back from the first ends the program.
    pages: Vec<Box<dyn AnyPage>>,
    /// A page has opened or closed during this event.
    has_changed: bool,
    /// The event is none of the player's doing, so it may come in the middle of a word.
    is_unasked: bool,
    /// What takes the keys once the event is over, in place of a line whose page it has closed.
    open_line: Option<Box<dyn AnyPage>>,
}

pub(super) fn cast<P: Page>(page: &mut dyn AnyPage) -> Option<&mut P> {
    (page as &mut dyn Any).downcast_mut()
}

impl Stack {
    pub(super) fn new(pages: Vec<Box<dyn AnyPage>>) -> Self {
        Self { pages, ..Self::default() }
    }

    pub(super) fn all(&mut self) -> &mut [Box<dyn AnyPage>] {
        &mut self.pages
    }

    pub(super) fn is_on_first(&self) -> bool {
        self.pages.len() == 1
    }

    pub(super) fn has<P: Page>(&self) -> bool {
        self.pages.iter().any(|page| (&**page as &dyn Any).is::<P>())
    }

    pub(super) fn find<P: Page>(&mut self) -> Option<&mut P> {
        self.pages.iter_mut().rev().find_map(|page| cast(&mut **page))
    }

    fn first_visible(&self) -> usize {
        self.pages.iter().rposition(|page| page.layer() == Layer::Full).unwrap_or(0)
    }

    /// The front page, after those that show through it.
    pub(super) fn visible(&self) -> &[Box<dyn AnyPage>] {
        &self.pages[self.first_visible()..]
    }

    pub(super) fn begin_event(&mut self, is_by_player: bool) {
        (self.is_unasked, self.has_changed) = (!is_by_player, false);
    }

    pub(super) fn end_event(&mut self, context: &mut Context) {
        if self.has_changed && !self.is_unasked {
            context.notices.dismiss_old_news();
        }
        if self.has_changed
            && self.is_on_first()
            && let Some(back) = context.navigation.set_way_back(None)
        {
            self.follow(0, Go::To(Route::Place(back)), context);
        }
        self.pages.extend(self.open_line.take());
    }

    pub(super) fn on_front(
        &mut self,
        context: &mut Context,
        action: impl FnOnce(&mut dyn AnyPage, &mut Context) -> Go,
    ) {
        if let Some(page) = self.pages.last_mut() {
            let go = action(&mut **page, context);
            self.follow(self.pages.len() - 1, go, context);
        }
    }

    /// Offers something to each page from the front, and says whether one took it.
    pub(super) fn deliver(
        &mut self,
        context: &mut Context,
        mut take: impl FnMut(&mut dyn AnyPage, &mut Context) -> Option<Go>,
    ) -> bool {
        let mut pages = self.pages.iter_mut().enumerate().rev();
        let taken = pages.find_map(|(index, page)| Some((index, take(&mut **page, context)?)));
        taken.map(|(index, go)| self.follow(index, go, context)).is_some()
    }

    /// Goes where the page at `index` asks to. The pages in front of it close.
    pub(super) fn follow(&mut self, index: usize, go: Go, context: &mut Context) {
        let (kept, opened) = match go {
            Go::Stay => return,
            Go::To(route) => return self.follow(index, routes::open(route, context), context),
            Go::Back if index == 0 => return self.follow(index, Go::Quit, context),
            Go::Quit => return self.follow(index, routes::quit(false, context), context),
            Go::Exit => return routes::exit(context),
            Go::Front => (index + 1, None),
            Go::Open(page) => (index + 1, Some(page)),
            Go::Become(page) => (index, Some(page)),
            Go::Replace(page) => (1, Some(page)),
            Go::Home => (1, None),
            Go::Back => (index, None),
        };
        // A page that closes by itself may cut a line short. Chat keeps its line, and any other
        // field swallows the rest of the typing.
        if self.is_unasked && self.open_line.is_none() {
            self.open_line =
                self.pages.last_mut().and_then(|page| match cast::<ChatLine>(&mut **page) {
                    Some(chat) => Some(Box::new(chat.clone()) as Box<dyn AnyPage>),
                    None => Some(Box::new(Interrupted::of(page.field()?)?)),
                });
        }
        self.pages.truncate(kept);
        self.pages.extend(opened);
        self.has_changed = true;
    }

    /// Lets the pages catch up after an event, and says whether what they show may have changed.
    pub(super) fn pass_time(&mut self, context: &mut Context) -> bool {
        let audience = self.pages.iter().find_map(|page| page.audience());
        context.chat.set_place(audience.unwrap_or_default(), self.first_visible() == 0);
        self.pages.last_mut().into_iter().for_each(|page| page.pass_time(context));
        for (depth, page) in self.pages.iter_mut().rev().enumerate() {
            page.set_covered(depth > 0, context);
        }
        self.has_changed || !self.visible().iter().all(|page| page.is_as_drawn(context))
    }

    /// Asks again for whatever is in sight and stale, and says when more will be.
    pub(super) fn refresh(&mut self, context: &mut Context) -> Option<Duration> {
        if context.connection.lost().is_some() {
            return None;
        }
        let (first, now) = (self.first_visible(), context.now);
        let mut queries: Vec<_> =
            self.pages[first..].iter_mut().flat_map(|it| it.queries()).collect();
        queries.iter_mut().filter(|it| it.stale_at() <= now).for_each(|it| it.refresh(context));
        queries.iter().map(|query| query.stale_at()).min()
    }

    /// Gives what has been fetched to the pages that asked for it.
    pub(super) fn answer(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        context: &mut Context,
    ) {
        self.deliver(context, |page, context| {
            let mut is_taken = false;
            for query in page.queries() {
                is_taken |= query.take(path, result, context.now);
            }
            // A page that stays leaves the answer to those behind, which may have asked for it too.
            match is_taken.then(|| page.fetched(context))? {
                Go::Stay => None,
                go => Some(go),
            }
        });
    }

    pub(super) fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let first = self.first_visible();
        for page in &mut self.pages[first..] {
            if page.layer() == Layer::Over {
                buffer.content.iter_mut().for_each(Target::clear);
            }
            page.draw(context, area, buffer);
        }
    }
}
