"""Ways as a rider thinks of them."""

import random
from itertools import pairwise
from math import inf
from statistics import median

import numpy as np
import pytest

from tests.routing.cities import at, clock, each_seed, rides, walk_of
from tests.timetables import network_of, timetable
from transit.cli.itinerary import describe
from transit.network.joining import join_networks
from transit.planner import Planner
from transit.routing import sequences
from transit.routing.searcher import Searcher
from transit.routing.workspace import TooMuchWorkError


def runs(route, first, last, every, **minutes):
    """Runs that start from the minute `first` of the day to `last`, and reach each stop so many later."""

    def calls(start):
        return " ".join(f"{stop} {(start + at) // 60}:{(start + at) % 60:02}" for stop, at in minutes.items())

    return "".join(f"{route} {calls(start)}\n" for start in range(first, last + 1, every))


def ways(text, time="07:55", stops=None, **query):
    return Planner(network_of(timetable(text, stops=stops), "t")).ways("Pier", "Zoo", time=at(time), **query)


def names(answer):
    return [
        " ".join("/".join(sorted(route.short_name for route in lines)) for lines in way.alternatives)
        for way in answer.ways
    ]


TRUNK = runs("two", 360, 1420, 8, Pier=0, Zoo=20) + runs("three", 364, 1200, 8, Pier=0, Zoo=21)


@pytest.mark.parametrize("arrive_by", [False, True])
def test_interchangeable_lines_are_one_way_that_runs_as_often_as_both(arrive_by):
    answer = ways(TRUNK + runs("local", 360, 1200, 10, Pier=0, Zoo=35), arrive_by=arrive_by)
    assert names(answer) == ["three/two", "local"]
    assert [(way.headway, way.last, clock(way.until)) for way in answer.ways] == [
        (240, False, "23:36"),
        (600, False, "20:00"),
    ]


def test_the_ways_found_so_far_are_listed_when_the_work_runs_out(monkeypatch):
    cheapest = Searcher.cheapest

    def refusing_sequences(*arguments, **keywords):
        if "routes" in keywords:
            raise TooMuchWorkError
        return cheapest(*arguments, **keywords)

    monkeypatch.setattr(Searcher, "cheapest", refusing_sequences)
    assert names(ways(TRUNK + runs("local", 360, 1200, 10, Pier=0, Zoo=35))) == ["three/two"]


@pytest.mark.parametrize(("work", "listed"), [(0, 3), (10_000, 4)])
def test_unbeaten_journeys_and_single_rides_are_listed_without_work_on_sequences(monkeypatch, work, listed):
    text = """
        a1    Pier 11:00  Ash 11:10
        a2    Ash 11:15  Zoo 11:30
        b1    Pier 12:00  Birch 12:10
        b2    Birch 12:15  Zoo 12:30
        slow  Pier 11:00  Zoo 12:40
        c1    Pier 11:00  Cedar 11:10
        c2    Cedar 11:15  Zoo 12:50
    """
    monkeypatch.setattr(sequences, "_WORK_PER_WAY", work)
    assert names(ways(text)) == ["a1 a2", "b1 b2", "slow", "c1 c2"][:listed]


def test_longer_forms_of_a_way_do_not_use_up_the_work_for_a_far_dearer_one(monkeypatch):
    stops = [f"S{index}" for index in range(12)]
    text = runs("red", 480, 600, 10, Pier=0, **{stop: 1 + index for index, stop in enumerate(stops)}, Zoo=20)
    for index, stop in enumerate(stops):
        for line in range(8):
            text += runs(f"out{index}x{line}", 480, 600, 10, **{stop: 0, f"T{index}x{line}": 2})
            text += runs(f"in{index}x{line}", 480, 600, 10, **{f"T{index}x{line}": 0, "Zoo": 15})
    text += runs("far1", 480, 600, 10, Pier=0, Mill=60) + runs("far2", 480, 720, 10, Mill=0, Zoo=60)
    monkeypatch.setattr(sequences, "_WORK_PER_WAY", 10_000)
    assert names(ways(text, count=2)) == ["red", "far1 far2"]


def test_the_terminal_words_a_way():
    assert describe(ways(TRUNK, "08:00")).startswith(
        "two or three: usually 20 min, about every 4 min, until 23:36"
    )


def test_a_run_boarded_at_its_next_stop_is_not_the_next_run():
    stops = {"Pier": walk_of(0), "Gate": walk_of(76)}
    assert [
        way.headway for way in ways(runs("red", 360, 720, 10, Pier=0, Gate=1, Zoo=20), stops=stops).ways
    ] == [600]


