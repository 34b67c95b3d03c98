"""The search library, on small graphs."""
