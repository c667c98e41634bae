//! What the screens are started with, and the pages that they open on.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::tz::TimeZone;
use tiltyard_protocol::{Address, Name, Tick};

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
    Hall { name: Option<Name>, destination: Destination, preset: Option<Preset> },
    Archive,
    Viewer { playback: Arc<Playback>, paused_at: Option<Tick> },
}

impl Launch {
    pub(super) fn open(self) -> (Vec<Box<dyn AnyPage>>, Context) {
        let device = Device::new(self.way, self.zone);
        let mut context = Context::new(self.look, device, self.address);
        context.chat.load_muted(self.muted);
        let (name, destination, preset) = match self.start {
            Start::Archive => return (vec![Box::new(Archive::new("", &mut context))], context),
            Start::Viewer { playback, paused_at } => {
                let mut viewer = Viewer::new(playback, &context);
                if let Some(tick) = paused_at {
                    viewer.seek(tick, true, &context);
                }
                return (vec![Box::new(viewer)], context);
            }
            Start::Hall { name, destination, preset } => (name, destination, preset),
        };
        let mut pages: Vec<Box<dyn AnyPage>> = vec![Box::new(Home::new(preset))];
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
