//! The schema of a Tiltyard database. A released migration is never edited: add another.

/// Each migration's name and SQL. Its version is its place in the list, from 1.
pub const MIGRATIONS: &[(&str, &str)] = &[
    ("hall", include_str!("0001_hall.sql")),
    ("looks", include_str!("0002_looks.sql")),
    ("set aside", include_str!("0003_set_aside.sql")),
    ("doors", include_str!("0004_doors.sql")),
    ("facets", include_str!("0005_facets.sql")),
    ("hosts", include_str!("0006_hosts.sql")),
    ("meeting", include_str!("0007_meeting.sql")),
    ("villages", include_str!("0008_villages.sql")),
    ("nodes", include_str!("0009_nodes.sql")),
    ("safety", include_str!("0010_safety.sql")),
    ("sides", include_str!("0011_sides.sql")),
    ("champions", include_str!("0012_champions.sql")),
    ("reports", include_str!("0013_reports.sql")),
    ("events", include_str!("0014_events.sql")),
];

/// The rest of the migration "sides", for when the server has filled that table: SQLite sorts a full
/// one far sooner than it fills an indexed one.
pub const SIDES_INDEXES: &str = include_str!("sides_indexes.sql");

/// As [`MIGRATIONS`], for PostgreSQL. Each table has the columns that it has in SQLite, in the same
/// order.
pub const POSTGRES_MIGRATIONS: &[(&str, &str)] = &[
    ("hall", include_str!("postgres/0001_hall.sql")),
    ("search", include_str!("postgres/0002_search.sql")),
    ("safety", include_str!("postgres/0003_safety.sql")),
    ("sides", include_str!("postgres/0004_sides.sql")),
    ("champions", include_str!("postgres/0005_champions.sql")),
    ("reports", include_str!("postgres/0006_reports.sql")),
    ("events", include_str!("postgres/0007_events.sql")),
];
