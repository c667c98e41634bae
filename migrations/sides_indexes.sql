-- Each holds all that a search or an insight reads, so that neither need look a side up.
CREATE INDEX sides_by_player
ON sides (player, ended_at, kind, round, health, opponent, against_loadout, map, opening, tournament, daily, turns);
CREATE INDEX sides_by_opponent
ON sides (opponent, player, ended_at, kind, round, health, against_loadout, map, opening, tournament, daily, turns);
CREATE INDEX sides_by_kind
ON sides (kind, player, ended_at, round, health, opponent, against_loadout, map, opening, tournament, daily, turns);
CREATE INDEX sides_by_tournament ON sides (tournament, ended_at) WHERE tournament IS NOT NULL
