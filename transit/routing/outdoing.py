"""When one journey outdoes another, by the rules for pages in docs/journeys.md."""

from msgspec import Struct

from transit.routing.raw import RawJourney

_SMALL_SHIFT = 300  # seconds by which a rider leaves earlier or arrives later without much thought
_LARGE_SHIFT_SURCHARGE = 4  # for each second beyond that
ROUNDING = 1e-6  # efforts that differ by less are equal


def price_of_shift(seconds: int) -> int:
    """The effort that a journey must save to be worth leaving earlier or arriving later by `seconds`."""
    return seconds + _LARGE_SHIFT_SURCHARGE * max(0, seconds - _SMALL_SHIFT)


class Candidate(Struct):
    journey: RawJourney
    effort: float
    has_tight_change: bool

    def outdoes(self, other: "Candidate") -> bool:
        own, theirs = self.journey, other.journey
        if self.effort >= other.effort or own.transfers > theirs.transfers:
            return False
        if self.has_tight_change and not other.has_tight_change:
            return False
        shift = max(0, theirs.departure - own.departure) + max(0, own.arrival - theirs.arrival)
        return self.effort + price_of_shift(shift) < other.effort - ROUNDING


class Shortlist:
    """Journeys of which none outdoes another, and no two have the same times and transfers."""

    def __init__(self) -> None:
        self.listed: list[Candidate] = []
        """Any change makes a new list."""
        self._offered: dict[tuple[int, int, int], Candidate] = {}

    def outdoes(self, candidate: Candidate) -> bool:
        return any(listed.outdoes(candidate) for listed in self.listed)

    def has_met(self, candidate: Candidate) -> bool:
        """Whether a journey with the same times and transfers has been offered."""
        journey = candidate.journey
        return (journey.departure, journey.arrival, journey.transfers) in self._offered

    def is_improved_by(self, candidate: Candidate) -> bool:
        return any(map(candidate.outdoes, self.listed))

    def offer(self, candidate: Candidate) -> None:
        """Of two with equal times and transfers, the one with no tight change stays, or else the easier."""
        journey = candidate.journey
        outcome = journey.departure, journey.arrival, journey.transfers
        twin = self._offered.setdefault(outcome, candidate)
        if twin is candidate:
            self._add(candidate)
        elif (candidate.has_tight_change, candidate.effort) < (twin.has_tight_change, twin.effort):
            # The journeys that only the replaced one outdid must be listed again.
            self._offered[outcome], self.listed = candidate, []
            for offered in self._offered.values():
                self._add(offered)

    def _add(self, candidate: Candidate) -> None:
        if not self.outdoes(candidate):
            self.listed = [*(listed for listed in self.listed if not candidate.outdoes(listed)), candidate]
