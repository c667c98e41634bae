//! A look at a player's village, before a raid on it.

use tiltyard_protocol::village::Village;

use super::blueprint::Blueprint;
use super::plan::draw_plan;
use super::start;
use crate::ui::prelude::*;

pub(super) fn village_of(owner: &str, context: &mut Context) -> Query<Village> {
    Query::new(format!("/api/v1/villages/{}", escape(owner)), context)
}

pub(super) struct Scouting(pub(super) Query<Village>);

impl Page for Scouting {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        if let Some(owner) = self.0.ready().map(|village| village.listing.owner.clone()) {
            keys.on(Key::Enter, "raid it", move |_, context| start::raid(Some(&owner), context));
        }
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        vec![&mut self.0]
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = match area.width >= 146 && area.height >= 40 {
            true => paint::centred(area, 146, 40),
            false => paint::centred(area, 74, 22),
        };
        let Some(Village { listing, plan, designs, .. }) = self.0.ready() else {
            return paint::prose(buffer, paint::centred(area, 60, 3), self.0.placeholder());
        };
        let blueprint = Blueprint::new(plan, designs);
        let title = format!("{}, by {}", blueprint.plan.name, paint::fit(&listing.owner, 24));
        let inside = paint::panel(buffer, Rect { height: area.height - 2, ..area }, title);
        draw_plan(&blueprint, &[], &context.look, inside, buffer);
        let line = context
            .look
            .key_line(Key::Enter, " begins the raid. Once you have a hero, leaving is a loss.");
        paint::put_centred(buffer, area, i32::from(area.height) - 1, line);
    }
}
