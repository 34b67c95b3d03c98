"""The REST API and the map page."""
