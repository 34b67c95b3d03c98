"""Which stops a rider thinks of as one place."""

from collections import Counter, defaultdict
from itertools import product
from math import dist

import numpy as np

from transit.graph.arrays import NONE, Ints
from transit.graph.network import STATION, Stops
from transit.gtfs.earth import EARTH_RADIUS

PLACE_RADIUS = 300
_CELL = 2 * PLACE_RADIUS  # so that a place reaches into two cells along each axis


def find_places(stops: Stops) -> Ints:
    """For each stop, the stop that stands for its place.

    A stop joins the nearest place of its name whose own stop is within reach, or else starts one. Measuring
    to that one stop keeps a long street of like-named stops from chaining into a single place.
    """
    place = np.arange(len(stops.lat), dtype=np.int32)
    names = [" ".join(name.casefold().split()) for name in stops.name.tolist()]
    positions = _in_space(stops)
    in_reach: defaultdict[tuple[str | float, ...], list[int]] = defaultdict(list)
    for stop in _namesakes(stops, names):
        name, here = names[stop], positions[stop]
        nearby = in_reach.get((name, *(axis // _CELL for axis in here)), ())
        metres, nearest = min(((dist(here, positions[other]), other) for other in nearby), default=(0, NONE))
        if nearest != NONE and metres <= PLACE_RADIUS:
            place[stop] = nearest
        else:
            sides = [((axis - PLACE_RADIUS) // _CELL, (axis + PLACE_RADIUS) // _CELL) for axis in here]
            for cell in product(*sides):
                in_reach[name, *cell].append(stop)
    above = np.where(stops.parent == NONE, np.arange(len(place)), stops.parent)
    places: Ints = place[above[above]]  # a boarding area is two steps below its station
    return places


def _namesakes(stops: Stops, names: list[str]) -> list[int]:
    """The stations, then the lone stops, that share their name; in an order that no file's order affects."""
    order = np.lexsort((stops.lon, stops.lat, stops.location_type != STATION))
    outermost = order[((stops.parent == NONE) & (stops.location_type <= STATION))[order]].tolist()
    uses = Counter(names[stop] for stop in outermost)
    return [stop for stop in outermost if names[stop] and uses[names[stop]] > 1]


def _in_space(stops: Stops) -> list[list[float]]:
    """Metres from the earth's centre, in which the poles and the date line are nothing special."""
    lat, lon = np.radians(stops.lat), np.radians(stops.lon)
    unit = np.column_stack((np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)))
    positions: list[list[float]] = (unit * EARTH_RADIUS).tolist()
    return positions
