"""GTFS files to clean tables and a report of findings."""
