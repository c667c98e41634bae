//! Deletes a player: the account, what they have played, and their name wherever it was written.

use tiltyard_protocol::Name;

use super::actions::{MAKER, MODERATOR};
use super::reports;
use crate::accounts::aliases::Aliases;
use crate::accounts::players::PlayerRow;
use crate::accounts::{sign_ins, tombstones};
use crate::archive::erasure;
use crate::db::{Db, Result, query};
use crate::features::HOOKS;
use crate::matches::unfinished;

/// The first few replays lose the name at once, and [`erasure::erase`] sees to any others.
pub(super) async fn delete(db: &mut Db, row: &PlayerRow) -> Result<()> {
    let PlayerRow { player, .. } = row;
    let (id, filed_as) =
        (player.id.to_string(), Aliases::load(&mut *db).await?.key_of(&player.name));
    let names = Vec::from_iter(player.former_names.iter().chain([&player.name]).cloned());
    for name in &names {
        tombstones::leave(db, player.id, name).await?;
    }
    forget_words(db, row, &names).await?;
    reports::forget(db, row, &names).await?;
    sign_ins::end(db, player.id, None, "").await?;
    erasure::forget_play(db, HOOKS, &id).await?;
    unfinished::forget(db, player.id).await?;
    let delete = query(
        "DELETE FROM mutes WHERE player_id = ?1;
         DELETE FROM players WHERE id = ?1;
         INSERT INTO deletions VALUES (?1, ?2)",
    );
    delete.bind(&id).bind(&filed_as).execute(&mut *db).await?;
    tombstones::tidy(db).await?;
    erasure::revise_some(db, HOOKS, &id, &filed_as).await
}

/// Takes the player's names and address off the record of actions, and out of their tournaments' names.
async fn forget_words(db: &mut Db, row: &PlayerRow, names: &[String]) -> Result<()> {
    for word in names.iter().chain(&row.address) {
        let update = query(
            "UPDATE actions SET subject = ?3, detail = NULL,
                 reason = CASE WHEN instr(lower(reason), lower(?2)) = 0 THEN reason END
             WHERE player_id = ?1;
             UPDATE actions SET actor = substr(actor, 1, length(actor) - length(?2)) || ?3
             WHERE actor IN (?5 || ' ' || ?2, ?6 || ' ' || ?2);
             UPDATE actions SET detail = NULL
             WHERE verb IN ('remove', 'schedule', 'cancel') AND at >= ?4 AND instr(lower(detail), lower(?2)) > 0;
             UPDATE tournaments SET name = 'Tournament'
             WHERE maker_id = ?1 AND instr(lower(name), lower(?2)) > 0",
        );
        let update = update.bind(row.player.id).bind(word).bind(Name::DELETED);
        let update = update.bind(row.created_at.as_microsecond()).bind(MODERATOR).bind(MAKER);
        update.execute(&mut *db).await?;
    }
    Ok(())
}
