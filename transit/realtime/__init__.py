"""GTFS-Realtime as an overlay on the graph."""
