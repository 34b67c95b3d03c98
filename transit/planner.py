"""The one public face of Transit."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import time as now
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

import numpy as np

from transit.answers.calendar import describe_calendar
from transit.answers.journeys import JourneyBuilder
from transit.answers.live import describe_sources, list_alerts, list_vehicles
from transit.answers.lookups import Lookups
from transit.answers.streets import describe_streets
from transit.base.cache_folder import cache_folder, source_digest
from transit.base.days import DAY
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache, disk_cache_for
from transit.lookup.selection import Selection
from transit.models import lookup_queries, lookups
from transit.models.defaults import DEFAULT_DATABASE
from transit.models.errors import NotFoundError, QueryError, StoreError
from transit.models.fares import Fares
from transit.models.feeds import FeedInfo, Feeds
from transit.models.journeys import Plan, Reach, Ways
from transit.models.keywords import (
    AccessibilityKeywords,
    AlertsKeywords,
    AnyPlace,
    BestKeywords,
    DeparturesKeywords,
    FindingsKeywords,
    IsochronesKeywords,
    JourneyKeywords,
    LiveKeywords,
    MatrixKeywords,
    PlacesKeywords,
    PlanKeywords,
    ReachKeywords,
    RouteKeywords,
    RoutesKeywords,
    Seconds,
    StopKeywords,
    StopsKeywords,
    StreetsKeywords,
    TimetableKeywords,
    TripKeywords,
    WaysKeywords,
)
from transit.models.live import Alerts, Realtime, Vehicles
from transit.models.maps import MapInfo
from transit.models.overview import Calendar, Findings, FindingsQuery, Streets, StreetsQuery
from transit.models.places import Places, PlacesQuery
from transit.models.positions import spell_place
from transit.models.queries import (
    BestQuery,
    PlanQuery,
    ReachQuery,
    TravelQuery,
    WaysQuery,
    WordedQuery,
    read_query,
)
from transit.models.saved_journeys import JourneyQuery, SavedJourney
from transit.models.travel_times import Isochrones, IsochronesQuery, Matrix, MatrixBody
from transit.network.tables import Network
from transit.realtime.view import NO_LIVE, LiveView
from transit.routing.request import Request
from transit.routing.router import Router
from transit.routing.tuning import DEFAULT_TUNING, Tuning
from transit.routing.workspace import WORKSPACE
from transit.snapshot import Contents, Snapshot
from transit.store import Store
from transit.store.loading import Loaded
from transit.store.versions import feed_named
from transit.streets.map.mapped_stops import MappedStops
from transit.travel_times import analyses
from transit.travel_times.job import Transport

if TYPE_CHECKING:
    import gtfs_kit
    import pandas as pd

    from transit.realtime import LiveData, LiveSource

Answer = TypeVar("Answer")
Raw = TypeVar("Raw")
Travel = TypeVar("Travel", bound=TravelQuery)
Worded = TypeVar("Worded", bound=WordedQuery)
End = AnyPlace | None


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
        disk_cache: DiskCache = NO_DISK_CACHE,
        streets: MappedStops | None = None,
        maps: Sequence[MapInfo] = (),
    ) -> None:
        self._tuning = tuning
        self._snapshot = Snapshot(Contents(network, feeds, tuning, disk_cache, streets, maps))
        self._store: Store | None = None
        self._folder: TemporaryDirectory[str] | None = None  # holds the database of `from_files`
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
        planner = cls(*_contents_of(loaded, DEFAULT_TUNING))
        planner._store, planner._generation = store, loaded.generation
        return planner

    @classmethod
    def from_files(cls, *sources: str | os.PathLike[str], encoding: str | None = None) -> Self:
        """Read feeds and street maps from files, folders or URLs. No database outlasts the planner."""
        from transit.importing.temporary import import_temporarily

        folder, url = import_temporarily(sources, encoding)
        planner = cls.open(url)
        planner._folder = folder
        return planner

    @property
    def network(self) -> Network:
        return self._snapshot.network

    def warm(self, while_compiling: bool = False) -> None:
        """Compile the searches and prepare today's schedule, so that no query has to."""
        self._snapshot.warm(while_compiling)

    def refresh(self) -> bool:
        """Switch to the database's current feeds, if they have changed. Queries go on meanwhile."""
        with self._refreshing:
            if self._store is None or self._store.generation() == self._generation:
                self._snapshot.router.prepare(self._view(self._snapshot).runs)  # the date may have changed
                self._snapshot.warm_places()
                return False
            loaded = self._store.load()
            snapshot = Snapshot(_contents_of(loaded, self._tuning))
            snapshot.warm()
            snapshot.warm_places()
            if self._live:
                self._live.follow(snapshot.network)
                snapshot.router.prepare(self._view(snapshot).runs)
            self._snapshot, self._generation = snapshot, loaded.generation
            return True

    def listen(
        self, sources: Sequence["LiveSource"], interval: float = 30, max_age: float = 600
    ) -> "LiveData":
        """Use live data from `sources`. On the result, `start` polls them and `poll` reads them once."""
        from transit.realtime import LiveData

        self._live = LiveData(sources, interval, max_age, self._prepare_live)
        self._live.follow(self.network)
        return self._live

    def close(self) -> None:
        if self._live:
            self._live.stop()
        if self._store:
            self._store.close()
        if self._folder:
            self._folder.cleanup()

    def plan(self, origin: End = None, destination: End = None, **parameters: Unpack[PlanKeywords]) -> Plan:
        """Every journey worth listing."""
        query = read_query(PlanQuery, _with_ends(parameters, origin, destination))
        return self._route(query, Router.plan, JourneyBuilder.plan)

    def best(self, origin: End = None, destination: End = None, **parameters: Unpack[BestKeywords]) -> Plan:
        """The one journey of least weighted cost."""
        query = read_query(BestQuery, _with_ends(parameters, origin, destination))
        return self._route(query, Router.best, JourneyBuilder.plan)

    def ways(self, origin: End = None, destination: End = None, **parameters: Unpack[WaysKeywords]) -> Ways:
        """The distinct ways to make the trip, each with its best journey."""
        query = read_query(WaysQuery, _with_ends(parameters, origin, destination))
        return self._route(query, Router.ways, JourneyBuilder.ways)

    def reach(self, origin: End = None, **parameters: Unpack[ReachKeywords]) -> Reach:
        """The earliest arrival at every stop in reach."""
        query = read_query(ReachQuery, _with_ends(parameters, origin, None))
        return self._route(query, Router.reach, JourneyBuilder.reach)

    @overload
    def matrix(
        self,
        origins: Any,
        destinations: Any = None,
        *,
        out: None = None,
        **parameters: Unpack[MatrixKeywords],
    ) -> "pd.DataFrame": ...

    @overload
    def matrix(
        self, origins: Any, destinations: Any = None, *, out: str | Path, **parameters: Unpack[MatrixKeywords]
    ) -> Path: ...

    def matrix(
        self, origins: Any, destinations: Any = None, *, out: Any = None, **parameters: Unpack[MatrixKeywords]
    ) -> "pd.DataFrame | Path":
        """The travel time of each pair, from lists of places, frames or files. `out` streams it to a file."""
        return analyses.matrix(self._transport(), origins, destinations, out, parameters)

    def matrix_answer(self, body: MatrixBody) -> Matrix:
        """A matrix as `POST /v1/matrix` takes and gives it."""
        return analyses.matrix_answer(self._transport(), body)

    def accessibility(
        self, origins: Any, destinations: Any, column: str | Sequence[str],
        **parameters: Unpack[AccessibilityKeywords],
    ) -> "pd.DataFrame":  # fmt: skip
        """For each origin, the sum of the destinations' `column` in reach, by cut-off or by decay."""
        return analyses.accessibility(self._transport(), origins, destinations, column, parameters)

    def isochrones(
        self, origin: End = None, cutoffs: Seconds | str | Iterable[Seconds] | None = None,
        **parameters: Unpack[IsochronesKeywords],
    ) -> Isochrones:  # fmt: skip
        """The area in reach within each of `cutoffs`, as GeoJSON."""
        from transit.travel_times.isochrones.search import isochrones  # which loads shapely

        query = read_query(IsochronesQuery, _with_ends({**parameters, "cutoffs": cutoffs}, origin, None))
        return isochrones(self._transport(), query)

    def journey(self, id: str | None = None, **parameters: Unpack[JourneyKeywords]) -> SavedJourney:
        """The journey with this `id` as it stands now, and the ways on if it is broken."""
        query, snapshot = read_query(JourneyQuery, {"id": id, **parameters}), self._snapshot
        live = self._view(snapshot, query) if query.realtime else NO_LIVE
        return snapshot.wording_for(query).saved_journeys.refresh(query, live)

    def stops(self, **parameters: Unpack[StopsKeywords]) -> lookups.Stops:
        """Places by name, distance or area."""
        return self._look_up(Lookups.stops, read_query(lookup_queries.StopsQuery, parameters))

    def places(self, q: str | None = None, **parameters: Unpack[PlacesKeywords]) -> Places:
        """Stops, addresses, streets and landmarks, by what a rider has typed or by distance."""
        return self._look_up(Lookups.places, read_query(PlacesQuery, {"q": q, **parameters}))

    def stop(self, id: str | None = None, **parameters: Unpack[StopKeywords]) -> lookups.Stop:
        return self._look_up(Lookups.stop, read_query(lookup_queries.StopQuery, {"id": id, **parameters}))

    def departures(
        self, stop: str | Sequence[str] | None = None, **parameters: Unpack[DeparturesKeywords]
    ) -> lookups.Departures:
        """The board of one or more stops or stations, or of those `near` a point."""
        return self._look_up(
            Lookups.departures, read_query(lookup_queries.DeparturesQuery, {"stop": stop, **parameters})
        )

    def routes(self, **parameters: Unpack[RoutesKeywords]) -> lookups.Routes:
        return self._look_up(Lookups.routes, read_query(lookup_queries.RoutesQuery, parameters))

    def route(self, id: str | None = None, **parameters: Unpack[RouteKeywords]) -> lookups.RouteDetail:
        return self._look_up(Lookups.route, read_query(lookup_queries.RouteQuery, {"id": id, **parameters}))

    def timetable(
        self, route: str | None = None, **parameters: Unpack[TimetableKeywords]
    ) -> lookups.Timetable:
        """A route's runs on one service day, for each direction."""
        query = read_query(lookup_queries.TimetableQuery, {"route": route, **parameters})
        return self._look_up(Lookups.timetable, query)

    def trip(self, id: str | None = None, **parameters: Unpack[TripKeywords]) -> lookups.Trip:
        return self._look_up(Lookups.trip, read_query(lookup_queries.TripQuery, {"id": id, **parameters}))

    def alerts(self, **parameters: Unpack[AlertsKeywords]) -> Alerts:
        query, snapshot = read_query(lookup_queries.AlertsQuery, parameters), self._snapshot
        return list_alerts(self._view(snapshot, query), now(), Selection(snapshot.catalog, query))

    def vehicles(self, **parameters: Unpack[LiveKeywords]) -> Vehicles:
        query, snapshot = read_query(lookup_queries.LiveQuery, parameters), self._snapshot
        return list_vehicles(snapshot.network, self._view(snapshot), Selection(snapshot.catalog, query))

    def fares(self) -> Fares:
        """The rider categories and fare media that journey queries take."""
        return self._snapshot.fares.choices()

    def feeds(self) -> Feeds:
        snapshot = self._snapshot
        return Feeds(feeds=list(snapshot.feeds), maps=list(snapshot.maps))

    def calendar(self) -> Calendar:
        """Each feed's trips by day."""
        return describe_calendar(self.network, int(now()) // DAY)

    def findings(self, feed: str | None = None, **parameters: Unpack[FindingsKeywords]) -> Findings:
        """What the import of a feed or a street map left out or mended."""
        name = read_query(FindingsQuery, {"feed": feed, **parameters}).feed
        if self._store is None:
            raise NotFoundError("Findings are kept in the database, and this planner has none.")
        is_map = any(info.name == name for info in self._snapshot.maps)
        return Findings(findings=(self._store.map_report if is_map else self._store.report)(name).findings)

    def streets(self, **parameters: Unpack[StreetsKeywords]) -> Streets:
        """The imported streets in a box, to draw."""
        streets = self._snapshot.streets
        return describe_streets(streets.map if streets else None, read_query(StreetsQuery, parameters))

    def gtfs(self, feed: str) -> "gtfs_kit.Feed":
        """One feed as it is served, for analysis with gtfs-kit. Its ids have no `feed:` prefix."""
        from transit.gtfs.exporting import kit_feed  # which loads pandas and gtfs-kit

        if self._store is None:
            raise StoreError("This planner has no database to read a feed from. Make it with Planner.open.")
        served = feed_named(feed, {info.name: info for info in self._snapshot.feeds})
        return kit_feed(self._store.clean_feed(served))

    def realtime(self) -> Realtime:
        return describe_sources(self._live.status()) if self._live else Realtime(sources=[])

    def _route(
        self,
        query: Travel,
        search: Callable[[Router, Travel, Request], Raw],
        describe: Callable[[JourneyBuilder, Request, Raw, LiveView], Answer],
    ) -> Answer:
        """Resolve the query's places and time, search, and put what was found into words."""
        snapshot = self._snapshot
        live = self._view(snapshot, query) if query.realtime else NO_LIVE
        request = snapshot.router.resolve(query, live.runs)
        with WORKSPACE:
            raw = search(snapshot.router, query, request)
        return describe(snapshot.wording_for(query).journeys, request, raw, live)

    def _transport(self) -> Transport:
        snapshot = self._snapshot
        return Transport(snapshot.router, snapshot.wording.display, snapshot.streets, self._view(snapshot))

    def _look_up(self, question: Callable[[Lookups, Worded, LiveView], Answer], query: Worded) -> Answer:
        snapshot = self._snapshot
        return question(snapshot.wording_for(query).lookups, query, self._view(snapshot, query))

    def _view(self, snapshot: Snapshot, query: WordedQuery | None = None) -> LiveView:
        live = self._live.view(snapshot.network) if self._live else NO_LIVE
        return (
            replace(live, languages=query.languages) if query and query.lang and live is not NO_LIVE else live
        )

    def _prepare_live(self, network: Network, live: LiveView) -> None:
        snapshot = self._snapshot
        if snapshot.network is network:
            snapshot.router.prepare(live.runs)
            snapshot.wording.lookups.warm(live)


def _contents_of(loaded: Loaded, tuning: Tuning) -> Contents:
    stamp = f"{loaded.digest} {source_digest(Router.__module__)} {np.__version__}"
    stop_events = sum(feed.stop_events for feed in loaded.feeds)
    disk_cache = disk_cache_for(stop_events, len(loaded.network.stops.lat), cache_folder() / "derived", stamp)
    return Contents(loaded.network, loaded.feeds, tuning, disk_cache, loaded.streets, loaded.maps)


def _with_ends(keywords: Mapping[str, Any], origin: End, destination: End) -> dict[str, Any]:
    parameters = dict(keywords)
    for name, end in (("from", origin), ("to", destination)):
        if end is not None:
            if name in parameters:
                raise QueryError(f"{name}: given more than once")
            parameters[name] = spell_place(end)
    return parameters
