"""The same runs as a journey takes, but boarded first or left last at another stop."""

from collections.abc import Callable
from operator import itemgetter

from msgspec import Struct, structs

from transit.graph.timeline import ALIGHT, BOARD
from transit.routing.outdoing import ROUNDING, price_of_shift
from transit.routing.raw import RawJourney, RawRide
from transit.routing.searcher import Searcher


class _NearCall(Struct):
    """A lane's call within a walk of the origin or the destination."""

    position: int  # among the lane's calls
    stop: int
    walk: int  # seconds


class _EndCall(Struct):
    """A call at which a journey can begin or end."""

    position: int  # among the run's calls
    stop: int
    time: int  # when the run leaves it, or at the journey's end when it gets there
    walk: int  # seconds between it and the origin or destination


class Variants:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._request = searcher, searcher.request
        self._lane_of = searcher.schedule.timelines[0].run_lane.item
        self._walks = {
            at_start: dict(zip(ends.stop.tolist(), ends.seconds.tolist(), strict=True))
            for at_start, ends in ((True, searcher.access), (False, searcher.egress))
        }
        self._costs = {
            at_start: dict(zip(ends.stop.tolist(), ends.cost.tolist(), strict=True))
            for at_start, ends in ((True, searcher.access), (False, searcher.egress))
            if len(ends.cost)
        }
        self._by_lane: dict[tuple[int, bool], list[_NearCall]] = {}

    def easiest(self, journey: RawJourney, is_possible: Callable[[RawJourney], bool]) -> RawJourney:
        """Replace the journey by the variant of least effort that outdoes it, until none does."""
        while True:
            before, rides = journey, journey.rides
            for at_start, moved_to in ((True, self._boarding_at), (False, self._alighting_at)):
                for call in self._outdoing(journey, rides[0 if at_start else -1], at_start):
                    if is_possible(variant := moved_to(journey, call)) and self._passes_via(variant):
                        journey, rides = variant, variant.rides
                        break
            if journey is before:
                return journey

    def latest_lead(self, journey: RawJourney) -> int:
        """The latest search time at which a rider can set off for the run that the search meets first."""
        at_start = not self._request.arrive_by
        ride, inward = journey.rides[0 if at_start else -1], 1 if at_start else -1
        return max(
            self._searcher.search_time(call.time - inward * call.walk)
            for call in self._end_calls(ride, at_start)
        )

    def _outdoing(self, journey: RawJourney, ride: RawRide, at_start: bool) -> list[_EndCall]:
        """The calls of the first or last ride whose variants outdo the journey, least effort first."""
        if len(self._near_end(self._lane_of(ride.number), at_start)) < 2:
            return []
        weights = self._request.weights
        own_time, inward = (ride.departure, 1) if at_start else (ride.arrival, -1)
        own_walk = ride.departure - journey.departure if at_start else journey.arrival - ride.arrival
        costs, calls = self._costs.get(at_start), []
        own_stop = ride.from_stop if at_start else ride.to_stop
        for call in self._end_calls(ride, at_start):
            less_riding, less_walking = inward * (call.time - own_time), own_walk - call.walk
            saving = weights.riding * less_riding + (
                costs[own_stop] - costs[call.stop] if costs else weights.walking * less_walking
            )
            if saving > 0 and saving > ROUNDING + price_of_shift(max(0, -less_riding - less_walking)):
                calls.append((saving, call))
        return [call for _, call in sorted(calls, key=itemgetter(0), reverse=True)]

    def _end_calls(self, ride: RawRide, at_start: bool) -> list[_EndCall]:
        """The calls of the ride's run within a walk of that end, where this rider may board or alight."""
        schedule, calls = self._searcher.schedule, []
        timeline, skipped = schedule.timelines[0], schedule.first_position(ride.number)
        start = schedule.epoch + timeline.start.item(ride.number)
        offset = timeline.first_offset.item(ride.number) + at_start
        for near in self._near_end(self._lane_of(ride.number), at_start):
            position = near.position + skipped
            if position < ride.alight if at_start else position > ride.board:
                time = start + timeline.offsets.item(offset + 2 * near.position)
                calls.append(_EndCall(position, near.stop, time, near.walk))
        return calls

    def _near_end(self, lane: int, at_start: bool) -> list[_NearCall]:
        """They are kept, since a page's journeys share few lanes."""
        if (calls := self._by_lane.get((lane, at_start))) is None:
            inputs, timeline = self._searcher.inputs, self._searcher.schedule.timelines[0]
            first, end = timeline.first_call.item(lane), timeline.first_call.item(lane + 1)
            needed, walks = BOARD if at_start != inputs.backward else ALIGHT, self._walks[at_start]
            calls = self._by_lane[lane, at_start] = [
                _NearCall(call - first, stop, walks[stop])
                for call, stop in enumerate(timeline.stop[first:end].tolist(), first)
                if stop in walks and inputs.allowed.item(-1 - call if inputs.backward else call) & needed
            ]
        return calls

    def _boarding_at(self, journey: RawJourney, call: _EndCall) -> RawJourney:
        old = journey.rides[0]
        ride = structs.replace(old, board=call.position, from_stop=call.stop, departure=call.time)
        variant = structs.replace(
            journey,
            departure=call.time - call.walk,
            riding=journey.riding + old.departure - call.time,
            legs=[
                *self._searcher.reader.legs_before(ride),
                ride,
                *journey.legs[_index_of(journey, old) + 1 :],
            ],
        )
        variant.count_street_seconds()
        return variant

    def _alighting_at(self, journey: RawJourney, call: _EndCall) -> RawJourney:
        old = journey.rides[-1]
        ride = structs.replace(old, alight=call.position, to_stop=call.stop, arrival=call.time)
        variant = structs.replace(
            journey,
            arrival=call.time + call.walk,
            riding=journey.riding + call.time - old.arrival,
            legs=[*journey.legs[: _index_of(journey, old)], ride, *self._searcher.reader.legs_after(ride)],
        )
        variant.count_street_seconds()
        return variant

    def _passes_via(self, journey: RawJourney) -> bool:
        via = self._request.filters.via
        return not via or any(ride.calls_at_any(via) for ride in journey.rides)


def _index_of(journey: RawJourney, ride: RawRide) -> int:
    return next(index for index, leg in enumerate(journey.legs) if leg is ride)
