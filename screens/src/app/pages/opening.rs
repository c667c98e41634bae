//! A replay on its way from the server, or a match that a link leads to, which may be over by now.

use std::sync::Arc;

use tiltyard_protocol::client::AboutMatch;
use tiltyard_protocol::{ErrorCode, MatchId};

use super::prelude::*;
use super::viewer::Viewer;
use crate::app::Effect;
use crate::playback::Playback;

pub(in crate::app) struct Opening {
    id: MatchId,
    live: bool,
    state: Loading<()>,
}

impl Opening {
    pub(in crate::app) fn new(id: MatchId, context: &mut Context) -> Self {
        context.effects.push(Effect::FetchReplay(id));
        Self { live: false, ..Self::live(id) }
    }

    /// The match's snapshot opens a page in its place.
    pub(in crate::app) fn live(id: MatchId) -> Self {
        Self { id, live: true, state: Loading::Waiting(String::new()) }
    }
}

impl Keyed for Opening {
    type Action = ();

    fn keys(&mut self, _: &Context) -> Vec<Binding<()>> {
        back("back", ()).into()
    }

    fn act(&mut self, (): (), _: &mut Context) -> Go {
        Go::Back
    }
}

impl Page for Opening {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn place(&self, _: &Context) -> Option<Destination> {
        self.live.then_some(Destination::Watch(self.id))
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            _ if !self.live => return None,
            ServerMessage::Welcome(_) => {
                context.send(ClientMessage::Watch(AboutMatch { match_id: self.id }))
            }
            ServerMessage::Error(error) if error.code == ErrorCode::NoSuchMatch => {
                *self = Self::new(self.id, context)
            }
            ServerMessage::Error(error) => self.state = Loading::Failed(error.message.clone()),
            ServerMessage::Snapshot(_) => {
                // In a frame, this is what is left if the player puts the match away.
                self.state = Loading::Failed("That match has been saved for later.".into());
                return None;
            }
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn fetched_replay(
        &mut self,
        id: MatchId,
        result: &Result<Arc<Playback>, String>,
        context: &mut Context,
    ) -> Option<Go> {
        (id == self.id).then(|| match result.clone() {
            Ok(playback) => Go::Become(Box::new(Viewer::new(playback, context))),
            Err(cause) => {
                self.state = Loading::Failed(cause);
                Go::Stay
            }
        })
    }

    fn draw(&mut self, _: &Context, area: Rect, buffer: &mut Buffer) {
        let title = if self.live { "Match" } else { "Replay" };
        let inside = padded_panel(buffer, paint::centred(area, 60, 5), title);
        paint::prose(buffer, inside, self.state.excuse());
    }
}
