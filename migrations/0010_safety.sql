-- The hall has run with an entry code. `restore` marks an older file through its `user_version`.
ALTER TABLE server ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
UPDATE server SET private = (SELECT user_version = 1 FROM pragma_user_version);
-- Rises with each erasure, of which the files are then cleared.
ALTER TABLE server ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
-- JSON: whose tables a restart has closed, and who has a result yet to leave.
ALTER TABLE server ADD COLUMN places TEXT NOT NULL DEFAULT '{}';

-- `address` is a proxy's, and not the player's own.
ALTER TABLE players ADD COLUMN relayed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX aliases_by_player ON aliases (player_id);

-- The players that a replay names though they had no seat: the owner of a raided village.
CREATE TABLE mentions (
    ended_at INTEGER NOT NULL REFERENCES replays ON DELETE CASCADE,
    player_id TEXT NOT NULL,
    PRIMARY KEY (ended_at, player_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX mentions_by_player ON mentions (player_id);
INSERT INTO mentions
SELECT ended_at, defender FROM (
    SELECT ended_at, iif(json_valid(charter), charter ->> '$.defender', NULL) AS defender
    FROM recordings WHERE ended_at IN (
        SELECT ended_at FROM postings WHERE term = '' AND shelf IN (SELECT id FROM facets WHERE mode = 'raid')))
WHERE defender IS NOT NULL;

-- The replays that have lost a name, and how often. Their frames are made again afterwards.
CREATE TABLE revisions (
    ended_at INTEGER PRIMARY KEY REFERENCES replays ON DELETE CASCADE,
    number INTEGER NOT NULL,
    lacks_frames INTEGER NOT NULL
) STRICT;
CREATE INDEX revisions_without_frames ON revisions (ended_at) WHERE lacks_frames;

-- What the next holder of a deleted name inherits, if that is before `until`.
CREATE TABLE tombstones (
    name_hash TEXT PRIMARY KEY,
    muted_until INTEGER NOT NULL,
    last_daily TEXT,
    until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Earlier deletions left names on the record, and in raids. With a `filed_as`, the server goes on with them.
UPDATE actions SET subject = 'Deleted player', detail = NULL WHERE player_id IN (SELECT player_id FROM deletions);
UPDATE deletions SET filed_as = player_id WHERE filed_as IS NULL AND player_id IN (SELECT player_id FROM mentions);

-- By the real clock, which `ended_at` may be ahead of.
ALTER TABLE raids ADD COLUMN day TEXT NOT NULL DEFAULT '';
UPDATE raids SET day = date(ended_at / 1000000, 'unixepoch');

-- A hash, kept until the tournament ends.
ALTER TABLE tournaments ADD COLUMN maker_address TEXT;
-- The entrant has made a move in one of its matches.
ALTER TABLE entrants ADD COLUMN came INTEGER NOT NULL DEFAULT 0;
UPDATE entrants SET came = played > 0;
CREATE INDEX entrants_in_order
ON entrants (tournament_id, coalesce(place, 4), points DESC, came DESC, reached_at, player_id);
