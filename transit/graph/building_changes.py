"""Makes the arrays of changes from the footpaths and from transfers.txt."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Bools, Ints, Longs, first_rows
from transit.compiled.decorators import allocating_kernel
from transit.compiled.references import by_reference
from transit.graph.changes import (
    DETAILS,
    IN_STATION,
    NO_RULE,
    ON_STREET,
    USUAL_TIME,
    WAY,
    Changes,
    ChangeSettings,
    changes_from,
    general_terms,
)
from transit.graph.transfer_rules import NEVER, TransferRules
from transit.models.queries import TravelQuery
from transit.network.tables import Network
from transit.streets.footpaths import ALWAYS, Footpaths
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.walks import Walks


def settings_of(query: TravelQuery) -> ChangeSettings:
    limit, speed = float(query.max_transfer_walk), float(query.walk_speed)
    return ChangeSettings(query.min_transfer, query.extra_transfer, limit, speed)


DEFAULT_SETTINGS = settings_of(TravelQuery.model_validate({"from": "anywhere"}))


def build_changes(rules: TransferRules, walks: Walks, limit: float) -> tuple[Changes, Changes]:
    """The changes with up to `limit` metres of street: forward in time, and the same ones backward."""
    paths, by_rule_only = _ways(rules, walks, limit)
    first_way = np.flatnonzero(np.diff(paths.keys, prepend=NONE))
    pairs, way_count = paths.rows(first_way), np.diff(first_way, append=len(by_rule_only))
    keys = pairs.keys
    level = (way_count == 1) & (pairs.fixed_seconds == 0) & (pairs.distance == pairs.metres)
    level &= ~(_among(keys, rules.general_keys) | _among(keys, rules.specific_keys))
    on_street = level & (pairs.street_metres == pairs.metres)
    detailed = ~(on_street | (level & (pairs.street_metres == ALWAYS)))
    kind = np.where(detailed, np.cumsum(detailed) - 1, np.where(on_street, ON_STREET, IN_STATION))
    own_ways = np.repeat(detailed, way_count)
    ways = _way_rows(paths.rows(own_ways), by_rule_only[own_ways])

    def by_stop(start: Ints, end: Ints, boarded_trip: str, own_rules: NDArray[Any]) -> Changes:
        details, stop_count = (
            _details(rules, keys[detailed], way_count[detailed], boarded_trip),
            len(walks.served),
        )
        order = np.lexsort((pairs.metres, on_street, start))
        governed = start[detailed][details["first_rule"] < details["end_rule"]]
        return Changes(
            first=first_rows(start, stop_count),
            to_stop=end[order],
            metres=pairs.metres[order],
            kind=kind[order].astype(np.int32),
            has_rules=np.bincount(governed, minlength=stop_count) > 0,
            details=details,
            ways=ways,
            rules=own_rules,
            longest_walk=float(pairs.metres[on_street].max(initial=ALWAYS)),
            settings=DEFAULT_SETTINGS._replace(max_transfer_walk=float(limit)),
        )

    return (
        by_stop(pairs.from_stop, pairs.to_stop, "to_trip", rules.specific),
        by_stop(pairs.to_stop, pairs.from_stop, "from_trip", rules.specific_mirrored),
    )


def default_change_rows(
    network: Network, streets: MappedStops | None = None
) -> tuple[Ints, Ints, Ints, Ints]:
    """From, to, seconds and metres of each change under default settings, for runs that no row names."""
    walks = Walks(network, wheelchair=False, mapped=streets)
    changes, _ = build_changes(TransferRules(network), walks, DEFAULT_SETTINGS.max_transfer_walk)
    from_stop = np.repeat(np.arange(len(changes.has_rules), dtype=np.int32), np.diff(changes.first))
    seconds, metres = _seconds_and_metres(changes)
    rows = np.flatnonzero(seconds < NEVER)
    rows = rows[np.lexsort((changes.to_stop[rows], from_stop[rows]))]
    return from_stop[rows], changes.to_stop[rows], seconds[rows], metres[rows]


@allocating_kernel
def _seconds_and_metres(all_changes: Changes) -> tuple[Ints, Ints]:
    changes = by_reference(all_changes)
    seconds, metres = np.full(len(changes.to_stop), NEVER, np.int32), np.zeros(len(changes.to_stop), np.int32)
    for stop in range(len(changes.has_rules)):
        for change in changes_from(changes, stop):
            terms = general_terms(changes, change)
            seconds[change], metres[change] = terms.seconds, terms.metres
    return seconds, metres


def _ways(rules: TransferRules, walks: Walks, limit: float) -> tuple[Footpaths, Bools]:
    """The walks between pairs of platforms, sorted by pair, and which of them only a row can open."""
    usual = walks.footpaths(limit)
    named = np.union1d(rules.general_keys, rules.specific_keys)
    further = named[~_among(named, np.sort(usual.keys[usual.street_metres == ALWAYS]))]
    paths = Footpaths.stacked(
        (usual, walks.between((further >> 32).astype(np.int32), further.astype(np.int32)))
    )
    order = np.argsort(paths.keys, kind="stable")
    return paths.rows(order), order >= len(usual.metres)


def _way_rows(paths: Footpaths, by_rule_only: Bools) -> NDArray[Any]:
    ways = np.zeros(len(by_rule_only), WAY)
    ways["street_metres"] = np.where(by_rule_only, ALWAYS, paths.street_metres)
    ways["metres"], ways["distance"] = paths.metres, paths.distance
    ways["fixed_seconds"], ways["by_rule_only"] = paths.fixed_seconds, by_rule_only
    return ways


def _details(rules: TransferRules, keys: Longs, way_count: Longs, boarded_trip: str) -> NDArray[Any]:
    details = np.zeros(len(keys), DETAILS)
    details["end_way"] = np.cumsum(way_count)
    details["first_way"] = details["end_way"] - way_count
    details["seconds"], details["least_stated"], details["most_onto_trip"] = NO_RULE, NEVER, NO_RULE
    row, general = _rules_of(keys, rules.general_keys, rules.general)
    details["seconds"][row], details["timed"][row] = general["seconds"], general["timed"]
    details["first_rule"], details["end_rule"] = rules.ranges(keys)
    row, specific = _rules_of(keys, rules.extreme_keys, rules.extremes)
    usual, named = specific["seconds"] == USUAL_TIME, specific[boarded_trip] != NONE
    details["some_usual"][row[usual]] = True
    np.minimum.at(details["least_stated"], row[~usual], specific["seconds"][~usual])
    np.maximum.at(details["most_onto_trip"], row[named], specific["seconds"][named])
    return details


def _rules_of(keys: Longs, rule_keys: Longs, rules: NDArray[Any]) -> tuple[Longs, NDArray[Any]]:
    """The rules whose pair is among `keys`, and for each the position of its pair."""
    present = _among(rule_keys, keys)
    return np.searchsorted(keys, rule_keys[present]), rules[present]


def _among(keys: Longs, sorted_keys: Longs) -> Bools:
    """Like `np.isin`, which would sort millions of keys again."""
    found: Bools = np.append(sorted_keys, NONE)[np.searchsorted(sorted_keys, keys)] == keys
    return found
