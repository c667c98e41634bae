//! Lists that change under their cursor.
