-- The schema that the migrations beside this folder lead to, which explain it. Text is ordered
-- by its bytes, as in SQLite.

-- SQLite's functions, as far as the queries use them.
CREATE FUNCTION iif(boolean, bigint, bigint) RETURNS bigint IMMUTABLE RETURN CASE WHEN $1 THEN $2 ELSE $3 END;
CREATE FUNCTION max(bigint, bigint) RETURNS bigint IMMUTABLE STRICT RETURN greatest($1, $2);
CREATE FUNCTION min(bigint, bigint) RETURNS bigint IMMUTABLE STRICT RETURN least($1, $2);
CREATE FUNCTION instr(text, text) RETURNS integer IMMUTABLE RETURN strpos($1, $2);
CREATE FUNCTION hex(bytea) RETURNS text IMMUTABLE RETURN upper(encode($1, 'hex'));
CREATE FUNCTION hex(text) RETURNS text STABLE RETURN hex(convert_to($1, 'UTF8'));
CREATE FUNCTION unhex(text) RETURNS bytea IMMUTABLE RETURN decode($1, 'hex');
CREATE FUNCTION json_each(text) RETURNS TABLE (key bigint, value text) IMMUTABLE ROWS 5 LANGUAGE sql
AS 'SELECT place - 1, item FROM json_array_elements_text($1::json) WITH ORDINALITY AS items (item, place)';

CREATE TABLE server (
    id text COLLATE "C" NOT NULL,
    probed_at bigint NOT NULL,
    ssh_seed bytea,
    pruned_tally bytea,
    draining boolean NOT NULL DEFAULT false,
    daily_secret bytea
);
INSERT INTO server (id, probed_at) VALUES (replace(gen_random_uuid()::text, '-', ''), 0);

CREATE TABLE players (
    id text COLLATE "C",
    name text COLLATE "C" NOT NULL,
    name_key text COLLATE "C" NOT NULL,
    password_hash text COLLATE "C",
    created_at bigint NOT NULL,
    look text COLLATE "C",
    lower_look text COLLATE "C",
    banned_until bigint NOT NULL DEFAULT 0,
    ban_reason text COLLATE "C",
    muted_until bigint NOT NULL DEFAULT 0,
    mute_reason text COLLATE "C",
    moderator boolean NOT NULL DEFAULT false,
    program boolean NOT NULL DEFAULT false,
    online boolean NOT NULL DEFAULT false,
    seen_at bigint,
    address text COLLATE "C",
    bell boolean NOT NULL DEFAULT true,
    title boolean NOT NULL DEFAULT true,
    PRIMARY KEY (id),
    UNIQUE (name_key)
);
CREATE INDEX players_by_look ON players (look);
CREATE INDEX players_by_lower_look ON players (lower_look);
CREATE INDEX players_online ON players (online) WHERE online;
CREATE INDEX players_banned ON players (banned_until) WHERE banned_until > 0;

CREATE TABLE tokens (
    hash bytea,
    player_id text COLLATE "C" NOT NULL REFERENCES players,
    issued_at bigint NOT NULL,
    way text COLLATE "C" NOT NULL DEFAULT 'client',
    used_at bigint,
    address text COLLATE "C",
    PRIMARY KEY (hash)
);
CREATE INDEX tokens_by_player ON tokens (player_id, issued_at);

CREATE TABLE unfinished (
    id text COLLATE "C",
    keeper text COLLATE "C",
    charter text COLLATE "C" NOT NULL,
    tick bigint NOT NULL,
    over boolean NOT NULL,
    saved_at bigint NOT NULL,
    node text COLLATE "C" NOT NULL DEFAULT '',
    PRIMARY KEY (id)
);
CREATE INDEX unfinished_by_keeper ON unfinished (keeper, saved_at);
CREATE INDEX unfinished_by_node ON unfinished (node) WHERE node != '';

CREATE TABLE journal (
    position bigint,
    entries bytea NOT NULL,
    node text COLLATE "C" NOT NULL DEFAULT '',
    PRIMARY KEY (node, position)
);

CREATE TABLE saves (
    match_id text COLLATE "C" NOT NULL REFERENCES unfinished ON DELETE CASCADE,
    first_input bigint NOT NULL,
    entry bytea NOT NULL,
    UNIQUE (match_id, first_input)
);

