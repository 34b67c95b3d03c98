"""Ways by bike and by car agree with the plain router, and keep the rules that planners often break."""

import random
from itertools import pairwise

import numpy as np
import pytest

from tests.streets.maps import Drawing, at, random_map
from tests.streets.plain_router import great_circle
from tests.streets.plain_vehicles import PlainVehicle, with_roads_and_rules
from tests.streets.test_map_searches import linked, random_points
from transit.streets.map import vehicle_router
from transit.streets.map.profiles import BIKE, CAR
from transit.streets.map.steps import STEP
from transit.streets.map.vehicle_router import VehicleRouter, bike_pace, car_pace
from transit.streets.osm.reading import read_street_map

MODES = {"bike": (BIKE, bike_pace(4.5, 1.3)), "car": (CAR, car_pace(1.3))}
FAR = 50_000


def assert_is_drawn(way, start, end):
    path = way.path()
    line = list(zip(path.lat / 1e5, path.lon / 1e5, strict=True))
    assert great_circle(line[0], start) < 1 and great_circle(line[-1], end) < 1
    assert sum(great_circle(*ends) for ends in pairwise(line)) == pytest.approx(way.metres, abs=12)
    assert np.array(path.steps, STEP)["distance"].sum() == pytest.approx(way.metres)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(5))
def test_every_search_agrees_with_the_plain_router(seed, mode, tmp_path):
    file = with_roads_and_rules(random_map(seed), random.Random(seed)).save(tmp_path / "map.osm")
    (profile, pace), streets, plain = MODES[mode], read_street_map(file), PlainVehicle(file, mode)
    shortest, points = PlainVehicle(file, mode, shortest=True), random_points(seed, 14)
    links, limit = linked(streets, points, profile), 700
    router = VehicleRouter(streets.tables, profile, usual_points=lambda: [links] * (seed != 0))
    assert links.covered.any()
    for centre in points:
        for leaving in (True, False):
            reach, near = (router.reach(centre, links, most, pace, leaving) for most in (FAR, limit))
            assert (near.metres <= limit).all()
            for row, point in enumerate(points):
                ends = (centre, point) if leaving else (point, centre)
                if point == centre:
                    continue
                expected = plain.way(*ends)
                found = [reach.way(index) for index in (reach.rows == row).nonzero()[0]]
                found += filter(None, [router.way(*ends, FAR, pace)])
                assert [way[:2] for way in found] == [pytest.approx(expected)] * (2 if expected else 0)
                if expected:
                    assert_is_drawn(found[0], *ends)
                if expected and expected[1] <= limit:
                    assert near.seconds[near.rows == row].tolist() == [pytest.approx(expected[0])]
                elif expected:
                    others = [near.way(index) for index in (near.rows == row).nonzero()[0]]
                    others += filter(None, [router.way(*ends, limit, pace)])
                    wanted = shortest.way(*ends)
                    assert [way.metres for way in others] == [pytest.approx(wanted[1])] * 2 * (
                        wanted[1] <= limit
                    )
                    for other in others:
                        assert_is_drawn(other, *ends)


def block(**short_cut):
    """From (0, 0) to (400, 0): a way of 200 m between two stubs, or 600 m round."""
    drawing = Drawing().way((-50, 0), (100, 0)).way((100, 0), (300, 0), **short_cut).way((300, 0), (450, 0))
    return drawing.way((100, 0), (100, 200), (300, 200), (300, 0))


def way(drawing, mode, tmp_path, start=(0, 0), end=(400, 0)):
    (profile, pace), streets = MODES[mode], read_street_map(drawing.save(tmp_path / "map.osm"))
    return VehicleRouter(streets.tables, profile).way(at(*start), at(*end), FAR, pace)


@pytest.mark.parametrize(
    ("tags", "bike", "car"),
    [
        ({}, 400, 400),
        ({"highway": "steps"}, 800, 800),
        ({"highway": "footway"}, 800, 800),
        ({"highway": "footway", "bicycle": "yes"}, 400, 800),
        ({"highway": "cycleway"}, 400, 800),
        ({"highway": "motorway"}, 800, 400),
        ({"oneway": "-1"}, 800, 800),
        ({"oneway": "-1", "oneway__bicycle": "no"}, 400, 800),
        ({"oneway": "-1", "cycleway": "opposite_lane"}, 400, 800),
        ({"motor_vehicle": "destination"}, 400, 800),
        ({"highway": "track"}, 400, 800),
        ({"maxspeed": "5"}, 400, 800),
    ],
)
def test_who_takes_the_short_cut(tags, bike, car, tmp_path):
    assert [round(way(block(**tags), mode, tmp_path).metres) for mode in MODES] == [bike, car]


@pytest.mark.parametrize(("tags", "metres"), [({}, 800), ({"access": "yes"}, 400)])
def test_a_car_goes_round_a_boom_that_may_be_shut(tags, metres, tmp_path):
    drawing = block().node((200, 0), barrier="lift_gate", **tags)
    drawing.ways[1] = ([(100, 0), (200, 0), (300, 0)], drawing.ways[1][1])
    assert [round(way(drawing, mode, tmp_path).metres) for mode in MODES] == [400, metres]


