"""What a page lists for a rider, and what it recommends."""

import pytest

from tests.oracle import BruteForce, outcomes
from tests.oracle.pages import check_page, check_pages
from tests.routing.agreement import exact_journey
from tests.routing.cities import City, at, each_seed, lines, random_city, random_mapped_city, trips, walk_of
from transit.graph.scheduler import Scheduler
from transit.planner import Planner
from transit.routing.tuning import Tuning

BOTH_WAYS = pytest.mark.parametrize("when", [{}, {"time": at("09:30"), "arrive_by": True}])


def page(city, **query):
    return city.plan("Pier", "Zoo", window=None, **query)


def recommended(answer):
    return [own for own, journey in zip(trips(answer), answer.journeys, strict=True) if journey.recommended]


@BOTH_WAYS
@pytest.mark.parametrize(("arrival", "listed"), [("08:29:30", ["red"]), ("08:24", ["red blue", "red"])])
def test_a_change_that_gains_seconds_is_left_out(when, arrival, listed):
    city = City(f"red  Pier 08:00  Mill 08:10  Zoo 08:30\nblue  Mill 08:15  Zoo {arrival}")
    assert trips(page(city, **when)) == listed
    assert trips(city.plan("Pier", "Zoo", window=3600)) == ["red blue", "red"]


def test_a_page_does_not_end_between_a_journey_and_the_twin_that_outdoes_it():
    city = City("""
        bus    Pier 08:00  Mill 08:05
        fast   Mill 08:10  Zoo 08:30
        train  Pier 08:01  Zoo 08:30:30
        train  Pier 08:21  Zoo 08:50
    """)
    first = page(city, count=1)
    assert trips(first) == ["train"]
    assert trips(city.planner.plan("Pier", "Zoo", time=at("07:55"), count=1, cursor=first.next)) == [
        "train-2"
    ]


@BOTH_WAYS
def test_a_rider_stays_aboard_rather_than_walk_to_gain_a_minute(when):
    city = City("red  Pier 08:00  Gate 08:20  Zoo 08:26", stops={"Gate": walk_of(0), "Zoo": walk_of(390)})
    assert lines(page(city, **when)) == ["red Pier 08:00 > Zoo 08:26"]
    assert lines(city.plan("Pier", "Zoo"))[0].endswith("walk Gate 08:20 > Zoo 08:25")


@pytest.mark.parametrize(
    ("time", "first_leg"), [("07:55", "red Pier 08:00"), ("08:00:30", "walk Pier 08:01")]
)
def test_a_rider_boards_at_the_near_stop_if_there_is_time(time, first_leg):
    city = City("red  Pier 08:00  Gate 08:06  Zoo 08:30", stops={"Pier": walk_of(0), "Gate": walk_of(390)})
    answer = page(city, time=at(time))
    assert [line.startswith(first_leg) for line in lines(answer)] == [True]
    following = city.planner.plan("Pier", "Zoo", time=at(time), horizon=3600, cursor=answer.next)
    assert not following.journeys


@pytest.mark.parametrize("link", ["next", "previous"])
def test_a_loop_that_passes_both_ends_twice_is_on_one_page_only(link):
    """Whoever walks to its second pass does better to take the first."""
    planner = City(
        """
        loop  Pier 08:00  Zoo 08:05  Quay 08:08  Gate 08:13
        red   Pier 08:01  Zoo 08:06
        """,
        stops={"Pier": walk_of(0), "Quay": walk_of(390), "Zoo": (50, 10), "Gate": (50.001, 10)},
    ).planner
    query = {"time": at("07:55"), "count": 1, "prefer": "least_walking"}
    pages = [planner.plan("Pier", "Zoo", **query)]
    for _ in range(4):
        pages.append(planner.plan("Pier", "Zoo", cursor=getattr(pages[-1], link), **query))
    departures = [journey.departure for own in pages for journey in own.journeys]
    assert len(set(departures)) == len(departures) >= len(pages)


TIGHT = """
    red   Pier 08:00  Mill 08:10
    blue  Mill 08:12:30  Zoo 08:30
    blue  Mill {missed}  Zoo {late}
    slow  Pier 07:58  Park 08:08
    pink  Park 08:15  Zoo {safe}
"""


@pytest.mark.parametrize(
    ("late", "safe", "chosen"),
    [("08:50", "08:34", "slow pink"), ("08:50", "08:34:01", "red blue"), ("08:40", "08:34", "red blue")],
)
def test_a_tight_change_is_passed_over_if_missing_it_costs_much_and_safety_little(late, safe, chosen):
    answer = page(City(TIGHT.format(missed="08:22", late=late, safe=safe)))
    assert recommended(answer) == [chosen]
    assert ("slow pink" in trips(answer)) == (chosen == "slow pink")  # it is beaten


def test_a_tight_change_on_the_next_day_is_weighed_without_making_that_days_schedule(monkeypatch):
    city, made, between = (
        City(TIGHT.format(missed="08:22", late="08:50", safe="08:34")),
        [],
        Scheduler.between,
    )
    monkeypatch.setattr(Scheduler, "between", lambda *span: made.append(span) or between(*span))
    assert recommended(city.planner.plan("Pier", "Zoo", time=at("23:00"), count=1)) == ["slow pink"]
    assert len(made) == 1


