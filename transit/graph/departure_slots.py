"""One bit for each visit and each few minutes, which says whether a run leaves then.

Most lanes at a stop have no run in the time that a rider can spare. These bits show that from memory that
lies side by side, whereas finding a lane's next run reads several scattered places.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs
from transit.compiled.decorators import compiled_methods, inline, kernel
from transit.compiled.instructions import lowest_bit
from transit.graph.transfer_rules import NEVER

_PER_WORD = 62  # slots; fewer than 64, so that no mask overflows
_MOST_WORDS = 32  # for each visit
_MOST_BYTES = 32_000_000
_LEAST_SLOT_BITS = 6


class DepartureSlots(NamedTuple):
    words: Longs  # By stretch of _PER_WORD slots, then by visit.
    visits: int
    slot_count: int
    first_time: int  # when the first begins
    slot_bits: int  # A slot lasts two to the power of this many seconds.


@compiled_methods
class Wait(NamedTuple):
    """The time that a rider may wait at a stop. The slots are read for its first two stretches only."""

    time: int
    first_row: int  # of `DepartureSlots.words`
    first_mask: int
    second_row: int
    second_mask: int
    stretch_time: int  # when the first stretch begins
    afterwards: int  # when the second ends, or NEVER if the rider cannot wait so long

    def soonest(self, slots: DepartureSlots, visit: int) -> int:
        """A lower bound on the first departure of a visit in this time, or NEVER if there is none."""
        first = slots.words[self.first_row + visit] & self.first_mask
        second = slots.words[self.second_row + visit] & self.second_mask
        if first | second == 0:
            return self.afterwards
        slot = lowest_bit(first if first else second) + (0 if first else _PER_WORD)
        return max(self.time, self.stretch_time + (slot << slots.slot_bits))


@inline
def wait_between(slots: DepartureSlots, time: int, until: int) -> Wait:
    first = min(max((time - slots.first_time) >> slots.slot_bits, 0), slots.slot_count - 1)
    stretch = first // _PER_WORD
    before = stretch * _PER_WORD
    end = min(((until - slots.first_time) >> slots.slot_bits) + 1, slots.slot_count) - before
    row, stretch_time = stretch * slots.visits, slots.first_time + (before << slots.slot_bits)
    return Wait(
        time,
        row,
        _mask_below(end) & ~_mask_below(first - before),
        row + slots.visits if end > _PER_WORD else row,
        _mask_below(end - _PER_WORD),
        stretch_time,
        stretch_time + (2 * _PER_WORD << slots.slot_bits) if end > 2 * _PER_WORD else NEVER,
    )


@inline
def _mask_below(slot: int) -> int:
    return (1 << min(max(slot, 0), _PER_WORD)) - 1


class EarlierSlots(NamedTuple):
    """The slots of a timeline that has most of the same runs. Those of runs that are gone do no harm."""

    slots: DepartureSlots
    visit: Ints  # By visit, the one that it was there, or NONE.
    is_new: Bools  # by run


def departure_slots(
    first_call: Ints, first_run: Ints, start: Ints, first_offset: Ints, offsets: Ints, visit: Ints,
    earlier: EarlierSlots | None,
) -> DepartureSlots:  # fmt: skip
    """The arrays are those of a `Timeline`. Slots are as short as the limits on their memory allow."""
    first_runs, last_runs = first_run[:-1], first_run[1:] - 1
    firsts = start[first_runs] + offsets[first_offset[first_runs] + 1]
    lasts = start[last_runs] + offsets[first_offset[last_runs] + 2 * np.diff(first_call) - 1]
    first_time, last_time = (int(firsts.min()), int(lasts.max())) if len(firsts) else (0, 0)
    if earlier and _spans(earlier.slots, first_time, last_time):
        slots, unmarked = _copied(earlier), earlier.is_new
    else:
        slots, unmarked = _empty(len(visit), first_time, last_time), np.ones(len(start), np.bool_)
    visit_of = np.empty_like(visit)
    visit_of[visit] = np.arange(len(visit), dtype=np.int32)
    _mark_departures(slots, first_call, first_run, start, first_offset, offsets, visit_of, unmarked)
    return slots


def _empty(visits: int, first_time: int, last_time: int) -> DepartureSlots:
    most_words = min(max(_MOST_BYTES // (8 * visits + 1), 1), _MOST_WORDS)
    bits = max(((last_time - first_time) // (most_words * _PER_WORD)).bit_length(), _LEAST_SLOT_BITS)
    count = ((last_time - first_time) >> bits) + 1
    return DepartureSlots(
        np.zeros(-(-count // _PER_WORD) * visits, np.int64), visits, count, first_time, bits
    )


def _spans(slots: DepartureSlots, first_time: int, last_time: int) -> bool:
    end = slots.first_time + (slots.slot_count << slots.slot_bits)
    return slots.visits > 0 and slots.first_time <= first_time and last_time < end


def _copied(earlier: EarlierSlots) -> DepartureSlots:
    old = earlier.slots.words.reshape(-1, earlier.slots.visits)
    words = np.empty((len(old), len(earlier.visit)), np.int64)
    _copy_visits(old, earlier.visit, words)
    return earlier.slots._replace(words=words.ravel(), visits=len(earlier.visit))


@kernel
def _copy_visits(old: Longs, old_visit: Ints, words: Longs) -> None:
    for stretch in range(len(words)):
        for visit in range(len(old_visit)):
            words[stretch, visit] = (
                0 if old_visit[visit] == NONE else old[stretch, np.uint32(old_visit[visit])]
            )


@kernel
def _mark_departures(
    slots: DepartureSlots, first_call: Ints, first_run: Ints, start: Ints, first_offset: Ints, offsets: Ints,
    visit_of: Ints, unmarked: Bools,
) -> None:  # fmt: skip
    for lane in range(len(first_call) - 1):
        visits = visit_of[first_call[lane] : first_call[lane + 1] - 1]
        for run in range(first_run[lane], first_run[lane + 1]):
            if not unmarked[run]:
                continue
            own, since_first = offsets[first_offset[run] + 1 :], start[run] - slots.first_time
            row = before = 0
            for position in range(len(visits)):
                slot = (since_first + own[2 * position]) >> slots.slot_bits
                if not before <= slot < before + _PER_WORD:
                    row, before = slot // _PER_WORD * slots.visits, slot - slot % _PER_WORD
                slots.words[row + visits[position]] |= 1 << (slot - before)
