"""A small map for each mistake that street routers are known to make."""

from math import inf, isnan

import pytest

from tests.streets.maps import Drawing, at, node_id
from transit.answers.walks import build_steps
from transit.streets.map.extract import PLACE_KINDS
from transit.streets.map.profiles import BIKE, CAR, WALK, WHEELCHAIR
from transit.streets.osm.reading import read_street_map

WEST, MIDDLE, EAST = (0, 0), (100, 0), (200, 0)
SHORT, LONG = 200, 1000


@pytest.fixture
def read(tmp_path):
    return lambda drawing: read_street_map(drawing.save(tmp_path / "map.osm"))


def metres(streets, start, end, profile=WALK):
    return pytest.approx(streets.distance(*at(*start), *at(*end), profile, inf), abs=1)


def detour():
    """The LONG way round from WEST to EAST."""
    return Drawing().way(WEST, (0, 400), (200, 400), EAST)


@pytest.mark.parametrize(
    ("tags", "walker", "wheelchair"),
    [
        ({"highway": "motorway"}, LONG, LONG),
        ({"highway": "motorway", "access": "yes"}, LONG, LONG),
        ({"highway": "trunk", "motorroad": "yes"}, LONG, LONG),
        ({"highway": "construction"}, LONG, LONG),
        ({"highway": None, "route": "ferry", "foot": "yes", "name": "Ferry"}, LONG, LONG),
        ({"highway": "cycleway"}, LONG, LONG),
        ({"highway": "cycleway", "foot": "designated"}, SHORT, SHORT),
        ({"highway": "path", "sac_scale": "mountain_hiking"}, LONG, LONG),
        ({"access": "private"}, LONG, LONG),
        ({"foot": "no"}, LONG, LONG),
        ({"access": "no", "foot": "yes"}, SHORT, SHORT),
        ({"motor_vehicle": "no"}, SHORT, SHORT),
        ({"oneway": "-1"}, SHORT, SHORT),
        ({"oneway__foot": "-1"}, LONG, LONG),
        ({"highway": "footway", "oneway": "-1"}, LONG, LONG),
        ({"highway": "footway", "oneway": "yes"}, SHORT, SHORT),
        ({"highway": "footway", "oneway": "-1", "oneway__foot": "no"}, SHORT, SHORT),
        ({"highway": "footway", "oneway": "-1", "bicycle": "yes"}, SHORT, SHORT),
        ({"highway": "footway", "oneway": "-1", "footway": "sidewalk"}, SHORT, SHORT),
        ({"highway": "path", "oneway": "-1", "foot": "designated"}, SHORT, SHORT),
        ({"highway": "pedestrian", "oneway": "-1"}, SHORT, SHORT),
        ({"highway": None, "railway": "platform"}, SHORT, SHORT),
        ({"highway": None, "man_made": "pier"}, SHORT, SHORT),
        ({"highway": "elevator"}, SHORT, SHORT),
        ({"highway": "steps"}, SHORT, LONG),
        ({"highway": "steps", "conveying": "forward"}, SHORT, LONG),
        ({"highway": "steps", "conveying": "backward"}, LONG, LONG),
        ({"wheelchair": "no"}, SHORT, LONG),
        ({"incline": "-9%"}, SHORT, LONG),
        ({"incline": "5°"}, SHORT, LONG),
        ({"incline": "8%"}, SHORT, SHORT),
        ({"incline": "up"}, SHORT, SHORT),
    ],
)
def test_who_may_take_a_short_cut(read, tags, walker, wheelchair):
    streets = read(detour().way(WEST, EAST, **tags))
    assert [metres(streets, WEST, EAST, profile) for profile in (WALK, WHEELCHAIR)] == [walker, wheelchair]


