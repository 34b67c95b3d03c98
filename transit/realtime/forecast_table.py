"""Many forecasts as arrays. A large message has thousands, of which few are ever needed as objects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bools, Ints, Longs
from transit.base.lazy import Indexed, chained, picked
from transit.network.run_columns import RunColumns, RunKey
from transit.network.runs import DatedRun
from transit.realtime.forecast import Forecast


class ForecastTable(NamedTuple):
    forecasts: Sequence[Forecast]
    runs: RunColumns
    made: Longs
    lag: Longs
    lasting: Bools
    live: Bools

    @classmethod
    def of(cls, forecasts: Sequence[Forecast]) -> "ForecastTable":
        return cls(
            forecasts,
            RunColumns.of([each.run for each in forecasts]),
            np.array([each.made for each in forecasts], np.int64),
            np.array([each.lag for each in forecasts], np.int64),
            np.array([each.lasting for each in forecasts], np.bool_),
            np.array([each.run.live for each in forecasts], np.bool_),
        )

    @classmethod
    def joined(cls, *tables: "ForecastTable") -> "ForecastTable":
        forecasts, runs, *arrays = zip(*tables or [cls.of(())], strict=True)
        return cls(chained(forecasts), RunColumns.joined(*runs), *map(np.concatenate, arrays))

    def rows(self, chosen: Bools) -> "ForecastTable":
        forecasts, runs, *arrays = self
        return ForecastTable._make(
            (picked(forecasts, np.flatnonzero(chosen)), runs.rows(chosen), *(each[chosen] for each in arrays))
        )


class RunEnds(NamedTuple):
    """When some runs leave their first stops and reach their last."""

    day: Ints
    run: Ints
    departure: Longs
    arrival: Longs


class ChangedRuns(Mapping[RunKey, Forecast]):
    """Some rows of a table by their runs, and the forecasts that have been set over them since."""

    def __init__(self, table: ForecastTable, current: Bools) -> None:
        self._table, self._in_use = table, current & table.live
        self._rows = table.runs.rows_by_key(np.flatnonzero(self._in_use))
        self._amended: dict[RunKey, Forecast] = {}
        not_live = table.runs.rows_by_key(np.flatnonzero(current & ~table.live))
        self.unpredicted = Indexed(table.forecasts, not_live)
        """Updates that change nothing by themselves. Their `NO_DATA` still ends a knock-on delay."""

    def __len__(self) -> int:
        return len(self._rows) + len(self._amended)

    def __iter__(self) -> Iterator[RunKey]:
        return iter([*self._rows, *self._amended])

    def __getitem__(self, key: RunKey) -> Forecast:
        return self._amended.get(key) or self._table.forecasts[self._rows[key]]

    def __setitem__(self, key: RunKey, forecast: Forecast) -> None:
        if key in self._rows:
            self._in_use[self._rows.pop(key)] = False
        self._amended[key] = forecast

    def columns(self, *more: DatedRun) -> RunColumns:
        """Its runs, followed by `more`."""
        objects = RunColumns.of([*(each.run for each in self._amended.values()), *more])
        return RunColumns.joined(self._table.runs.rows(self._in_use), objects)

    def ends(self) -> RunEnds:
        """Those of its runs that are not cancelled."""
        table, amended = self._table.runs, RunColumns.of([each.run for each in self._amended.values()])
        running = np.append(self._in_use & ~table.cancelled, ~amended.cancelled)
        parts = ((runs.day, runs.run, runs.departure, runs.arrival) for runs in (table, amended))
        return RunEnds._make(np.append(*column)[running] for column in zip(*parts, strict=True))
