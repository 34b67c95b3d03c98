"""Tables of the rides from one place to another, and the chances to make a way that they add up to."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.compiled.decorators import allocating_kernel, inline, kernel, settled
from transit.compiled.references import by_reference
from transit.routing.kernels.search_input import SearchInput

DEPARTURE, ARRIVAL, ROUTE, RUN = range(4)  # the columns of a table of rides
COLUMNS = 4
LONGEST_GAP = 3 * 3600  # seconds; after a longer one, service has ended and begun again
NEAR = 3600  # The usual gap is counted over so many seconds of departures.
_LONG_WAY_ROUND = 600  # seconds beyond twice a ride's time, as on a ring line the other way


class _Span(NamedTuple):
    """Runs of one lane, between two of its calls."""

    call: int
    end_call: int
    first_run: int
    end_run: int


@settled
@allocating_kernel
def rides_between(
    search_input: SearchInput, from_stops: Ints, to_stops: Ints, to_board: int, to_alight: int,
    by_via: bool, first: int, last: int,
) -> Longs:  # fmt: skip
    """The rides that leave from `first` to `last`, by departure, as the forward timeline has them.

    The arguments are as the search runs. `to_board` and `to_alight` are what the rider must be allowed.
    With `by_via`, only the rides that pass the `via` count.
    """
    inputs, spans, count = by_reference(search_input), [_Span(0, 0, 0, 0)][:0], 0
    timeline = inputs.timeline
    for stop in from_stops:
        for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
            if not inputs.allowed[call] & to_board:
                continue
            end_call = _end_of_ride(inputs, call, from_stops, to_stops, to_board, to_alight, by_via)
            if end_call != NONE:
                lane = timeline.lane[call]
                runs = timeline.first_run[lane] + 0, timeline.first_run[lane + 1] + 0
                first_run = timeline.first_leaving(call, first, *runs)
                end_run = timeline.first_leaving(call, last + 1, *runs)
                spans.append(_Span(call + 0, end_call, first_run, end_run))
                count += end_run - first_run
    rides, count = np.empty((count, COLUMNS), np.int64), 0
    for span in spans:
        count = _merge(inputs, span, rides, count)
    return rides


@inline
def _merge(inputs: SearchInput, span: _Span, rides: Longs, count: int) -> int:
    """Add a span's rides to the first `count` of a table, which stay sorted. Returns the new count."""
    timeline, added = inputs.timeline, span.end_run - span.first_run
    lane = timeline.lane[span.call]
    board, alight = span.call - timeline.first_call[lane], span.end_call - timeline.first_call[lane]
    unmoved = count
    for index in range(added - 1, -1, -1):
        run = span.end_run - 1 - index if inputs.backward else span.first_run + index
        departure, arrival = timeline.departure(run, board), timeline.arrival(run, alight)
        if inputs.backward:
            departure, arrival, run = -arrival, -departure, len(timeline.start) - 1 - run
        while unmoved > 0 and rides[unmoved - 1, DEPARTURE] > departure:
            unmoved -= 1
            _move(rides, unmoved, unmoved + index + 1)
        row = unmoved + index
        rides[row, DEPARTURE], rides[row, ARRIVAL] = departure, arrival
        rides[row, ROUTE], rides[row, RUN] = timeline.route[lane], run
    return count + added


@inline
def _end_of_ride(
    inputs: SearchInput, call: int, from_stops: Ints, to_stops: Ints, to_board: int, to_alight: int,
    by_via: bool,
) -> int:  # fmt: skip
    """The first later call at `to_stops`. NONE if there is none, or a later boarding would do as well."""
    timeline, had_passed = inputs.timeline, False
    for later in range(call + 1, timeline.first_call[timeline.lane[call] + 1]):
        stop = timeline.stop[later]
        had_passed |= by_via and inputs.via[timeline.stop[later - 1]]
        may_end = had_passed or not by_via or inputs.via[stop]
        if may_end and inputs.allowed[later] & to_alight and _is_among(stop, to_stops):
            return later
        if not had_passed and inputs.allowed[later] & to_board and _is_among(stop, from_stops):
            return NONE
    return NONE


@inline
def _is_among(row: int, rows: Ints | Longs) -> bool:
    found = False
    for other in rows:
        found |= other == row
    return found


