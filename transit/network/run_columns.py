"""Many dated runs as arrays, for those who work on all of a message's runs at once."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, Longs, spread
from transit.base.lazy import chained, picked
from transit.network.tables import Network

if TYPE_CHECKING:
    from transit.network.runs import DatedRun

RunKey = tuple[int, int]  # a service day and a run of the timetable


class RunColumns(NamedTuple):
    runs: Sequence["DatedRun"]
    day: Ints  # by run
    run: Ints
    trip: Ints
    route: Ints
    wheelchair: Ints  # NONE where the trip's own holds
    has_own_calls: Bools  # they are not a trip's, one for one
    cancelled: Bools
    earliest: Longs  # of its times, live or scheduled
    latest: Longs
    call_count: Ints
    stops: Ints  # by call
    pickup: Bytes
    drop_off: Bytes
    times: Longs  # two for each call

    @classmethod
    def of(cls, runs: Sequence["DatedRun"]) -> "RunColumns":
        def column(field: str, kind: type = np.int32) -> Any:
            return np.fromiter(map(attrgetter(field), runs), kind, len(runs))

        def joined(field: str, kind: type) -> Any:
            return np.concatenate([np.empty(0, kind), *map(attrgetter(field), runs)], dtype=kind)

        both = [(run.times, run.times if run.scheduled is None else run.scheduled) for run in runs]
        return cls(
            runs,
            column("day"),
            column("run"),
            column("trip"),
            column("route"),
            np.array([NONE if run.wheelchair is None else run.wheelchair for run in runs], np.int32),
            column("notes") == NONE,
            column("cancelled", np.bool_),
            np.array([min(live.item(0), scheduled.item(0)) for live, scheduled in both], np.int64),
            np.array([max(live.item(-1), scheduled.item(-1)) for live, scheduled in both], np.int64),
            np.array([len(run.stops) for run in runs], np.int32),
            joined("stops", np.int32),
            joined("pickup", np.uint8),
            joined("drop_off", np.uint8),
            joined("times", np.int64),
        )

    @classmethod
    def joined(cls, *parts: "RunColumns") -> "RunColumns":
        runs, *arrays = zip(*parts, strict=True)
        return cls._make((chained(runs), *map(np.concatenate, arrays)))

    def rows(self, chosen: Bools) -> "RunColumns":
        calls, events = chosen.repeat(self.call_count), chosen.repeat(2 * self.call_count)
        masks = {"stops": calls, "pickup": calls, "drop_off": calls, "times": events}
        arrays = (getattr(self, field)[masks.get(field, chosen)] for field in self._fields[1:])
        return RunColumns._make((picked(self.runs, np.flatnonzero(chosen)), *arrays))

    def rows_by_key(self, rows: Longs) -> dict[RunKey, int]:
        keys = zip(self.day[rows].tolist(), self.run[rows].tolist(), strict=True)
        return dict(zip(keys, rows.tolist(), strict=True))

    def with_any(self, calls: Bools) -> Bools:
        """By run, whether one of its calls is among these."""
        found = np.zeros(len(self.run), np.bool_)
        found[self.first_call.searchsorted(np.flatnonzero(calls), "right") - 1] = True
        return found

    @property
    def first_call(self) -> Ints:
        """By run, where its calls start, and at last where they all end."""
        return np.append(0, self.call_count).cumsum(dtype=np.int32)

    @property
    def departure(self) -> Longs:
        """By run, the moment at which it leaves its first stop."""
        return self.times[2 * self.first_call[:-1] + 1]

    @property
    def arrival(self) -> Longs:
        """By run, the moment at which it reaches its last stop."""
        return self.times[2 * self.first_call[1:] - 2]

    @property
    def end(self) -> Longs:
        """By run, the last of its times."""
        return self.times[2 * self.first_call[1:] - 1]

    def planned_calls(self, network: Network) -> Ints:
        """By call, its row of `network.calls`, or NONE in a run that has its own calls."""
        first = network.patterns.first_call[network.trips.pattern[self.trip]]
        calls, run = spread(first, self.call_count)
        return np.where(self.has_own_calls.take(run), NONE, calls) if self.has_own_calls.any() else calls
