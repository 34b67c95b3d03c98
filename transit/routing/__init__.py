"""Journeys as problems for the best-first loop."""