CREATE TABLE replays (
    ended_at bigint,
    id text COLLATE "C" NOT NULL,
    summary text COLLATE "C" NOT NULL,
    PRIMARY KEY (ended_at),
    UNIQUE (id)
);

CREATE TABLE recordings (
    ended_at bigint REFERENCES replays ON DELETE CASCADE,
    charter text COLLATE "C" NOT NULL,
    packed_inputs bytea NOT NULL,
    PRIMARY KEY (ended_at)
);

CREATE TABLE reels (
    ended_at bigint NOT NULL REFERENCES replays ON DELETE CASCADE,
    tick bigint NOT NULL,
    packed bytea NOT NULL,
    UNIQUE (ended_at, tick)
);

CREATE TABLE postings (
    term text COLLATE "C",
    shelf bigint,
    ended_at bigint,
    PRIMARY KEY (term, shelf, ended_at)
);
-- PostgreSQL does not merge the scans of several facets.
CREATE INDEX postings_in_order ON postings (term, ended_at) INCLUDE (shelf);

CREATE TABLE records (
    player_id text COLLATE "C",
    game text COLLATE "C",
    mode text COLLATE "C",
    wins bigint NOT NULL,
    losses bigint NOT NULL,
    draws bigint NOT NULL,
    PRIMARY KEY (player_id, game, mode)
);

CREATE TABLE ratings (
    player_id text COLLATE "C",
    game text COLLATE "C",
    mode text COLLATE "C",
    rating float8 NOT NULL,
    deviation float8 NOT NULL,
    volatility float8 NOT NULL,
    games bigint NOT NULL,
    played bigint NOT NULL DEFAULT 0,
    opponents text COLLATE "C" NOT NULL DEFAULT '[]',
    easy_points float8 NOT NULL DEFAULT 0,
    rated_at bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id, game, mode)
);

CREATE TABLE rankings (
    player_id text COLLATE "C",
    game text COLLATE "C",
    mode text COLLATE "C",
    board text COLLATE "C",
    value bigint NOT NULL,
    replay_id text COLLATE "C",
    reached_at bigint NOT NULL,
    program boolean NOT NULL DEFAULT false,
    provisional boolean NOT NULL DEFAULT false,
    PRIMARY KEY (player_id, game, mode, board)
);
CREATE INDEX rankings_in_order
ON rankings (game, mode, board, program, provisional, value DESC, reached_at);

CREATE TABLE set_aside (
    at bigint NOT NULL,
    cause text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    record bytea NOT NULL
);

CREATE TABLE ssh_keys (
    fingerprint text COLLATE "C",
    player_id text COLLATE "C" REFERENCES players,
    used_at bigint NOT NULL,
    address text COLLATE "C",
    PRIMARY KEY (fingerprint, player_id)
);
CREATE INDEX ssh_keys_by_player ON ssh_keys (player_id, used_at);

CREATE TABLE mutes (
    player_id text COLLATE "C" REFERENCES players,
    name_key text COLLATE "C",
    PRIMARY KEY (player_id, name_key)
);

CREATE TABLE facets (
    id bigint GENERATED BY DEFAULT AS IDENTITY,
    game text COLLATE "C" NOT NULL,
    mode text COLLATE "C" NOT NULL,
    rated boolean NOT NULL,
    characters text COLLATE "C" NOT NULL,
    origin text COLLATE "C" NOT NULL,
    bots boolean NOT NULL,
    played boolean NOT NULL,
    PRIMARY KEY (id),
    UNIQUE (game, mode, rated, characters, origin, bots, played)
);

CREATE TABLE checkpoints (
    term text COLLATE "C" NOT NULL,
    ended_at bigint NOT NULL REFERENCES replays ON DELETE CASCADE,
    tally bytea NOT NULL,
    UNIQUE (term, ended_at)
);
CREATE INDEX checkpoints_by_replay ON checkpoints (ended_at);

