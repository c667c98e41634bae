-- As 0010_safety.sql, which explains it.

ALTER TABLE server
    ADD COLUMN private boolean NOT NULL DEFAULT false,
    ADD COLUMN erasures bigint NOT NULL DEFAULT 0,
    ADD COLUMN places text COLLATE "C" NOT NULL DEFAULT '{}';

ALTER TABLE players ADD COLUMN relayed boolean NOT NULL DEFAULT false;
CREATE INDEX aliases_by_player ON aliases (player_id);

CREATE TABLE mentions (
    ended_at bigint REFERENCES replays ON DELETE CASCADE,
    player_id text COLLATE "C",
    PRIMARY KEY (ended_at, player_id)
);
CREATE INDEX mentions_by_player ON mentions (player_id);
-- A village's text may hold a NUL, which PostgreSQL's JSON refuses.
INSERT INTO mentions
SELECT ended_at, defender FROM (
    SELECT ended_at, substring(charter FROM '"defender":"([0-9a-f-]{36})"}$') AS defender
    FROM recordings WHERE ended_at IN (
        SELECT ended_at FROM postings WHERE term = '' AND shelf IN (SELECT id FROM facets WHERE mode = 'raid'))) AS raids
WHERE defender IS NOT NULL;

CREATE TABLE revisions (
    ended_at bigint PRIMARY KEY REFERENCES replays ON DELETE CASCADE,
    number bigint NOT NULL,
    lacks_frames boolean NOT NULL
);
CREATE INDEX revisions_without_frames ON revisions (ended_at) WHERE lacks_frames;

CREATE TABLE tombstones (
    name_hash text COLLATE "C" PRIMARY KEY,
    muted_until bigint NOT NULL,
    last_daily text COLLATE "C",
    until bigint NOT NULL
);

UPDATE actions SET subject = 'Deleted player', detail = NULL WHERE player_id IN (SELECT player_id FROM deletions);
UPDATE deletions SET filed_as = player_id WHERE filed_as IS NULL AND player_id IN (SELECT player_id FROM mentions);

ALTER TABLE raids ADD COLUMN day text COLLATE "C" NOT NULL DEFAULT '';
UPDATE raids SET day = to_char(to_timestamp(ended_at / 1000000) AT TIME ZONE 'UTC', 'YYYY-MM-DD');

ALTER TABLE tournaments ADD COLUMN maker_address text COLLATE "C";
ALTER TABLE entrants ADD COLUMN came boolean NOT NULL DEFAULT false;
UPDATE entrants SET came = played > 0;
CREATE INDEX entrants_in_order
ON entrants (tournament_id, coalesce(place, 4), points DESC, came DESC, reached_at, player_id);
