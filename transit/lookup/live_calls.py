"""The calls of live runs, by stop."""

from collections.abc import Iterator, Sequence

import numpy as np

from transit.base.arrays import NONE, Ints, pair_keys
from transit.network.runs import DatedRun, LiveRuns
from transit.network.tables import Network

_NO_ROWS: Ints = np.empty(0, np.int32)


class LiveCalls:
    """It holds no reference to its `LiveRuns`, so that those can be its key in a weak dictionary."""

    def __init__(self, network: Network, live: LiveRuns) -> None:
        columns = live.columns
        self._runs, self._first = columns.runs, columns.first_call
        days, runs = columns.day[: len(live.changed)], columns.run[: len(live.changed)]
        self._replaced: dict[int, Ints] = {
            day: np.sort(runs[days == day]) for day in np.unique(days).tolist()
        }
        # A run that changes platform is listed at the old one too: that is where its riders wait.
        now, calls = columns.stops, columns.planned_calls(network)
        planned = network.calls.stop.take(calls)
        moved = np.flatnonzero((now != planned) & (calls != NONE))
        self._keys = np.concatenate([pair_keys(now, np.arange(len(now))), pair_keys(planned[moved], moved)])
        self._keys.sort()

    def replaced_on(self, day: int) -> Ints:
        """In order, the runs for whose timetable live data stands in on `day`."""
        return self._replaced.get(day, _NO_ROWS)

    def at(self, stops: Sequence[int]) -> Iterator[tuple[DatedRun, int]]:
        """Each run that calls at one of `stops`, and the position of the call."""
        if not self._runs:
            return
        bounds = np.searchsorted(self._keys, np.array([(stop, stop + 1) for stop in stops], np.int64) << 32)
        found = [self._keys[first:end].astype(np.int32) for first, end in bounds.tolist() if first < end]
        if found:
            calls = np.unique(np.concatenate(found))
            runs = np.searchsorted(self._first, calls, "right") - 1
            for run, position in zip(runs.tolist(), (calls - self._first[runs]).tolist(), strict=True):
                if not self._runs[run].deleted:
                    yield self._runs[run], position