CREATE TABLE actions (
    id bigint GENERATED BY DEFAULT AS IDENTITY,
    at bigint NOT NULL,
    actor text COLLATE "C" NOT NULL,
    verb text COLLATE "C" NOT NULL,
    player_id text COLLATE "C",
    subject text COLLATE "C" NOT NULL,
    detail text COLLATE "C",
    reason text COLLATE "C",
    pending boolean NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX actions_pending ON actions (id) WHERE pending;

CREATE TABLE address_holds (
    address text COLLATE "C",
    player_id text COLLATE "C",
    until bigint NOT NULL,
    PRIMARY KEY (address, player_id)
);

CREATE TABLE aliases (
    name_key text COLLATE "C",
    name text COLLATE "C" NOT NULL,
    look text COLLATE "C" NOT NULL,
    lower_look text COLLATE "C" NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    filed_as text COLLATE "C" NOT NULL,
    PRIMARY KEY (name_key)
);

CREATE TABLE deletions (
    player_id text COLLATE "C",
    filed_as text COLLATE "C",
    PRIMARY KEY (player_id),
    UNIQUE (filed_as)
);

CREATE TABLE corrections (
    term text COLLATE "C" NOT NULL,
    since bigint NOT NULL,
    tally bytea NOT NULL,
    UNIQUE (term, since)
);

CREATE TABLE daily_runs (
    player_id text COLLATE "C",
    day text COLLATE "C",
    match_id text COLLATE "C" NOT NULL,
    ended_at bigint,
    score bigint,
    ticks bigint,
    PRIMARY KEY (player_id, day)
);
CREATE INDEX daily_runs_in_order ON daily_runs (day, score DESC, ticks, ended_at);
CREATE INDEX daily_runs_by_end ON daily_runs (ended_at);

CREATE TABLE tournaments (
    id text COLLATE "C",
    name text COLLATE "C" NOT NULL,
    game text COLLATE "C" NOT NULL,
    mode text COLLATE "C" NOT NULL,
    programs boolean NOT NULL,
    maker_id text COLLATE "C" NOT NULL,
    starts_at bigint NOT NULL,
    ends_at bigint NOT NULL,
    ended boolean NOT NULL DEFAULT false,
    cancelled boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id)
);
CREATE INDEX tournaments_in_order ON tournaments (ended, ends_at);

CREATE TABLE entrants (
    tournament_id text COLLATE "C" REFERENCES tournaments,
    player_id text COLLATE "C",
    present boolean NOT NULL,
    reached_at bigint NOT NULL,
    points bigint NOT NULL DEFAULT 0,
    played bigint NOT NULL DEFAULT 0,
    streak bigint NOT NULL DEFAULT 0,
    last_opponent text COLLATE "C",
    place bigint,
    PRIMARY KEY (tournament_id, player_id)
);
CREATE INDEX entrants_by_player ON entrants (player_id);

CREATE TABLE villages (
    player_id text COLLATE "C",
    draft text COLLATE "C",
    village text COLLATE "C",
    name text COLLATE "C",
    published_at bigint,
    raid_count bigint NOT NULL DEFAULT 0,
    stars_lost bigint NOT NULL DEFAULT 0,
    new_raids bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (player_id)
);
CREATE INDEX villages_in_order ON villages (published_at) WHERE village IS NOT NULL;

CREATE TABLE raids (
    defender_id text COLLATE "C",
    ended_at bigint,
    attacker_id text COLLATE "C" NOT NULL,
    stars bigint NOT NULL,
    counted_on text COLLATE "C",
    PRIMARY KEY (defender_id, ended_at)
);
CREATE INDEX raids_by_attacker ON raids (attacker_id, counted_on, defender_id);

CREATE TABLE conquests (
    player_id text COLLATE "C",
    level bigint,
    stars bigint NOT NULL,
    seconds bigint,
    PRIMARY KEY (player_id, level)
);

CREATE VIEW sign_ins (player_id, id, way, used_at, address) AS
SELECT player_id, lower(hex(substr(hash, 1, 8))), way, coalesce(used_at, issued_at), address FROM tokens
UNION ALL SELECT player_id, fingerprint, 'ssh_key', used_at, address FROM ssh_keys;

-- A row is a node's lease. No node writes without it.
CREATE TABLE nodes (
    id text PRIMARY KEY,
    version text NOT NULL,
    renewed_at timestamptz NOT NULL DEFAULT now()
);

-- The node that runs the hall, and its tables and queues for the next one to begin from.
CREATE TABLE hall (
    node text REFERENCES nodes ON DELETE SET NULL,
    waiting text
);
INSERT INTO hall VALUES (NULL, NULL);
