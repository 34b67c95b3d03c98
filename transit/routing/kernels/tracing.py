"""Turns the labels of a search into the rides of a journey, and chooses the best place for each change."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import inline, subroutine
from transit.graph.changes import (
    changes_from,
    general_terms,
)
from transit.graph.departure_slots import wait_between
from transit.graph.timeline import ALIGHT, BOARD
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.cheapest import ALIGHTED, BOARDING, SAME_VEHICLE, SEATED, CheapestSearch
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.trip_transfers import terms_of_change

RIDE_ROW = np.dtype(
    [
        ("run", np.int32),
        ("board", np.int32),  # positions among the run's calls
        ("alight", np.int32),
        ("joined", np.int32),  # BOARDING, SEATED or SAME_VEHICLE; with the next four, the way onto it
        ("seconds", np.int32),
        ("walk", np.int32),
        ("metres", np.int32),
        ("timed", np.int32),
        ("route", np.int32),  # The rest is copied from the timeline, which Python is slow to read.
        ("from_stop", np.int32),
        ("to_stop", np.int32),
        ("departure", np.int32),
        ("arrival", np.int32),
    ]
)
JOURNEY_ROW = np.dtype(
    [
        ("departure", np.int32),
        ("arrival", np.int32),
        ("transfers", np.int32),
        ("first_ride", np.int32),
        ("end_ride", np.int32),
    ]
)
TIE_BREAK = 1000  # The part of a weight below this only settles ties.
_WORST = 1 << 62


class _Rank(NamedTuple):
    """Of the places to change between two runs, the least in this order is chosen."""

    cost: int
    doubles_back: int
    is_not_timed: int
    walk_seconds: int
    metres: int
    minus_slack: int


class _Terms(NamedTuple):
    seconds: int
    walk_seconds: int
    timed: int


class JourneyBuffers(NamedTuple):
    """Journeys and their rides, forward in time whichever way they were found."""

    journeys: NDArray[Any]
    rides: NDArray[Any]
    place: Ints  # by stop


@subroutine
def trace(search: CheapestSearch, last_label: int, buffers: JourneyBuffers, row: int) -> bool:
    """Write the journey that ends with `last_label` as journey `row`. False if there is no room."""
    inputs = search.inputs
    first = buffers.journeys[row - 1].end_ride if row > 0 else 0
    end = first + _count_rides(search, last_label)
    if row == len(buffers.journeys) or end > len(buffers.rides):
        search.frontier.tallies[0].full = 1
        return False
    rides = buffers.rides[first:end]
    _read_rides(search, last_label, rides)
    if inputs.backward and search.weights.waiting == search.weights.riding:
        for ride in range(len(rides) - 2, 0, -1):
            if rides[ride].joined == BOARDING and rides[ride + 1].joined == BOARDING:
                _choose_run(search, rides, ride)
    for ride in range(1, len(rides)):
        if rides[ride].joined != SEATED:
            _choose_place(search, buffers.place, rides, ride)
    for ride in range(len(rides)):
        _copy_from_timeline(inputs, rides[ride])
    start = rides[0].departure - _walk_of(inputs.start_stop, inputs.start_walk, rides[0].from_stop)
    last = rides[len(rides) - 1]
    finish = last.arrival + _walk_of(inputs.end_stop, inputs.end_walk, last.to_stop)
    journey = buffers.journeys[row]
    journey.departure, journey.arrival = (-finish, -start) if inputs.backward else (start + 0, finish + 0)
    journey.transfers = search.labels[last_label].layer
    journey.first_ride, journey.end_ride = first, end
    if inputs.backward:
        _turn_round(inputs, rides)
    return True


@inline
def _count_rides(search: CheapestSearch, node: int) -> int:
    count = 0
    while node != NONE:
        count += search.labels[node].kind >= BOARDING
        node = search.labels[node].parent
    return count


@inline
def _read_rides(search: CheapestSearch, node: int, rides: NDArray[Any]) -> None:
    timeline, row, left_at = search.inputs.timeline, len(rides), NONE
    while node != NONE:
        label = search.labels[node]
        if label.kind == ALIGHTED:
            left_at = label.at
        elif label.kind >= BOARDING:
            row -= 1
            lane, ride = timeline.lane[label.at], rides[row]
            last_call = timeline.first_call[lane + 1] - 1 if left_at == NONE else left_at
            ride.run, left_at = label.run, NONE
            ride.board, ride.alight = (
                label.at - timeline.first_call[lane],
                last_call - timeline.first_call[lane],
            )
            _join(ride, label.kind if label.kind >= SEATED else BOARDING, 0, 0, 0, False)
        node = label.parent


@inline
def _join(ride: Any, joined: int, seconds: int, walk: int, metres: int, timed: int) -> None:
    ride.joined, ride.seconds, ride.walk, ride.metres, ride.timed = joined, seconds, walk, metres, timed


@inline
def _calls_of(inputs: SearchInput, run: int) -> tuple[int, int]:
    lane = inputs.timeline.run_lane[run]
    return inputs.timeline.first_call[lane], inputs.timeline.first_call[lane + 1]


@inline
def _copy_from_timeline(inputs: SearchInput, ride: Any) -> None:
    timeline, run = inputs.timeline, ride.run
    ride.route = timeline.route[timeline.run_lane[run]]
    ride.from_stop, ride.to_stop = _stop_of(inputs, run, ride.board), _stop_of(inputs, run, ride.alight)
    ride.departure, ride.arrival = timeline.departure(run, ride.board), timeline.arrival(run, ride.alight)


@inline
def _walk_of(stops: Ints, walks: Ints, stop: int) -> int:
    """The seconds beside one of `stops`."""
    row = 0
    while row < len(stops) - 1 and stops[row] != stop:
        row += 1
    walk: int = walks[row] + 0
    return walk


@subroutine
def _choose_run(search: CheapestSearch, rides: NDArray[Any], row: int) -> None:
    """Make ride `row` on the run that leaves its first stop last, if that costs nothing.

    A backward search would have the rider let runs go by and then make a tight change. The run that leaves
    last in backward time is the one that arrives first in real time, which leaves more time for that change.
    """
    inputs, before, ride, after = search.inputs, rides[row - 1], rides[row], rides[row + 1]
    timeline, own_lane = inputs.timeline, inputs.timeline.run_lane[ride.run]
    stops = timeline.stop[timeline.first_call[own_lane] :][ride.board : ride.alight + 1]
    way_in = _change_between(inputs, _stop_of(inputs, before.run, before.alight), stops[0])
    way_out = _change_between(inputs, stops[-1], _stop_of(inputs, after.run, after.board))
    free_from, due = timeline.arrival(before.run, before.alight), timeline.departure(after.run, after.board)
    _, walk_in, timed_in = _terms(inputs, way_in, before.run, ride.run)
    _, walk_out, timed_out = _terms(inputs, way_out, ride.run, after.run)
    wait = wait_between(timeline.slots, timeline.departure(ride.run, ride.board) + 1, due)
    for visit in range(timeline.first_visit[stops[0]], timeline.first_visit[stops[0] + 1]):
        call = timeline.visit[visit]
        if wait.soonest(timeline.slots, visit) == NEVER or not inputs.allowed[call] & BOARD:
            continue
        lane, hops = timeline.lane[call], _hops_to(inputs, call, stops[-1])
        if hops == NONE or (len(search.routes) > 0 and timeline.route[lane] != timeline.route[own_lane]):
            continue
        board, end = call - timeline.first_call[lane], timeline.first_run[lane + 1]
        later = timeline.departure(ride.run, ride.board) + 1
        for run in range(timeline.first_leaving(call, later, timeline.first_run[lane], end), end):
            if timeline.departure(run, board) > due:
                break
            seconds_in, new_walk_in, still_timed_in = _terms(inputs, way_in, before.run, run)
            seconds_out, new_walk_out, still_timed_out = _terms(inputs, way_out, run, after.run)
            if (
                free_from + seconds_in <= timeline.departure(run, board)
                and timeline.arrival(run, board + hops) + seconds_out <= due
                and new_walk_in + new_walk_out == walk_in + walk_out
                and still_timed_in + still_timed_out >= timed_in + timed_out
                and _passes(inputs, timeline.stop[call : call + hops + 1]) >= _passes(inputs, stops)
            ):
                ride.run, ride.board, ride.alight = run, board, board + hops


@inline
def _stop_of(inputs: SearchInput, run: int, position: int) -> int:
    stop: int = inputs.timeline.stop[_calls_of(inputs, run)[0] + position]
    return stop


@inline
def _change_between(inputs: SearchInput, stop: int, onward: int) -> int:
    change: int = inputs.changes.first[stop] + 0
    while inputs.changes.to_stop[change] != onward:
        change += 1
    return change


@subroutine
def _terms(inputs: SearchInput, change: int, from_run: int, to_run: int) -> _Terms:
    """The walk is cut short to the time that the change takes."""
    timeline = inputs.timeline
    general, to_lane = general_terms(inputs.changes, change), timeline.run_lane[to_run]
    terms = terms_of_change(
        timeline, inputs.changes, change, general, from_run, to_lane, timeline.trip[to_run]
    )
    return _Terms(terms.seconds, min(terms.walk, terms.seconds), int(terms.timed))


@inline
def _hops_to(inputs: SearchInput, call: int, stop: int) -> int:
    """How many hops after `call` a rider can first alight at `stop`, or NONE."""
    timeline = inputs.timeline
    for later in range(call + 1, timeline.first_call[timeline.lane[call] + 1]):
        if timeline.stop[later] == stop and inputs.allowed[later] & ALIGHT:
            return later - call
    return NONE


@subroutine
def _choose_place(search: CheapestSearch, place: Ints, rides: NDArray[Any], row: int) -> None:
    """Move the change onto ride `row` to the best place that the two runs offer."""
    inputs, before, after = search.inputs, rides[row - 1], rides[row]
    timeline, lane = inputs.timeline, inputs.timeline.run_lane[after.run]
    first_call, end_call = _calls_of(inputs, before.run)
    best, last = _Rank(_WORST, 0, 0, 0, 0, 0), end_call - first_call - 1
    if _is_same_vehicle(inputs, before.run, after.run):
        best = _rank(search, place, rides, row, last, 0, 0, 0, 0, 1)
        before.alight, after.board = last, 0
        _join(after, SAME_VEHICLE, 0, 0, 0, False)
    changes, first_boarded = inputs.changes, timeline.first_call[lane]
    for alight in range(before.board + 1, last + 1):
        stop, arrival = timeline.stop[first_call + alight], timeline.arrival(before.run, alight)
        if arrival > timeline.departure(after.run, after.alight - 1):
            break
        for change in changes_from(changes, stop + 0):
            onward = changes.to_stop[change]
            for visit in range(timeline.first_visit[onward + 1] - 1, timeline.first_visit[onward] - 1, -1):
                call = timeline.visit[visit]
                board = call - first_boarded
                if not (board >= 0) & (board < after.alight):
                    continue
                if not (inputs.allowed[first_call + alight] & ALIGHT and inputs.allowed[call] & BOARD):
                    continue
                seconds, walk, timed = _terms(inputs, change, before.run, after.run)
                if arrival + seconds > timeline.departure(after.run, board):
                    continue
                metres = general_terms(changes, change).metres
                rank = _rank(search, place, rides, row, alight, board, seconds, walk, metres, timed)
                if rank < best:
                    best, before.alight, after.board = rank, alight, board
                    _join(after, BOARDING, seconds, walk, metres, timed)


@inline
def _is_same_vehicle(inputs: SearchInput, run: int, next_run: int) -> bool:
    timeline, linked = inputs.timeline, False
    for link in range(timeline.first_link[run], timeline.first_link[run + 1]):
        linked |= timeline.link_run[link] == next_run and not timeline.link_seated[link]
    return linked


@subroutine
def _rank(
    search: CheapestSearch, place: Ints, rides: NDArray[Any], row: int,
    alight: int, board: int, seconds: int, walk: int, metres: int, timed: int,
) -> _Rank:  # fmt: skip
    """How good it is to leave ride `row - 1` at `alight` and to board ride `row` at `board`."""
    inputs, weights, before, after = search.inputs, search.weights, rides[row - 1], rides[row]
    ridden = inputs.timeline.stop[_calls_of(inputs, before.run)[0] :][before.board : alight + 1]
    to_ride = inputs.timeline.stop[_calls_of(inputs, after.run)[0] :][board : after.alight + 1]
    if inputs.first_layer > 0 and not (
        _passes(inputs, ridden) or _passes(inputs, to_ride) or _other_ride_passes(inputs, rides, row)
    ):
        return _Rank(_WORST, 0, 0, 0, 0, 0)
    gap = inputs.timeline.departure(after.run, board) - inputs.timeline.arrival(before.run, alight)
    waiting = weights.waiting // TIE_BREAK
    cost = gap * (waiting - weights.riding // TIE_BREAK) + walk * (weights.walking // TIE_BREAK - waiting)
    return _Rank(
        cost,
        int(_doubles_back(place, ridden, to_ride)),
        int(not timed),
        walk + 0,
        metres + 0,
        seconds - gap,
    )


@inline
def _doubles_back(place: Ints, ridden: Ints, to_ride: Ints) -> bool:
    for passed in ridden[:-1]:
        for ahead in to_ride[1:]:
            if place[passed] == place[ahead]:
                return True
    return False


@inline
def _passes(inputs: SearchInput, stops: Ints) -> bool:
    passed = False
    for stop in stops:
        passed |= inputs.via[stop]
    return passed


@inline
def _other_ride_passes(inputs: SearchInput, rides: NDArray[Any], row: int) -> bool:
    passed = False
    for other in range(len(rides)):
        ride = rides[other]
        if other < row - 1 or other > row:
            passed |= _passes(
                inputs, inputs.timeline.stop[_calls_of(inputs, ride.run)[0] :][ride.board : ride.alight + 1]
            )
    return passed


@inline
def _turn_round(inputs: SearchInput, rides: NDArray[Any]) -> None:
    """Put rides that a backward search found into forward time. Their order stays, so the last is first."""
    for row in range(len(rides)):
        ride = rides[row]
        first_call, end_call = _calls_of(inputs, ride.run)
        last = end_call - first_call - 1
        ride.run = len(inputs.timeline.start) - 1 - ride.run
        ride.board, ride.alight = last - ride.alight, last - ride.board
        ride.from_stop, ride.to_stop = ride.to_stop, ride.from_stop
        ride.departure, ride.arrival = -ride.arrival, -ride.departure
        if row + 1 < len(rides):
            way = rides[row + 1]
            _join(ride, way.joined, way.seconds, way.walk, way.metres, way.timed)
        else:
            _join(ride, BOARDING, 0, 0, 0, False)