def test_a_page_is_given_even_if_the_search_for_a_safer_journey_is_too_much_work():
    city = City(TIGHT.format(missed="08:22", late="08:50", safe="08:34"))
    thrifty = Planner(city.network, tuning=Tuning(most_labels=page(city).stats.generated - 1))
    assert trips(thrifty.plan("Pier", "Zoo", time=at("07:55"), horizon=14_400)) == ["red blue"]


@pytest.mark.parametrize(("labels", "cheapest"), [(1000, "blue"), (1, "red")])
def test_a_page_does_without_a_cheaper_journey_that_takes_too_much_work_to_find(labels, cheapest):
    """The walk from the gate makes `red` dearer than `blue`, which it beats."""
    city = City(
        "red  Pier 08:01  Gate 08:20\nblue  Pier 08:00  Zoo 08:31",
        stops={"Gate": walk_of(0), "Zoo": walk_of(780)},
    )
    planner = Planner(city.network, tuning=Tuning(labels_for_cheapest=labels))
    assert recommended(planner.plan("Pier", "Zoo", time=at("07:55"), horizon=14_400)) == [cheapest]


def test_nothing_that_arrives_too_late_is_recommended():
    planner = City("\n".join(f"red  Pier {hour}:00  Zoo {hour}:30" for hour in range(6, 12))).planner
    query = {"time": at("08:45"), "arrive_by": True, "count": 2}
    later = planner.plan("Pier", "Zoo", cursor=planner.plan("Pier", "Zoo", **query).next, **query)
    assert (trips(later), recommended(later)) == (["red-4", "red-5"], [])


@pytest.mark.parametrize(
    ("departure", "warnings"),
    [
        ("08:12:59", [("tight_change", "The change at Mill leaves only 59 s to spare.")]),
        ("08:13", []),
        ("09:10", []),
        ("09:15", [("long_wait", "There are 1 h 05 min between rides at Mill.")]),
    ],
)
def test_warnings(departure, warnings):
    [journey] = page(City(f"red  Pier 08:00  Mill 08:10\nblue  Mill {departure}  Zoo 09:30")).journeys
    assert [(warning.code, warning.message) for warning in journey.warnings] == warnings


@pytest.mark.parametrize("arrive_by", [False, True])
def test_a_page_past_the_timetables_edge_says_so_and_leads_back(arrive_by):
    days = {"first": "20261001", "last": "20261014"} if arrive_by else {"first": "20261014"}
    planner = City("red  Pier 08:00  Mill 08:10\nblue  Mill 08:20  Zoo 08:30", **days).planner
    query = {"time": at("09:00" if arrive_by else "05:00"), "arrive_by": arrive_by, "count": 1}
    away, back = ("next", "previous") if arrive_by else ("previous", "next")
    first = planner.plan("Pier", "Zoo", **query)
    empty = planner.plan("Pier", "Zoo", cursor=getattr(first, away), **query)
    assert (empty.reason.code, empty.reason.next_time, getattr(empty, away)) == (
        "nothing_in_horizon",
        None,
        None,
    )
    assert empty.reason.message.startswith("No later" if arrive_by else "No earlier")
    assert lines(planner.plan("Pier", "Zoo", cursor=getattr(empty, back), **query)) == lines(first)


@each_seed(12)
@pytest.mark.parametrize("make_city", [random_city, random_mapped_city])
@pytest.mark.parametrize("behind", [False, True])
def test_pages_keep_the_rules_and_join_without_gaps_or_repeats(seed, make_city, behind):
    draw, city = make_city(seed)
    for _ in range(2):
        origin, destination, query = draw.query()
        # The horizon reaches past the timetable's end, so that all pages see the same journeys.
        query |= {"horizon": 10 * 86_400, "count": 2}
        link = "previous" if behind != query["arrive_by"] else "next"
        pages = [city.planner.plan(origin, destination, **query)]
        while len(pages) < 4 and (cursor := getattr(pages[-1], link)):
            pages.append(city.planner.plan(origin, destination, cursor=cursor, **query))
        router = BruteForce(city.timetable, origin, destination, **query)
        leads = [router.lead(each) for own in pages for each in outcomes(own)]
        for own in pages:
            check_page(router, own)
        if behind and leads:
            # The same pages, as a rider meets them who starts with the earliest.
            time = -router.time if router.arrive_by else router.time
            earliest = min(time, *leads)
            router.time, router.horizon = abs(earliest), router.horizon + time - earliest
            pages.reverse()
        check_pages(router, pages, exact_journey(city.planner, origin, destination, query))


def test_variants_with_the_same_times_are_in_order_of_transfers():
    test_pages_keep_the_rules_and_join_without_gaps_or_repeats(124, random_mapped_city, behind=False)


def test_an_earlier_page_does_not_search_from_each_departure_of_a_long_gap():
    """Buses leave all day, but only the train of each morning reaches the zoo."""
    often = [{"trip_id": "bus", "start_time": "00:00:00", "end_time": "24:00:00", "headway_secs": 60}]
    city = City("bus Pier 00:00 Mill 00:10\ntrain Mill 06:00 Zoo 07:00", frequencies=often)
    query = {"time": at("23:00"), "count": 1}
    first = city.planner.plan("Pier", "Zoo", **query)
    earlier = city.planner.plan("Pier", "Zoo", cursor=first.previous, **query)
    assert [journey.departure.isoformat() for journey in earlier.journeys] == [at("05:48:00")]
    assert earlier.stats.expanded < 17 * 60  # the buses in between
