"""The runs of a schedule before they are laid out in lanes, and the links between them."""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs, pair_keys
from transit.graph.live_patterns import PatternTable
from transit.graph.through_trips import LAST_CALL


class RunRows(NamedTuple):
    """One row for each dated run."""

    day: Ints
    run: Ints  # the timetable's, or NONE
    live: Ints  # an index into the live runs, or NONE
    pattern: Ints
    start: Ints  # seconds after the schedule's epoch
    first_offset: Ints

    @classmethod
    def joined(cls, *parts: "RunRows") -> "RunRows":
        return cls._make(np.concatenate(column, dtype=np.int32) for column in zip(*parts, strict=True))

    def rows(self, chosen: Any) -> "RunRows":
        return RunRows._make(column[chosen] for column in self)


class RunLinks(NamedTuple):
    """Links between runs, by their rows."""

    from_run: Ints
    to_run: Ints
    from_position: Ints  # or LAST_CALL
    to_position: Ints
    seated: Bools

    def rows(self, chosen: Any) -> "RunLinks":
        return RunLinks._make(column[chosen] for column in self)

    def renumbered(self, number: Ints) -> "RunLinks":
        return self._replace(from_run=number.take(self.from_run), to_run=number.take(self.to_run))

    def leaving_position(self, rows: RunRows, table: PatternTable) -> Ints:
        """`from_position`, with the run's last position for LAST_CALL."""
        last = np.diff(table.patterns.first_call)[rows.pattern[self.from_run]] - 1
        return np.where(self.from_position == LAST_CALL, last, self.from_position)

    def are_possible(self, rows: RunRows, table: PatternTable) -> Bools:
        """False where live data has the second run leave before the first arrives, or go another way."""
        # A position on the way means nothing on a run to which live data has given other calls.
        rerouted = np.append(table.live.has_own_calls, False)
        possible: Bools = ~(rerouted[rows.live[self.from_run]] & (self.from_position != LAST_CALL))
        possible &= ~(rerouted[rows.live[self.to_run]] & (self.to_position > 0))
        links = self.rows(possible)
        first, second, leaves = links.from_run, links.to_run, links.leaving_position(rows, table)
        arrival = rows.start[first] + table.offsets[rows.first_offset[first] + 2 * leaves]
        departure = rows.start[second] + table.offsets[rows.first_offset[second] + 2 * links.to_position + 1]
        possible[possible] = arrival <= departure
        return possible


class DatedLinks(NamedTuple):
    """Links between runs, by keys of their service days and their rows in the timetable."""

    from_key: Longs
    to_key: Longs
    from_position: Ints  # or LAST_CALL
    to_position: Ints
    seated: Bools

    def among(self, rows: RunRows) -> RunLinks:
        """Those whose runs are both among `rows`."""
        if not len(self.seated) or not len(rows.run):
            nothing = np.full(0, NONE, np.int32)
            return RunLinks(nothing, nothing, nothing, nothing, self.seated[:0])
        run_keys = pair_keys(rows.day, rows.run)
        order = np.argsort(run_keys).astype(np.int32)
        ends = np.stack((self.from_key, self.to_key))
        first, second = found = order[np.minimum(np.searchsorted(run_keys[order], ends), len(order) - 1)]
        links = RunLinks(first, second, self.from_position, self.to_position, self.seated)
        return links.rows((run_keys[found] == ends).all(axis=0))
