"""The MOTIS-compatible API."""
