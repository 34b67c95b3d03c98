"""Sets up the search from some places to all of some others, and runs it.

A *source* is where a search starts and a *target* where it ends: with `arrive_by`, a source is a destination.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Ints, first_rows
from transit.graph.priced_changes import PlainSeconds, PricedChanges
from transit.routing.bounds.spreading import UNGUIDED
from transit.routing.data import RoutingData
from transit.routing.kernels.one_layer import with_one_layer
from transit.routing.kernels.one_to_all import (
    MINUTE,
    OneToAllSearch,
    Sources,
    Targets,
    TravelTimes,
    search_to_all,
)
from transit.routing.raw import Work
from transit.routing.request import Request
from transit.routing.searcher import Searcher
from transit.routing.workspace import WORKSPACE
from transit.streets.ends import NO_ENDS, Ends

_ANY_WORK = 1 << 62  # The room for labels bounds each search, and the caller bounds their number.
_RARELY_NEEDED_TRANSFERS = 4  # Under a lower limit, a search that ignores it seldom holds.
_RANK_SLACK = 1e-9  # so that a whole rank is not rounded up for a float's last digit


class Window(NamedTuple):
    """The minutes for which travel times are taken, and what is kept of them."""

    minutes: int = 1
    percentiles: tuple[float, ...] = (50,)

    @classmethod
    def of(cls, seconds: int | None, percentiles: tuple[float, ...]) -> "Window":
        return cls(max(1, ceil((seconds or 0) / MINUTE)), percentiles)

    @property
    def ranks(self) -> Ints:
        ranks = [max(1, ceil(each * self.minutes / 100 - _RANK_SLACK)) for each in self.percentiles]
        return np.array(ranks, np.int32)


ONE_DEPARTURE = Window()


class Rides(NamedTuple):
    """What journeys with a ride can do. Walking all the way is not counted."""

    seconds: Ints  # by source, percentile and target; NEVER if it is over the request's horizon
    transfers: Bytes  # if asked for: by row of `Targets.stop`
    work: Work


class EndsOfMany(NamedTuple):
    """The access or the egress of some places, in any order. Of a stop that is repeated, the least counts."""

    place: Ints
    stop: Ints
    seconds: Ints

    @classmethod
    def of(cls, place: int, ends: Ends) -> "EndsOfMany":
        return cls(np.full(len(ends.stop), place, np.int32), ends.stop, ends.seconds)

    @classmethod
    def stacked(cls, parts: Sequence["EndsOfMany"]) -> "EndsOfMany":
        columns = zip(cls.of(0, NO_ENDS), *parts, strict=True)
        return cls(*(np.concatenate(column, dtype=np.int32) for column in columns))

    def rows(self, chosen: Any) -> "EndsOfMany":
        return EndsOfMany(*(column[chosen] for column in self))


def targets_at(ends: EndsOfMany, count: int) -> Targets:
    """A target for each of `count` places."""
    ends, per_stop = ends.rows(np.argsort(ends.stop)), np.bincount(ends.stop)
    stops = np.flatnonzero(per_stop).astype(np.int32)
    return Targets(
        stops, np.cumsum(np.append(0, per_stop[stops]), dtype=np.int32), ends.place, ends.seconds, count
    )


def _every_stop(data: RoutingData) -> Targets:
    """A target for alighting at each stop, under the stop's own number."""
    rows = np.arange(len(data.no_stops) + 1, dtype=np.int32)
    return Targets(rows[:-1], rows, rows[:-1], np.zeros(len(data.no_stops), np.int32), len(data.no_stops))


def ride_to_every_stop(
    data: RoutingData, request: Request, window: Window = ONE_DEPARTURE, count_transfers: bool = False
) -> Rides:
    """From the request's one place."""
    ends = EndsOfMany.of(0, request.ends(leaving=not request.arrive_by))
    return ride_to_all(data, request, [request.time], ends, _every_stop(data), window, count_transfers)


def ride_to_all(
    data: RoutingData,
    request: Request,
    moments: Sequence[int],
    ends: EndsOfMany,
    targets: Targets,
    window: Window,
    count_transfers: bool = False,
) -> Rides:
    """Each source has one of `moments` and the settings of `request`. All share one compiled call."""
    work, ends = Work(), ends.rows(np.argsort(ends.place, kind="stable"))
    span = max(moments) - min(moments) + MINUTE * window.minutes + request.horizon
    schedule = data.schedule(moments[0], span, span, request.live)
    searcher = Searcher(data, request, schedule, NO_ENDS, NO_ENDS, work)
    starts = Sources(
        np.array([searcher.search_time(moment) for moment in moments], np.int32),
        first_rows(ends.place, len(moments)),
        ends.stop,
        ends.seconds,
    )
    times = TravelTimes(
        within=request.horizon,
        ranks=window.ranks,
        transfers_to_alight=np.empty(len(data.no_stops), np.uint8),
        alighted=np.empty(len(targets.stop), np.int32),
        arrived=np.empty(targets.size, np.int32),
        by_minute=np.empty((window.minutes, targets.size), np.int32),
        quicker=np.empty(targets.size, np.int32),
        done=np.zeros(len(moments), np.bool_),
        seconds=np.empty((len(moments), len(window.percentiles), targets.size), np.int32),
        transfers=np.empty(len(targets.stop) * count_transfers, np.uint8),
    )
    if not count_transfers and request.max_transfers >= _RARELY_NEEDED_TRANSFERS:
        _search(searcher, starts, targets, times, work, one_layer=True)
    if not times.done.all():
        _search(searcher, starts, targets, times, work, one_layer=False)
    return Rides(times.seconds, times.transfers, work)


def _search(
    searcher: Searcher, starts: Sources, targets: Targets, times: TravelTimes, work: Work, one_layer: bool
) -> None:
    """Run the kernel, and again with more memory for as long as it runs out."""
    inputs, first_time = searcher.inputs, int(starts.time.min())
    changes = PricedChanges.of(inputs.changes, PlainSeconds())
    while True:
        arena = WORKSPACE.arena(inputs)
        arena.allow(_ANY_WORK)
        search = arena.earliest_search(inputs, UNGUIDED, searcher.tuning.elimination, False)
        search.limits["first_estimate"], search.limits["fewest_transfers"] = first_time, 0
        times.transfers_to_alight.fill(0)
        search = with_one_layer(search, times.transfers_to_alight) if one_layer else search
        search_to_all((OneToAllSearch(search, changes), starts, targets, times))
        expanded, generated, _, full = arena.work()
        if not full:
            work.expanded, work.generated = work.expanded + expanded, work.generated + generated
            return
        WORKSPACE.grow()
