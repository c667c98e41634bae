//! Routes each message of a greeted connection, and answers those that begin a match.

use tiltyard_protocol::client::{ClientMessage, Create, Queue};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId};

use super::{account, challenge, chat};
use crate::features::champions::{self, fights};
use crate::features::villages::{self, raids};
use crate::features::{daily, moderation, take_over, tournaments};
use crate::hall::{Hall, Visitor};
use crate::matches::{MatchSetup, Opening, Request, no_such_match, unfinished};
use crate::net::connection::inbound::RawCommand;
use crate::rankings::boards;
use crate::services::Services;

pub(super) fn command(hall: &Hall, visitor: &Visitor, command: RawCommand) -> Result<(), Error> {
    let RawCommand { seq, match_id, .. } = command;
    hall.request(visitor, match_id, Request::Command(command)).map_err(|mut error| {
        error.seq = seq;
        error
    })
}

pub(super) async fn answer(
    services: &Services,
    visitor: &Visitor,
    message: ClientMessage,
) -> Result<(), Error> {
    use ClientMessage::*;
    let Services { hall, limiter, store, .. } = services;
    let takes_seat =
        matches!(message, Create(_) | Join(_) | Queue(_) | Rematch(_) | Challenge(_) | Daily(_));
    if takes_seat || matches!(message, Resume(_)) {
        visitor.named()?;
        limiter.tables.take(visitor.caller.address)?;
        visitor.connection.budget().check_storage()?;
    }
    if takes_seat || matches!(message, Watch(_) | FollowHall | FollowTournament(_)) {
        visitor.connection.budget().check_snapshots()?;
    }
    match message {
        Create(request) => create(services, visitor, request).await,
        Join(join) => {
            let brought = match hall.mode_at(&join.code) {
                Some(mode) => champions::requests::brought(store, visitor.named()?, mode).await?,
                None => Default::default(),
            };
            hall.join(visitor, &join.code, join.unrated, brought)
        }
        Fill(fill) => hall.fill(visitor, fill.bot),
        Queue(request) => queue(services, visitor, &request).await,
        Watch(about) => {
            daily::requests::check_may_watch(services, visitor, about.match_id).await?;
            hall.watch(visitor, about.match_id)
        }
        Resign(resign) => hall.request(visitor, resign.match_id, Request::Resign),
        Pause => hall.request(visitor, None, Request::Pause),
        // The match may have been saved or resigned from its pause.
        Unpause => hall.request(visitor, None, Request::Unpause).or(Ok(())),
        // A repeat may find nothing to leave because the last hall has carried it out.
        Leave(leave)
            if hall.leave(visitor, leave.match_id)? && !visitor.connection.stamp().is_repeat =>
        {
            tournaments::requests::step_out(services, visitor).await
        }
        Leave(_) => Ok(()),
        Resume(about) => resume(services, visitor, about.match_id).await,
        Rematch(about) => match hall.rematch(visitor, about.match_id)? {
            Some(request) => create(services, visitor, request).await,
            None => Ok(()),
        },
        Chat(say) => chat::say(services, visitor, &say.text).await,
        ListMutes => chat::list_mutes(services, visitor).await,
        Mute(request) => chat::mute(services, visitor, request).await,
        Report(request) => moderation::report(services, visitor, request).await,
        ListReports(list) => moderation::list_reports(services, visitor, list.offset).await,
        ListPlayers(list) => moderation::list_players(services, visitor, &list.search).await,
        ListActions(list) => moderation::list_actions(services, visitor, list.offset).await,
        DismissReport(about) => moderation::dismiss_report(services, visitor, about.report).await,
        Ping => {
            visitor.connection.send(&ServerMessage::Pong);
            Ok(())
        }
        FollowHall => {
            hall.follow(visitor);
            Ok(())
        }
        SetPassword(request) => account::set_password(services, visitor, request.password).await,
        ListSignIns => account::list_sign_ins(services, visitor).await,
        EndSignIns(request) => {
            account::end_sign_ins(services, visitor, request.id.as_deref()).await
        }
        DeleteAccount(request) => account::delete(services, visitor, &request.name).await,
        SetAlerts(alerts) => account::set_alerts(services, visitor, alerts).await,
        Challenge(request) => challenge::send(services, visitor, request).await,
        Decline(request) => hall.decline(visitor, &request.code),
        Daily(request) => daily::requests::begin(services, visitor, &request.game).await,
        CreateTournament(request) => {
            tournaments::requests::create(services, visitor, request).await
        }
        FollowTournament(about) => {
            tournaments::requests::follow(services, visitor, about.tournament).await
        }
        Enter(about) => tournaments::requests::enter(services, visitor, about.tournament).await,
        StepOut => tournaments::requests::step_out(services, visitor).await,
        CancelTournament(about) => {
            moderation::cancel_tournament(services, visitor, about.tournament).await
        }
        OpenDraft => villages::requests::draft(services, visitor, None).await,
        SaveDraft(text) => villages::requests::draft(services, visitor, Some(text.village)).await,
        PublishVillage(text) => villages::requests::publish(services, visitor, &text.village).await,
        SeeRaids => Ok(raids::see_raids(store, visitor.named()?.id).await?),
        SeeGhostFights => Ok(fights::see(store, visitor.named()?.id).await?),
        SetGhost(request) => champions::requests::set_ghost(services, visitor, request).await,
        Hello(_) | Command(_) => {
            Err(Error::new(ErrorCode::BadMessage, "You have said hello already."))
        }
    }
}

