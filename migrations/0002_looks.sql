-- How a name looks, as written and in lower case. The server fills in those that are null as it
-- starts. They are not unique, since names that were made before this may look alike.
ALTER TABLE players ADD COLUMN look TEXT;
ALTER TABLE players ADD COLUMN lower_look TEXT;
CREATE INDEX players_by_look ON players (look);
CREATE INDEX players_by_lower_look ON players (lower_look);
