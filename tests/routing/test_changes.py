"""Changes, transfers.txt, pathways and staying aboard (rules 6 to 8)."""

import pytest

from tests.routing.cities import City, at, rides, trips, walk_of

# Each of these leaves Mill so many minutes after red gets there.
MILL = """
    red      Pier 08:00  Mill 08:10
    blue/0   Mill 08:10  Zoo 08:20
    blue/1   Mill 08:11  Zoo 08:21
    blue/2   Mill 08:12  Zoo 08:22
    blue/5   Mill 08:15  Zoo 08:25
    green/9  Mill 08:19  Zoo 08:29
"""
IN_A_STATION = {"Hall": walk_of(0, location_type=1), "Mill": walk_of(0, parent_station="Hall")}


def row(kind, seconds="", start="Mill", end="Mill", **names):
    ends = {"from_stop_id": start, "to_stop_id": end, "transfer_type": kind, "min_transfer_time": seconds}
    return ends | {f"{name}_id": id for name, id in names.items()}


@pytest.mark.parametrize(
    ("rows", "query", "caught"),
    [
        ([], {}, "2"),
        ([], {"min_transfer": 121}, "5"),
        ([], {"min_transfer": 0}, "0"),
        ([], {"extra_transfer": 180}, "5"),
        ([row(0)], {}, "2"),
        ([row(2)], {}, "2"),
        ([row("", 60)], {}, "1"),
        ([row(2, 60)], {"extra_transfer": 60}, "2"),
        ([row(1)], {"extra_transfer": 600}, "0"),
        ([row(1, 60)], {"extra_transfer": 600}, "1"),
        ([row(3)], {}, None),
        ([row(2, 300, "Hall", "Hall")], {}, "5"),
        ([row(2, 300, "Hall", "Hall"), row(2, 60)], {}, "1"),
        ([row(3, "", "Hall", "Mill"), row(2, 60, "Mill", "Hall")], {}, None),
        ([row(3), row(2, 60, "Hall", "Hall", from_route="red")], {}, "1"),
        ([row(3, to_route="blue")], {}, "9"),
        ([row(3, from_route="green")], {}, "2"),
        ([row(3, to_trip="2")], {}, "5"),
        ([row(3, from_route="red", to_route="blue"), row(1, to_trip="1")], {}, "1"),
    ],
)
def test_the_most_specific_row_decides_a_change(rows, query, caught):
    city = City(MILL, stops=IN_A_STATION, **({"transfers": rows} if rows else {}))
    assert trips(city.plan("Pier", "Zoo", **query)) == ([f"red {caught}"] if caught else [])
    assert bool(city.only("Pier", "Zoo", **query)) == bool(caught)


def test_a_later_run_is_worth_boarding_for_its_own_timed_transfer():
    city = City(
        """
        red/early  Pier 08:00  Mill 08:09
        red/late   Pier 08:01  Mill 08:10
        blue       Mill 08:10  Zoo 08:20
        """,
        transfers=[row(1, from_trip="late", to_trip="blue")],
    )
    assert city.only("Pier", "Zoo") == "late Pier 08:01 > Mill 08:10, blue Mill 08:10 > Zoo 08:20"


ACROSS = """
    red   Pier 08:00  East 08:10
    blue  West 08:12  Zoo 08:20
    blue  West 08:15  Zoo 08:23
    blue  West 08:30  Zoo 08:38
"""


def test_a_change_takes_the_longer_of_the_walk_and_the_least_time():
    city = City(ACROSS, stops={"East": walk_of(0), "West": walk_of(260)})
    [journey] = city.plan("Pier", "Zoo").journeys
    assert (rides(journey)[1].trip_id, rides(journey)[1].slack) == ("t:blue-2", 100)
    assert (journey.cost.walking, journey.cost.transfer_wait) == (200, 100)
    assert city.only("Pier", "Zoo", max_transfer_walk=259) is None


def test_a_row_holds_at_any_distance_in_its_own_direction_and_shortens_the_walk():
    stops = {"East": walk_of(0), "West": walk_of(3000)}
    [journey] = City(ACROSS, stops=stops, transfers=[row(2, 90, "East", "West")]).plan("Pier", "Zoo").journeys
    assert (journey.cost.walking, rides(journey)[1].slack) == (90, 30)
    assert City(ACROSS, stops=stops, transfers=[row(2, 90, "West", "East")]).only("Pier", "Zoo") is None


