ALTER TABLE players ADD COLUMN bell INTEGER NOT NULL DEFAULT 1;
ALTER TABLE players ADD COLUMN title INTEGER NOT NULL DEFAULT 1;
CREATE INDEX players_banned ON players (banned_until) WHERE banned_until > 0;

-- Each day's seed is made from it. It is set when the first is needed.
ALTER TABLE server ADD COLUMN daily_secret BLOB;

-- A row is the day's one try. `ended_at` is null until the run ends, and `score` unless it is ranked.
CREATE TABLE daily_runs (
    player_id TEXT NOT NULL,
    day TEXT NOT NULL,
    match_id TEXT NOT NULL,
    ended_at INTEGER,
    score INTEGER,
    ticks INTEGER,
    PRIMARY KEY (player_id, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX daily_runs_in_order ON daily_runs (day, score DESC, ticks, ended_at);
CREATE INDEX daily_runs_by_end ON daily_runs (ended_at);

CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    programs INTEGER NOT NULL,
    maker_id TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,
    cancelled INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX tournaments_in_order ON tournaments (ended, ends_at);

-- `streak` is wins in a row, and `place` is set for the first three at the end.
CREATE TABLE entrants (
    tournament_id TEXT NOT NULL REFERENCES tournaments,
    player_id TEXT NOT NULL,
    present INTEGER NOT NULL,
    reached_at INTEGER NOT NULL,
    points INTEGER NOT NULL DEFAULT 0,
    played INTEGER NOT NULL DEFAULT 0,
    streak INTEGER NOT NULL DEFAULT 0,
    last_opponent TEXT,
    place INTEGER,
    PRIMARY KEY (tournament_id, player_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_player ON entrants (player_id);
