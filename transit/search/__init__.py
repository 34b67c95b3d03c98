"""Heuristic search for any problem. Knows nothing of transit."""
