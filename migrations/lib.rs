//! The schema of a Tiltyard database. A released migration is never edited: add another.

/// Each migration's name and SQL. Its version is its place in the list, from 1.
#[doc(hidden)]
pub const MIGRATIONS: &[(&str, &str)] = &[
    ("hall", include_str!("0001_hall.sql")),
    ("looks", include_str!("0002_looks.sql")),
    ("set aside", include_str!("0003_set_aside.sql")),
];
