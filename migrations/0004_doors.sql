-- The seed of the Ed25519 host key, made when SSH is first served.
ALTER TABLE server ADD COLUMN ssh_seed BLOB;

CREATE TABLE ssh_keys (
    fingerprint TEXT NOT NULL,
    player_id TEXT NOT NULL REFERENCES players,
    used_at INTEGER NOT NULL,
    PRIMARY KEY (fingerprint, player_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX ssh_keys_by_player ON ssh_keys (player_id, used_at);

-- Whose chat a player hides in the browser and over SSH.
CREATE TABLE mutes (
    player_id TEXT NOT NULL REFERENCES players,
    name_key TEXT NOT NULL,
    PRIMARY KEY (player_id, name_key)
) STRICT, WITHOUT ROWID;
