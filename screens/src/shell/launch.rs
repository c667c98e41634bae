//! What the screens are started with, and the pages that they open on.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::tz::TimeZone;
use tiltyard_protocol::{Address, Name};

use crate::pages::hall::{Home, Preset};
use crate::pages::records::Archive;
use crate::play::{Opening, Playback, Viewer};
use crate::session::{Credentials, Device, Navigation};
use crate::ui::page::AnyPage;
use crate::ui::prelude::*;

pub struct Launch {
    pub start: Start,
    pub look: Look,
    pub address: Address,
    pub way: Way,
    pub zone: TimeZone,
    pub muted: BTreeSet<String>,
}

pub enum Start {
    Hall {
        name: Option<Name>,
        destination: Destination,
        preset: Option<Preset>,
    },
    /// A match or a replay alone, for a part of a page that has its own controls.
    Framed(Destination),
    Archive,
    Viewer(Arc<Playback>),
}

impl Launch {
    pub(super) fn open(self) -> (Vec<Box<dyn AnyPage>>, Context) {
        let device = Device::new(self.way, self.zone, matches!(self.start, Start::Framed(_)));
        let mut context = Context::new(self.look, device, self.address);
        context.chat.load_muted(self.muted);
        let mut pages: Vec<Box<dyn AnyPage>> = Vec::new();
        let (name, destination) = match self.start {
            Start::Archive => return (vec![Box::new(Archive::new("", &mut context))], context),
            Start::Viewer(replay) => {
                return (vec![Box::new(Viewer::new(replay, &context))], context);
            }
            Start::Framed(Destination::Replay(id)) => {
                return (vec![Box::new(Opening::new(id, &mut context))], context);
            }
            Start::Framed(live @ Destination::Watch(_)) => (None, live),
            Start::Framed(_) => {
                context.outbox.push(Effect::Quit(Ok(())));
                return (pages, context);
            }
            Start::Hall { name, destination, preset } => {
                pages.push(Box::new(Home::new(preset)));
                (name, destination)
            }
        };
        let only_looks = matches!(destination, Destination::Watch(_) | Destination::Replay(_));
        match destination {
            Destination::Watch(id) => pages.push(Box::new(Opening::live(id))),
            Destination::Replay(id) => pages.push(Box::new(Opening::new(id, &mut context))),
            after_sign_in => context.navigation = Navigation::to(after_sign_in),
        }
        context.credentials = Credentials::new(name, only_looks);
        context.connection.dial(&mut context.outbox);
        (pages, context)
    }
}