@inline
def is_about_as_long(seconds: int, other: int) -> bool:
    """Whether two rides are within two minutes or a fifth of each other."""
    return abs(seconds - other) <= max(120, min(seconds, other) // 5)


@settled
@kernel
def keep_interchangeable(
    rides: Longs, run: int, time: int, with_others: bool, arrive_by: bool, routes: Longs
) -> tuple[int, int, int]:
    """Move the rides that can take the place of one on `run` near `time` to the top of a sorted table.

    Their `routes` are filled in, its own first; there is only that one unless `with_others`.
    Returns how many rides and routes there are, and the ride's own departure.
    """
    own = NONE
    for row in range(len(rides)):
        if rides[row, RUN] == run and (
            own == NONE or abs(rides[row, DEPARTURE] - time) < abs(rides[own, DEPARTURE] - time)
        ):
            own = row
    time, seconds, routes[0] = rides[own, DEPARTURE], _seconds(rides, own), rides[own, ROUTE]
    count = 0
    for row in range(len(rides)):
        if _seconds(rides, row) <= 2 * seconds + _LONG_WAY_ROUND:
            count = _move(rides, row, count)
    route_count = _add_other_routes(rides[:count], time, seconds, arrive_by, routes) if with_others else 1
    kept = 0
    for row in range(count):
        if _is_among(rides[row, ROUTE], routes[:route_count]):
            kept = _move(rides, row, kept)
    return kept, route_count, time


@inline
def _seconds(rides: Longs, row: int) -> int:
    seconds: int = rides[row, ARRIVAL] - rides[row, DEPARTURE]
    return seconds


@inline
def _move(rides: Longs, row: int, to_row: int) -> int:
    """Returns the row after `to_row`."""
    for column in range(COLUMNS):
        rides[to_row, column] = rides[row, column]
    return to_row + 1


@inline
def _add_other_routes(rides: Longs, time: int, seconds: int, arrive_by: bool, routes: Longs) -> int:
    """Add each route whose nearest run takes about as long, and leaves within an hour or two own gaps.

    The routes whose nearest run does not are noted at the other end of `routes`.
    """
    own_gap, count, unlike = LONGEST_GAP, 1, len(routes)
    for row in range(len(rides)):
        if rides[row, ROUTE] == routes[0] and rides[row, DEPARTURE] != time:
            own_gap = min(own_gap, abs(rides[row, DEPARTURE] - time))
    for at in range(len(rides)):
        row = len(rides) - 1 - at if arrive_by else at
        route, after = rides[row, ROUTE], (rides[row, DEPARTURE] - time) * (-1 if arrive_by else 1)
        is_near = 0 <= after <= min(max(NEAR, 2 * own_gap), LONGEST_GAP)
        if not is_near or _is_among(route, routes[:count]) or _is_among(route, routes[unlike:]):
            continue
        if is_about_as_long(_seconds(rides, row), seconds):
            routes[count], count = route, count + 1
        else:
            unlike -= 1
            routes[unlike] = route
    return count


@settled
@kernel
def keep_distinct(rides: Longs, time: int) -> tuple[int, int]:
    """Move one ride for each departure to the top of a sorted table, with the soonest arrival from then on.

    Rides whose run is NONE do not count as departures. Returns how many are kept, and the last by `time`.
    """
    for row in range(len(rides) - 2, -1, -1):
        rides[row, ARRIVAL] = min(rides[row, ARRIVAL], rides[row + 1, ARRIVAL])
    count = by_time = 0
    before = rides[0, DEPARTURE] - 1
    for row in range(len(rides)):
        is_distinct = rides[row, DEPARTURE] > before and rides[row, RUN] != NONE
        before = rides[row, DEPARTURE]
        if is_distinct:
            count, by_time = _move(rides, row, count), by_time + (before <= time)
    return count, by_time - 1


@settled
@kernel
def change_onto(chances: Longs, rides: Longs, own: int, seconds: int) -> int:
    """Lengthen each chance by the first of `rides` that it catches, from row `own` on.

    A *chance* is a row like a ride's, for several in turn. Returns how many catch a ride.
    """
    caught = own
    for row in range(len(chances)):
        while caught < len(rides) and rides[caught, DEPARTURE] < chances[row, ARRIVAL] + seconds:
            caught += 1
        if caught == len(rides):
            return row
        chances[row, ARRIVAL] = rides[caught, ARRIVAL]
    return len(chances)


@settled
@kernel
def keep_until_long_gap(chances: Longs) -> tuple[int, int]:
    """Move the last chance for each arrival to the top, as far as the end of service.

    Returns how many there are, and how many of them are near enough to the first to show the usual duration.
    """
    count = near = 0
    for row in range(len(chances)):
        departure, arrival = chances[row, DEPARTURE], chances[row, ARRIVAL]
        if row + 1 < len(chances) and chances[row + 1, ARRIVAL] == arrival:
            continue
        before = chances[max(count - 1, 0)]
        if count and max(departure - before[DEPARTURE], arrival - before[ARRIVAL]) > LONGEST_GAP:
            break
        count = _move(chances, row, count)
        near += count <= 2 or departure <= chances[0, DEPARTURE] + NEAR
    return count, near
