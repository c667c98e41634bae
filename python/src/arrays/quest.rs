//! The quest: the hero, the duel that it is in, and a row for each offer.

use tiltyard_games::Seen;
use tiltyard_games::arena::champions::BOONS;
use tiltyard_games::quest::{FOES, VOWS};
use tiltyard_protocol::Seat;
use tiltyard_protocol::quest::{Command, Entity, Event, Offer, Phase, Status, StopKind};

use super::actions::Arrays;
use super::features::{Features, share};
use super::feint::{MOVES, mark, observe_duel};

const STOPS: [StopKind; 8] = {
    use StopKind::*;
    [Monster, Fierce, Boss, Ghost, Trader, Healer, Gambler, Chest]
};
/// The offers that are neither boons nor vows.
const DEALS: [&str; 14] = [
    "leave", "again", "fight", "bread", "cheese", "coins", "draught", "even", "knives", "oil",
    "pact", "poultice", "sixes", "tonic",
];
/// In an offer's row: whether there is one, is rare, its price, and its way's steps, toll and `onward`.
const FIGURES: usize = 6;

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    const OFFERS: usize = 12;

    fn commands() -> Vec<Command> {
        MOVES.map(Command::play).into()
    }

    fn place(&self, _: Seat, choice: &Command, commands: &[Command]) -> Option<usize> {
        let offers = self.status.offers.iter().map(|offer| &offer.command);
        commands.iter().chain(offers).position(|command| command == choice)
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        let (status, duelists) = (&self.status, self.entities.iter().filter_map(Entity::duelist));
        let sheet = |seat| duelists.clone().find(|it| it.seat == seat)?.sheet.as_deref();
        let foe_id = sheet(seat.other()).and_then(|sheet| sheet.foe.as_deref());
        let foe = FOES.iter().find(|foe| Some(foe.id) == foe_id);
        let tell =
            foe.and_then(|it| it.tells.iter().position(|it| Some(*it) == status.tell.as_deref()));
        let has_boon = |id| sheet(seat).is_some_and(|it| it.boons.iter().any(|boon| boon.id == id));
        out.one_of("phase", status.phase, [Phase::Route, Phase::Battle, Phase::Offer]);
        out.one_of("floor", status.floor, [1, 2, 3]);
        out.share("light", status.light, 80);
        out.share("coins", status.coins, 200);
        out.put("boons", BOONS.each_ref().map(|boon| f32::from(has_boon(boon.id))));
        out.one_of("monster", foe_id, FOES.each_ref().map(|foe| Some(foe.id)));
        out.one_of("tell", tell, [0, 1, 2].map(Some));
        mark(out.zeros("told", MOVES.len()), status.told.last().copied(), 1.0);
        out.put("is_wild", [f32::from(status.wild)]);
        out.share("turn", status.history.len() as u32, 20);
        observe_duel(duelists.clone(), &status.history, seat, out);
        let width = FIGURES + STOPS.len() + ids().count();
        for (row, offer) in
            out.zeros("offers", Self::OFFERS * width).chunks_mut(width).zip(&status.offers)
        {
            observe_offer(self, offer, row);
        }
    }

    /// A whole run scores about this much.
    fn progress(&self) -> f32 {
        share(self.status.score, 1500).min(1.0)
    }
}

fn ids() -> impl Iterator<Item = &'static str> {
    DEALS.into_iter().chain(VOWS.iter().map(|vow| vow.id)).chain(BOONS.iter().map(|boon| boon.id))
}

fn observe_offer(sight: &Sight, offer: &Offer, row: &mut [f32]) {
    let way =
        offer.way.as_ref().map_or([0; 3], |way| [way.path.len() as i32, way.toll, way.onward]);
    let [steps, toll, onward] = way.map(|figure| share(figure, 50));
    let price = share(offer.price.unwrap_or(0), 100);
    row[..FIGURES].copy_from_slice(&[1.0, offer.rare.into(), price, steps, toll, onward]);
    let place = match &offer.command {
        Command::Go { to } => {
            let stop = sight.entities.iter().filter_map(Entity::stop).find(|stop| stop.id == *to);
            stop.and_then(|stop| STOPS.iter().position(|&kind| kind == stop.kind))
        }
        Command::Take { offer } => {
            ids().position(|id| id == offer).map(|place| STOPS.len() + place)
        }
        _ => None,
    };
    if let Some(place) = place {
        row[FIGURES + place] = 1.0;
    }
}
