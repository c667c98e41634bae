-- As 0014_events.sql, which explains it.

ALTER TABLE tournaments
    ADD COLUMN format text COLLATE "C" NOT NULL DEFAULT 'arena',
    ADD COLUMN official boolean NOT NULL DEFAULT false,
    ADD COLUMN has_roster boolean NOT NULL DEFAULT false,
    ADD COLUMN field bigint,
    ADD COLUMN zone text COLLATE "C",
    ADD COLUMN clock text COLLATE "C",
    ADD COLUMN repeats text COLLATE "C",
    ADD COLUMN series text COLLATE "C";

ALTER TABLE entrants ADD COLUMN seed bigint;

CREATE TABLE pairings (
    tournament_id text COLLATE "C" REFERENCES tournaments,
    high bigint,
    low bigint,
    matches bigint NOT NULL,
    match_id text COLLATE "C",
    winner bigint,
    walkover boolean NOT NULL,
    PRIMARY KEY (tournament_id, high, low)
);

CREATE TABLE calls (
    kind text COLLATE "C",
    subject text COLLATE "C",
    at bigint,
    PRIMARY KEY (kind, subject, at)
);