async fn create(services: &Services, visitor: &Visitor, mut request: Create) -> Result<(), Error> {
    if let Some(from) = request.from {
        return take_over::begin(services, visitor, from, &request).await;
    }
    if request.game.is_empty() || request.mode.is_empty() {
        let message = "Bad message: `create` needs `game` and `mode`, or `from`.";
        return Err(Error::new(ErrorCode::BadMessage, message));
    }
    let mode = services.catalog.find(&request.game, &request.mode)?;
    if villages::requests::is_raid(mode) {
        return villages::requests::raid(services, visitor, mode, request).await;
    }
    champions::requests::fill_in(services, visitor, mode, &mut request).await?;
    let mut options = request.options.unwrap_or_default();
    // Asking for a bot asks for a seat to put it in.
    let fewest = if request.bot.is_some() { (*mode.seats().end()).min(2) } else { 1 };
    let seats = request.seats.unwrap_or(fewest.max(*mode.seats().start())).into();
    // A table must not fail once a friend has come.
    MatchSetup::check_options(mode, &options, seats)?;
    if request.bot.is_none() {
        MatchSetup::check_for_people(mode, &options)?;
    }
    // Whoever joins or watches would read them.
    if services.hall.is_muted(visitor.named()?.id) {
        mode.strip_words(&mut options);
    }
    services.hall.create(visitor, mode, options, seats, request.bot, request.seed)
}

async fn resume(services: &Services, visitor: &Visitor, id: MatchId) -> Result<(), Error> {
    let (Services { catalog, hall, store, .. }, player) = (services, visitor.named()?.id);
    let saved = unfinished::find(store, id).await?;
    let own = saved.filter(|(setup, _)| setup.solo_player() == Some(player));
    let (mut setup, ticks) = own.ok_or_else(|| no_such_match("parked", id))?;
    let budget = visitor.connection.budget();
    budget.check_own_snapshots()?;
    budget.resume(ticks)?;
    if let Some(mode) = setup.rules(catalog) {
        champions::requests::hide_withdrawn(store, mode, &mut setup).await?;
        if setup.maker() == Some(player) && hall.is_muted(player) {
            mode.strip_words(&mut setup.options);
        }
    }
    hall.play_alone(visitor, setup, Opening::Resumed)
}

async fn queue(services: &Services, visitor: &Visitor, request: &Queue) -> Result<(), Error> {
    let mode = services.catalog.find(&request.game, &request.mode)?;
    if !mode.listing().has_queue() {
        let how = if mode.is_versus() { "among friends" } else { "alone" };
        let message = format!("{mode} is played {how}, so it has no queue. Use create.");
        return Err(Error::bad_options(message));
    }
    let rating = boards::rating(&services.store, visitor.named()?.id, mode).await?;
    services.hall.queue(visitor, mode, rating, request)
}
