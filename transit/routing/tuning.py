"""The ideas that make the search fast. Switching one off changes the work, never an answer."""

from typing import NamedTuple


class Tuning(NamedTuple):
    time_bound: bool = True
    transfer_bound: bool = True
    elimination: bool = True
    most_labels: int = 30_000_000  # that one query may generate


DEFAULT_TUNING = Tuning()
