"""Alerts as plain records, and which of them concern a ride or a stop."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.network.closures import Closure, PartClosure, Period
from transit.network.runs import DatedRun

_NO_TRIPS: Ints = np.empty(0, np.int32)

Translations = Mapping[str, str]  # by lower-case language tag, in the message's order; "" if it gives none


class Scope(NamedTuple):
    """One `informed_entity` in rows of the network. Every field must fit, and None fits anything."""

    routes: frozenset[int] | None = None
    direction: int | None = None
    trip_id: str | None = None
    day: int | None = None
    start: int | None = None
    stops: frozenset[int] | None = None

    def covers(self, run: DatedRun, direction: int, stops: Sequence[int]) -> bool:
        return (
            (self.routes is None or run.route in self.routes)
            and self.direction in (None, direction)
            and self.trip_id in (None, run.trip_id)
            and self.day in (None, run.day)
            and self.start in (None, run.start)
            and (self.stops is None or not self.stops.isdisjoint(stops))
        )


class Subject(NamedTuple):
    """An `informed_entity` with the ids that it names, as `feed:id`."""

    scope: Scope
    agency_id: str | None
    route_id: str | None
    route_type: int | None
    stop_id: str | None


@dataclass(frozen=True, eq=False)
class AlertRecord:
    id: str
    header: Translations
    description: Translations
    url: Translations
    feed_language: str  # "" if the feed names none
    cause: str | None
    effect: str | None
    severity: str | None
    timezone: str
    periods: tuple[Period, ...]  # with none, it always holds
    subjects: list[Subject]
    scopes: list[Scope]  # those of its subjects, and of their copies in other feeds
    closures: list[Closure | PartClosure]

    def holds_between(self, start: float, end: float) -> bool:
        return not self.periods or any(period.overlaps(start, end) for period in self.periods)


class AlertIndex:
    """Files each scope under its narrowest field, so that a ride looks at few."""

    def __init__(self, alerts: Iterable[AlertRecord] = (), trip_directions: Ints = _NO_TRIPS) -> None:
        self._alerts, self._trip_directions = list(alerts), trip_directions
        self._by_trip: dict[str, list[tuple[int, Scope]]] = defaultdict(list)
        self._by_stop: dict[int, list[tuple[int, Scope]]] = defaultdict(list)
        self._by_route: dict[int, list[tuple[int, Scope]]] = defaultdict(list)
        for number, alert in enumerate(self._alerts):
            for scope in alert.scopes:
                self._file(number, scope)

    def _file(self, number: int, scope: Scope) -> None:
        if scope.trip_id is not None:
            self._by_trip[scope.trip_id].append((number, scope))
        elif scope.stops is not None:
            for stop in scope.stops:
                self._by_stop[stop].append((number, scope))
        else:
            for route in scope.routes or ():
                self._by_route[route].append((number, scope))

    def may_concern(self, trip_id: str, route: int, stops: Sequence[int]) -> bool:
        """False if `for_run` would find nothing, which is known without the run."""
        return (
            trip_id in self._by_trip or route in self._by_route or not self._by_stop.keys().isdisjoint(stops)
        )

    def for_run(self, run: DatedRun, stops: Sequence[int], start: int, end: int) -> list[AlertRecord]:
        if not self._alerts:
            return []
        filed = [*self._by_trip.get(run.trip_id, ()), *self._by_route.get(run.route, ()), *self._at(stops)]
        direction = NONE if run.trip == NONE else self._trip_directions.item(run.trip)
        numbers = {number for number, scope in filed if scope.covers(run, direction, stops)}
        return self._in_force(numbers, start, end)

    def at_stops(self, stops: Sequence[int], moment: float) -> list[AlertRecord]:
        return self._in_force({number for number, _ in self._at(stops)}, moment, moment)

    def not_over(self, moment: float) -> list[AlertRecord]:
        return [alert for alert in self._alerts if alert.holds_between(moment, inf)]

    def _at(self, stops: Sequence[int]) -> list[tuple[int, Scope]]:
        return [filed for stop in stops for filed in self._by_stop.get(stop, ())]

    def _in_force(self, numbers: set[int], start: float, end: float) -> list[AlertRecord]:
        alerts = (self._alerts[number] for number in sorted(numbers))
        return [alert for alert in alerts if alert.holds_between(start, end)]
