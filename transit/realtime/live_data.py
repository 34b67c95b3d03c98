"""Polls the sources and publishes what they say as one view."""

from collections.abc import Callable, Sequence

from transit.graph.network import Network
from transit.models.live import Realtime
from transit.realtime.sources import LiveSource
from transit.realtime.view import NO_LIVE, LiveView


class LiveData:
    def __init__(
        self,
        sources: Sequence[LiveSource],
        interval: float = 30,
        max_age: float = 600,
        on_change: Callable[[Network, LiveView], None] = lambda network, view: None,
    ) -> None:
        self._sources = sources

    def follow(self, network: Network) -> None:
        """Apply the messages to `network` from now on."""

    def start(self) -> None:
        """Poll in the background."""

    def stop(self) -> None:
        """End the background polling."""

    def poll(self) -> None:
        """Poll every source once, and wait for it."""

    def view(self, network: Network) -> LiveView:
        return NO_LIVE

    def status(self) -> Realtime:
        return Realtime(sources=[])
