"""Tells a rider what an answer could not know, such as the services of a feed that has run out."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Floats
from transit.base.earth import in_space
from transit.lookup.catalog import Place
from transit.models.modes import MODES
from transit.models.notices import Notice
from transit.network.calendar import date_of, day_start
from transit.network.service_gaps import GapDay, ServiceGaps
from transit.network.tables import Network
from transit.realtime.view import LiveView
from transit.routing.raw import RawJourney, RawOnDemandRide, RawPlan, RawReach
from transit.routing.request import Request

# A stop is in the area of a trip if going by way of it is no more than this factor and these metres longer.
_DETOUR_FACTOR, _DETOUR_METRES = 1.25, 4000
_GRID_METRES = 250  # Stops are thinned to one for each cell of this size, which is ample to tell an area.


class _Validity(NamedTuple):
    start: int  # the moments between which a feed is valid
    end: int


class Notices:
    """Safe to share between threads. While all is well, a query costs it a few comparisons."""

    def __init__(self, network: Network) -> None:
        self._network = network
        feeds = network.feeds
        self._validity = [
            _Validity(day_start(network.timezones[zone], first), day_start(network.timezones[zone], last + 1))
            for zone, first, last in zip(
                feeds.timezone.tolist(), feeds.valid_from.tolist(), feeds.valid_until.tolist(), strict=True
            )
        ]
        self._all_valid = _Validity(
            max((each.start for each in self._validity), default=0),
            min((each.end for each in self._validity), default=0),
        )
        self._gaps = ServiceGaps(network)
        self._points = cache(partial(_points_of, network))
        self.timetable_name = cache(partial(_timetable_name, network))

    def on_plan(self, request: Request, plan: RawPlan, live: LiveView) -> list[Notice]:
        start = end = plan.time
        for journey in plan.journeys:
            start, end = min(start, journey.departure), max(end, journey.arrival)
        if plan.reason and plan.reason.code == "nothing_in_horizon" and plan.reason.next_journey is None:
            start, end = (
                (start - request.horizon, end) if request.arrive_by else (start, end + request.horizon)
            )
        notices = self._about_feeds(lambda feed: self._matters_to(request, plan, feed), start, end, live)
        if request.far_origin or request.far_destination:
            notices += self._long_walks(request, plan.journeys)
        return notices

    def _matters_to(self, request: Request, plan: RawPlan, feed: int) -> bool:
        prefix, routes = f"{self._network.feeds.name[feed]}:", self._network.routes.id
        if any(routes[ride.route].startswith(prefix) for each in plan.journeys for ride in each.all_rides):
            return True
        return self._lies_between(feed, request.origin, request.destination or request.origin)

    def on_reach(self, request: Request, reach: RawReach, live: LiveView) -> list[Notice]:
        def matters(feed: int) -> bool:
            origin, stops = request.origin, self._network.stops
            reached = in_space(stops.lat[reach.stops], stops.lon[reach.stops])
            radius = float(np.nanmax(_metres_from(origin, reached), initial=0))
            return self._has_any(feed, reach.stops.tolist()) or self._lies_between(
                feed, origin, origin, radius
            )

        longest = int(reach.seconds.max(initial=0))
        start = request.time - longest * request.arrive_by
        return self._long_walks(request) + self._about_feeds(matters, start, start + longest, live)

    def on_board(self, stops: Sequence[int], moments: Sequence[int], live: LiveView) -> list[Notice]:
        return self._about_feeds(partial(self._has_any, stops=stops), min(moments), max(moments), live)

    def _long_walks(self, request: Request, journeys: Sequence[RawJourney] = ()) -> list[Notice]:
        """There is none at an end where all of `journeys` have an on-demand ride at the door."""
        names = self._network.stops.name
        return [
            Notice(
                code="long_walk",
                message=f"The nearest stop to the {end}, {names[far.stop]}, is "
                f"{far.metres / 1000:.1f} km away on foot.",
            )
            for end, far, leg in (
                ("origin", request.far_origin, 0),
                ("destination", request.far_destination, -1),
            )
            if far and {type(journey.legs[leg]) for journey in journeys} != {RawOnDemandRide}
        ]

    def _about_feeds(
        self, matters: Callable[[int], bool], start: int, end: int, live: LiveView
    ) -> list[Notice]:
        """The notices for an answer that spans these moments. `matters` is slow, so it is asked last."""
        notices: list[Notice] = []
        if start < self._all_valid.start or end >= self._all_valid.end:
            messages = (
                self._expiry(feed, has_ended=end >= valid.end)
                for feed, valid in enumerate(self._validity)
                if (start < valid.start or end >= valid.end) and matters(feed)
            )
            notices += [Notice(code="feed_expired", message=message) for message in dict.fromkeys(messages)]
        if gaps := self._gaps.between(start, end):
            messages = (self._gap(gap) for gap in gaps if matters(gap.feed))
            notices += [Notice(code="feed_expired", message=message) for message in dict.fromkeys(messages)]
        if live.stale_feeds:
            messages = (
                f"The {self.timetable_name(feed)} has no current live data. Delays may be missing."
                for feed, name in enumerate(self._network.feeds.name.tolist())
                if name in live.stale_feeds and matters(feed)
            )
            notices += [
                Notice(code="live_data_stale", message=message) for message in dict.fromkeys(messages)
            ]
        return notices

    def _expiry(self, feed: int, has_ended: bool) -> str:
        feeds, name = self._network.feeds, self.timetable_name(feed)
        first, last = date_of(feeds.valid_from.item(feed)), date_of(feeds.valid_until.item(feed))
        if has_ended:
            return f"The {name} ends on {last}. Later services may be missing or wrong."
        return f"The {name} starts on {first}. Earlier services may be missing."

    def _gap(self, gap: GapDay) -> str:
        return (
            f"The {self.timetable_name(gap.feed)} has next to no service for over a week around "
            f"{date_of(gap.day)}. Services may be missing."
        )

    def _has_any(self, feed: int, stops: Sequence[int]) -> bool:
        return bool((self._network.stops.feed[list(stops)] == feed).any())

    def _lies_between(self, feed: int, origin: Place, destination: Place, radius: float = 0) -> bool:
        """Whether the feed has a stop in an ellipse around the two ends, widened by `radius`."""
        points = self._points(feed)
        direct = _metres_from(origin, in_space(destination.lat, destination.lon))
        by_way_of = _metres_from(origin, points) + _metres_from(destination, points)
        return bool((by_way_of <= _DETOUR_FACTOR * direct + _DETOUR_METRES + 2 * radius).any())


def _metres_from(place: Place, points: Floats) -> Floats:
    steps = points.reshape(3, -1) - in_space(place.lat, place.lon).reshape(3, 1)
    metres: Floats = np.sqrt(np.einsum("ij,ij->j", steps, steps))
    return metres


def _points_of(network: Network, feed: int) -> Floats:
    stops = network.stops
    own = (stops.feed == feed) & ~np.isnan(stops.lat)
    cells = np.rint(in_space(stops.lat[own], stops.lon[own]) / _GRID_METRES)
    return np.ascontiguousarray(np.unique(cells, axis=1) * _GRID_METRES)


def _timetable_name(network: Network, feed: int) -> str:
    """A feed as a rider knows it, such as "subway timetable of City Transit"."""
    prefix = f"{network.feeds.name[feed]}:"
    agencies = [row for row, id in enumerate(network.agencies.id.tolist()) if id.startswith(prefix)]
    own = np.isin(network.routes.agency, agencies)
    names = {network.agencies.name[row]: None for row in network.routes.agency[own].tolist()}
    modes = [MODES[mode] for mode in np.unique(network.routes.mode[own]).tolist()]
    kind = f"{modes[0].replace('_', ' ')} " if len(modes) == 1 and modes != ["other"] else ""
    whose = next(filter(None, names), network.feeds.name[feed])
    return f"{kind}timetable of {whose}{' and others' if len(names) > 1 else ''}"
