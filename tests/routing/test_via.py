"""The bounds that lead a rider to a `via` first."""

import random

import pytest

from tests.routing.agreement import agreed_best, agreed_plan
from tests.routing.cities import City, at, each_seed, random_city, trips
from tests.routing.test_heuristic import WITH_WAITS, Point, counting_waits, searcher_for, with_bounds
from tests.routing.test_through_trains import seated
from transit.base.disk_cache import NO_DISK_CACHE
from transit.lookup.catalog import Catalog
from transit.planner import Planner
from transit.routing.data import RoutingData
from transit.routing.tuning import Tuning

DETOUR = """
    direct  Pier 08:00  Zoo 08:10
    out     Pier 08:00  Mill 08:30  Hill 09:00
    back    Hill 09:10  Zoo 10:00
"""


def bound_at_origin(city, origin, destination, via):
    data, query = RoutingData(city.network, Tuning(), NO_DISK_CACHE), {"time": at("07:55"), "via": via}
    searcher = searcher_for(data, Catalog(city.network), origin, destination, query)
    start = Point("ready", searcher.inputs.start_stop[0], 0, 0, 0)
    return with_bounds([start], searcher.heuristic.timed().by_via)[0][1]


@pytest.mark.parametrize("via", ["Mill", "Hill"])
@pytest.mark.parametrize("closed", [{}, {"no_drop_off": ["out Mill"]}, {"no_pickup": ["out Mill"]}])
def test_the_bound_counts_the_detour(via, closed):
    city = City(DETOUR, **closed)
    seconds, transfers = bound_at_origin(city, "Pier", "Zoo", via)
    assert 108 * 60 <= seconds <= 112 * 60
    assert transfers == 1
    assert trips(city.plan("Pier", "Zoo", via=via)) == ["out back"]


@pytest.mark.parametrize("via", ["Mill", "Yard"])
def test_a_via_may_be_passed_between_two_runs_with_no_chance_to_alight(via):
    city = City(
        "direct Pier 08:00 Zoo 08:10\nin Pier 08:00 Mill 08:30\nout Yard 08:35 Zoo 09:00",
        no_drop_off=["in Mill"], no_pickup=["out Yard"], transfers=[seated("in", "out")],
        stops={"Mill": (50, 10), "Yard": (50.0001, 10)},
    )  # fmt: skip
    assert trips(city.plan("Pier", "Zoo", via=via)) == trips(city.best("Pier", "Zoo", via=via)) == ["in out"]
    assert trips(city.plan("Pier", "Zoo", via=via, time=at("10:00"), arrive_by=True)) == ["in out"]


@each_seed(20)
def test_journeys_by_a_via_agree_with_the_brute_force(seed):
    (draw, city), chance = random_city(seed), random.Random(seed)
    for tuning in (Tuning(), Tuning(most_cells=2, labels_per_turn=2), WITH_WAITS):
        planner = Planner(city.network, tuning=tuning)
        for _ in range(3):
            origin, destination, query = draw.query()
            query = counting_waits(query) if tuning is WITH_WAITS else query
            query["via"] = chance.choice(draw.vias(origin, destination))
            agreed_plan(planner, city.timetable, origin, destination, **query, **draw.listing())
            agreed_best(planner, city.timetable, origin, destination, **query)
