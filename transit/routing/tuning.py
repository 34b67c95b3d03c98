"""The ideas that make the search fast, and its limits. Switching an idea off never changes an answer."""

from typing import NamedTuple


class Tuning(NamedTuple):
    time_bound: bool = True
    transfer_bound: bool = True
    elimination: bool = True
    last_ride: bool = True  # look only for arrivals that some run makes
    labels_per_turn: int = 400  # The perimeter is widened after each so many labels. With 0 there is none.
    most_cells: int = 2048  # that bounds are worked out for
    most_stops_in_cell: int = 256  # With more, there is also a table to smaller cells, from nearby only.
    least_calls_for_waits: int = 30_000  # With fewer calls in its lanes, no table of a schedule counts waits.
    long_wait: int = 7200  # With more waiting, the next departures are found before the search by cost.
    # After each so many labels, a search by cost starts again with a perimeter of twice as many.
    labels_by_stage: tuple[int, ...] = (30_000, 120_000)
    labels_for_cheapest: int = 1_000_000  # A page does without a beaten journey that takes more to find.
    most_labels: int = 30_000_000  # that one query may generate


DEFAULT_TUNING = Tuning()
