"""What the search over sequences of routes keeps. `sequences.py` explains the terms."""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import Floats, Ints
from transit.compiled.decorators import compiled_methods, inline
from transit.graph.transfer_rules import NEVER

LABEL = np.dtype(
    [
        ("at", np.int32),  # a stop, plus the number of stops for a rider who is yet to pass the `via`
        ("time", np.int32),
        ("surplus", np.float64),
        ("to_come", np.float64),  # a bound on the rest of the journey's cost
        ("sequence", np.int32),
        ("rival", np.int32),  # the label that was taken at the same stop before
    ]
)
# A rider who goes on without boarding: as the vehicle becomes another run, or past the `via`.
ABOARD = np.dtype(
    [
        ("call", np.int32),
        ("run", np.int32),
        ("surplus", np.float64),
        ("layer", np.int32),  # `first_layer` while the `via` is still to come, and else 0
        ("is_transfer", np.int32),  # If so, the run's route is the next of the sequence.
    ]
)
SEQUENCE = np.dtype(
    [
        ("parent", np.int32),  # the sequence without its last route, or NONE
        ("route", np.int32),
        ("first_route", np.int32),
        ("rides", np.int32),
        ("child", np.int32),  # the newest sequence with one more route
        ("sibling", np.int32),  # its parent's child before it
        ("is_named", np.int32),
        ("most_rides", np.int32),  # What begins with this sequence and has more is a longer form of a way.
    ]
)
STEP = np.dtype(
    [
        ("so_far", np.float64),  # This and `to_come` are the most promising label's.
        ("to_come", np.float64),
        ("kind", np.int32),
        ("sequence", np.int32),
        ("first_label", np.int32),
        ("end_label", np.int32),
        ("route", np.int32),  # to RIDE after the sequence
    ]
)
PROGRESS = np.dtype(
    [
        ("up_to", np.float64),  # the search pauses at a higher estimate
        ("paused_at", np.int64),  # a step
        ("work_left", np.int64),  # With none, only sequences of one route are tried.
        ("greed", np.float64),  # the weight of the cost still to come
        ("stage", np.int64),
        ("longer_left", np.int64),  # how many more rides may be tried that make a longer form
        ("sequences", np.int64),  # rows in use
        ("labels", np.int64),
    ]
)


class Surplus(NamedTuple):
    """The weight that every second has, and what each kind of second and a transfer cost on top of it."""

    any_second: float
    riding: float
    waiting: float
    walking: float
    transfer: float


@compiled_methods
class StopLabels(NamedTuple):
    """At most one label for each stop, numbered as in `LABEL.at`. It is empty between steps."""

    time: Ints  # by stop; NEVER if it has no label
    surplus: Floats
    stops: Ints  # those that have one
    used: Ints  # one number: how many of `stops`

    @classmethod
    def empty(cls, stop_count: int) -> "StopLabels":
        time, stops = np.full(stop_count, NEVER, np.int32), np.empty(stop_count, np.int32)
        return cls(time, np.empty(stop_count), stops, np.zeros(1, np.int32))

    def offer(self, stop: int, time: int, surplus: float) -> None:
        if self.time[stop] == NEVER:
            self.stops[self.used[0]], self.surplus[stop] = stop, surplus
            self.used[0] += 1
        self.time[stop], self.surplus[stop] = min(self.time[stop], time), min(self.surplus[stop], surplus)

    def remove_all(self) -> None:
        for slot in range(self.used[0]):
            self.time[self.stops[slot]] = NEVER
        self.used[0] = 0


@inline
def swap_labels(one: Any, other: Any) -> None:
    """They are of one sequence, and neither has a rival yet."""
    one.at, other.at = other.at, one.at
    one.time, other.time = other.time, one.time
    one.surplus, other.surplus = other.surplus, one.surplus
    one.to_come, other.to_come = other.to_come, one.to_come
