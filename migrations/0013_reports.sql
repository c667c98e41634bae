-- `reporter_id` and `reason` are null once the reporter has been deleted. Once the reported player
-- has, `player_id` and `reason` are, and the row only counts towards the day's limits.
-- `address` is a hash of the reporter's, kept for a day, or while the report is open.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    reporter_id TEXT,
    address TEXT,
    player_id TEXT,
    reason TEXT,
    is_open INTEGER NOT NULL
) STRICT;

-- The chat that led to a report. `place` is `hall`, `match` or `spectators`.
CREATE TABLE report_lines (
    report_id INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    speaker_id TEXT NOT NULL,
    place TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (report_id, number)
) STRICT, WITHOUT ROWID;
