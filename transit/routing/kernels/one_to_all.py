"""Travel times from each of some sources to all of some targets.

It is `EarliestSearch` with no destination, and so with no heuristic. The minutes of a window are searched
latest first on the same tables, so that each search follows only what the extra minute improves.
"""

from typing import NamedTuple

from transit.base.arrays import Bools, Bytes, Ints
from transit.compiled.decorators import compiled_methods, inline, kernel, subroutine
from transit.compiled.frontiers import must_give_up
from transit.compiled.references import by_reference
from transit.graph.priced_changes import PricedChanges
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.earliest import ALIGHTED, EarliestSearch, erase_tables, free_labels, offer_ready
from transit.search.loop import best_first

MINUTE = 60
_FAILURES_ALLOWED = 4  # more than the successes


class Sources(NamedTuple):
    time: Ints  # By source, the search time of its first minute.
    first: Ints  # By source, its first row of the next two.
    stop: Ints  # where a first ride can start
    seconds: Ints  # from the source to that stop


class Targets(NamedTuple):
    stop: Ints  # Each stop where a last ride can end, once.
    first: Ints  # By row of `stop`, its first row of the next two.
    target: Ints
    seconds: Ints  # from the stop to that target
    size: int  # the number of targets


class TravelTimes(NamedTuple):
    """What is asked, the memory to work in, and the results."""

    within: int
    ranks: Ints  # For each percentile, how many minutes must take no longer than it.
    transfers_to_alight: Bytes  # By stop, as `with_one_layer` notes them. Otherwise zeros.
    alighted: Ints  # By row of `Targets.stop`, the earliest time so far.
    arrived: Ints  # By target, twice the earliest time so far, plus one if it takes too many transfers.
    by_minute: Ints  # By minute and target, the seconds that it takes.
    quicker: Ints  # By target, a count of minutes.
    done: Bools  # By source, whether it has its result.
    seconds: Ints  # The result, by source, percentile and target; NEVER if it is over `within`.
    transfers: Bytes  # Unless empty: by row of `Targets.stop`, the fewest for the last source's `alighted`.


@compiled_methods
class OneToAllSearch(NamedTuple):
    """Changes are most of the work, and every search makes the same ones, so their seconds are kept."""

    earliest: EarliestSearch
    changes: PricedChanges

    def is_obsolete(self, node: int) -> bool:
        return self.earliest.is_obsolete(node)

    def ends_at(self, node: int) -> bool:
        return self.earliest.ends_at(node)

    def expand(self, node: int) -> None:
        label = self.earliest.frontier.labels[node]
        if label.kind == ALIGHTED:
            self.earliest.frontier.tallies[0].expanded += 1
            _change(self, label.at + 0, label.time + 0, label.layer + 1)
        else:
            self.earliest.expand(node)


@kernel
def search_to_all(arguments: tuple[OneToAllSearch, Sources, Targets, TravelTimes]) -> None:
    """Fill in the results of the sources that are not done, until the room for labels runs out.

    With one layer, a source is left undone if `max_transfers` matters to it, and all are if that is usual.
    """
    search, sources = by_reference(arguments[0]), by_reference(arguments[1])
    targets, times = by_reference(arguments[2]), by_reference(arguments[3])
    earliest, patience = search.earliest, _FAILURES_ALLOWED
    for source in range(len(sources.time)):
        if times.done[source]:
            continue
        times.done[source] = _search_window(search, sources, source, targets, times)
        if times.done[source]:
            _note_results(earliest, source, targets, times)
        erase_tables(earliest)
        patience += 1 if times.done[source] else -1
        if patience == 0 or must_give_up(earliest.frontier.tallies[0]):
            return


