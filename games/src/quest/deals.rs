//! What comes of taking an offer.

use tiltyard_protocol::quest::{Command, Event, EventKind};

use super::meetings::{Effect, Gain};
use super::run::{Run, Stage, gains};
use crate::game::Moment;

impl Run {
    pub(super) fn take(&mut self, command: &Command, moment: &mut Moment<Event>) {
        let Self { hero, stage: Stage::Meeting(meeting), .. } = self else { return };
        let Some(place) = meeting.deals.iter().position(|it| it.offer.command == *command) else {
            return;
        };
        let (deal, name) = (meeting.deals.remove(place), hero.sheet.name.clone());
        let stays = meeting.is_shop && deal.offer.price.is_some();
        let mut took = hero.gain(EventKind::Took, -deal.offer.price.unwrap_or(0), 0);
        let line = format!("{name} takes {}", deal.offer.title);
        let lost =
            |event| (Event { kind: EventKind::Lost, ..event }, format!("{name} loses the throw"));
        match deal.effect {
            Effect::Leave | Effect::Locked => {}
            Effect::LookAgain { are_rare } => return self.offer_boons(are_rare, moment),
            Effect::FightGhost => return self.begin_fight(moment),
            Effect::Vow(vow) => {
                hero.vow = Some(vow);
                hero.coins = hero.coins * vow.terms.percent_coins / 100;
                moment.say(took, format!("{name} takes the {}", vow.title));
                self.light_torch();
                if vow.terms.has_heirloom {
                    return self.offer_boons(true, moment);
                }
            }
            Effect::Boon(boon) => {
                hero.take(boon);
                moment.say(took, line);
            }
            Effect::Gain(Gain { coins, health, vigour, light }) => {
                (hero.vigour, hero.light) = (hero.vigour + vigour, hero.light + light);
                let gained = hero.gain(EventKind::Took, coins, health);
                (took.coins, took.health) = (took.coins + gained.coins, gained.health);
                moment.say(took, line + &gains(gained));
            }
            Effect::Bet { odds, coins } if moment.dice.chance(odds) => {
                let won = hero.gain(EventKind::Took, coins, 0);
                moment.say(won, format!("{name} wins the throw{}", gains(won)));
            }
            Effect::Bet { .. } => {
                let (event, line) = lost(took);
                moment.say(event, line);
            }
            Effect::Dare { odds, .. } if moment.dice.chance(odds) => {
                moment.say(took, format!("{name} wins the throw"));
                return self.offer_boons(true, moment);
            }
            Effect::Dare { health, .. } => {
                let (event, line) = lost(hero.gain(EventKind::Lost, 0, -health));
                moment.say(event, format!("{line}, and {health} health"));
            }
            Effect::Pact { vigour } => {
                hero.vigour -= vigour;
                moment.say(hero.gain(EventKind::Took, 0, 0), format!("{name} gives blood"));
                return self.offer_boons(false, moment);
            }
        }
        if stays { self.since = moment.now } else { self.move_on(moment) }
    }
}
