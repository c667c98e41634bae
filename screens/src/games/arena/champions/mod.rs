//! What champions add to the shared pages: ghosts to fight, news of one's own, and a profile's card.

mod card;
mod ghosts;

use tiltyard_protocol::http::PlayerPage;

use self::ghosts::{Ghosts, fight};
use crate::games::unseen::News;
use crate::games::{Hooks, Suggestion};
use crate::ui::prelude::*;

pub(super) struct ChampionHooks;

impl Hooks for ChampionHooks {
    /// Of the usual ways, the one for two seats is against the bot.
    fn ways(&self, mut usual: Vec<Offer>) -> Vec<Offer> {
        let bot = usual.pop().map(|way| Binding { label: "Play the bot".into(), ..way });
        let others = offer(Key::Enter, "Fight a ghost", |it| Go::open(Ghosts::new(false, it)));
        [others, own_ghost()].into_iter().chain(bot).collect()
    }

    fn news(&self, context: &Context) -> Option<Suggestion> {
        let count = Ghosts::unseen(context);
        let text = format!("Your ghost has had {}. See how it did.", paint::count(count, "fight"));
        (count > 0).then(|| Suggestion::new("your ghost's fights", text, open_own))
    }

    fn stand_in(&self, absent: &str) -> Option<Offer> {
        Some(fight(Key::Enter, "Fight their ghost, which plays as they do", absent))
    }

    fn on_profile(&self, page: &PlayerPage, context: &Context) -> Option<Offer> {
        let champion = page.champion.as_ref()?;
        match context.account.player()?.id == page.id {
            true => Some(own_ghost()),
            false => (!champion.withheld).then(|| fight('f', "Fight this ghost", &page.name)),
        }
    }

    fn profile(&self, page: &PlayerPage, context: &Context, width: u16) -> Vec<Line<'static>> {
        let Some(champion) = &page.champion else { return Vec::new() };
        let key = self.on_profile(page, context).map(|row| context.look.row_line(&row, " "));
        let story = key.into_iter().chain(card::story(champion));
        card::rows(&champion.card, story, &context.look, width)
    }

    fn receive(&self, message: &ServerMessage, context: &mut Context) {
        Ghosts::hear(message, context);
    }
}

fn own_ghost() -> Offer {
    offer('o', "Your ghost", open_own)
}

pub(crate) fn open_own(context: &mut Context) -> Go {
    Go::open(Ghosts::new(true, context))
}
