"""Questions that need no search: stops, boards, routes and trips."""

from transit.lookup.lookups import Lookups

__all__ = ["Lookups"]
