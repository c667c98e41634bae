//! The door for a browser: a page's script, on a WebSocket.

mod page;
mod runs;
mod wire;

use jiff::tz::{Offset, TimeZone};
use tiltyard_screens::{Launch, Look, Start, Way};
use tiltyard_web::VERSION;
use tokio::net::TcpStream;
use tokio::time::timeout;

use self::page::Page;
use self::wire::Why;
use crate::frontend::Size;
use crate::gateway::Gateway;
use crate::metered::metered;
use crate::visit::{Ending, Visit};

/// `stream` is past its handshake, and `unread` is what came in behind that.
pub async fn serve(hall: impl Gateway, stream: TcpStream, unread: Vec<u8>) {
    let work = async {
        let mut page = Page::new(stream, unread).await;
        let farewell = visit(hall.clone(), &mut page).await.err();
        page.close(farewell).await;
    };
    metered(work, |busy| hall.charge(busy)).await;
}

/// After `Ok`, the page connects again.
async fn visit(hall: impl Gateway, page: &mut Page) -> Result<(), (Why, String)> {
    let Ok(Some(open)) = timeout(hall.timeouts().hello, page.opening()).await else {
        return Ok(());
    };
    let open = open.ok().filter(|open| open.version == *VERSION);
    let open = open.ok_or((Why::Outdated, "This page is out of date. Load it again.".into()))?;
    let _screen = hall.admit(open.framed).map_err(|cause| (Why::Refused, cause))?;
    let offset = Offset::from_seconds(open.offset_minutes.saturating_mul(60));
    let destination = open.place.parse().unwrap_or_default();
    let launch = Launch {
        start: match open.framed {
            true => Start::Framed(destination),
            false => Start::Hall { name: None, destination, preset: None },
        },
        look: Look::default(),
        address: open.home.parse().unwrap_or_else(|_| hall.address()),
        way: Way::Browser,
        zone: offset.map_or(TimeZone::UTC, TimeZone::fixed),
        muted: Default::default(),
    };
    let visit = Visit::new(hall, launch, None, open.identities);
    match visit.run(page, Size::new(open.columns, open.rows)).await {
        Ending::Replaced(cause) => Err((Why::Replaced, cause)),
        Ending::TurnedOut(cause) => Err((Why::Refused, cause)),
        Ending::Quit | Ending::ServerStops | Ending::Gone => Ok(()),
    }
}
