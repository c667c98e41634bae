-- It takes over from `shelves`, under the same ids. The server then moves each older replay to its
-- own facet, and drops `shelves` and `tallies` when it has done them all.
CREATE TABLE facets (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    rated INTEGER NOT NULL,
    characters TEXT NOT NULL,
    origin TEXT NOT NULL,
    bots INTEGER NOT NULL,
    played INTEGER NOT NULL,
    UNIQUE (game, mode, rated, characters, origin, bots, played)
) STRICT;
INSERT INTO facets
SELECT id, game, mode, rated, characters, iif(rated, 'queue', 'table'), 0, 1 FROM shelves;

-- It has a row until that is done. Those replays ended after `done`, and no later than `last`.
CREATE TABLE archive_upgrade (
    done INTEGER NOT NULL,
    last INTEGER NOT NULL
) STRICT;
INSERT INTO archive_upgrade
SELECT ifnull(min(ended_at) - 1, 0), ifnull(max(ended_at), 0) FROM replays;

-- A term's results so far, at one replay in a hundred.
CREATE TABLE checkpoints (
    term TEXT NOT NULL,
    ended_at INTEGER NOT NULL REFERENCES replays ON DELETE CASCADE,
    tally BLOB NOT NULL,
    UNIQUE (term, ended_at)
) STRICT;
CREATE INDEX checkpoints_by_replay ON checkpoints (ended_at);

-- The results of the replays that retention has deleted.
ALTER TABLE server ADD COLUMN pruned_tally BLOB;
