"""Makes `EarliestSearch` keep one time for each stop, whatever the transfers, and expand labels by time.

That is several times less work than a time for each number of transfers, but it obeys no `max_transfers`.
Labels still count their transfers, so the caller can tell whether the limit would have changed a result.
"""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Ints
from transit.compiled.decorators import compiled_methods
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.earliest import EarliestSearch
from transit.routing.kernels.search_input import SearchInput

_MOST_COUNTED = 20  # transfers; more than any query allows


@compiled_methods
class OneLayerInput(SearchInput):
    """It has no `via`."""

    def is_before_via(self, layer: int) -> bool:
        return False

    def transfers_in(self, layer: int) -> int:
        return 0

    def passing(self, stop: int, layer: int) -> int:
        return min(layer, _MOST_COUNTED)


@compiled_methods
class BestOfAll(NamedTuple):
    """Stands in for `BestByTransfers`."""

    values: Ints  # by call or stop
    transfers: Bytes  # of the label that each value came from

    def least(self, at: int, layer: int) -> int:
        value: int = self.values[at]
        return value

    def lower(self, at: int, layer: int, end_layer: int, value: int) -> None:
        if value < self.values[at]:
            self.values[at], self.transfers[at] = value, layer

    def erase(self) -> None:
        values = self.values
        for at in range(len(values)):
            values[at] = NEVER


def with_one_layer(search: EarliestSearch, transfers_to_alight: Bytes) -> EarliestSearch:
    """`search` must allow a transfer. It will note in `transfers_to_alight` those that each stop took."""

    def table(transfers: Bytes) -> Any:
        return BestOfAll(np.full(len(transfers), NEVER, np.int32), transfers)

    return search._replace(
        inputs=OneLayerInput(*search.inputs),
        covered=table(np.empty(len(search.inputs.timeline.stop), np.uint8)),
        alighted=table(transfers_to_alight),
        ready=table(np.empty_like(transfers_to_alight)),
        boarded=table(np.empty_like(transfers_to_alight)),
    )
