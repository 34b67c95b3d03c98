"""What time and changes cost at least, in the whole numbers that the bounds add up."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import compiled_methods, inline
from transit.graph.changes import Changes, changes_from, general_terms, least_seconds
from transit.graph.transfer_rules import NEVER

WEIGHT_BITS = 10
_WIDEST_WEIGHTS = 2  # Weights are far apart if one is over so many times another.


class BoundWeights(NamedTuple):
    """The cost of a second spent in each way, in 1024ths of a second."""

    riding: int
    waiting: int
    walking: int
    transfer: int  # in seconds

    @property
    def lowest(self) -> int:
        return min(self.riding, self.waiting, self.walking)

    @property
    def are_far_apart(self) -> bool:
        """If so, bounds that count every second at the lowest weight say too little."""
        return max(self.riding, self.waiting, self.walking) > _WIDEST_WEIGHTS * self.lowest


SECONDS = BoundWeights(1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 0)
TRANSFERS = BoundWeights(0, 0, 0, 1)


@inline
def least_price(changes: Changes, change: int, weights: BoundWeights) -> int:
    """Between any two runs, with the charge for the transfer. NEVER if the change cannot be made."""
    seconds = least_seconds(changes, change, general_terms(changes, change, by_any_way=True))
    walk = min(seconds, general_terms(changes, change).walk)
    price = (seconds - walk) * weights.waiting + walk * weights.walking >> WEIGHT_BITS
    return min(price + weights.transfer, NEVER) if seconds < NEVER else NEVER


@compiled_methods
class PricedChanges(NamedTuple):
    """Keeps the `least_price` of each change, for passes that come back to a stop many times."""

    changes: Changes
    weights: BoundWeights
    end: Ints  # by stop: where the rider's changes end, or NONE until they are priced
    price: Ints  # by change

    @classmethod
    def of(cls, changes: Changes, weights: BoundWeights) -> "PricedChanges":
        end = np.full(len(changes.has_rules), NONE, np.int32)
        return cls(changes, weights, end, np.empty(len(changes.to_stop), np.int32))

    def at(self, stop: int) -> range:
        """As `changes_from`. They are priced when first asked for."""
        first = self.changes.first[stop] + 0
        if self.end[stop] == NONE:
            self.end[stop] = first
            for change in changes_from(self.changes, stop):
                self.price[change] = least_price(self.changes, change, self.weights)
                self.end[stop] = change + 1
        return range(first, self.end[stop] + 0)
