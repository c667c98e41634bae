DROP TABLE postings;
DROP TABLE facets;
DROP TABLE checkpoints;
DROP TABLE corrections;

-- What many sides have in common. `server/src/archive/column.rs` explains these three tables' columns.
CREATE TABLE kinds (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL, mode TEXT NOT NULL, rated TEXT NOT NULL, bots TEXT NOT NULL,
    origin TEXT NOT NULL, played TEXT NOT NULL, taken_over TEXT NOT NULL, reason TEXT NOT NULL,
    characters TEXT NOT NULL, result TEXT NOT NULL, opponent_result TEXT NOT NULL, round_result TEXT NOT NULL,
    health_floor TEXT NOT NULL, first_class TEXT NOT NULL, first_opponent TEXT NOT NULL,
    class TEXT NOT NULL, weapon TEXT NOT NULL, armor TEXT NOT NULL, loadout TEXT NOT NULL,
    against TEXT NOT NULL,
    UNIQUE (game, mode, rated, bots, origin, played, taken_over, reason, characters, result,
        opponent_result, round_result, health_floor, first_class, first_opponent, class, weapon, armor,
        loadout, against)
) STRICT;

-- One seat's part in one round. Its indexes are in `sides_indexes.sql`.
CREATE TABLE sides (
    ended_at INTEGER NOT NULL REFERENCES replays ON DELETE CASCADE,
    number INTEGER NOT NULL,
    round INTEGER NOT NULL,
    health INTEGER,
    kind INTEGER NOT NULL,
    player TEXT, opponent TEXT, against_loadout TEXT, map TEXT, opening TEXT,
    tournament TEXT, daily TEXT, turns TEXT,
    PRIMARY KEY (ended_at, number)
) STRICT, WITHOUT ROWID;

-- The sides up to `server.totalled_until`, summed in several ways. A column that a rollup leaves out is empty.
CREATE TABLE totals (
    rollup INTEGER NOT NULL,
    day INTEGER NOT NULL,
    game TEXT NOT NULL, mode TEXT NOT NULL, rated TEXT NOT NULL, bots TEXT NOT NULL,
    first_class TEXT NOT NULL, class TEXT NOT NULL, against TEXT NOT NULL,
    origin TEXT NOT NULL, reason TEXT NOT NULL, result TEXT NOT NULL, characters TEXT NOT NULL,
    weapon TEXT NOT NULL, armor TEXT NOT NULL, loadout TEXT NOT NULL, against_loadout TEXT NOT NULL,
    map TEXT NOT NULL, opening TEXT NOT NULL, previous_move TEXT NOT NULL, move TEXT NOT NULL,
    wins INTEGER NOT NULL, losses INTEGER NOT NULL, draws INTEGER NOT NULL, matches INTEGER NOT NULL,
    PRIMARY KEY (rollup, day, game, mode, rated, bots, first_class, class, against, origin, reason, result,
        characters, weapon, armor, loadout, against_loadout, map, opening, previous_move, move)
) STRICT, WITHOUT ROWID;
ALTER TABLE server ADD COLUMN totalled_until INTEGER NOT NULL DEFAULT 0;

-- The modes that each name has played, and in further rows each level of house bot that it has beaten.
CREATE TABLE progress (
    player TEXT NOT NULL, game TEXT NOT NULL, mode TEXT NOT NULL, beaten TEXT NOT NULL,
    PRIMARY KEY (player, game, mode, beaten)
) STRICT, WITHOUT ROWID;

-- It has a row until the server has given sides to the replays that ended after `done`, and no later
-- than `last`. `first_done` and `first_last` are the same for what only those of 0.1.0 need.
ALTER TABLE archive_upgrade RENAME TO first_upgrade;
CREATE TABLE archive_upgrade (
    done INTEGER NOT NULL,
    last INTEGER NOT NULL,
    first_done INTEGER,
    first_last INTEGER
) STRICT;
INSERT INTO archive_upgrade VALUES (
    0, ifnull((SELECT max(ended_at) FROM replays), 0),
    (SELECT done FROM first_upgrade), (SELECT last FROM first_upgrade));
DROP TABLE first_upgrade;
