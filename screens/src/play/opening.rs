//! A replay on its way from the server, or a match that a link leads to, which may be over by now.

use std::sync::Arc;

use tiltyard_protocol::ErrorCode;

use super::playback::Playback;
use super::viewer::Viewer;
use crate::ui::prelude::*;

pub(crate) struct Opening {
    id: MatchId,
    live: bool,
    state: Loading<()>,
}

impl Opening {
    pub(crate) fn new(id: MatchId, context: &mut Context) -> Self {
        context.outbox.push(Effect::FetchReplay(id));
        Self { live: false, ..Self::live(id) }
    }

    /// The match's snapshot opens a page in its place.
    pub(crate) fn live(id: MatchId) -> Self {
        Self { id, live: true, state: Loading::Waiting }
    }

    /// `None` if the replay is another's.
    pub(crate) fn take(
        &mut self,
        id: MatchId,
        result: &Result<Arc<Playback>, String>,
        context: &Context,
    ) -> Option<Go> {
        (id == self.id).then(|| match result.clone() {
            Ok(playback) => Go::open(Viewer::new(playback, context)).in_place(),
            Err(cause) => {
                self.state = Loading::Failed(cause);
                Go::Stay
            }
        })
    }
}

impl Page for Opening {
    fn keys(&mut self, keys: &mut Keys<Self>, _: &Context) {
        keys.back();
    }

    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            _ if !self.live => return None,
            ServerMessage::Welcome(_) => context.watch(self.id),
            ServerMessage::Error(error) if error.code == ErrorCode::NoSuchMatch => {
                *self = Self::new(self.id, context)
            }
            ServerMessage::Error(error) => self.state = Loading::Failed(error.message.clone()),
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let title = if self.live { "Match" } else { "Replay" };
        let inside = paint::padded_panel(buffer, paint::centred(area, 60, 5), title);
        paint::prose(buffer, inside, self.state.placeholder());
    }
}