def test_the_rarest_ride_sets_the_headway_and_the_last_connection_the_end():
    text = runs("red", 0, 1435, 5, Pier=0, Mill=10) + runs("blue", 360, 1260, 30, Mill=0, Zoo=10)
    [way] = ways(text).ways
    assert (way.headway, clock(way.until), way.duration) == (1800, "20:45", 1500)


@pytest.mark.parametrize(("time", "headway"), [("21:05", 1200), ("21:25", None)])
def test_the_last_run_has_no_headway(time, headway):
    [way] = ways(runs("red", 360, 1300, 20, Pier=0, Zoo=20), time).ways
    assert (way.headway, way.last, clock(way.until)) == (headway, headway is None, "21:40")


def test_a_line_that_takes_over_much_later_does_not_make_the_last_run_frequent():
    text = runs("day", 360, 1290, 10, Pier=0, Zoo=20) + runs("night", 1380, 1700, 12, Pier=0, Zoo=20)
    way = ways(text, "21:25").ways[0]
    assert (len(way.alternatives[0]), way.headway, way.last) == (1, None, True)


def test_a_way_that_runs_day_and_night_has_no_end():
    assert ways(runs("red", 0, 1420, 20, Pier=0, Zoo=20)).ways[0].until is None


def test_two_feeds_copies_of_a_run_count_once():
    own = runs("red", 360, 720, 10, Pier=0, Zoo=20)
    copied = timetable(own.replace("0 Zoo", "0:30 Zoo"))
    planner = Planner(join_networks([network_of(timetable(own), "f"), network_of(copied, "g")]))
    assert [way.headway for way in planner.ways("Pier", "Zoo", time=at("07:55")).ways] == [600]
    first = planner.plan("Pier", "Zoo", time=at("07:55"), count=1)
    following = planner.plan("Pier", "Zoo", time=at("07:55"), count=1, cursor=first.next)
    assert [clock(page.journeys[0].arrival) for page in (first, following)] == ["08:20", "08:30"]


def test_a_bus_for_one_block_is_no_way():
    text = runs("train", 360, 720, 10, Gate=0, Zoo=20) + runs("bus", 361, 720, 10, Pier=0, Gate=1)
    assert names(ways(text, "07:50", stops={"Pier": walk_of(0), "Gate": walk_of(400)})) == ["train"]


@pytest.mark.parametrize("query", [{}, {"time": "09:00", "arrive_by": True}])
def test_riding_out_and_back_is_no_way(query):
    text = runs("red", 360, 720, 10, Pier=0, Fork=5, End=10) + runs("green", 360, 720, 10, Fork=0, Zoo=20)
    assert names(ways(text + runs("blue", 360, 720, 10, End=0, Fork=5, Zoo=40), **query)) == [
        "red green",
        "red blue",
    ]
    assert names(ways(text + runs("red", 360, 720, 10, End=0, Fork=5, Pier=10), **query)) == ["red green"]


@pytest.mark.parametrize(("minutes", "last"), [(55, "through"), (60, "c1 c2")])
def test_a_way_with_no_change_is_listed_if_it_costs_a_quarter_more_at_most(minutes, last):
    text = f"through  Pier 08:00  Zoo {8 + minutes // 60}:{minutes % 60:02}\n" + "".join(
        f"{line}1  Pier 08:00  {line} 08:10\n{line}2  {line} 08:15  Zoo 08:4{late}\n"
        for late, line in enumerate("abc")
    )
    assert names(ways(text, count=3)) == ["a1 a2", "b1 b2", last]


@pytest.mark.parametrize("query", [{}, {"time": "10:30", "arrive_by": True}])
def test_cheaper_routes_that_miss_the_via_do_not_use_up_the_work(query):
    decoys = "".join(
        f"to{line}  Pier 08:0{line}  Ash 08:{10 + line}\nfrom{line}  Ash 08:{20 + line}  Zoo 08:{30 + line}\n"
        for line in range(8)
    )
    text = """
        quick   Pier 08:00  Mill 08:20  Zoo 09:00
        passes  Pier 07:58  Mill 08:25  Birch 08:40
        on      Birch 08:45  Zoo 09:10
    """
    assert names(ways(decoys + text, via="Mill", count=2, horizon=14_400, **query)) == ["quick", "passes on"]


