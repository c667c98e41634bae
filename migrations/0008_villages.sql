-- `village` is the published text, and is null while there is none. The record outlasts it, and
-- has only each raider's first raid of a day.
CREATE TABLE villages (
    player_id TEXT PRIMARY KEY,
    draft TEXT,
    village TEXT,
    name TEXT,
    published_at INTEGER,
    raid_count INTEGER NOT NULL DEFAULT 0,
    stars_lost INTEGER NOT NULL DEFAULT 0,
    new_raids INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX villages_in_order ON villages (published_at) WHERE village NOT NULL;

-- `counted_on` is the day, for the one raid of a pair that counts on it.
CREATE TABLE raids (
    defender_id TEXT NOT NULL,
    ended_at INTEGER NOT NULL,
    attacker_id TEXT NOT NULL,
    stars INTEGER NOT NULL,
    counted_on TEXT,
    PRIMARY KEY (defender_id, ended_at)
) STRICT, WITHOUT ROWID;
CREATE INDEX raids_by_attacker ON raids (attacker_id, counted_on, defender_id);

-- Each player's best at each built-in village.
CREATE TABLE conquests (
    player_id TEXT NOT NULL,
    level INTEGER NOT NULL,
    stars INTEGER NOT NULL,
    seconds INTEGER,
    PRIMARY KEY (player_id, level)
) STRICT, WITHOUT ROWID;

-- A best score of the campaign has 1,000 for each star, and a level is left only with all three.
INSERT INTO conquests (player_id, level, stars)
SELECT player_id, level, min(3, max(value) / 1000 - 3 * (level - 1)) AS stars
FROM rankings, (SELECT 1 AS level UNION SELECT 2 UNION SELECT 3)
WHERE game = 'siege' AND mode = 'campaign'
GROUP BY player_id, level HAVING stars > 0;
