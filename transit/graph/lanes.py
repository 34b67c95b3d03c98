"""Sorts runs into lanes: each takes the first of its pattern in which it overtakes no run, and none it."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, first_rows, pair_keys
from transit.compiled.decorators import compiled_methods, kernel
from transit.compiled.references import by_reference
from transit.graph.run_rows import RunRows

_MOST_LANES_TRIED = 64  # keeps the work linear even if every run overtakes the last


class KeptLanes(NamedTuple):
    """The lanes of an earlier schedule, with those of its runs that stay as they are. A lane may be empty."""

    pattern: Ints  # by lane, in order
    first_run: Ints
    run: Ints  # rows, lane by lane
    first_new: int  # The rows from this one on are in no lane yet.


class LaidLanes(NamedTuple):
    order: Ints  # the rows by lane and then start
    first_run: Ints  # By lane, where it starts in `order`.
    kept_lane: Ints  # By lane, the kept one that it is, or NONE.


NO_LANES = KeptLanes(np.empty(0, np.int32), np.zeros(1, np.int32), np.empty(0, np.int32), 0)


def lay_in_lanes(rows: RunRows, widths: Ints, offsets: Ints, kept: KeptLanes, alone: Bools) -> LaidLanes:
    """`widths` counts the offsets of each pattern. The new rows that are marked `alone` share no lane."""
    group, group_count = rows.pattern[kept.first_new :].copy(), len(widths) + int(alone.sum())
    group[alone] = np.arange(len(widths), group_count)
    new = np.argsort(pair_keys(group, rows.start[kept.first_new :]), kind="stable").astype(np.int32)
    group, new = group[new], new + np.int32(kept.first_new)
    lane, slot = np.empty_like(new), np.empty_like(new)
    last_added = np.full(len(kept.pattern) + len(new), NONE, np.int32)
    lanes = _Lanes(rows, widths, offsets, kept, first_rows(kept.pattern, group_count), last_added)
    _choose_lanes(lanes, new, group, lane, slot)
    by_lane = np.argsort(pair_keys(group, lane), kind="stable")
    order, lane = new[by_lane], lane[by_lane]
    if len(kept.run):
        kept_lane = np.repeat(np.arange(len(kept.pattern), dtype=np.int32), np.diff(kept.first_run))
        order, lane = np.insert(kept.run, slot[by_lane], order), np.insert(kept_lane, slot[by_lane], lane)
    first_run = np.flatnonzero(np.diff(lane, prepend=np.int32(NONE)))
    was = np.where(lane[first_run] < len(kept.pattern), lane[first_run], NONE)
    return LaidLanes(order, np.append(first_run, len(order)).astype(np.int32), was)


@compiled_methods
class _Lanes(NamedTuple):
    rows: RunRows
    widths: Ints
    offsets: Ints
    kept: KeptLanes
    first_kept_lane: Ints  # by group
    last_added: Ints  # by lane, the kept ones first: a row, or NONE

    def overtakes(self, row: int, ahead: int) -> bool:
        """Whether a run is anywhere before one of its pattern that starts no later. That may be NONE."""
        if ahead == NONE:
            return False
        rows, gain = self.rows, 0
        own, other = self.offsets[rows.first_offset[row] :], self.offsets[rows.first_offset[ahead] :]
        for event in range(self.widths[rows.pattern[row]]):
            gain = max(gain, other[event] - own[event])
        return bool(gain > rows.start[row] - rows.start[ahead])

    def slot_in(self, lane: int, row: int) -> int:
        """The place in `kept.run` before which `row` fits into a kept lane, or NONE."""
        kept, start = self.kept, self.rows.start
        first, end = kept.first_run[lane] + 0, kept.first_run[lane + 1] + 0
        slot, above = first, end
        while slot < above:
            middle = (slot + above) >> 1
            slot, above = (middle + 1, above) if start[kept.run[middle]] <= start[row] else (slot, middle)
        clashes = (
            (slot > first and self.overtakes(row, kept.run[slot - 1]))
            or (slot < end and self.overtakes(kept.run[slot], row))
            or self.overtakes(row, self.last_added[lane])
        )
        return NONE if clashes else int(slot)


@kernel
def _choose_lanes(all_lanes: _Lanes, new: Ints, group: Ints, lane_of: Ints, slot_of: Ints) -> None:
    """`new` has rows in the order of their groups and starts. Each tries the kept lanes first."""
    lanes = by_reference(all_lanes)
    first_new_lane = lane_count = len(lanes.kept.pattern)
    for at in range(len(new)):
        row, lane, slot = new[at], lanes.first_kept_lane[group[at]] + 0, NONE
        if at > 0 and group[at] != group[at - 1]:
            first_new_lane = lane_count
        end_lane = lanes.first_kept_lane[group[at] + 1]
        for kept_lane in range(lane, min(end_lane, lane + _MOST_LANES_TRIED)):
            lane, slot = kept_lane, lanes.slot_in(kept_lane, row)
            if slot != NONE:
                break
        if slot == NONE:
            lane, slot = max(first_new_lane, lane_count - _MOST_LANES_TRIED), lanes.kept.first_run[end_lane]
            while lanes.overtakes(row, lanes.last_added[lane]):
                lane += 1
            lane_count = max(lane_count, lane + 1)
        lane_of[at], slot_of[at], lanes.last_added[lane] = lane, slot, row
