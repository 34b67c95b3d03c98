"""One live run, with what its times were worked out from, and the ways in which it is amended later."""

from dataclasses import dataclass, replace

import numpy as np

from transit.base.arrays import Bools, Longs
from transit.network.runs import DatedRun
from transit.realtime.propagation import CARRIED, NO_DELAY, ROUNDING, UNPREDICTED, propagate
from transit.realtime.speeds import Speeds


@dataclass(slots=True)
class Forecast:
    """The arrays and `delay` are the arguments of `propagate`. Its methods leave it as it is."""

    run: DatedRun
    planned: Longs
    least: Longs
    predicted: Longs
    delay: int = NO_DELAY
    made: int = 0  # the moment of its update
    lag: int = 0  # the seconds by which that is before the message's
    lasting: bool = False  # it also says something that does not age, such as a cancellation

    @classmethod
    def on_time(cls, run: DatedRun, speeds: Speeds) -> "Forecast":
        """For a run of the timetable of which no update speaks."""
        least = speeds.least(run.route, run.stops, run.times)
        return cls(
            replace(run, live=True, scheduled=run.times), run.times, least, np.full_like(least, CARRIED)
        )

    @property
    def predicts(self) -> bool:
        """Whether its update predicts any time."""
        return self.delay != NO_DELAY or bool(self.predicted.max() > UNPREDICTED)

    @property
    def confirmed_calls(self) -> Bools:
        """For each call, whether the update has a prediction for that very call."""
        return np.maximum(self.predicted[0::2], self.predicted[1::2]) > UNPREDICTED

    def with_run(self, run: DatedRun) -> "Forecast":
        return self if run is self.run else replace(self, run=run)

    def without_predictions(self) -> "Forecast":
        """What is left of it once its update is too old."""
        run = replace(self.run, times=self.planned, predicted=None)
        return replace(self, run=run, predicted=np.full_like(self.planned, CARRIED), delay=NO_DELAY)

    def planned_later(self, delays: Longs) -> "Forecast":
        """The same run, when a detour adds `delays` to its planned times. It must predict nothing."""
        planned = self.planned + delays
        run = self.timed(planned, self.predicted)
        return replace(self, run=replace(run, predicted=None), planned=run.times)

    def held_until(self, moment: int, is_predicted: bool) -> "Forecast":
        """The same run, when its vehicle reaches the first stop only at `moment`."""
        predicted = self.predicted.copy()
        too_soon = (predicted > UNPREDICTED) & (predicted < moment + self.least.cumsum() - ROUNDING)
        predicted[too_soon], predicted[:2] = CARRIED, CARRIED
        before_own_predictions = ~np.logical_or.accumulate(predicted > UNPREDICTED)
        predicted[:2] = moment
        run = self.timed(self.planned, predicted)
        if run.predicted is not None and not is_predicted:
            run.predicted[before_own_predictions] = False
        return replace(self, run=run)

    def timed(self, planned: Longs, predicted: Longs) -> DatedRun:
        """Its run with the times that follow from these."""
        times, is_predicted = np.empty_like(planned), np.empty(len(planned), np.bool_)
        propagate(planned, self.least, predicted, self.delay, times, is_predicted)
        return replace(self.run, times=times, predicted=is_predicted, live=True)
