"""The database: tables, feed versions and loading."""
