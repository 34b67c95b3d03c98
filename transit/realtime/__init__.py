"""GTFS-Realtime, as an overlay on the graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from transit.realtime.live_data import LiveData
    from transit.realtime.sources import LiveSource

__all__ = ["LiveData", "LiveSource"]
_HOMES = {"LiveData": "live_data", "LiveSource": "sources"}


def __getattr__(name: str) -> Any:
    # A planner with no live data then loads neither protobuf nor an HTTP client.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
