"""The demo city and the puzzles' examples."""