def test_two_walks_never_follow_each_other():
    stops = {"East": walk_of(0), "Middle": walk_of(400), "West": walk_of(800)}
    assert City(ACROSS + "\nfar  Middle 06:00  Farm 06:10", stops=stops).only("Pier", "Zoo") is None


def station(pathways, front_mark="", **files):
    stops = {
        "Hall": walk_of(0, location_type=1),
        "East": walk_of(0, parent_station="Hall"),
        "West": walk_of(10, parent_station="Hall"),
        "Lobby": walk_of(5, parent_station="Hall", location_type=3),
        "Door": walk_of(260, parent_station="Hall", location_type=2),
        "Front": walk_of(10, parent_station="West", location_type=4, wheelchair_boarding=front_mark),
        "Home": walk_of(390),
    }
    header = "pathway_id,from_stop_id,to_stop_id,pathway_mode,is_bidirectional,traversal_time,length"
    rows = [f"{n},{line}" for n, line in enumerate(pathways.split())]
    return City(ACROSS, stops=stops, pathways="\n".join([header, *rows]), **files)


def test_a_change_takes_the_quickest_path_and_a_wheelchair_the_lift():
    city = station("East,Lobby,1,1,,65  Lobby,Front,2,1,40,  Lobby,West,5,1,200,")
    assert city.plan("Pier", "Zoo").journeys[0].cost.walking == 90
    assert city.plan("Pier", "Zoo", wheelchair=True).journeys[0].cost.walking == 250


def test_a_wheelchair_avoids_a_barred_boarding_area():
    city = station("East,Front,1,1,40,  East,West,1,1,200,", front_mark=2)
    assert city.plan("Pier", "Zoo").journeys[0].cost.walking == 40
    assert city.plan("Pier", "Zoo", wheelchair=True).journeys[0].cost.walking == 200


def test_a_one_way_pathway_allows_no_change_against_it():
    assert station("East,West,4,0,30,").only("Pier", "Zoo")
    assert station("West,East,4,0,30,").only("Pier", "Zoo") is None


def test_no_row_takes_a_wheelchair_up_the_stairs():
    city = station("East,West,2,1,30,", transfers=[row(1, "", "East", "West")])
    assert city.only("Pier", "Zoo")
    assert city.only("Pier", "Zoo", wheelchair=True) is None


def test_a_walk_from_the_street_goes_through_an_entrance():
    city = station("Door,Lobby,1,1,20,  Lobby,West,2,1,60,")
    assert (
        city.only("Home", "Zoo", max_walk=130) == "walk Home 08:09 > West 08:12, blue West 08:12 > Zoo 08:20"
    )
    assert city.only("Home", "Zoo", max_walk=130, wheelchair=True) is None


THROUGH = "red  Pier 08:00  Mill 08:10  block_id=b\nblue  Mill 08:11  Zoo 08:20  block_id=b"


def test_staying_seated_is_no_transfer_and_needs_no_pickup():
    city = City(
        THROUGH,
        transfers=[row(4, from_trip="red", to_trip="blue")],
        no_drop_off=["red Mill"],
        no_pickup=["blue Mill"],
    )
    [journey] = city.plan("Pier", "Zoo", max_transfers=0).journeys
    assert [leg.stay_seated for leg in journey.legs] == [False, True]
    assert (journey.transfers, journey.cost.riding) == (0, 1200)
    assert city.only("Pier", "Zoo", exclude_routes="blue") is None


def test_the_same_vehicle_needs_no_time_but_counts_as_a_transfer():
    [journey] = City(THROUGH).plan("Pier", "Zoo", extra_transfer=600).journeys
    assert [leg.same_vehicle for leg in journey.legs] == [False, True]
    assert (journey.transfers, journey.cost.transfer_wait) == (1, 60)


