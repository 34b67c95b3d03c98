"""The stop that is nearest to a place, for places that have none within the usual walk."""

from math import inf
from typing import NamedTuple

import numpy as np

from transit.streets.ends import paths_to_platforms
from transit.streets.straight_lines import straight_walk_between
from transit.streets.walks import Spot, Walks

LONGEST_WALK = 5000.0  # metres
_FIRST_TRY = 1800.0  # Most far ends have a stop this near, and a search to it is an eighth of the work.
BEYOND_NEAREST = 500.0  # so that a rider has a choice of stops


class NearestStop(NamedTuple):
    stop: int
    metres: float  # of street

    @property
    def limit(self) -> float:
        """The limit on walking for a place that is this far from every stop."""
        return min(self.metres + BEYOND_NEAREST, LONGEST_WALK)


def nearest_on_foot(walks: Walks, spot: Spot, leaving: bool) -> NearestStop | None:
    """Of the stops that any trip serves, the one with the shortest walk, if it is within the longest."""
    for limit in (_FIRST_TRY, LONGEST_WALK):
        paths = paths_to_platforms(walks, spot, limit, leaving)
        paths = paths.rows(walks.served[paths.to_stop])
        if len(paths.to_stop):
            row = np.lexsort((paths.to_stop, paths.street_metres))[0]
            return NearestStop(paths.to_stop.item(row), max(paths.street_metres.item(row), 0.0))
    return None


def nearest_in_a_straight_line(walks: Walks, spot: Spot) -> NearestStop | None:
    """The same at any distance, with the estimate of its walk."""
    rows = walks.served_index.nearest(spot.lat, spot.lon, 1, inf).row
    if not len(rows):
        return None
    return NearestStop(
        rows.item(0), straight_walk_between((spot.lat, spot.lon), walks.position(rows.item(0)))
    )
