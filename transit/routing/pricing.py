"""A rider's weights as the whole numbers that the compiled searches add up."""

from transit.models.costs import Weights
from transit.routing.kernels.cheapest import SECOND, Rates
from transit.routing.kernels.relaxation import RATE_BITS, Prices
from transit.routing.kernels.tracing import TIE_BREAK
from transit.routing.tuning import Tuning


def rates_of(weights: Weights, arrive_by: bool) -> Rates:
    """Of journeys that cost the same, these favour fewer transfers, then less walking and a shorter time."""

    def scaled(weight: float) -> int:
        return round(weight * (SECOND // TIE_BREAK)) * TIE_BREAK

    return Rates(
        first_wait=scaled(weights.final_wait if arrive_by else weights.initial_wait),
        riding=scaled(weights.riding) + 1,
        waiting=scaled(weights.transfer_wait) + 1,
        walking=scaled(weights.walking) + 3,
        transfer=scaled(weights.transfer) + SECOND // 10_000,
    )


def prices_of(rates: Rates, tuning: Tuning) -> Prices:
    """Rounded down, so that a bound stays a bound."""
    riding, waiting, walking = (
        (rate << RATE_BITS) // SECOND * tuning.time_bound
        for rate in (rates.riding, rates.waiting, rates.walking)
    )
    return Prices(riding, waiting, walking, rates.transfer // SECOND * tuning.transfer_bound)
