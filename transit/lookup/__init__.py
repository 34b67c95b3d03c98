"""Questions that need no search: stops, boards, routes and trips."""
