"""Refuses heaps of stops, since the changes among them grow with the square of their number."""

import numpy as np
import pandas as pd

from transit.gtfs import limits
from transit.gtfs.stops import ENTRANCE, PLATFORM
from transit.gtfs.table import NONE
from transit.models.errors import FeedError

_SQUARE_DEGREES = 0.006  # about 670 m: a square as large as the circle of a walk between rides


def check_crowding(stops: pd.DataFrame) -> None:
    stops = stops[stops.location_type.isin([PLATFORM, ENTRANCE])]
    row = np.rint(stops.lat / _SQUARE_DEGREES)
    column = np.rint(stops.lon * np.cos(np.radians(row * _SQUARE_DEGREES)) / _SQUARE_DEGREES)
    limit = limits.NEIGHBOUR_PAIRS + limits.NEIGHBOURS_PER_STOP * len(stops)
    for where, groups in (
        ("lie close to", stops.groupby([row, column])),
        ("share a station with", stops[stops.parent != NONE].groupby("parent")),
    ):
        neighbours = groups.lat.transform("size")
        if neighbours.sum() > limit:
            stop = stops.loc[neighbours.index].iloc[int(neighbours.argmax())]
            raise FeedError(
                f"stops.txt has {neighbours.sum():,} pairs of nearby stops, past the limit of {limit:,}: "
                f"{neighbours.max() - 1:,} others {where} {stop.stop_id!r} at {stop.lat},{stop.lon}."
            )
