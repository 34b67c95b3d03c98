"""The earliest arrival at every stop."""

import numpy as np

from transit.graph.days import clock_of
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Catalog
from transit.models.journeys import Reach, ReachedStop, Stats
from transit.routing.request import Request
from transit.routing.router import Router
from transit.routing.searcher import Searcher

_RIDE_BITS = 8


def reach(router: Router, catalog: Catalog, request: Request, within: int) -> Reach:
    stats = Stats()
    searcher = Searcher.around(router, request, 0, max(within, router.default_horizon), stats)
    time = searcher.search_time(request.time)
    alighted = searcher.arrivals(time, time + within)
    # Seconds above and rides below, so that the least is the earliest, and then the one with fewest rides.
    best = ((alighted[:, -1].astype(np.int64) - time) << _RIDE_BITS) + alighted.argmin(axis=1) + 1
    if request.query.max_walk > 0:
        walks = router.final_walks(searcher.settings, request.query.max_walk)
        walks = walks.rows((alighted[:, -1] < NEVER)[walks.from_stop])
        np.minimum.at(
            best, walks.to_stop, best[walks.from_stop] + (walks.seconds.astype(np.int64) << _RIDE_BITS)
        )
    np.minimum.at(
        best, searcher.first_walks.to_stop, searcher.first_walks.seconds.astype(np.int64) << _RIDE_BITS
    )
    stops = np.flatnonzero(best >> _RIDE_BITS <= within)
    stops = stops[np.argsort(best[stops], kind="stable")]

    def reached(stop: int, key: int) -> ReachedStop:
        at, (seconds, rides) = catalog.location(stop), divmod(key, 1 << _RIDE_BITS)
        return ReachedStop(
            id=at.id or "",
            name=at.name,
            lat=at.lat,
            lon=at.lon,
            arrival=catalog.clock(stop)[request.time + seconds],
            duration=seconds,
            transfers=max(rides - 1, 0),
            rides=rides,
        )

    origin = request.origin.location
    return Reach(
        origin=origin,
        time=clock_of(origin.timezone or "UTC")[request.time],
        stops=list(map(reached, stops.tolist(), best[stops].tolist())),
        stats=stats,
    )
