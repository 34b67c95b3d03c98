"""Sequences of routes as the nodes of a tree, each with lower bounds on the journeys that take it."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import Bounds
from transit.routing.kernels.sequences import LABEL, SEQUENCE, SequenceTree, StopLabels, Surplus, add_sequence
from transit.routing.raw import RawJourney
from transit.routing.searcher import Searcher

RouteSequence = tuple[int, ...]  # the route after each transfer, in the order that the search meets them

_LABELS_PER_SEQUENCE = 1024  # on average; a sequence that finds no room has no successors
_MOST_SEATED_RUNS = 64


class Expansion(NamedTuple):
    row: int  # in the tree
    ending: float  # the bound for journeys that take just these routes; infinite if there is none
    next_routes: list[int]  # the most promising last
    next_bounds: list[float]  # for the journeys that take each of them next


class Sequences:
    def __init__(self, searcher: Searcher, bounds: Bounds, route_count: int, room: int) -> None:
        """`bounds` are on the cost still to come. There is `room` for so many sequences."""
        request, stop_count = searcher.request, len(searcher.inputs.end_walk)
        weights, time = request.weights, searcher.search_time(request.time)
        first_wait = weights.final_wait if request.arrive_by else weights.initial_wait
        by_second = weights.riding, weights.transfer_wait, weights.walking
        lowest = float(min(first_wait, searcher.end_costs.least_weight, *by_second))
        riding, waiting, walking = (weight - lowest for weight in by_second)
        self._tree = SequenceTree(
            inputs=searcher.inputs,
            bounds=bounds,
            weights=Surplus(lowest, riding, waiting, walking, float(weights.transfer)),
            end_costs=searcher.end_costs,
            time=time,
            deadline=time + request.horizon,
            sequences=np.empty(room, SEQUENCE),
            labels=np.empty(room * min(stop_count, _LABELS_PER_SEQUENCE), LABEL),
            ready=_no_labels(stop_count),
            alighted=_no_labels(stop_count),
            seated=np.empty(_MOST_SEATED_RUNS, LABEL),
            first_lane=np.full(route_count, NONE, np.int32),
            next_lane=np.empty_like(searcher.inputs.timeline.route),
            by_route=np.full(route_count, np.inf),
            next_routes=np.empty(route_count, np.int32),
            next_bounds=np.empty(route_count),
        )
        self._count, self._room = 0, room
        self._next_route_counts = self._tree.sequences["next_routes"]

    @property
    def is_full(self) -> bool:
        return self._count == self._room

    def expand(self, parent: int = NONE, route: int = NONE) -> Expansion:
        """Add the sequence of row `parent` followed by `route`; by default the empty one."""
        tree, row = self._tree, self._count
        ending = add_sequence(tree, row, parent, route)
        self._count += 1
        order = tree.next_bounds[: self._next_route_counts.item(row)].argsort(kind="stable")[::-1]
        return Expansion(
            row, ending, tree.next_routes.take(order).tolist(), tree.next_bounds.take(order).tolist()
        )


def sequence_of(journey: RawJourney, backward: bool) -> RouteSequence:
    return tuple(journey.rides[index].route for index in rides_after_transfers(journey, backward))


def rides_after_transfers(journey: RawJourney, backward: bool) -> list[int]:
    """The indices of the rides that a search meets first and after each transfer, in its order."""
    rides = journey.rides
    if not backward:
        return [index for index, ride in enumerate(rides) if not ride.stay_seated]
    last = len(rides) - 1
    return [index for index in range(last, -1, -1) if index == last or not rides[index + 1].stay_seated]


def _no_labels(stop_count: int) -> StopLabels:
    return StopLabels(
        np.full(stop_count, NEVER, np.int32), np.empty(stop_count), np.empty(stop_count, np.int32),
        np.zeros(1, np.int32),
    )  # fmt: skip
