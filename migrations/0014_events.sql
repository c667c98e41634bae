ALTER TABLE tournaments ADD COLUMN format TEXT NOT NULL DEFAULT 'arena';
-- The host or a moderator made it. For the host, `maker_id` is all zeros.
ALTER TABLE tournaments ADD COLUMN official INTEGER NOT NULL DEFAULT 0;
-- Its entrants were named when it was made.
ALTER TABLE tournaments ADD COLUMN has_roster INTEGER NOT NULL DEFAULT 0;
-- The number of seeds, from when the draw is made.
ALTER TABLE tournaments ADD COLUMN field INTEGER;
-- `clock` is the date and time that were meant in `zone`, even if summer time skips them.
ALTER TABLE tournaments ADD COLUMN zone TEXT;
ALTER TABLE tournaments ADD COLUMN clock TEXT;
ALTER TABLE tournaments ADD COLUMN repeats TEXT;
-- If it repeats: the id of the first of them.
ALTER TABLE tournaments ADD COLUMN series TEXT;

-- From 1, for the best.
ALTER TABLE entrants ADD COLUMN seed INTEGER;

-- What has passed between two seeds of a round robin or a knockout. `winner` is a seed, and
-- `match_id` the last of their `matches`.
CREATE TABLE pairings (
    tournament_id TEXT NOT NULL REFERENCES tournaments,
    high INTEGER NOT NULL,
    low INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    match_id TEXT,
    winner INTEGER,
    walkover INTEGER NOT NULL,
    PRIMARY KEY (tournament_id, high, low)
) STRICT, WITHOUT ROWID;

-- What the webhook has said lately. `subject` is a player's id, a tournament's id or a date.
CREATE TABLE calls (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (kind, subject, at)
) STRICT, WITHOUT ROWID;
