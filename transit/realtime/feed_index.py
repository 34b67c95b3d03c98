"""Looks up, in one feed of the network, what messages name."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs, Texts, pair_keys
from transit.base.groups import Groups
from transit.models.errors import FeedError
from transit.network.calendar import services_on
from transit.network.id_table import IdTable, id_table
from transit.network.ids import IdIndex, ids_of
from transit.network.runs import DatedRun, durations, timezone_of_route
from transit.network.tables import PLATFORM, Network
from transit.realtime.copies import Copies
from transit.realtime.messages import text
from transit.realtime.speeds import Speeds


class FeedIndex:
    """It takes ids as messages have them, without `feed:`, and gives rows or NONE."""

    def __init__(self, network: Network, feed: str, speeds: Speeds, copies: Copies) -> None:
        names = network.feeds.name.tolist()
        if feed not in names:
            raise FeedError(f"No feed is named {feed!r}. The network has: {', '.join(names) or 'none'}.")
        self.network, self.speeds, self.copies = network, speeds, copies
        self.prefix, self.ids = f"{feed}:", ids_of(network)
        self.first_day: int = network.feeds.first_day.item(names.index(feed))
        self.last_day: int = network.feeds.last_day.item(names.index(feed))
        info = network.feed_info
        self.language = dict(zip(info.feed.tolist(), info.lang.tolist(), strict=True)).get(
            names.index(feed), ""
        )
        self.routes: Longs = np.flatnonzero([id.startswith(self.prefix) for id in network.routes.id.tolist()])
        self.timezone = timezone_of_route(network, self.routes.item(0))
        stops = network.stops
        self.station: Ints = np.where(
            stops.parent == NONE, np.arange(len(stops.id), dtype=np.int32), stops.parent
        )
        self.is_platform: Bools = stops.location_type == PLATFORM
        self.services_on: Callable[[int], Bools] = lru_cache(64)(lambda day: services_on(network, day))

    def full_id(self, id: str) -> str:
        return self.prefix + text(id)

    def agency(self, id: str) -> int:
        return self._row(self.ids.agencies, id)

    def route(self, id: str) -> int:
        return self._row(self.ids.routes, id)

    def stop(self, id: str) -> int:
        return self._row(self.ids.stops, id)

    def trips_named(self, ids: Iterable[str]) -> list[int]:
        return self.ids.trips.whole(map(self.full_id, ids))

    def trips_ending(self, tail: str) -> list[int]:
        """The trips whose ids end in a separator, such as `_`, and then `tail`."""
        backwards, trips = self._ids_backwards
        wanted, found = text(tail)[::-1], []
        at = bisect_left(backwards, wanted)
        while at < len(backwards) and backwards[at].startswith(wanted):
            if not backwards[at][len(wanted) :][:1].isalnum():
                found.append(trips[at])
            at += 1
        return found

    def calls_named(self, run: DatedRun, stop_id: str, sequence: int | None) -> list[int]:
        """The positions in a run of the timetable that fit. Where the two disagree, `stop_id` wins."""
        sequences = self.network.call_notes.stop_sequence[run.notes : run.notes + len(run.stops)]
        fits = run.stops == self.stop(stop_id)
        if sequence is not None and (numbered := sequences == sequence).any():
            fits = numbered & fits if (numbered & fits).any() else fits if fits.any() else numbered
        positions: list[int] = np.flatnonzero(fits).tolist()
        return positions

    @cached_property
    def bare_stop_ids(self) -> IdTable:
        """Without `feed:`, which takes longer to compare than the id. Other feeds' stops have none."""
        ids, prefix = self.network.stops.id.tolist(), self.prefix
        return id_table(Texts.of(id.removeprefix(prefix) if id.startswith(prefix) else "" for id in ids))

    @cached_property
    def children(self) -> Groups:
        """For each station or platform, the stops that name it as their parent."""
        return Groups(self.network.stops.parent, len(self.station))

    def route_of(self, trip: int) -> int:
        return self.network.patterns.route.item(self.network.trips.pattern.item(trip))

    def duration_of(self, trip: int) -> int:
        return self._durations.item(trip)

    def is_frequent(self, trip: int) -> bool:
        """Whether the trip is in frequencies.txt."""
        return self.network.runs.headway.item(self.network.trips.first_run.item(trip)) > 0

    def runs_on(self, trip: int, day: int) -> bool:
        return self.services_on(day).item(self.network.trips.service.item(trip))

    def runs_starting(self, route: int, start: int) -> list[int]:
        """A route's runs that start at one time of the service day, on whatever days."""
        keys, runs = self._by_route_and_start
        key = (route << 32) + start
        found: list[int] = runs[keys.searchsorted(key) : keys.searchsorted(key + 1)].tolist()
        return found

    def routes_through(self, stops: Sequence[int]) -> set[int]:
        """The routes that have a trip which calls at all of `stops` in that order."""
        patterns, all_stops = self.network.patterns, self.network.calls.stop
        routes = set()
        for call in np.flatnonzero(all_stops == stops[0]).tolist():
            end = int(patterns.first_call.searchsorted(call, "right"))
            ahead = iter(all_stops[call : patterns.first_call[end]].tolist())
            if all(stop in ahead for stop in stops):
                routes.add(patterns.route.item(end - 1))
        return routes

    @cached_property
    def _durations(self) -> Ints:
        return durations(self.network)

    @cached_property
    def _is_own_trip(self) -> Bools:
        return np.isin(self.network.patterns.route, self.routes)[self.network.trips.pattern]

    @cached_property
    def _by_route_and_start(self) -> tuple[Longs, Longs]:
        network = self.network
        routes = network.patterns.route[network.trips.pattern[network.runs.trip]]
        runs = np.flatnonzero(self._is_own_trip[network.runs.trip])
        keys = pair_keys(routes[runs], network.runs.start[runs])
        order = np.argsort(keys)
        return keys[order], runs[order]

    @cached_property
    def _ids_backwards(self) -> tuple[list[str], list[int]]:
        ids, own = self.network.trips.id, np.flatnonzero(self._is_own_trip).tolist()
        pairs = sorted((ids[trip].removeprefix(self.prefix)[::-1], trip) for trip in own)
        return [id for id, _ in pairs], [trip for _, trip in pairs]

    def _row(self, index: IdIndex, id: str) -> int:
        return index.whole([self.full_id(id)])[0] if id else NONE
