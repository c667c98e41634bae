-- A sanction holds until its time, which for one with no end is the largest there is.
ALTER TABLE players ADD COLUMN banned_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN ban_reason TEXT;
ALTER TABLE players ADD COLUMN muted_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN mute_reason TEXT;
ALTER TABLE players ADD COLUMN moderator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN program INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN online INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN seen_at INTEGER;
ALTER TABLE players ADD COLUMN address TEXT;
CREATE INDEX players_online ON players (online) WHERE online;

ALTER TABLE tokens ADD COLUMN way TEXT NOT NULL DEFAULT 'client';
ALTER TABLE tokens ADD COLUMN used_at INTEGER;
ALTER TABLE tokens ADD COLUMN address TEXT;
ALTER TABLE ssh_keys ADD COLUMN address TEXT;
CREATE VIEW sign_ins (player_id, id, way, used_at, address) AS
SELECT player_id, lower(hex(substr(hash, 1, 8))), way, ifnull(used_at, issued_at), address FROM tokens
UNION ALL SELECT player_id, fingerprint, 'ssh_key', used_at, address FROM ssh_keys;

-- What hosts and moderators did. A running server carries out those that are pending.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    verb TEXT NOT NULL,
    player_id TEXT,
    subject TEXT NOT NULL,
    detail TEXT,
    reason TEXT,
    pending INTEGER NOT NULL
) STRICT;
CREATE INDEX actions_pending ON actions (id) WHERE pending;

ALTER TABLE server ADD COLUMN draining INTEGER NOT NULL DEFAULT 0;

-- No new name may be made from these. A hold outlasts the player whose ban made it.
CREATE TABLE address_holds (
    address TEXT NOT NULL,
    player_id TEXT NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (address, player_id)
) STRICT, WITHOUT ROWID;

-- Every name that a renamed player has had. All their replays are filed under the first.
CREATE TABLE aliases (
    name_key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    look TEXT NOT NULL,
    lower_look TEXT NOT NULL,
    player_id TEXT NOT NULL,
    filed_as TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- `filed_as` is null once the last of the player's replays has gone.
CREATE TABLE deletions (
    player_id TEXT PRIMARY KEY,
    filed_as TEXT UNIQUE
) STRICT, WITHOUT ROWID;

-- The results of removed replays, which a term's checkpoints from `since` on still count.
CREATE TABLE corrections (
    term TEXT NOT NULL,
    since INTEGER NOT NULL,
    tally BLOB NOT NULL,
    UNIQUE (term, since)
) STRICT;

-- `opponents` is a JSON list of the first few who were met in a played match.
ALTER TABLE ratings ADD COLUMN played INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN opponents TEXT NOT NULL DEFAULT '[]';
ALTER TABLE ratings ADD COLUMN easy_points REAL NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN rated_at INTEGER NOT NULL DEFAULT 0;
UPDATE ratings SET rated_at = reached_at FROM rankings
WHERE (rankings.player_id, rankings.game, rankings.mode, board)
    = (ratings.player_id, ratings.game, ratings.mode, 'rating');

ALTER TABLE rankings ADD COLUMN program INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rankings ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0;
UPDATE rankings SET provisional = 1 WHERE board = 'rating';
DROP INDEX rankings_in_order;
CREATE INDEX rankings_in_order
ON rankings (game, mode, board, program, provisional, value DESC, reached_at);