def test_type_5_or_a_type_4_to_another_trip_ends_a_blocks_link():
    assert City(THROUGH, transfers=[row(5, from_trip="red", to_trip="blue")]).only("Pier", "Zoo") is None
    other = THROUGH + "\ngreen  Mill 08:11  Farm 08:20"
    assert City(other, transfers=[row(4, from_trip="red", to_trip="green")]).only("Pier", "Zoo") is None


@pytest.mark.parametrize(
    ("leaves", "metres", "linked"), [("08:40", 259, True), ("08:40:01", 0, False), ("08:20", 261, False)]
)
def test_a_block_links_runs_within_half_an_hour_and_200_metres(leaves, metres, linked):
    city = City(
        f"red  Pier 08:00  East 08:10  block_id=b\nblue  West {leaves}  Zoo 09:00  block_id=b",
        stops={"East": walk_of(0), "West": walk_of(metres)},
    )
    assert bool(city.only("Pier", "Zoo", max_transfer_walk=0)) == linked


CORRIDOR = """
    red   Pier 08:00  Ash 08:05  Birch 08:10  Cedar 08:15
    blue  Ash 08:20   Birch 08:30  Cedar 08:32  Zoo 08:40
"""


def changes_at(city):
    return city.only("Pier", "Zoo").split(" > ")[1].split()[0]


def test_of_equal_places_to_change_the_one_with_most_slack_is_taken():
    assert changes_at(City(CORRIDOR)) == "Birch"


def test_less_walking_comes_before_more_slack():
    stops = {"Birch": walk_of(0), "Yew": walk_of(50)}
    assert changes_at(City(CORRIDOR.replace("Birch 08:30", "Yew 08:30"), stops=stops)) == "Cedar"


def test_a_timed_transfer_comes_before_less_walking():
    city = City(
        CORRIDOR.replace("Ash 08:20", "Yew 08:20"),
        stops={"Ash": walk_of(0), "Yew": walk_of(50)},
        transfers=[row(1, 300, "Ash", "Yew")],
    )
    assert changes_at(city) == "Ash"


def test_not_riding_out_and_back_comes_before_a_timed_transfer():
    city = City(
        "red  Pier 08:00  Fork 08:10  Mill 08:15\nblue  Mill 08:25  Fork 08:30  Zoo 08:40", transfers=[row(1)]
    )
    assert changes_at(city) == "Fork"


def test_of_equal_journeys_the_runs_with_less_walking_are_taken():
    city = City(
        """
        red    Pier 08:00  Mill 08:10
        early  Yew 08:13   Park 08:20
        late   Mill 08:20  Park 08:30
        blue   Park 08:40  Zoo 08:50
        """,
        stops={"Mill": walk_of(0), "Yew": walk_of(100)},
    )
    assert "late Mill" in city.only("Pier", "Zoo")


SHUTTLES = """
    red      Pier 08:00  Mill 08:10
    shuttle  Mill 08:11  Park 08:16
    slow     Mill 08:14  Ash 08:20  Park 08:29
    express  Mill 08:20  Park 08:25
    shuttle  Mill 08:30  Park 08:35
    shuttle  Mill 08:43  Park 08:48
    blue     Park 08:50  Zoo 09:00
"""


@pytest.mark.parametrize(
    ("query", "rows", "middle"),
    [
        ({}, [], "express"),
        ({"exclude_routes": "express"}, [], "slow"),
        ({"via": "Ash"}, [], "slow"),
        ({"min_transfer": 60}, [], "shuttle"),
        ({}, [row(3, from_route="red", to_route="express")], "slow"),
        ({}, [row(3, "", "Park", "Park", from_trip="express")], "slow"),
    ],
)
def test_a_middle_ride_is_the_first_to_get_there_so_that_the_next_change_is_safe(query, rows, middle):
    city = City(SHUTTLES, **{"transfers": rows} if rows else {})
    assert trips(city.plan("Pier", "Zoo", **query)) == [f"red {middle} blue"]


def test_the_best_journey_to_arrive_by_also_takes_the_first_middle_ride_unless_that_costs_more():
    city, query = City(SHUTTLES), {"time": at("09:00"), "arrive_by": True}
    assert trips(city.best("Pier", "Zoo", **query)) == ["red express blue"]
    assert trips(city.best("Pier", "Zoo", prefer="rain", **query)) == ["red slow blue"]