@inline
def _search_window(
    search: OneToAllSearch, sources: Sources, source: int, targets: Targets, times: TravelTimes
) -> bool:
    """Fill `by_minute`, and tell whether it holds."""
    for row in range(len(times.alighted)):
        times.alighted[row] = NEVER
    for target in range(targets.size):
        times.arrived[target] = 2 * NEVER
    arrived, by_minute, within = times.arrived, times.by_minute, times.within
    for minute in range(len(by_minute) - 1, -1, -1):
        time, too_many_transfers = sources.time[source] + MINUTE * minute, 0
        _search_from(search, sources, source, time, time + within)
        _reach_targets(search.earliest, targets, times)
        for target in range(targets.size):
            seconds = (arrived[target] >> 1) - time
            by_minute[minute, target] = min(seconds, within + 1)
            too_many_transfers |= arrived[target] & (seconds <= within)
        if too_many_transfers or must_give_up(search.earliest.frontier.tallies[0]):
            return False
    return True


@inline
def _search_from(search: OneToAllSearch, sources: Sources, source: int, time: int, deadline: int) -> None:
    earliest, first = search.earliest, sources.first[source]
    for transfers in range(len(earliest.earliest)):
        earliest.latest[transfers] = deadline if transfers < earliest.inputs.width else -NEVER
    for row in range(first, sources.first[source + 1]):
        offer_ready(earliest, sources.stop[row], time + sources.seconds[row], earliest.inputs.first_layer)
    best_first(search, earliest.frontier)
    free_labels(earliest)


@inline
def _change(search: OneToAllSearch, stop: int, time: int, layer: int) -> None:
    earliest, priced = search.earliest, search.changes
    for change in priced.at(stop):
        onward, ready = priced.changes.to_stop[change], time + priced.price[change]
        if ready < earliest.ready.least(onward, layer):
            offer_ready(earliest, onward, ready, layer)


@inline
def _reach_targets(search: EarliestSearch, targets: Targets, times: TravelTimes) -> None:
    """Go on to the targets from each stop that the last search reached sooner."""
    most_transfers = search.inputs.width - 1
    for row in range(len(targets.stop)):
        time = search.alighted.least(targets.stop[row], most_transfers)
        if time < times.alighted[row]:
            times.alighted[row] = time
            marked = 2 * time + (times.transfers_to_alight[targets.stop[row]] > most_transfers)
            arrival, target, seconds = times.arrived, targets.target, targets.seconds
            for end in range(targets.first[row], targets.first[row + 1]):
                arrival[target[end]] = min(arrival[target[end]], marked + 2 * seconds[end])


@inline
def _note_results(search: EarliestSearch, source: int, targets: Targets, times: TravelTimes) -> None:
    within = times.within
    for percentile in range(len(times.ranks)):
        seconds = times.seconds[source, percentile]
        _values_of_rank(times.by_minute, times.ranks[percentile] + 0, within + 1, times.quicker, seconds)
        for target in range(targets.size):
            seconds[target] = seconds[target] if seconds[target] <= within else NEVER
    for row in range(len(times.transfers)):
        times.transfers[row] = _fewest_transfers(search, targets.stop[row] + 0, times.alighted[row] + 0)


@subroutine
def _values_of_rank(by_minute: Ints, rank: int, most: int, quicker: Ints, values: Ints) -> None:
    """For each target, the greatest value that fewer than `rank` of its minutes are below.

    It is found a bit at a time. Unlike sorting, that lets the processor handle many targets at once.
    """
    bit = 1
    while 2 * bit <= most:
        bit *= 2
    for target in range(len(values)):
        values[target] = 0 if len(by_minute) > 1 else by_minute[0, target]
    while bit and len(by_minute) > 1:
        for target in range(len(values)):
            values[target], quicker[target] = values[target] + bit, 0
        for minute in range(len(by_minute)):
            for target in range(len(values)):
                quicker[target] += by_minute[minute, target] < values[target]
        for target in range(len(values)):
            values[target] -= bit * (quicker[target] >= rank)
        bit >>= 1


@inline
def _fewest_transfers(search: EarliestSearch, stop: int, time: int) -> int:
    transfers = 0
    while search.alighted.least(stop, transfers) > time:
        transfers += 1
    return transfers
