"""Queries, results and errors, defined once for Python, the command line and REST."""
