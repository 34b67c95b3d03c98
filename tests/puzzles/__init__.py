"""The puzzles and their commands."""
