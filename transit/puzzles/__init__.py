"""Puzzles as problems for the best-first loop."""
