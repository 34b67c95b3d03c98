"""The REST app, and servers as real processes."""
