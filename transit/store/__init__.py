"""The database: feeds as rows, their versions, and the arrays that servers load."""

from transit.store.store import Store

__all__ = ["Store"]
