//! A look at a player's village, before a raid on it.

use tiltyard_protocol::village::Village;

use super::prelude::*;
use crate::blueprint::Blueprint;
use crate::bounds;
use crate::games::draw_plan;
use tiltyard_protocol::escape;

pub(super) struct Scouting(Loading<Village>);

impl Scouting {
    pub(super) fn new(owner: &str, context: &mut Context) -> Self {
        Self(Loading::start(format!("/api/v1/villages/{}", escape(owner)), context))
    }
}

impl Keyed for Scouting {
    /// The owner to raid, or none to go back.
    type Action = Option<String>;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Option<String>>> {
        let raid = self
            .0
            .ready()
            .map(|it| Binding::new(Key::Enter, "raid it", Some(it.listing.owner.clone())));
        raid.into_iter().chain(back("back", None)).collect()
    }

    fn act(&mut self, owner: Option<String>, context: &mut Context) -> Go {
        let Some(owner) = owner else { return Go::Back };
        context.raid(Some(&owner));
        Go::Stay
    }
}

impl Page for Scouting {
    fn fetched(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        _: &mut Context,
    ) -> Option<Go> {
        self.0.take(path, result).map(|()| Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 74, 22);
        let Some(Village { listing, plan, designs, .. }) = self.0.ready() else {
            return paint::prose(buffer, paint::centred(area, 60, 3), self.0.excuse());
        };
        let mut blueprint = Blueprint { plan: plan.clone(), designs: designs.clone() };
        bounds::trim_plan(&mut blueprint.plan, &mut blueprint.designs);
        let title = format!("{}, by {}", blueprint.plan.name, paint::fit(&listing.owner, 24));
        let inside = paint::panel(buffer, Rect { height: 20, ..area }, title);
        draw_plan(&blueprint, &[], &context.look, inside, buffer);
        buffer.content.iter_mut().for_each(Target::clear);
        let line = offer(context, Key::Enter, " begins the raid. Leaving it then is a loss.");
        paint::put_centred(buffer, area, 21, line);
    }
}
