"""The memory that one thread's searches use over and over."""

from struct import Struct
from threading import local
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints
from transit.base.cancellation import check_cancelled, interrupt_with
from transit.base.records import Records
from transit.compiled.frontiers import TALLY, Buckets, Heap, empty_buckets
from transit.compiled.instructions import VECTOR
from transit.graph.transfer_rules import NEVER
from transit.models.errors import QueryError
from transit.routing.bounds.cell_tables import MOST_UNITS
from transit.routing.bounds.spreading import Bounds, LayerBounds
from transit.routing.kernels.bags import empty_bags
from transit.routing.kernels.best_by_transfers import NO_CORRIDOR, BestByTransfers, Corridor, empty_table
from transit.routing.kernels.cheapest import COST_LABEL, GOAL
from transit.routing.kernels.earliest import BUCKETS_PER_TRANSFER, LABEL, LIMITS, EarliestSearch
from transit.routing.kernels.perimeter import PROGRESS, SHARE_WITH_WAITS, TURNS_WITH_WAITS, Perimeter
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.tracing import JOURNEY_ROW, RIDE_ROW

FIRST_ROOM = 1 << 18  # labels; the memory of those that are not used is never touched
MOST_ROOM = 1 << 22  # labels held at once
_GROWTH = 16  # A search that runs out of room starts again, so it should do so only once.
TOO_MUCH_WORK = (
    "this query needs more work than one query may take: shorten `window`, `horizon` or the walks, "
    "lower `count` or `max_transfers`, or bring the weight of waiting closer to that of riding"
)
_SEARCHES = 3  # for arrivals, by cost, and of the perimeter


def _tally_format(*names: str) -> str:
    """For a `Struct`, which takes a tenth as long as NumPy. It skips the other fields, or writes zeros."""
    return "".join("q" if name in names else "8x" for name in TALLY.names or ())


_ALLOWANCES = Struct(_tally_format("allowance") * _SEARCHES)
_WORK_FIELDS = "expanded", "generated", "allowance", "full"
_WORK = Struct(_tally_format(*_WORK_FIELDS) * _SEARCHES)


class TooMuchWorkError(QueryError):
    """A search has used up what one query may take."""


class _EarliestMemory(NamedTuple):
    """The last fields of an `EarliestSearch`."""

    end_walk: Ints
    covered: BestByTransfers
    alighted: BestByTransfers
    ready: BestByTransfers
    boarded: BestByTransfers
    boarded_alone: Ints
    latest: Ints
    earliest: Ints
    met: Corridor
    latest_unmet: Ints
    frontier: Buckets
    limits: Records


