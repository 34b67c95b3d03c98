"""Tables are kept and read in tiles, and a large network has a second one for nearby stops."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from tests.routing.agreement import agreed_best, agreed_plan
from tests.routing.cities import City, each_seed, random_city
from tests.routing.test_heuristic import WITH_WAITS, check_bounds, counting_waits, least_seconds
from tests.timetables import network_of, timetable
from transit.base.arrays import NONE
from transit.network.joining import join_networks
from transit.planner import Planner
from transit.routing.bounds.cell_tables import BLOCK, MOST_UNITS, TILE, table_of
from transit.routing.bounds.cells import Cells
from transit.routing.bounds.destination import is_near
from transit.routing.tuning import Tuning

NEARBY = Tuning(most_cells=2, most_stops_in_cell=1)


def table_from(costs, **limits):
    """Each cell has one stop. The costs are in seconds, and the table's units are four."""
    stops = np.arange(costs.shape[1], dtype=np.int32)
    blocks = (costs[:, first : first + BLOCK].copy() for first in range(0, len(stops), BLOCK))
    return table_of(blocks, 0, Cells(stops, stops, len(stops)), len(costs), 2, **limits)


def test_a_table_keeps_the_tiles_that_have_a_cost_below_the_highest():
    costs = np.random.default_rng(1).integers(0, 2000, (2 * TILE + 5, BLOCK + 3), np.uint16)
    costs[TILE : 2 * TILE, :BLOCK] = costs[:TILE, BLOCK:] = 4 * MOST_UNITS
    costs[7, BLOCK + 1] -= 1
    table = table_from(costs)
    assert (table.tile_at == NONE).tolist() == [[False, True, False], [False, False, False]]
    for cell in (0, BLOCK - 1, BLOCK + 1):
        read = [
            np.full(TILE, MOST_UNITS) if tile == NONE else table.tiles[tile, cell % BLOCK]
            for tile in table.tile_at[cell // BLOCK]
        ]
        assert (np.concatenate(read)[: len(costs)] == np.minimum(costs[:, cell] // 4, MOST_UNITS)).all()


def test_a_table_that_is_full_is_not_used_for_the_cells_that_it_lacks():
    table = table_from(np.zeros((TILE + 1, 2 * BLOCK), np.uint16), most_tiles=3)
    assert len(table.tiles) == 2
    answers = [is_near(table, 0, np.array(ends, np.int32)) for ends in ([1], [BLOCK], [1, BLOCK])]
    assert answers == [True, False, False]


@cache
def unserved_stops():
    """With these first, the rows of a city's own stops straddle the edge of a tile."""
    stops = {"X": (-50, 0), "Y": (-50, 1)} | {f"far{row}": (-40, row / 50) for row in range(TILE - 7)}
    return network_of(timetable("far X 08:00 Y 08:10", stops=stops), "a")


@each_seed(8)
def test_the_bounds_never_overestimate_across_tiles(seed):
    (draw, city), met = random_city(seed), 0
    feeds = [network_of(files, name) for name, files in draw.feeds.items()]
    network = join_networks([unserved_stops(), *feeds])
    assert len(unserved_stops().stops.id) < TILE < len(network.stops.id)
    padded = SimpleNamespace(network=network, streets=None, timetable=city.timetable)
    for tuning in (Tuning(most_cells=1024), Tuning(most_cells=1), WITH_WAITS._replace(most_cells=256)):
        origin, destination, query = draw.query()
        met += check_bounds(padded, tuning, origin, destination, counting_waits(query) | {"via": None})
    assert met


@each_seed(12)
def test_the_bounds_from_nearby_never_overestimate(seed):
    draw, city = random_city(seed)
    queries = [draw.query() for _ in range(3)]
    assert sum(check_bounds(city, NEARBY, *ends, counting_waits(query)) for *ends, query in queries)


@each_seed(12)
def test_a_planner_with_bounds_from_nearby_agrees_with_the_brute_force(seed):
    draw, city = random_city(seed)
    planner = Planner(city.network, tuning=NEARBY._replace(labels_per_turn=3))
    for _ in range(3):
        origin, destination, query = draw.query()
        agreed_plan(planner, city.timetable, origin, destination, **counting_waits(query), **draw.listing())
        agreed_best(planner, city.timetable, origin, destination, **counting_waits(query))


@pytest.mark.parametrize(("destination", "minutes"), [("C", 30), ("D", 5)])
def test_a_short_trip_is_guided_by_the_small_cells_and_a_long_one_by_the_large(destination, minutes):
    """With one large cell for all stops, the bound is the first hop."""
    city = City("line A 08:00 B 08:05 C 08:30 D 11:00")
    assert minutes - 2 < least_seconds(city, NEARBY._replace(most_cells=1), "A", destination) / 60 <= minutes
