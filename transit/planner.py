"""The one public face of Transit."""

import os
from collections.abc import Callable, Sequence
from threading import Lock
from time import time as now
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from transit.graph.network import Network
from transit.lookup import Lookups
from transit.lookup.catalog import Catalog
from transit.models import lookup_queries, lookups
from transit.models.errors import QueryError
from transit.models.feeds import FeedInfo, Feeds
from transit.models.journeys import Plan, Reach, Ways
from transit.models.live import Alerts, Realtime, Vehicles
from transit.models.positions import spell_numbers
from transit.models.queries import AnyQuery, BestQuery, PlanQuery, ReachQuery, WaysQuery, read_query
from transit.realtime import LiveData, LiveSource
from transit.realtime.view import NO_LIVE, LiveView
from transit.routing.guide import Guide
from transit.routing.tuning import DEFAULT_TUNING, Tuning
from transit.routing.workspace import WORKSPACE
from transit.search.cache import cache_folder, source_digest
from transit.store import Store
from transit.store.loading import Loaded
from transit.store.shelf import NO_SHELF, Shelf, shelf_for

DEFAULT_DATABASE = "sqlite:///transit.db"
Answer = TypeVar("Answer")
End = str | tuple[float, float] | None


class _Edition(NamedTuple):
    """One state of the database, ready for queries. A query uses one edition from start to end."""

    network: Network
    feeds: Sequence[FeedInfo]
    guide: Guide
    lookups: Lookups


