"""The sequences of routes that make a trip, in the order of lower bounds on their cost."""

from math import sqrt

import numpy as np

from transit.base.arrays import NONE
from transit.compiled.frontiers import TALLY, Heap
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import LayerBounds
from transit.routing.kernels.sequence_records import (
    ABOARD,
    LABEL,
    PROGRESS,
    SEQUENCE,
    STEP,
    StopLabels,
    Surplus,
)
from transit.routing.kernels.sequences import WORK_PER_LABEL, WORK_PER_STEP, SequenceSearch, next_sequence
from transit.routing.raw import RawRide
from transit.routing.searcher import Searcher

RouteSequence = tuple[int, ...]  # the route after each transfer, in the order that the search meets them

_WORK_PER_WAY = 64_000  # in calls that are ridden past. A small network does not use it up.
_CALLS_IN_CACHE = 65_000  # With more in the schedule, the same work takes longer, so less is done.
_USUAL_WAYS = 5  # The work before the first way is worth so many, and those after so many take ever more.
# The work is split evenly among these stages. In the first, sequences come in the very order of their bounds.
_GREEDS = np.array([1, 1.08, 1.15, 1.22, 1.3, 1.38, 1.5, 1.7])
_LONGER_RIDES_PER_WAY = 3  # Longer forms of a way are many and seldom of use.
_SPARE_RIDERS_ABOARD = 64  # beyond one for each lane
_SPARE_STEPS = 8


class Sequences:
    def __init__(self, searcher: Searcher, bounds: LayerBounds, route_count: int, ways: int) -> None:
        """`bounds` are on the cost still to come. The work grows with the `ways` that are wanted."""
        request, sides_of_via = searcher.request, 2 if searcher.request.filters.via else 1
        stop_count = sides_of_via * searcher.inputs.stop_count()
        lanes, time = len(searcher.inputs.timeline.route), searcher.search_time(request.time)
        slowness = sqrt(max(1, len(searcher.inputs.allowed) / _CALLS_IN_CACHE))
        work = int(_WORK_PER_WAY * (_USUAL_WAYS + ways**2 / _USUAL_WAYS) / slowness)
        progress = np.zeros(1, PROGRESS)
        progress["work_left"], progress["longer_left"] = work, _LONGER_RIDES_PER_WAY * ways
        progress["greed"], stages = _GREEDS[0], len(_GREEDS)
        # The step that uses up the work may queue every route, and each first route may still be named.
        steps = work // WORK_PER_STEP + 2 * route_count + _SPARE_STEPS
        self._search = SequenceSearch(
            inputs=searcher.inputs,
            bounds=bounds,
            weights=_surplus(searcher),
            end_costs=searcher.end_costs,
            end_walk=np.full(stop_count, NEVER, np.int32),
            time=time,
            deadline=time + request.horizon,
            greeds=_GREEDS,
            stage_ends=np.array([*(work * left // stages for left in range(stages - 1, 0, -1)), -NEVER]),
            progress=progress,
            frontier=Heap(np.empty(steps, np.int64), np.empty(steps, np.int32), np.zeros(1, TALLY)),
            steps=np.empty(steps, STEP),
            sequences=np.empty(steps, SEQUENCE),
            labels=np.empty(work // WORK_PER_LABEL + stop_count + 1, LABEL),
            last_taken=np.full(2 * stop_count, NONE, np.int32),
            ready=StopLabels.empty(stop_count),
            alighted=StopLabels.empty(stop_count),
            aboard=np.empty(sides_of_via * lanes + _SPARE_RIDERS_ABOARD, ABOARD),
            first_boarding=np.full(lanes, NONE, np.int32),
            lanes=np.empty(lanes + 1, np.int32),
            by_route=np.full(route_count, np.inf),
            to_come_by_route=np.empty(route_count),
            next_routes=np.empty(route_count + 1, np.int32),
        )
        self._parents, self._routes = self._search.sequences["parent"], self._search.sequences["route"]
        self._most_rides, self._work_left = self._search.sequences["most_rides"], progress["work_left"]
        self._stage = progress["stage"]
        self._rows: dict[RouteSequence, int] = {}  # of those that have been taken

    def take(self, up_to: float) -> tuple[float, RouteSequence]:
        """The next bound and its sequence, or else an estimate that is over `up_to` and no sequence."""
        bound, last = next_sequence(self._search, float(up_to))
        routes: RouteSequence = ()
        row = last
        while row > 0:
            routes, row = (self._routes.item(row), *routes), self._parents.item(row)
        if routes:
            self._rows[routes] = last
        return bound, routes

    def discourage(self, routes: RouteSequence, shared: int) -> None:
        """Try few of the longer sequences that begin with the first `shared` of these taken routes."""
        if row := self._rows.get(routes):
            for _ in routes[shared:]:
                row = self._parents.item(row)
            self._most_rides[row] = min(self._most_rides.item(row), len(routes))

    @property
    def is_greedy(self) -> bool:
        """Whether sequences may no longer come in the order of their bounds."""
        return bool(self._stage.item())

    @property
    def is_cut_short(self) -> bool:
        """Whether sequences of several routes are no longer looked for."""
        return bool(self._work_left.item() <= 0)

    def stop_changing(self) -> None:
        """From now on, look only for sequences of one route."""
        self._work_left.fill(0)


def sequence_of(rides: list[RawRide], backward: bool) -> RouteSequence:
    return tuple([rides[index].route for index in rides_after_transfers(rides, backward)])


def rides_after_transfers(rides: list[RawRide], backward: bool) -> list[int]:
    """The indices of the rides that a search meets first and after each transfer, in its order."""
    if not backward:
        return [index for index, ride in enumerate(rides) if not ride.stay_seated]
    last = len(rides) - 1
    return [index for index in range(last, -1, -1) if index == last or not rides[index + 1].stay_seated]


def _surplus(searcher: Searcher) -> Surplus:
    request, weights = searcher.request, searcher.request.weights
    first_wait = weights.final_wait if request.arrive_by else weights.initial_wait
    by_second = weights.riding, weights.transfer_wait, weights.walking
    lowest = float(min(first_wait, searcher.end_costs.least_weight, *by_second))
    riding, waiting, walking = (weight - lowest for weight in by_second)
    return Surplus(lowest, riding, waiting, walking, float(weights.transfer))
