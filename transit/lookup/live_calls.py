"""The calls of live runs, by stop."""

from collections.abc import Iterator, Sequence

import numpy as np

from transit.graph.arrays import NONE, Ints, pair_keys
from transit.graph.dated_runs import DatedRun, LiveRuns
from transit.graph.network import Network
from transit.lookup.run_details import planned_call

_NO_ROWS: Ints = np.empty(0, np.int32)


class LiveCalls:
    """It holds no reference to its `LiveRuns`, so that a weak dictionary can hold it by them."""

    def __init__(self, network: Network, live: LiveRuns) -> None:
        self._runs = [run for run in (*live.changed.values(), *live.added) if not run.deleted]
        self._first = np.cumsum([0, *(len(run.stops) for run in self._runs)])
        days, runs = np.array(sorted(live.changed), np.int32).reshape(-1, 2).T
        self._replaced: dict[int, Ints] = {day: runs[days == day] for day in np.unique(days).tolist()}
        # A run that changes platform is listed at the old one too: that is where its riders wait.
        now = np.concatenate([_NO_ROWS, *(run.stops for run in self._runs)])
        planned = np.concatenate([_NO_ROWS, *(_planned_stops(network, run) for run in self._runs)])
        moved = np.flatnonzero(now != planned)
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
                yield self._runs[run], position


def _planned_stops(network: Network, run: DatedRun) -> Ints:
    first = planned_call(network, run, 0)
    return run.stops if first == NONE else network.calls.stop[first : first + len(run.stops)]