@pytest.mark.parametrize("arrive_by", [False, True])
def test_with_a_via_the_lines_that_pass_it_are_interchangeable(arrive_by):
    text = (
        runs("two", 360, 720, 12, Pier=0, Mill=10, Fork=20)
        + runs("three", 366, 720, 12, Pier=0, Mill=10, Fork=20)
        + runs("express", 363, 720, 6, Pier=0, Fork=19)
        + runs("red", 360, 720, 4, Fork=0, Zoo=10)
        + runs("blue", 362, 720, 4, Fork=0, Zoo=10)
    )
    answer = ways(text, via="Mill", arrive_by=arrive_by)
    assert names(answer) == ["three/two blue/red"]
    assert answer.ways[0].headway == 360


@pytest.mark.parametrize("arrive_by", [False, True])
def test_a_ride_round_a_loop_to_pass_the_via_counts_only_such_rides(arrive_by):
    loops = "".join(
        f"loop  Pier {hour}:00  Zoo {hour}:05  Mill {hour}:10  Pier {hour}:15  Zoo {hour}:20\n"
        for hour in range(6, 12)
    )
    [way] = ways(loops, via="Mill", arrive_by=arrive_by, max_transfers=0).ways
    assert (way.headway, way.duration) == (3600, 1200)


def test_with_a_via_a_change_to_a_later_run_of_the_same_line_is_no_way():
    text = (
        runs("a", 480, 720, 10, Pier=0, Mill=10, Fork=20)
        + runs("b", 483, 720, 10, Pier=0, Fork=20)
        + runs("c", 480, 760, 10, Fork=3, Zoo=23)
        + runs("d", 480, 760, 10, Fork=6, Mill=15, Zoo=26)
    )
    for query in ({}, {"time": "10:00", "arrive_by": True}):
        assert {len(way.routes) for way in ways(text, via="Mill", **query).ways} == {2}


@pytest.mark.parametrize("query", [{}, {"via": "Mill"}])
def test_a_way_may_change_on_one_vehicle_with_no_time_for_another_change(query):
    text = """
        fast  Pier 08:00  Mill 08:10  Zoo 08:30
        one   Pier 08:00  Ash 08:05  Mill 08:12  Fork 08:20  block_id=B
        two   Fork 08:20  Elm 08:30  Zoo 08:40  block_id=B
    """
    answer = ways(text, horizon=7200, **query)
    assert names(answer) == ["fast", "one two"]


def test_every_pattern_of_a_route_is_followed_past_the_via():
    branches = "".join(f"slow  Pier 08:00  Mill 08:10  Branch{number} 08:20\n" for number in range(140))
    text = branches + "slow  Pier 08:30  Mill 08:40  Zoo 09:30\nfast  Pier 08:00  Mill 08:10  Zoo 08:30"
    assert names(ways(text, via="Mill")) == ["fast", "slow"]


class Town:
    """Lines with regular runs between stops that are too far apart to walk, and every journey on them."""

    def __init__(self, seed):
        chance, stops = random.Random(seed), ["Pier", "Zoo", "Ash", "Birch", "Cedar", "Dock", "Elm"]
        self.runs, self.text = [], ""
        for line in range(9):
            path, every, first = (
                chance.sample(stops, chance.randint(2, 4)),
                chance.choice([10, 20, 30]),
                420 + line,
            )
            path, minutes = path if line else ["Pier", "Ash", "Birch", "Zoo"], [0]
            for _ in path[1:]:
                minutes.append(minutes[-1] + chance.randint(4, 25))
            self.text += runs(f"L{line}", first, 720, every, **dict(zip(path, minutes, strict=True)))
            for start in range(first, 721, every):
                self.runs.append(
                    (f"L{line}", {stop: 60 * (start + at) for stop, at in zip(path, minutes, strict=True)})
                )

    def cheapest_by_sequence(self, time, via="Zoo"):
        """{routes: (total, duration)} of the journeys with up to three rides that pass no stop twice."""
        found = {}

        def ride_on(routes, passed, ready, departure):
            boarded = set()
            for route, calls in self.runs:
                if calls.get(passed[-1], -1) < ready or route in routes[-1:] or (routes and route in boarded):
                    continue
                boarded.add(route)
                start, path, own = departure or calls[passed[-1]], list(passed), (*routes, route)
                for stop in list(calls)[list(calls).index(passed[-1]) + 1 :]:
                    if stop in path:
                        break
                    path.append(stop)
                    if stop == "Zoo" and via in path:
                        total = (start - time) / 2 + calls[stop] - start + 300 * len(routes)
                        found[own] = min(found.get(own, (total + 1,)), (total, calls[stop] - start))
                    elif len(own) < 3:
                        ride_on(own, path, calls[stop] + 120, start)

        ride_on((), ["Pier"], time, None)
        return found

    def usual_gap(self, ride, lines):
        start, end, time = (
            ride.from_.name,
            ride.to.name,
            ride.departure.hour * 3600 + ride.departure.minute * 60,
        )
        times = {
            calls[start]
            for route, calls in self.runs
            if route in lines
            and time <= calls.get(start, -1) <= time + 7200
            and calls.get(end, 0) > calls[start]
        }
        return median(later - earlier for earlier, later in pairwise(sorted(times)))


