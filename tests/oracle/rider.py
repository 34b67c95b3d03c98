"""What one rider may ride, and how long their walks and changes take (rules 4 to 7)."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tests.oracle.feeds import BOARDING_AREA, ENTRANCE, PLATFORM, STATION, great_circle
from tests.oracle.timetable import Timetable


class Change(NamedTuple):
    seconds: int
    walk: int
    timed: bool


def street_metres(a, b):
    return great_circle(a, b) * 1.3


def _meets(mark, need):
    return {"false": True, "true": mark != 2, "strict": mark == 1}[str(need).lower()]


def _names(ids, full_id):
    ids = ids.split(",") if isinstance(ids, str) else ids
    return full_id in ids or full_id.partition(":")[2] in ids


def _whole(stop):
    """A boarding area belongs to its platform."""
    return stop.parent if stop.kind == BOARDING_AREA else stop


def _side_fits(trip_id, route_id, trip):
    return trip_id == trip.id if trip_id else route_id in ("", trip.route)


@dataclass
class Rider:
    timetable: Timetable
    min_transfer: int = 120
    extra_transfer: int = 0
    max_walk: float = 1000
    max_transfer_walk: float = 500
    walk_speed: float = 1.3
    modes: str = ""
    exclude_routes: str = ""
    exclude_agencies: str = ""
    wheelchair: bool | str = False
    bikes: bool | str = False

    def __post_init__(self):
        self._on_wheels = str(self.wheelchair).lower() != "false"
        self._pathways, self._indoors, self._rows = defaultdict(list), set(), defaultdict(list)
        for way in self.timetable.pathways:
            self._indoors |= {_whole(way.start), _whole(way.end)}
            if not (self._on_wheels and (way.has_steps or self._barred(way.start) or self._barred(way.end))):
                self._pathways[_whole(way.start)].append((_whole(way.end), self._pathway_seconds(way)))
        for row in self.timetable.transfers:
            if row.kind < 4:
                self._rows[row.from_stop, row.to_stop].append(row)
        self.walk, self.rows_between = cache(self.walk), cache(self.rows_between)
        self.neighbours, self._paths_from = cache(self.neighbours), cache(self._paths_from)

    def may_ride(self, trip):
        return (
            (not self.modes or _names(self.modes, f":{trip.mode}"))
            and not _names(self.exclude_routes, trip.route)
            and not (self.exclude_agencies and _names(self.exclude_agencies, trip.agency))
            and _meets(trip.wheelchair, self.wheelchair)
            and _meets(trip.bikes, self.bikes)
        )

    def may_board(self, call):
        return call.pickup and _meets(call.stop.wheelchair, self.wheelchair)

    def may_alight(self, call):
        return call.drop_off and _meets(call.stop.wheelchair, self.wheelchair)

    def street_seconds(self, a, b):
        return math.ceil(street_metres(a, b) / self.walk_speed)

    def walk(self, a, b, limit=math.inf):
        """Seconds on foot from `a` to `b` with at most `limit` metres of street, or None."""
        if a is b:
            return 0
        if self._share_pathways(a, b):
            return self._paths_from(a).get(b)
        return min(
            (
                leaving + self.street_seconds(way_out, way_in) + entering
                for way_out in self._doors(a)
                for way_in in self._doors(b)
                if limit > 0 and street_metres(way_out, way_in) <= limit
                if (leaving := self._paths_from(a).get(way_out)) is not None
                if (entering := self._paths_from(way_in).get(b)) is not None
            ),
            default=None,
        )

    def end_walk(self, a, b):
        """Seconds between an end of the journey and a stop, in the order walked, or None."""
        if a is b or (a.kind == STATION and b.parent is a) or (b.kind == STATION and a.parent is b):
            return 0
        return self.walk(a, b, self.max_walk) if self.max_walk else None

    def neighbours(self, stop):
        """Every stop to which some change from `stop` may lead."""
        # Latitude alone rules out far stops quickly. No entrance is a kilometre from its platform.
        degrees = (self.max_transfer_walk + 2000 * bool(self._indoors)) / 111_000
        named = {to for start, to in self._rows if start in (stop.id, stop.parent and stop.parent.id)}
        return [
            other
            for other in self.timetable.served
            if (
                other.id in named
                or (other.parent and (other.parent.id in named or other.parent is stop.parent))
            )
            or (
                abs(other.lat - stop.lat) <= degrees
                and self.walk(stop, other, self.max_transfer_walk) is not None
            )
        ]

    def rows_between(self, a, b):
        """The rows of transfers.txt for two stops; of those that fit, the first wins."""

        def rank(row):
            sides = ((row.from_trip, row.from_route), (row.to_trip, row.to_route))
            score = sum(3 if trip else 1 if route else 0 for trip, route in sides)
            exact = (row.from_stop == a.id) + (row.to_stop == b.id)
            return score, exact, row.kind == 3, -1 if row.seconds is None else row.seconds, row.kind != 1

        pairs = [(x.id, y.id) for x in (a, a.parent) if x for y in (b, b.parent) if y]
        return sorted((row for pair in pairs for row in self._rows.get(pair, ())), key=rank, reverse=True)

    def rows_leaving(self, trip, a, b):
        return [row for row in self.rows_between(a, b) if _side_fits(row.from_trip, row.from_route, trip)]

    def change(self, from_trip, a, b, to_trip):
        """The change from a trip at stop `a` to a trip at stop `b`, or None if there is none."""
        rows = self.rows_leaving(from_trip, a, b)
        row = next((row for row in rows if _side_fits(row.to_trip, row.to_route, to_trip)), None)
        walk = self.walk(a, b, self.max_transfer_walk)
        if a.parent and a.parent is b.parent and not self._share_pathways(a, b):
            walk = min(self.street_seconds(a, b), math.inf if walk is None else walk)
        if walk is None and row:
            walk = self.walk(a, b)
        if walk is None and row and not self._on_wheels:
            walk = self.street_seconds(a, b)  # the feed vouches for a way that its pathways do not show
        if walk is None or (row and row.kind == 3):
            return None
        timed = bool(row) and row.kind == 1
        if row and row.seconds is not None:
            seconds = row.seconds
        else:
            seconds = 0 if timed else max(self.min_transfer, walk)
        seconds += 0 if timed else self.extra_transfer
        return Change(seconds, min(walk, seconds), timed)

    def _barred(self, stop):
        return stop.kind != PLATFORM and stop.wheelchair == 2

    def _share_pathways(self, a, b):
        return all(s.kind == PLATFORM and s in self._indoors for s in (a, b)) and a.parent is b.parent

    def _doors(self, stop):
        """Where a walk from or to `stop` meets the street."""
        if stop not in self._indoors or stop.kind == ENTRANCE:
            return [stop]
        return [door for door in self._indoors if door.kind == ENTRANCE and door.parent is stop.parent] or [
            stop
        ]

    def _pathway_seconds(self, way):
        if way.seconds is not None:
            return way.seconds
        return (street_metres(way.start, way.end) if way.length is None else way.length) / self.walk_speed

    def _paths_from(self, start):
        quickest, pending = {start: 0}, [start]
        while pending:
            here = pending.pop(0)
            for there, seconds in self._pathways[here]:
                if quickest[here] + seconds < quickest.get(there, math.inf):
                    quickest[there] = quickest[here] + seconds
                    pending.append(there)
        return {stop: math.ceil(round(seconds, 6)) for stop, seconds in quickest.items()}