@pytest.mark.parametrize(
    ("tags", "walker", "wheelchair", "car"),
    [
        ({"barrier": "bollard"}, SHORT, SHORT, LONG),
        ({"barrier": "lift_gate", "access": "private"}, SHORT, SHORT, LONG),
        ({"barrier": "gate"}, SHORT, SHORT, SHORT),
        ({"barrier": "gate", "locked": "yes"}, LONG, LONG, LONG),
        ({"barrier": "gate", "access": "private"}, LONG, LONG, LONG),
        ({"barrier": "gate", "access": "no", "foot": "yes"}, SHORT, SHORT, LONG),
        ({"barrier": "stile"}, SHORT, LONG, LONG),
        ({"kerb": "raised"}, SHORT, LONG, SHORT),
        ({"kerb": "lowered"}, SHORT, SHORT, SHORT),
        ({"wheelchair": "no"}, SHORT, LONG, SHORT),
        ({"highway": "bus_stop", "wheelchair": "no"}, SHORT, SHORT, SHORT),
    ],
)
def test_who_may_pass_a_node(read, tags, walker, wheelchair, car):
    streets = read(detour().way(WEST, MIDDLE, EAST).node(MIDDLE, **tags))
    assert [metres(streets, WEST, EAST, profile) for profile in (WALK, WHEELCHAIR, CAR)] == [
        walker,
        wheelchair,
        car,
    ]


@pytest.mark.parametrize("tags", [{"tunnel": "yes"}, {"bridge": "yes"}, {"highway": "motorway"}])
def test_a_point_joins_the_street_at_its_own_level(read, tags):
    streets = read(detour().way((200, 400), (30, 300), (30, 10), **tags))
    assert metres(streets, (29, 100), WEST) == 129


def test_a_stop_on_a_long_bridge_joins_the_bridge(read):
    assert metres(read(detour().way(WEST, EAST, bridge="yes")), MIDDLE, WEST) == 100


def test_a_loose_scrap_is_passed_over_and_covers_nothing(read):
    streets = read(detour().way((90, 50), (90, 90)).way((900, 0), (950, 0)))
    assert metres(streets, (90, 60), WEST) == 150
    assert not streets.covers(*at(920, 0), WALK)


def test_a_real_island_keeps_its_streets_but_has_no_way_to_the_shore(read):
    streets = read(detour().way((350, 0), (350, 400)))
    assert metres(streets, (345, 0), (350, 300)) == 305
    assert metres(streets, (345, 0), EAST) == inf


def test_the_map_ends_200_metres_from_a_street(read):
    streets = read(detour())
    assert metres(streets, (-199, 0), WEST) == 199
    assert isnan(streets.distance(*at(-201, 0), *at(*WEST), WALK, inf))
    assert not streets.covers(float("nan"), 0, WALK) and not streets.covers(90, 180, WALK)


def test_a_step_of_a_few_metres_changes_little(read):
    streets = read(detour().way((0, 400), (10, 390), (10, 20), highway="footway"))
    assert metres(streets, (3, 50), WEST) == 53
    assert metres(streets, (7, 50), WEST) == 57


def test_a_point_between_two_carriageways_is_no_crossing(read):
    streets = read(Drawing().way(WEST, (0, 400)).way((0, 400), (10, 400), (10, 0)).way((10, 0), WEST))
    assert metres(streets, (4, 200), (10, 200)) == 414


@pytest.mark.parametrize("aside", [0, 28, 100])
def test_a_point_by_a_platform_joins_nothing_beyond_the_road_beside_it(read, aside):
    drawing = Drawing().way(WEST, (0, 400), highway="primary").way(WEST, (-4, 0), (-4, 400), (0, 400))
    streets = read(drawing.way(WEST, (3, 0), (3, 250), highway="platform"))
    assert metres(streets, (3 + aside, 100), (0, 150)) == 53 + aside
    assert metres(streets, (3 + aside, 100), (-4, 150)) == 257 + aside


def test_a_wheelchair_is_not_lifted_onto_a_platform_behind_steps(read):
    streets = read(
        detour().way(EAST, (240, 0), highway="steps").way((240, 0), (240, 100), highway="platform")
    )
    assert metres(streets, EAST, (240, 50)) == 90
    assert metres(streets, EAST, (240, 50), WHEELCHAIR) == inf