class Arena:
    """Arrays for searches up to some size. A search that ends leaves its tables and lists empty again."""

    def __init__(self, room: int, stops: int, calls: int, runs: int, layers: int) -> None:
        self.stops, self.calls, self.runs = stops, calls, runs
        self.tallies = np.zeros(_SEARCHES, TALLY)
        self._against_time = self._memory(room, 1, self.tallies[2:], NO_CORRIDOR)
        met = Corridor(self._against_time.alighted, self._against_time.ready)
        self._earliest = self._memory(room, layers, self.tallies[:1], met)
        self.corridor = Corridor(self._earliest.alighted, self._earliest.ready)
        self._progress = np.full(1, NEVER, PROGRESS)
        self.heap = Heap(np.empty(room, np.int64), np.empty(room, np.int32), self.tallies[1:2])
        self.cost_labels, self.goals = np.empty(room, COST_LABEL), np.empty(1, GOAL)
        self.bags = empty_bags(2 * stops + runs, room, self.heap.tallies)
        self.end_walk = np.full(stops, NEVER, np.int32)
        self.journeys, self.rides = np.empty(room >> 5, JOURNEY_ROW), np.empty(room >> 3, RIDE_ROW)
        self._tally_bytes = self.tallies.view(np.uint8).data

    def earliest_search(
        self, inputs: SearchInput, bounds: LayerBounds, eliminating: bool, uses_last_ride: bool
    ) -> EarliestSearch:
        return EarliestSearch(inputs, bounds, eliminating, uses_last_ride, 1, *self._earliest)

    def perimeter(self, inputs: SearchInput, bounds: Bounds, labels_per_turn: int) -> Perimeter:
        """`inputs` are those of its own search, against time, and `bounds` those of the other."""
        mirrored = bounds.mirrored()
        search = EarliestSearch(inputs, LayerBounds(mirrored, mirrored), True, False, 0, *self._against_time)
        share, turns = (SHARE_WITH_WAITS, TURNS_WITH_WAITS) if bounds.counts_waits else (1.0, 1)
        return Perimeter(search, self._progress, labels_per_turn * turns, share)

    def _memory(self, room: int, layers: int, tally: Records, met: Corridor) -> _EarliestMemory:
        return _EarliestMemory(
            end_walk=np.full(self.stops, NEVER, np.int32),
            covered=empty_table(self.calls, layers),
            alighted=empty_table(self.stops, layers),
            ready=empty_table(self.stops, layers),
            boarded=empty_table(self.stops, layers),
            boarded_alone=np.zeros(self.runs, np.int32),
            latest=np.full(MOST_UNITS + layers + 1, -NEVER, np.int32),
            earliest=np.empty(layers, np.int32),
            met=met,
            latest_unmet=np.full(layers, NEVER, np.int32),
            frontier=empty_buckets(np.empty(room, LABEL), layers * BUCKETS_PER_TRANSFER, tally),
            limits=np.array([(0, NEVER, 0, False)], LIMITS),
        )

    def allow(self, labels: int) -> None:
        """Zero the tallies for a search that may generate so many labels."""
        _ALLOWANCES.pack_into(self._tally_bytes, 0, labels, labels, labels)
        interrupt_with(self._interrupt)

    def _interrupt(self) -> None:
        """Another thread ends the search by saying that it is out of room. Growing then raises."""
        self.tallies["full"] = 1

    def work(self) -> tuple[int, int, int, bool]:
        """The labels expanded and generated, the allowance less any charges, and whether the room ran out."""
        counts, step = _WORK.unpack(self._tally_bytes), len(_WORK_FIELDS)
        return sum(counts[::step]), sum(counts[1::step]), min(counts[2::step]), any(counts[3::step])


class Workspace(local):
    def __init__(self) -> None:
        self._arenas: dict[int, Arena] = {}  # By layers, since one query may search with several limits.
        self._room = FIRST_ROOM

    def arena(self, inputs: SearchInput) -> Arena:
        stops, calls, runs = inputs.stop_count(), len(inputs.timeline.stop), len(inputs.timeline.start)
        layers = inputs.first_layer + inputs.width
        arena = self._arenas.get(layers := layers + -layers % VECTOR)
        if arena is None or stops > arena.stops or calls > arena.calls or runs > arena.runs:
            arena = self._arenas[layers] = Arena(
                self._room, stops, calls + calls // 8, runs + runs // 8, layers
            )
        return arena

    def reset(self, room: int = FIRST_ROOM) -> None:
        self._arenas, self._room = {}, room

    def grow(self) -> None:
        """Start afresh with more room, after a search has run out of it."""
        check_cancelled()  # An interrupted search also says that it has run out.
        if self._room >= MOST_ROOM:
            self.reset()
            raise TooMuchWorkError(TOO_MUCH_WORK)
        self.reset(min(_GROWTH * self._room, MOST_ROOM))

    def __enter__(self) -> None:
        """Start a query."""

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        """Free the arena after an unusually large search, or after an error that may have left it dirty."""
        if self._room > FIRST_ROOM or (error and not issubclass(error, QueryError)):
            self.reset()


WORKSPACE = Workspace()
