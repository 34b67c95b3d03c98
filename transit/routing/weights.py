"""A rider's weights as the whole numbers that the compiled searches add up."""

from transit.models.costs import Weights
from transit.routing.bounds.weights import WEIGHT_BITS, BoundWeights
from transit.routing.kernels.cheapest import SECOND, SearchWeights
from transit.routing.kernels.tracing import TIE_BREAK
from transit.routing.tuning import Tuning

# What each weight gains to settle ties. Over a whole journey they add up to a fraction of a second.
_PER_SECOND, _PER_SECOND_ON_FOOT, _PER_TRANSFER = 1, 3, SECOND // 10_000


def search_weights(weights: Weights, arrive_by: bool) -> SearchWeights:
    """Of journeys that cost the same, these favour fewer transfers, then less walking and a shorter time."""

    def scaled(weight: float) -> int:
        return round(weight * (SECOND // TIE_BREAK)) * TIE_BREAK

    return SearchWeights(
        first_wait=scaled(weights.final_wait if arrive_by else weights.initial_wait),
        riding=scaled(weights.riding) + _PER_SECOND,
        waiting=scaled(weights.transfer_wait) + _PER_SECOND,
        walking=scaled(weights.walking) + _PER_SECOND_ON_FOOT,
        transfer=scaled(weights.transfer) + _PER_TRANSFER,
    )


def bound_weights(weights: SearchWeights, tuning: Tuning) -> BoundWeights:
    """Rounded down, so that a bound stays a bound."""
    riding, waiting, walking = (
        (weight << WEIGHT_BITS) // SECOND * tuning.time_bound
        for weight in (weights.riding, weights.waiting, weights.walking)
    )
    return BoundWeights(riding, waiting, walking, weights.transfer // SECOND * tuning.transfer_bound)
