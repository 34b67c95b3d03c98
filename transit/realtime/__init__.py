"""GTFS-Realtime, as an overlay on the graph."""

from transit.realtime.live_data import LiveData
from transit.realtime.sources import LiveSource

__all__ = ["LiveData", "LiveSource"]
