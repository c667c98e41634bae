//! Someone's challenge, laid over whatever page was open.

use tiltyard_protocol::client::{Decline, Join};
use tiltyard_protocol::server::Challenged;

use crate::play::summary;
use crate::ui::prelude::*;

pub(crate) struct ChallengeQuestion(pub(crate) Challenged);

impl ChallengeQuestion {
    fn close(&self, context: &mut Context) -> String {
        context.waits.take_challenges(|challenge| challenge.code == self.0.code);
        self.0.code.clone()
    }

    fn accept(&mut self, unrated: bool, context: &mut Context) -> Go {
        let code = self.close(context);
        context.join(Join { code, unrated });
        Go::Back
    }

    fn decline(&mut self, context: &mut Context) -> Go {
        let code = self.close(context);
        context.send(ClientMessage::Decline(Decline { code }));
        Go::Back
    }

    /// Each says whether it is not to be rated.
    fn acceptances(&self) -> impl Iterator<Item = Binding<bool>> {
        let unrated =
            self.0.challenge.rated.then(|| Binding::new('u', "Accept, but not rated", true));
        [Binding::new('y', "Accept", false)].into_iter().chain(unrated)
    }
}

impl Page for ChallengeQuestion {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        for row in self.acceptances() {
            keys.row(row, Self::accept);
        }
        keys.on('n', "Decline", Self::decline).unhinted();
        keys.way_out("Decline", Self::decline);
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some(format!("{} challenges you", self.0.from))
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        if !matches!(message, ServerMessage::ChallengeWithdrawn(gone) if gone.code == self.0.code) {
            return None;
        }
        context.waits.hold_challenges(context.now);
        context.tell(format!("{}'s challenge is off.", self.0.from));
        Some(Go::Back)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Challenged { from, game, mode, challenge, options, .. } = &self.0;
        let title = format!("{from} challenges you");
        let inside = paint::padded_panel(buffer, paint::centred(area, 66, 9), title);
        let rated = if challenge.rated { ", rated" } else { "" };
        let unusual = if options.is_empty() { "" } else { ", with options of their own" };
        let terms = format!("{}{rated}{unusual}", summary::title(game, mode));
        let mut lines = vec![Line::styled(terms, palette::GOLD.bold())];
        lines.extend([summary::record(challenge).into(), Line::default()]);
        lines.extend(self.acceptances().map(|row| context.look.row_line(&row, "  ")));
        lines.push(context.look.key_line(Key::Esc, "  Decline"));
        paint::prose(buffer, inside, lines);
    }
}