@pytest.mark.parametrize(
    "tags", [{"highway": "pedestrian", "area": "yes"}, {"highway": None, "railway": "platform"}]
)
def test_a_square_is_crossed(read, tags):
    square = WEST, (0, -150), (200, -150), EAST, (100, 50), WEST
    assert metres(read(detour().way(*square, **tags)), WEST, EAST) == SHORT


def test_a_square_is_not_crossed_through_a_hole_or_outside(read):
    notched = WEST, (0, -150), (200, -150), EAST, (100, -100), WEST
    assert metres(read(detour().way(*notched, highway="pedestrian", area="yes")), WEST, EAST) == 283
    drawing = detour().way(WEST, (100, 100), EAST, highway=None).way(EAST, (100, -100), WEST, highway=None)
    drawing.way((90, 9), (110, 9), (100, -9), (90, 9), highway=None)
    for holes, expected in (((), SHORT), ([("inner", 4)], 283)):
        drawing.relations.clear()
        drawing.relation(("outer", 2), ("outer", 3), *holes, type="multipolygon", highway="pedestrian")
        assert metres(read(drawing), WEST, EAST) == expected


def test_steps_tell_turns_names_stairs_and_lifts(read):
    drawing = Drawing().way(WEST, MIDDLE, name="Mill Lane").way(MIDDLE, EAST, name="Mill Lane")
    drawing.way(EAST, (200, 100), name="Quay").way((200, 100), (200, 120), highway="steps")
    drawing.way((200, 120), (300, 120), (400, 120), highway="footway").node((300, 120), highway="elevator")
    drawing.way((400, 120), (400, 122)).way((400, 122), (500, 122), name="High Street")
    streets = read(drawing)
    steps = build_steps(streets, streets.way(at(0, -5), at(500, 122), WALK, inf).path.steps)
    assert [(step.turn, step.street, step.distance) for step in steps] == [
        ("depart", "Mill Lane", 205),
        ("left", "Quay", 100),
        ("stairs", None, 20),
        ("right", None, 100),
        ("lift", None, 102),
        ("straight", "High Street", 100),
    ]


def test_bikes_and_cars_have_their_own_rules(read):
    streets = read(detour().way(WEST, EAST, highway="steps"))
    assert metres(streets, WEST, EAST, BIKE) == LONG
    streets = read(detour().way(EAST, WEST, oneway="yes", oneway__bicycle="no", foot="no"))
    assert [metres(streets, WEST, EAST, profile) for profile in (BIKE, CAR)] == [SHORT, LONG]
    streets = read(detour().way(WEST, EAST, highway="footway"))
    assert metres(streets, (50, 0), WEST, CAR) == 50 and metres(streets, WEST, EAST, CAR) == LONG


def test_places_car_parks_and_turn_restrictions_are_kept(read):
    drawing = detour().way(WEST, EAST, name="Mill Lane", name__sv="Kvarngränd")
    drawing.node((9, 9), addr__street="Mill Lane", addr__housenumber="12").node(
        (0, 900), place="town", name="Ely"
    )
    drawing.way((50, 50), (70, 50), (70, 70), (50, 50), highway=None, tourism="museum", name="City Museum")
    drawing.node((5, 5), amenity="parking", park_ride="yes").node((6, 6), amenity="parking")
    drawing.relation(("from", 1), ("via", EAST), ("to", 2), type="restriction", restriction="no_right_turn")
    tables = read(drawing).tables
    places = tables.places
    assert {
        (PLACE_KINDS[kind], places.number[row], places.name[row]) for row, kind in enumerate(places.kind)
    } == {
        ("address", "12", "Mill Lane"),
        ("street", "", "Mill Lane"),
        ("landmark", "", "City Museum"),
        ("landmark", "", "Ely"),
    }
    assert set(places.locality.tolist()) == {"Ely"} and "name:sv=Kvarngränd" in places.other_names.tolist()
    assert len(tables.car_parks.lat) == 1
    assert tables.restrictions.via_node.tolist() == [node_id(EAST)]
