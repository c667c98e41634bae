-- As 0012_champions.sql, which explains it.

CREATE TABLE champions (
    player_id text COLLATE "C" PRIMARY KEY,
    name text COLLATE "C",
    run text COLLATE "C",
    score bigint NOT NULL DEFAULT 0,
    match_id text COLLATE "C",
    ended_at bigint NOT NULL DEFAULT 0,
    vows text COLLATE "C" NOT NULL DEFAULT '',
    withheld boolean NOT NULL DEFAULT false,
    new_fights bigint NOT NULL DEFAULT 0
);
CREATE INDEX champions_in_order ON champions (ended_at);

CREATE TABLE ghost_fights (
    owner_id text COLLATE "C",
    match_id text COLLATE "C",
    challenger_id text COLLATE "C" NOT NULL,
    ghost_won boolean NOT NULL,
    floor bigint,
    ended_at bigint NOT NULL,
    PRIMARY KEY (owner_id, match_id)
);
CREATE INDEX ghost_fights_by_challenger ON ghost_fights (challenger_id);
