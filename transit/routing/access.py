"""Where a rider's filters let them board, alight and ride."""

import numpy as np

from transit.graph.arrays import Bools, Bytes
from transit.graph.network import ALLOWED, BARRED, Network
from transit.graph.schedule import Schedule
from transit.graph.timeline import RIDE, mirrored_access
from transit.routing.request import NO_FILTERS, Filters


def access_of(network: Network, schedule: Schedule, filters: Filters) -> tuple[Bytes, Bytes]:
    """What a rider with these filters may do at each call, forward and backward."""
    if filters == NO_FILTERS:
        return schedule.access
    routes, timeline = network.routes, schedule.timelines[0]
    wanted = np.isin(routes.mode, filters.modes) if filters.modes else np.ones(len(routes.mode), np.bool_)
    wanted[list(filters.barred_routes)] = False
    if filters.barred_agencies:
        wanted &= ~np.isin(routes.agency, filters.barred_agencies)
    lanes = wanted[timeline.route] & _meets(schedule.wheelchair, filters.wheelchair)
    lanes &= _meets(schedule.bikes, filters.bikes)
    access = schedule.access[0] * np.repeat(lanes, np.diff(timeline.first_call))
    if filters.wheelchair != "false":
        access[~_meets(network.stops.wheelchair, filters.wheelchair)[timeline.stop]] &= RIDE
    return access, mirrored_access(access)


def _meets(marks: Bytes, need: str) -> Bools:
    met: Bools = marks == ALLOWED if need == "strict" else (marks != BARRED) | (need == "false")
    return met
