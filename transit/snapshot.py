"""One state of the database, with all that answers queries on it."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from transit.answers.display import Display
from transit.answers.fares import FareBuilder
from transit.answers.journeys import JourneyBuilder
from transit.answers.lookups import Lookups
from transit.answers.saved_journeys import SavedJourneys
from transit.base.disk_cache import DiskCache
from transit.compiled.kernel_cache import interpreting_until_compiled
from transit.lookup.catalog import Catalog
from transit.lookup.translations import Choice, Translation
from transit.models.feeds import FeedInfo
from transit.models.maps import MapInfo
from transit.models.queries import (
    BestQuery,
    WordedQuery,
    read_query,
)
from transit.network.geometry import finer_polyline
from transit.network.tables import Network
from transit.realtime.view import NO_LIVE
from transit.routing.direct import direct_walk
from transit.routing.router import Router
from transit.routing.tuning import Tuning
from transit.streets.map.mapped_stops import MappedStops

_LANGUAGES_KEPT = 32
_MOST_CALLS_INTERPRETED = 5000  # On so small a network, plain Python finds a page within a few seconds.


class Contents(NamedTuple):
    """What a snapshot is made from, in the order of `Planner`'s arguments."""

    network: Network
    feeds: Sequence[FeedInfo]
    tuning: Tuning
    disk_cache: DiskCache
    streets: MappedStops | None
    maps: Sequence[MapInfo]


class Wording(NamedTuple):
    """What puts answers into words, in one language for each feed."""

    display: Display
    journeys: JourneyBuilder
    saved_journeys: SavedJourneys
    lookups: Lookups


class Snapshot:
    """A query uses one snapshot from start to end. Safe to share between threads."""

    def __init__(self, contents: Contents) -> None:
        network, feeds, tuning, disk_cache, streets, maps = contents
        self.network, self.feeds, self.streets, self.maps = network, feeds, streets, maps
        self.catalog, self.fares = Catalog(network, streets, disk_cache), FareBuilder(network)
        self.router = Router(self.catalog, tuning, disk_cache, streets)
        # This does not hold `self`, so a replaced network is freed at once.
        wording_in = partial(_wording_in, self.catalog, self.router, self.fares)
        self.wording = wording_in(())
        """In the feeds' own languages."""
        self._translated: Callable[[Choice], Wording] = lru_cache(_LANGUAGES_KEPT)(wording_in)

    def wording_for(self, query: WordedQuery) -> Wording:
        choice = self.catalog.languages.choose(query.languages) if query.lang else ()
        return self._translated(choice) if any(choice) else self.wording

    def warm(self, while_compiling: bool = False) -> None:
        """`while_compiling` says that another process is compiling. Only journeys are then got ready."""
        if not while_compiling:
            self.wording.lookups.warm()
            finer_polyline([])
            if self.streets:
                self.streets.warm()
        if while_compiling and len(self.network.calls.stop) <= _MOST_CALLS_INTERPRETED:
            self.router.prepare(NO_LIVE.runs)  # Even here, making tables takes longer than compiling.
            with interpreting_until_compiled():
                self._warm_journeys(every_kernel=True)
        else:
            self._warm_journeys(every_kernel=not while_compiling)

    def _warm_journeys(self, every_kernel: bool) -> None:
        # The walks between points have kernels of their own, wherever the points are.
        stroll = self.router.resolve(read_query(BestQuery, {"from": "0,0", "to": "0,0.001"}), NO_LIVE.runs)
        direct_walk(self.router.data, stroll)
        stroll.walks.outdoors.shapes([(0, 0, 0, 0, 0)])
        self.wording.journeys.warm()
        self.fares.warm()
        self.catalog.languages.warm()
        self.router.warm(every_kernel)  # This comes last, since another process may be compiling it.

    def warm_places(self) -> None:
        """A big map's index takes seconds to build, so a server leaves that to its first refresh."""
        if self.catalog.on_map:
            self.catalog.on_map.warm()


def _wording_in(catalog: Catalog, router: Router, fares: FareBuilder, choice: Choice) -> Wording:
    display = Display(catalog, Translation(catalog.network, choice) if choice else None)
    journeys = JourneyBuilder(display, fares)
    return Wording(display, journeys, SavedJourneys(router, display, journeys), Lookups(display))
