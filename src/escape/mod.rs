//! URL dialects and string escapes, as tables.