def test_a_bike_is_pushed_at_a_walk_where_that_is_quicker(tmp_path):
    drawing = (
        Drawing().way((0, 0), (200, 0)).way((200, 0), (230, 0), highway="footway").way((230, 0), (900, 0))
    )
    assert way(drawing, "bike", tmp_path, end=(800, 0)).seconds == pytest.approx(
        770 / 4.5 + 30 / 1.3, abs=0.1
    )


def test_a_road_closed_to_through_traffic_still_leads_to_its_houses(tmp_path):
    drawing = block(access="destination").way((200, 0), (200, -100))
    drawing.ways[1] = ([(100, 0), (200, 0), (300, 0)], drawing.ways[1][1])
    assert way(drawing, "car", tmp_path, end=(200, -50)).seconds == pytest.approx(
        250 / 30 * 3.6 + 16, abs=0.1
    )


def test_a_car_joins_the_road_and_not_the_footpath_beside_the_point(tmp_path):
    drawing = block().way((-50, 0), (-50, -40), (50, -40), highway="footway")
    found = way(drawing, "car", tmp_path, start=(0, -39))
    assert found.seconds == pytest.approx(39 / 1.3 + 400 / 30 * 3.6 + 12, abs=0.1)


def test_a_car_does_not_set_off_on_a_one_way_road_that_leads_nowhere(tmp_path):
    drawing = block().way((-50, 0), (-50, -40), (300, -40), oneway="yes")
    assert round(way(drawing, "car", tmp_path, start=(0, -39)).metres) == 439


def test_a_cyclist_goes_a_little_out_of_the_way_to_keep_off_a_main_road(tmp_path):
    drawing = Drawing().way((-50, 0), (0, 0)).way((0, 0), (400, 0), highway="primary").way((400, 0), (450, 0))
    found = way(drawing.way((0, 0), (0, 50), (400, 50), (400, 0)), "bike", tmp_path, (-20, 0), (420, 0))
    assert found[:2] == pytest.approx((540 / 4.5, 540), abs=0.1)


def test_a_banned_turn_is_not_dodged_by_turning_round_in_the_road(tmp_path):
    drawing = Drawing().way((-50, 0), (100, 0)).way((100, 0), (100, 400))
    drawing.way((100, 0), (110, 0), (300, 0), (300, 400), (100, 400)).way(
        (110, 0), (110, -20), highway="footway"
    )
    drawing.relation(
        ("from", 1), ("via", (100, 0)), ("to", 2), type="restriction", restriction="no_left_turn"
    )
    assert [round(way(drawing, mode, tmp_path, end=(100, 100)).metres) for mode in MODES] == [200, 1200]


def test_a_main_road_is_taken_where_only_it_keeps_within_the_limit(tmp_path):
    drawing = Drawing().way((-50, 0), (0, 0)).way((0, 0), (400, 0), highway="primary").way((400, 0), (450, 0))
    streets = read_street_map(drawing.way((0, 0), (0, 50), (400, 50), (400, 0)).save(tmp_path / "map.osm"))
    start, end, pace = at(-20, 0), at(440, 0), MODES["bike"][1]
    links = linked(streets, [end], BIKE)
    for router in (
        VehicleRouter(streets.tables, BIKE),
        VehicleRouter(streets.tables, BIKE, usual_points=lambda: [links]),
    ):
        for limit, metres in (570, [560]), (550, [460]), (470, [460]), (450, []):
            direct = router.way(start, end, limit, pace)
            assert ([round(direct.metres)] if direct else []) == metres
            assert router.reach(start, links, limit, pace).metres.round().tolist() == metres


def estate(tags, gate):
    """Two towns, which only the roads of an estate join."""
    drawing = Drawing().way((-25_000, 0), (0, 0)).way((2000, 0), (26_000, 0))
    drawing.way((0, 0), (10, 0), (1000, 0), (2000, 0), **tags).way((1000, 0), (1000, 800))
    return drawing.node((10, 0), **gate) if gate else drawing


def test_a_private_road_leads_to_its_houses_and_not_through(tmp_path):
    drawing, west, house, east = estate({"access": "private"}, {}), (-300, 0), (1000, 700), (2300, 0)
    found = [way(drawing, "car", tmp_path, *ends) for ends in ((west, house), (house, east), (west, east))]
    assert [each and round(each.metres, -1) for each in found] == [2000, 2000, None]


def test_a_private_gate_opens_only_to_the_few_roads_behind_it(tmp_path):
    drawing, west, house = estate({}, {"barrier": "gate", "access": "private"}), (-300, 0), (1000, 700)
    assert way(drawing, "car", tmp_path, west, house) is None
    del drawing.ways[1]
    assert round(way(drawing, "car", tmp_path, west, house).metres, -1) == 2000


def test_a_search_grows_its_memory(tmp_path, monkeypatch):
    drawing = random_map(3)
    expected = way(drawing, "car", tmp_path, end=(800, 800))
    monkeypatch.setattr(vehicle_router, "_FIRST_ROOM", 4)
    assert way(drawing, "car", tmp_path, end=(800, 800))[:2] == expected[:2]
