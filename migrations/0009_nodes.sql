-- In a hall of several nodes: the one that runs a match, or that wrote a row. Here they stay empty.
ALTER TABLE unfinished ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE journal ADD COLUMN node TEXT NOT NULL DEFAULT '';
