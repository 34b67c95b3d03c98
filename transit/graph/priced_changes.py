"""Keeps a price for each of a rider's changes, for searches that come back to a stop many times."""

from typing import NamedTuple, Protocol

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import compiled_methods
from transit.graph.changes import Changes, changes_from, plain_seconds


class Prices(Protocol):
    def price_of(self, changes: Changes, change: int) -> int: ...


@compiled_methods
class PlainSeconds(NamedTuple):
    """Prices a change by what it takes between any two runs."""

    def price_of(self, changes: Changes, change: int) -> int:
        return plain_seconds(changes, change)


@compiled_methods
class PricedChanges(NamedTuple):
    changes: Changes
    prices: Prices
    end: Ints  # by stop: where the rider's changes end, or NONE until they are priced
    price: Ints  # by change

    @classmethod
    def of(cls, changes: Changes, prices: Prices) -> "PricedChanges":
        end = np.full(len(changes.has_rules), NONE, np.int32)
        return cls(changes, prices, end, np.empty(len(changes.to_stop), np.int32))

    def at(self, stop: int) -> range:
        """As `changes_from`. They are priced when first asked for."""
        first = self.changes.first[stop] + 0
        if self.end[stop] == NONE:
            self.end[stop] = first
            for change in changes_from(self.changes, stop):
                self.price[change] = self.prices.price_of(self.changes, change)
                self.end[stop] = change + 1
        return range(first, self.end[stop] + 0)
