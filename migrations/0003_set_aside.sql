-- Records that could not be read, moved here whole so that the rest can be used.
CREATE TABLE set_aside (
    at INTEGER NOT NULL,
    cause TEXT NOT NULL,
    source TEXT NOT NULL, -- The table that held it.
    key TEXT NOT NULL,
    record BLOB NOT NULL
) STRICT;
