"""Stop search, boards, routes and trips."""
