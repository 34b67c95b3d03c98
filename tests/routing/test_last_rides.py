"""Where cells are coarse, the transfers of the last rides are counted for the destination itself."""

import random
from functools import cache

import numpy as np
import pytest

from tests.routing.cities import City, at, each_seed
from tests.routing.test_heuristic import searcher_for
from tests.timetables import network_of, timetable
from transit.base.disk_cache import NO_DISK_CACHE
from transit.lookup.catalog import Catalog
from transit.network.joining import join_networks
from transit.routing.bounds.cell_tables import MOST_UNITS
from transit.routing.bounds.destination import add_transfers
from transit.routing.bounds.weights import TRANSFERS
from transit.routing.data import RoutingData
from transit.routing.tuning import Tuning

VILLAGES = 80


@cache
def many_calls():
    """Beside these, the calls at a few villages are a small share of the network's."""
    calls = " ".join(f"{'XY'[n % 2]} {n // 60:02}:{n % 60:02}" for n in range(1400))
    return network_of(timetable(f"shuttle {calls}", stops={"X": (-50, 0), "Y": (-50, 1)}), "far")


def counter(network, cells):
    """For a destination, the bounds and the true counts: on alighting at each stop, then on boarding."""
    data, catalog = RoutingData(network, Tuning(most_cells=cells), NO_DISK_CACHE), Catalog(network)

    def count(destination, **query):
        query = {"time": at("07:55"), "max_walk": 0} | query
        heuristic = searcher_for(data, catalog, destination, destination, query).heuristic
        bounds, rows = heuristic.timed().to_end.of_stops.destination, 2 * len(network.stops.id)
        add_transfers(bounds, 0)
        return bounds.transfers[:rows], np.minimum(heuristic.solved(TRANSFERS)[:rows], MOST_UNITS)

    return count


def bound_on_boarding(network, cells, origin, destination):
    stops = network.stops.name.tolist()
    return counter(network, cells)(destination)[0][len(stops) + stops.index(origin)]


def in_a_row(count):
    return {f"V{n}": (10, n / 10) for n in range(count)}


def hop_by_hop(count):
    return "\n".join(f"bus{n} V{n} 08:00 V{n + 1} 08:10" for n in range(count - 1))


def test_few_lines_are_counted_exactly_though_all_stops_are_in_one_cell():
    network = join_networks([City(hop_by_hop(9), stops=in_a_row(9)).network, many_calls()])
    assert [bound_on_boarding(network, 1, f"V{n}", "V8") for n in range(8)] == [7, 6, 5, 4, 3, 2, 1, 0]
    assert bound_on_boarding(network, 1, "X", "V8") == MOST_UNITS


def test_the_last_rides_are_added_to_the_transfers_that_reach_their_cell():
    """The table alone says 5, since V6 is in the destination's cell. The last two changes are too."""
    network = City(hop_by_hop(12), stops=in_a_row(12)).network
    assert bound_on_boarding(network, 2, "V0", "V11") == 5 + 2


def test_a_last_change_on_one_vehicle_is_not_overlooked():
    """Nobody may board at V48. The third ride passes too many cells for the count to start from those."""
    lines = f"""
        first   V0 08:00  V1 08:10
        second  V1 08:20  V2 08:30
        third   {" ".join(f"V{n} 09:{n:02}" for n in range(2, 48, 5))}  V48 09:50  block_id=b
        last    V48 10:00  V56 10:10  V57 10:20  block_id=b
    """
    network = City(lines, stops=in_a_row(60), no_pickup=["last V48"]).network
    assert bound_on_boarding(network, 12, "V0", "V57") == 3


def random_valley(seed):
    """Short lines between villages. Some vehicles go on as other trips, and many calls are barred."""
    chance, lines, seated, calls = random.Random(seed), [], [], []
    for line in range(VILLAGES):
        stops, step = [chance.randrange(8, VILLAGES - 8)], chance.choice([-1, 1])
        for part in range(chance.randint(1, 2)):
            trip, stops = f"line{line}x{part}", stops[-1:]
            stops += [stops[0] + step * n for n in sorted(chance.sample(range(1, 5), chance.randint(1, 2)))]
            times = " ".join(f"V{stop} 08:{part}{n}" for n, stop in enumerate(stops))
            lines.append(f"{trip} {times} block_id={line}")
            calls += [f"{trip} V{stop}" for stop in stops]
            if part and chance.random() < 0.3:
                seated.append({"from_trip_id": f"line{line}x0", "to_trip_id": trip, "transfer_type": 4})
    barred = {name: chance.sample(calls, len(calls) // 5) for name in ("no_pickup", "no_drop_off")}
    return City("\n".join(lines), stops=in_a_row(VILLAGES), transfers=seated, **barred).network


@each_seed(6)
@pytest.mark.parametrize("arrive_by", [False, True])
def test_the_counts_never_overestimate(seed, arrive_by):
    network, deep = join_networks([random_valley(seed), many_calls()]), 0
    for cells in (1, 4, 16):
        count = counter(network, cells)
        for village in range(VILLAGES):
            bounds, exact = count(f"V{village}", arrive_by=arrive_by)
            assert (bounds <= exact).all(), (cells, village)
            deep += np.count_nonzero((bounds == exact) & (exact > 2) & (exact < MOST_UNITS)) * (cells == 1)
    assert deep
