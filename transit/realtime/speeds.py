"""The least time in which a vehicle could get from each stop of its run to the next."""

from math import ceil, isnan, sqrt

import numpy as np

from transit.base.arrays import Floats, Ints, Longs
from transit.base.earth import in_space
from transit.compiled.decorators import inline, kernel
from transit.models.modes import MODES, TOP_KM_PER_HOUR
from transit.network.tables import Network


class Speeds:
    def __init__(self, network: Network) -> None:
        self.positions: Floats = np.ascontiguousarray(in_space(network.stops.lat, network.stops.lon).T)
        self.top: Floats = (np.array([TOP_KM_PER_HOUR[mode] for mode in MODES]) / 3.6)[network.routes.mode]
        """For each route, in metres a second."""

    def least(self, route: int, stops: Ints, planned: Longs | None = None) -> Longs:
        """The `least` of `propagation`. `planned` is the timetable's times, if it has this run."""
        least = np.zeros(2 * len(stops), np.int64)
        times = least[:0] if planned is None else planned
        fill_least(self.positions, self.top.item(route), stops.copy(), stops.copy(), times, least)
        return least


@kernel
def fill_least(
    positions: Floats, speed: float, stops: Ints, planned_stops: Ints, planned: Longs, least: Longs
) -> None:
    """A hop takes its straight line at the top speed, but the timetable's own time is always possible."""
    for call in range(1, len(stops)):
        seconds = _distance(positions, stops[call - 1], stops[call]) / speed
        scheduled = planned[2 * call] - planned[2 * call - 1] if len(planned) else 0
        if isnan(seconds):  # a stop with no position
            seconds = scheduled / 2
        elif len(planned):
            as_planned = seconds
            if planned_stops[call - 1] != stops[call - 1] or planned_stops[call] != stops[call]:
                as_planned = _distance(positions, planned_stops[call - 1], planned_stops[call]) / speed
            excess = as_planned - scheduled
            seconds -= excess if excess > 0 else 0
        least[2 * call] = max(ceil(seconds - 1e-6), 0)


@inline
def _distance(positions: Floats, first: int, second: int) -> float:
    squares = 0.0
    for axis in range(3):
        squares += (positions[first, axis] - positions[second, axis]) ** 2
    return sqrt(squares)
