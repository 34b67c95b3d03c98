"""Where a rider can change between two rides, and how long it takes.

The arrays hold metres and the feed's rules. A search derives seconds from them as it goes, so one set of
arrays serves every walking speed, change time and limit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Bools, Floats, Ints
from transit.compiled.decorators import inline
from transit.compiled.instructions import prefetch
from transit.graph.transfer_rules import NEVER
from transit.streets.footpaths import street_limit, walk_seconds

# Most changes are one level walk that no row of transfers.txt names. They have no row of `details`.
ON_STREET, IN_STATION = -1, -2  # The rider's limit on walking applies only to the first.
NO_RULE, USUAL_TIME = -2, NONE  # These stand in for a rule's seconds.

DETAILS = np.dtype(
    [
        ("first_way", np.int32),
        ("end_way", np.int32),
        ("seconds", np.int32),  # by the best row that names no route or trip
        ("timed", np.int32),
        ("first_rule", np.int32),  # the rows that do name one
        ("end_rule", np.int32),
        ("least_stated", np.int32),  # the least seconds that one of those states, or NEVER
        ("some_usual", np.int32),  # whether one of them asks for the usual time
        ("most_onto_trip", np.int32),  # the most that one naming the trip boarded asks for, or NO_RULE
    ]
)
WAY = np.dtype(
    [
        ("street_metres", np.float64),  # The first four are as in `Footpaths`.
        ("metres", np.float64),
        ("distance", np.float64),
        ("fixed_seconds", np.int32),
        # Such a way is taken only where a row asks for a change and no other way is open.
        ("by_rule_only", np.int32),
    ]
)


class ChangeSettings(NamedTuple):
    min_transfer: int
    extra_transfer: int
    max_transfer_walk: float
    walk_speed: float


class Changes(NamedTuple):
    """The changes out of each stop, for one direction of time and one rider."""

    first: Ints  # By stop. Its ON_STREET changes come last, shortest first.
    to_stop: Ints
    metres: Floats  # only where `kind` is negative
    kind: Ints  # ON_STREET, IN_STATION, or a row of `details`
    has_rules: Bools  # By stop, whether rows that name routes or trips govern a change out of it.
    details: NDArray[Any]
    ways: NDArray[Any]
    rules: NDArray[Any]  # of RULE
    longest_walk: float  # No ON_STREET change has more metres.
    settings: ChangeSettings


class Terms(NamedTuple):
    """A change as one rider meets it."""

    seconds: int  # NEVER or more if it cannot be made
    timed: bool
    usual: int  # the longer of `min_transfer` and the walk
    walk: int
    metres: int


@inline
def changes_from(changes: Changes, stop: int) -> range:
    """The stop's changes, without the walks on the street that are too long for the rider."""
    first, end = changes.first[stop] + 0, changes.first[stop + 1] + 0
    if changes.longest_walk > street_limit(changes.settings.max_transfer_walk):
        last, end = end, first
        while end < last and not _is_too_long(changes, end):
            end += 1
    return range(first, end)


@inline
def prefetch_changes(changes: Changes, stop: int) -> None:
    for change in (changes.first[stop] + 0, changes.first[stop + 1] - 1):
        prefetch(changes.kind, change)
        prefetch(changes.to_stop, change)
        prefetch(changes.metres, change)


@inline
def _is_too_long(changes: Changes, change: int) -> bool:
    beyond: bool = changes.metres[change] > street_limit(changes.settings.max_transfer_walk)
    return beyond and changes.kind[change] == ON_STREET


@inline
def is_governed(changes: Changes, change: int) -> bool:
    """Whether some row of transfers.txt that names a route or a trip applies to the change."""
    kind: int = changes.kind[change]
    return kind >= 0 and changes.details[kind].first_rule < changes.details[kind].end_rule


@inline
def plain_seconds(changes: Changes, change: int) -> int:
    """The seconds that a change takes between any two runs; NEVER or more if that depends on the runs."""
    if changes.kind[change] < 0:
        return _level_terms(changes, change).seconds
    return NEVER if is_governed(changes, change) else _detailed_terms(changes, change, False).seconds


@inline
def general_terms(changes: Changes, change: int, by_any_way: bool = False) -> Terms:
    """The terms for two runs that no row names.

    `by_any_way` also counts the ways that a row opens only to a rider who has no other. Those can be quicker,
    so a lower limit on walking can make a change shorter.
    """
    is_level = changes.kind[change] < 0
    return _level_terms(changes, change) if is_level else _detailed_terms(changes, change, by_any_way)


@inline
def _level_terms(changes: Changes, change: int) -> Terms:
    settings, metres = changes.settings, changes.metres[change]
    walk = walk_seconds(0, metres, settings.walk_speed)
    usual = max(walk, settings.min_transfer)
    return Terms(usual + settings.extra_transfer, False, usual, walk, round(metres))


@inline
def _detailed_terms(changes: Changes, change: int, by_any_way: bool) -> Terms:
    settings, details = changes.settings, changes.details[changes.kind[change]]
    walk, distance, by_default = NEVER, 0.0, False
    for row in range(details.first_way, details.end_way):
        way = changes.ways[row]
        if way.by_rule_only and by_default and not by_any_way:
            break
        if way.street_metres <= street_limit(settings.max_transfer_walk):
            by_default |= way.by_rule_only == 0
            took = walk_seconds(way.fixed_seconds, way.metres, settings.walk_speed)
            if took < walk or (took == walk and way.distance < distance):
                walk, distance = took, way.distance
    usual = max(walk, settings.min_transfer)
    if details.seconds == NO_RULE:
        seconds = usual + settings.extra_transfer if by_default else NEVER
    else:
        seconds = seconds_by_rule(changes, details.seconds, details.timed != 0, usual)
    return Terms(seconds, details.timed != 0, usual, walk, round(distance))


@inline
def seconds_by_rule(changes: Changes, stated: int, timed: bool, usual: int) -> int:
    """What a row of transfers.txt asks for. No row makes a change where there is no way to walk."""
    seconds = usual if stated == USUAL_TIME or usual >= NEVER else stated
    return min(seconds + (0 if timed else changes.settings.extra_transfer), NEVER)


@inline
def least_seconds(changes: Changes, change: int, terms: Terms) -> int:
    """No row lets the change take less than this. `terms` are its general ones."""
    if not is_governed(changes, change):
        return terms.seconds
    details = changes.details[changes.kind[change]]
    least: int = min(terms.seconds, details.least_stated + 0, terms.usual if details.some_usual else NEVER)
    return least if terms.usual < NEVER else NEVER


@inline
def names_trip_boarded(changes: Changes, change: int) -> bool:
    """For a governed change, whether its terms can differ between the runs of one lane."""
    named: bool = changes.details[changes.kind[change]].most_onto_trip != NO_RULE
    return named
