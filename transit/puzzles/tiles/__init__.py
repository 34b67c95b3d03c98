"""Sliding-tile puzzles of any size and goal."""
