"""On seeded cities, journeys by bike, car and park and ride are those of the brute-force router."""

import random

import pytest

from tests.oracle import outcomes
from tests.oracle.generator import RandomCity
from tests.oracle.vehicles import End, VehicleBruteForce
from tests.routing.cities import Feeds, each_seed
from tests.streets.maps import ORIGIN, at, random_map
from tests.streets.plain_vehicles import with_roads_and_rules

MODES = ("walk", "bike", "car", "park_ride")
WEIGHTS = ("cycling:0.25,driving:0.5", "cycling:5,driving:7,walking:1", "driving:0,riding:2,walking:4")


def check_ends(router, journey):
    """The legs before the first ride and after the last, and the cost that they add up to."""
    rides = [at for at, leg in enumerate(journey.legs) if hasattr(leg, "trip_id")]
    first, last = (
        router.timetable.place(stop.id) for stop in (journey.legs[rides[0]].from_, journey.legs[rides[-1]].to)
    )

    def seconds(legs):
        return End(
            *(
                sum((leg.arrival - leg.departure).seconds for leg in legs if leg.mode == mode)
                for mode in MODES[:3]
            )
        )

    assert seconds(journey.legs[: rides[0]]) == router.rider.end(router.origin, first, True)
    assert seconds(journey.legs[rides[-1] + 1 :]) == router.rider.end(last, router.destination, False)
    parts = journey.cost.model_dump(exclude={"total"}) | {"transfer": journey.transfers}
    assert [parts[name] for name in End._fields] == list(seconds(journey.legs))
    assert journey.cost.total == pytest.approx(
        sum(getattr(router.prices, name) * parts[name] for name in parts)
    )


@each_seed(5)
def test_plans_best_ways_and_pages_agree(seed, tmp_path):
    rng, draw = random.Random(seed), RandomCity(seed, corner=ORIGIN, spreads=(0.02, 0.035))
    drawing = with_roads_and_rules(random_map(seed, side=10, block=280), rng)
    parks = [(rng.randrange(2500), rng.randrange(2500)) for _ in range(4)]
    for park in parks:
        drawing.node(park, amenity="parking", park_ride="yes")
    file = drawing.save(tmp_path / "city.osm")
    city, found = Feeds(draw.feeds, file), 0
    for _ in range(6):
        *places, query = draw.query()
        access, egress = rng.choice([(one, other) for one in MODES for other in MODES][1:])
        query |= {
            "access": access,
            "egress": egress,
            "max_drive": 15_000,
            "bike_speed": rng.choice((3, 4.5, 7)),
        }
        query |= {
            "max_walk": query.get("max_walk") or 1000,
            "horizon": min(query.get("horizon", 7200), 14_400),
        }
        query |= {"max_bike": 20_000} | ({"weights": rng.choice(WEIGHTS)} if rng.random() < 0.5 else {})
        window = rng.choice((0, 1800))
        router = VehicleBruteForce(
            city.timetable, file, [at(*park) for park in parks], *places, window=window, **query
        )
        listed, best = city.planner.plan(*places, window=window, **query), city.planner.best(*places, **query)
        ways, page = city.planner.ways(*places, **query).ways, city.planner.plan(*places, **query)
        assert outcomes(listed) == router.plan()
        assert (listed.direct and listed.direct.duration) == router.direct()
        least, totals = router.least_cost(), [way.journey.cost.total for way in ways]
        expected = [] if least is None else [pytest.approx(least, abs=0.01)]
        assert [journey.cost.total for journey in best.journeys] == expected == totals[:1]
        assert totals == sorted(totals) and bool(page.journeys) == bool(expected)
        for journey in (*listed.journeys, *best.journeys, *page.journeys, *(way.journey for way in ways)):
            check_ends(router, journey)
        found += len(best.journeys)
    assert found
