//! Someone's challenge, laid over whatever page was open.

use tiltyard_protocol::client::{Decline, Join};
use tiltyard_protocol::server;

use super::prelude::*;

pub(in crate::app) struct Challenged(pub(in crate::app) server::Challenged);

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Accept { unrated: bool },
    Decline,
}

impl Keyed for Challenged {
    type Action = Action;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Action>> {
        let mut rows = vec![Binding::new('y', "Accept", Action::Accept { unrated: false })];
        let unrated = Binding::new('u', "Accept, but not rated", Action::Accept { unrated: true });
        rows.extend(self.0.challenge.rated.then_some(unrated));
        rows.push(Binding::new('n', "Decline", Action::Decline).unhinted());
        rows.extend(back("Decline", Action::Decline));
        rows
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let code = self.0.code.clone();
        context.engagements.challenges.retain(|challenge| challenge.code != code);
        match action {
            Action::Accept { unrated } => context.join(Join { code, unrated }),
            Action::Decline => context.send(ClientMessage::Decline(Decline { code })),
        }
        Go::Back
    }
}

impl Page for Challenged {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn is_challenge(&self) -> bool {
        true
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some(format!("{} challenges you", self.0.from))
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        matches!(message, ServerMessage::ChallengeWithdrawn(gone) if gone.code == self.0.code).then(
            || {
                context.engagements.hold_challenges(context.now);
                context.tell(format!("{}'s challenge is off.", self.0.from));
                Go::Back
            },
        )
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let server::Challenged { from, game, mode, challenge, options, .. } = &self.0;
        let inside =
            padded_panel(buffer, paint::centred(area, 66, 9), format!("{from} challenges you"));
        let rated = if challenge.rated { ", rated" } else { "" };
        let unusual = if options.is_empty() { "" } else { ", with options of their own" };
        let mut lines = vec![
            Line::styled(
                format!("{}{rated}{unusual}", summary::title(game, mode)),
                palette::GOLD.bold(),
            ),
            summary::record(challenge).into(),
            Line::default(),
        ];
        let answers = self.keys(context).into_iter().filter(|row| row.hinted);
        lines.extend(answers.filter_map(|row| {
            Some(offer(context, row.keys.first()?.0, format!("  {}", row.label)))
        }));
        paint::prose(buffer, inside, lines);
    }
}