def test_a_longer_form_that_costs_the_same_is_left_out():
    """In this town, L4 and L8 lead to the very run of L0 that the rider can board at the pier."""
    answer = ways(Town(32).text, "07:30", horizon=20_000, prefer="fastest")
    assert names(answer) == ["L2", "L0"]


def is_within(lines, routes):
    rest = iter(routes)
    return all(any(route in own for route in rest) for own in lines)


def lines_of(way):
    return [{route.short_name for route in own} for own in way.alternatives]


@each_seed(25)
def test_a_plain_enumeration_finds_no_cheaper_way_that_is_missing(seed):
    town = Town(seed)
    found = town.cheapest_by_sequence(7 * 3600 + 1800)
    listed = ways(town.text, "07:30", max_transfers=2, horizon=20_000).ways
    for way in listed:
        assert way.journey.cost.total == found[tuple(route.short_name for route in way.routes)][0]
        gaps = map(town.usual_gap, rides(way.journey), lines_of(way))
        assert way.headway == pytest.approx(max(gaps), rel=0.35)
    check_that_none_is_missing(listed, found)


@each_seed(25)
@pytest.mark.parametrize("via", ["Ash", "Birch"])
def test_a_plain_enumeration_finds_no_cheaper_way_by_a_via_that_is_missing(seed, via):
    town = Town(seed)
    listed = ways(town.text, "07:30", max_transfers=2, horizon=20_000, via=via).ways
    check_that_none_is_missing(listed, town.cheapest_by_sequence(7 * 3600 + 1800, via))


def check_that_none_is_missing(listed, found):
    lines = list(map(lines_of, listed))
    dearest = listed[-1].journey.cost.total if len(listed) == 5 else float("inf")
    for routes, (total, _) in found.items():
        if total < dearest and not any(len(own) == len(routes) and is_within(own, routes) for own in lines):
            # It is left out rightly only if some of its own rides make a cheaper journey.
            assert any(
                len(other) < len(routes)
                and cost <= total
                and (
                    is_within([{r} for r in other], routes)
                    or (other[0], other[-1]) == (routes[0], routes[-1])
                )
                for other, (cost, _) in found.items()
            ) or any(
                len(own) < len(routes)
                and (is_within(own, routes) or (routes[0] in own[0] and routes[-1] in own[-1]))
                for own in lines
            ), routes


@each_seed(10)
def test_a_greedy_search_lists_true_ways_in_order_and_misses_none_without_a_change(monkeypatch, seed):
    town = Town(seed)
    found = town.cheapest_by_sequence(7 * 3600 + 1800)
    exact = ways(town.text, "07:30", max_transfers=2, horizon=20_000).ways
    monkeypatch.setattr(sequences, "_GREEDS", np.array([1.0, *[5.0] * 2000]))
    listed = ways(town.text, "07:30", max_transfers=2, horizon=20_000).ways
    costs = [way.journey.cost.total for way in listed]
    assert costs == sorted(found[tuple(route.short_name for route in way.routes)][0] for way in listed)
    assert listed[:1] == exact[:1]
    direct = {route.id for way in listed if len(way.routes) == 1 for route in way.alternatives[0]}
    for way in exact:
        if len(way.routes) == 1 and way.journey.cost.total <= 1.25 * costs[0]:
            assert way.routes[0].id in direct


def test_a_longer_form_is_dropped_when_its_cheaper_way_is_found_later(monkeypatch):
    text = """
        best  Pier 08:00  Zoo 08:10
        red   Pier 08:00  Ash 08:10  Birch 08:20
        blue  Birch 08:25  Cedar 08:35  Zoo 08:45
        hop   Ash 08:13  Cedar 08:30
    """
    assert names(ways(text)) == ["best", "red blue"]
    take, named = sequences.Sequences.take, []

    def longest_first(self, up_to):
        while (taken := take(self, inf))[1]:
            named.append(taken[1])
        named.sort(key=len)
        return (10_000.0 / len(named[-1]), named.pop()) if named else taken

    monkeypatch.setattr(sequences.Sequences, "take", longest_first)
    assert names(ways(text)) == ["best", "red blue"]
