-- Times are microseconds since 1970, in UTC.

PRAGMA application_id = 1414089812; -- "TILT"

CREATE TABLE server (
    id TEXT NOT NULL,
    probed_at INTEGER NOT NULL
) STRICT;
INSERT INTO server VALUES (lower(hex(randomblob(16))), 0);

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    player_id TEXT NOT NULL REFERENCES players,
    issued_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_player ON tokens (player_id, issued_at);

-- Matches that are running or parked. `keeper` is the player of a match with one person in it.
CREATE TABLE unfinished (
    id TEXT PRIMARY KEY,
    keeper TEXT,
    charter TEXT NOT NULL,
    tick INTEGER NOT NULL,
    over INTEGER NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;
CREATE INDEX unfinished_by_keeper ON unfinished (keeper, saved_at);

-- One row a commit, with the latest inputs of every running match.
CREATE TABLE journal (
    position INTEGER PRIMARY KEY,
    entries BLOB NOT NULL
) STRICT;

-- The same inputs gathered by match, which lets the journal's older rows go.
CREATE TABLE saves (
    match_id TEXT NOT NULL REFERENCES unfinished ON DELETE CASCADE,
    first_input INTEGER NOT NULL,
    entry BLOB NOT NULL,
    UNIQUE (match_id, first_input)
) STRICT;

-- No two replays end in the same microsecond, so the time is both their key and their order.
CREATE TABLE replays (
    ended_at INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    summary TEXT NOT NULL
) STRICT;

CREATE TABLE recordings (
    ended_at INTEGER PRIMARY KEY REFERENCES replays ON DELETE CASCADE,
    charter TEXT NOT NULL,
    packed_inputs BLOB NOT NULL
) STRICT;

CREATE TABLE reels (
    ended_at INTEGER NOT NULL REFERENCES replays ON DELETE CASCADE,
    tick INTEGER NOT NULL,
    packed BLOB NOT NULL,
    UNIQUE (ended_at, tick)
) STRICT;

-- A shelf is one combination of the filters that have few values.
CREATE TABLE shelves (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    rated INTEGER NOT NULL,
    characters TEXT NOT NULL,
    matches INTEGER NOT NULL,
    UNIQUE (game, mode, rated, characters)
) STRICT;

-- A term is one combination of the filters that name players.
CREATE TABLE postings (
    term TEXT NOT NULL,
    shelf INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (term, shelf, ended_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE records (
    player_id TEXT NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, mode)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player_id TEXT NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, mode)
) STRICT, WITHOUT ROWID;

-- A person's place on a leaderboard: a rating, a best score or a count of wins.
CREATE TABLE rankings (
    player_id TEXT NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    board TEXT NOT NULL,
    value INTEGER NOT NULL,
    replay_id TEXT,
    reached_at INTEGER NOT NULL,
    PRIMARY KEY (player_id, game, mode, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX rankings_in_order ON rankings (game, mode, board, value DESC, reached_at);

-- Results by character. `against` is empty for a character's results against anyone.
CREATE TABLE tallies (
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    character TEXT NOT NULL,
    against TEXT NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    PRIMARY KEY (game, mode, character, against)
) STRICT, WITHOUT ROWID;
