-- `run` is the outcome's details of the run that left the champion, and is null until there is one.
-- `name` is null if the dice named it. `vows` has the ids of those unlocked, with spaces between.
CREATE TABLE champions (
    player_id TEXT PRIMARY KEY,
    name TEXT,
    run TEXT,
    score INTEGER NOT NULL DEFAULT 0,
    match_id TEXT,
    ended_at INTEGER NOT NULL DEFAULT 0,
    vows TEXT NOT NULL DEFAULT '',
    withheld INTEGER NOT NULL DEFAULT FALSE,
    new_fights INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX champions_in_order ON champions (ended_at);

-- Each ghost's latest. `floor` is null unless it was met in a quest.
CREATE TABLE ghost_fights (
    owner_id TEXT NOT NULL,
    match_id TEXT NOT NULL,
    challenger_id TEXT NOT NULL,
    ghost_won INTEGER NOT NULL,
    floor INTEGER,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (owner_id, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX ghost_fights_by_challenger ON ghost_fights (challenger_id);