class Planner:
    """Answers journey and timetable queries. Safe to share between threads.

    Keywords are the REST parameters, and results have the JSON's field names. A wrong query raises
    `QueryError`, and one that names something unknown its subclass `NotFoundError`.
    """

    def __init__(
        self,
        network: Network,
        feeds: Sequence[FeedInfo] = (),
        tuning: Tuning = DEFAULT_TUNING,
        shelf: Shelf = NO_SHELF,
    ) -> None:
        self._tuning = tuning
        self._edition = self._edit(network, feeds, shelf)
        self._store: Store | None = None
        self._generation = ""
        self._live: LiveData | None = None
        self._refreshing = Lock()

    @classmethod
    def open(cls, url: str | None = None) -> Self:
        """Load the network from a database: `url`, or else `TRANSIT_DB`, or else `transit.db`."""
        store = Store(url or os.environ.get("TRANSIT_DB") or DEFAULT_DATABASE)
        try:
            loaded = store.load()
        except BaseException:
            store.close()
            raise
        planner = cls(loaded.network, loaded.feeds, shelf=_shelf_of(loaded))
        planner._store, planner._generation = store, loaded.generation
        return planner

    @property
    def network(self) -> Network:
        return self._edition.network

    def warm(self) -> None:
        """Compile the searches and prepare today's schedule, so that no query has to."""
        self._warm(self._edition)

    def refresh(self) -> bool:
        """Switch to the database's current feeds, if they have changed. Queries go on meanwhile."""
        with self._refreshing:
            if self._store is None or self._store.generation() == self._generation:
                self._edition.guide.prepare(self._view(self._edition))  # the date may have changed
                return False
            loaded = self._store.load()
            edition = self._edit(loaded.network, loaded.feeds, _shelf_of(loaded))
            self._warm(edition)
            if self._live:
                self._live.follow(edition.network)
                edition.guide.prepare(self._view(edition))
            self._edition, self._generation = edition, loaded.generation
            return True

    def listen(self, sources: Sequence[LiveSource], interval: float = 30, max_age: float = 600) -> LiveData:
        """Use live data from `sources`. On the result, `start` polls them and `poll` reads them once."""
        self._live = LiveData(sources, interval, max_age, self._prepare_live)
        self._live.follow(self.network)
        return self._live

    def close(self) -> None:
        if self._live:
            self._live.stop()
        if self._store:
            self._store.close()

    def plan(self, origin: End = None, destination: End = None, **parameters: Any) -> Plan:
        """Every journey worth listing."""
        edition, query = self._edition, read_query(PlanQuery, _with_ends(parameters, origin, destination))
        with WORKSPACE:
            return edition.guide.plan(query, self._view(edition))

    def best(self, origin: End = None, destination: End = None, **parameters: Any) -> Plan:
        """The one journey of least weighted cost."""
        edition, query = self._edition, read_query(BestQuery, _with_ends(parameters, origin, destination))
        with WORKSPACE:
            return edition.guide.best(query, self._view(edition))

    def ways(self, origin: End = None, destination: End = None, **parameters: Any) -> Ways:
        """The distinct ways to make the trip, each with its best journey."""
        edition, query = self._edition, read_query(WaysQuery, _with_ends(parameters, origin, destination))
        with WORKSPACE:
            return edition.guide.ways(query, self._view(edition))

    def reach(self, origin: End = None, **parameters: Any) -> Reach:
        """The earliest arrival at every stop in reach."""
        edition, query = self._edition, read_query(ReachQuery, _with_ends(parameters, origin, None))
        with WORKSPACE:
            return edition.guide.reach(query, self._view(edition))

    def stops(self, **parameters: Any) -> lookups.Stops:
        """Places by name, distance or area."""
        return self._look_up(Lookups.stops, read_query(lookup_queries.StopsQuery, parameters))

    def stop(self, id: str | None = None, **parameters: Any) -> lookups.Stop:
        return self._look_up(Lookups.stop, read_query(lookup_queries.StopQuery, {"id": id, **parameters}))

    def departures(self, stop: str | Sequence[str] | None = None, **parameters: Any) -> lookups.Departures:
        """The board of one or more stops or stations."""
        return self._look_up(
            Lookups.departures, read_query(lookup_queries.DeparturesQuery, {"stop": stop, **parameters})
        )

    def routes(self, **parameters: Any) -> lookups.Routes:
        return self._look_up(Lookups.routes, read_query(lookup_queries.RoutesQuery, parameters))

    def route(self, id: str | None = None, **parameters: Any) -> lookups.RouteDetail:
        return self._look_up(Lookups.route, read_query(lookup_queries.RouteQuery, {"id": id, **parameters}))

    def trip(self, id: str | None = None, **parameters: Any) -> lookups.Trip:
        return self._look_up(Lookups.trip, read_query(lookup_queries.TripQuery, {"id": id, **parameters}))

    def alerts(self) -> Alerts:
        return self._view(self._edition).alerts(now())

    def vehicles(self) -> Vehicles:
        return self._view(self._edition).vehicles()

    def feeds(self) -> Feeds:
        return Feeds(feeds=list(self._edition.feeds))

    def realtime(self) -> Realtime:
        return self._live.status() if self._live else Realtime(sources=[])

    def _look_up(self, question: Callable[[Lookups, AnyQuery, LiveView], Answer], query: AnyQuery) -> Answer:
        edition = self._edition
        return question(edition.lookups, query, self._view(edition))

    def _edit(self, network: Network, feeds: Sequence[FeedInfo], shelf: Shelf) -> _Edition:
        catalog = Catalog(network)
        return _Edition(network, feeds, Guide(catalog, self._tuning, shelf), Lookups(catalog))

    def _view(self, edition: _Edition) -> LiveView:
        return self._live.view(edition.network) if self._live else NO_LIVE

    def _warm(self, edition: _Edition) -> None:
        edition.guide.warm()
        edition.lookups.warm()

    def _prepare_live(self, network: Network, live: LiveView) -> None:
        edition = self._edition
        if edition.network is network:
            edition.guide.prepare(live)
            edition.lookups.warm(live)


def _shelf_of(loaded: Loaded) -> Shelf:
    stamp = f"{loaded.digest} {source_digest(Guide.__module__)} {np.__version__}"
    return shelf_for(sum(feed.stop_events for feed in loaded.feeds), cache_folder() / "derived", stamp)


def _with_ends(parameters: dict[str, Any], origin: End, destination: End) -> dict[str, Any]:
    for name, end in (("from", origin), ("to", destination)):
        if end is not None:
            if name in parameters:
                raise QueryError(f"{name}: given more than once")
            parameters[name] = spell_numbers(end)
    return parameters
