"""The weights by which the bounds add up time and changes, as whole numbers."""

from typing import NamedTuple

from transit.compiled.decorators import compiled_methods
from transit.graph.changes import Changes, general_terms, least_seconds
from transit.graph.transfer_rules import NEVER

WEIGHT_BITS = 10
_WIDEST_WEIGHTS = 2  # Weights are far apart if one is over so many times another.


@compiled_methods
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

    def price_of(self, changes: Changes, change: int) -> int:
        """The least for any two runs, with the charge for the transfer. NEVER if no two can make it."""
        seconds = least_seconds(changes, change, general_terms(changes, change, by_any_way=True))
        walk = min(seconds, general_terms(changes, change).walk)
        price = (seconds - walk) * self.waiting + walk * self.walking >> WEIGHT_BITS
        return min(price + self.transfer, NEVER) if seconds < NEVER else NEVER


SECONDS = BoundWeights(1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 0)
TRANSFERS = BoundWeights(0, 0, 0, 1)
