"""Trains that split or join on the way, for a search that knows only links from a run's end to a start.

A *portion* is an extra run that makes some of a real run's calls. One that ends early sets nobody down, and
one that starts late picks nobody up, so a portion is of use only to a rider who stays aboard at the cut.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bools, Ints, pair_keys, spread
from transit.base.groups import matching
from transit.graph.live_patterns import PatternTable
from transit.graph.run_rows import RunLinks, RunRows
from transit.graph.through_trips import LAST_CALL
from transit.network.tables import NOT_SERVED


class Portions(NamedTuple):
    run: Ints  # the run that each is cut from
    pattern: Ints  # a new row of `table`
    first_position: Ints  # where it starts among that run's calls
    table: PatternTable
    from_run: Ints  # the links, now all from an end to a start; portions are numbered after the runs
    to_run: Ints
    seated: Bools


def cut_portions(table: PatternTable, rows: RunRows, links: RunLinks) -> Portions:
    """Make a portion for each way of entering and leaving a run by its ends or by `links`."""
    pattern, last_of_pattern = rows.pattern, np.diff(table.patterns.first_call) - 1
    if not (links.to_position.any() or (links.from_position != LAST_CALL).any()):
        nothing = pattern[:0]
        return Portions(nothing, nothing, nothing, table, links.from_run, links.to_run, links.seated)
    linked = np.union1d(links.from_run, links.to_run)
    link_entries = pair_keys(links.to_run, links.to_position)
    link_exits = pair_keys(links.from_run, links.leaving_position(rows, table))
    entries = np.union1d(link_entries, pair_keys(linked, np.zeros_like(linked)))
    exits = np.union1d(link_exits, pair_keys(linked, last_of_pattern[pattern[linked]]))
    exit_, entry = matching(exits >> 32, entries >> 32)
    onward = entries[entry] < exits[exit_]
    entries, exits = entries[entry[onward]], exits[exit_[onward]]

    run, first, last = (entries >> 32).astype(np.int32), entries.astype(np.int32), exits.astype(np.int32)
    cut = (first > 0) | (last < last_of_pattern[pattern[run]])
    number = np.where(cut, len(pattern) + np.cumsum(cut) - 1, run).astype(np.int32)
    leaving, link = matching(exits, link_exits)
    entering, pair = matching(entries, link_entries[link])
    kinds, kind = np.unique(np.column_stack((pattern[run], first, last))[cut], axis=0, return_inverse=True)
    return Portions(
        run=run[cut],
        pattern=(len(last_of_pattern) + kind).astype(np.int32),
        first_position=first[cut],
        table=_with_patterns(table, *kinds.T),
        from_run=number[leaving[pair]],
        to_run=number[entering],
        seated=links.seated[link[pair]],
    )


def _with_patterns(table: PatternTable, whole: Ints, first: Ints, last: Ints) -> PatternTable:
    """Add a pattern for the calls of each pattern in `whole`, from position `first` to `last`."""
    patterns, calls, counts = table.patterns, table.calls, last - first + 1
    copied, owner = spread(patterns.first_call[whole] + first, counts)
    ends_early = last < np.diff(patterns.first_call)[whole] - 1
    return table._replace(
        patterns=replace(
            patterns,
            route=np.append(patterns.route, patterns.route[whole]),
            wheelchair=np.append(patterns.wheelchair, patterns.wheelchair[whole]),
            bikes=np.append(patterns.bikes, patterns.bikes[whole]),
            first_call=np.append(patterns.first_call, len(calls.stop) + np.cumsum(counts, dtype=np.int32)),
        ),
        calls=replace(
            calls,
            stop=np.append(calls.stop, calls.stop[copied]),
            pickup=np.append(calls.pickup, np.where(first[owner] > 0, NOT_SERVED, calls.pickup[copied])),
            drop_off=np.append(
                calls.drop_off, np.where(ends_early[owner], NOT_SERVED, calls.drop_off[copied])
            ),
        ),
    )
