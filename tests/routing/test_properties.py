"""What must hold between the answers to related queries, on random cities."""

from datetime import timedelta
from itertools import pairwise

import pytest

from tests.oracle import BruteForce, check_journey, outcomes
from tests.oracle.checker import outcome
from tests.oracle.router import unix
from tests.routing.cities import each_seed, lines, random_city, rides
from transit.planner import Planner
from transit.routing.tuning import Tuning

LOOSER = {
    "max_transfers": 15, "min_transfer": 0, "extra_transfer": 0, "max_transfer_walk": 1500, "max_walk": 2500,
    "walk_speed": 6, "horizon": 8 * 86_400, "modes": None, "exclude_routes": None, "exclude_agencies": None,
    "wheelchair": False, "bikes": False, "via": None,
}  # fmt: skip
IDEAS = ("time_bound", "transfer_bound", "elimination")


def seconds_needed(answer, query):
    """From `time` to the far end of the best answer, be it `direct`."""
    journeys = answer.journeys + [answer.direct] * bool(answer.direct)
    far_ends = [journey.departure if query["arrive_by"] else journey.arrival for journey in journeys]
    return min((abs(unix(end) - unix(query["time"])) for end in far_ends), default=float("inf"))


@each_seed(40)
def test_a_looser_query_never_answers_worse(seed):
    draw, city = random_city(seed)
    for _ in range(3):
        origin, destination, query = draw.query()
        strict = seconds_needed(city.planner.plan(origin, destination, window=0, **query), query)
        for name in query.keys() & LOOSER.keys():
            answer = city.planner.plan(origin, destination, window=0, **query | {name: LOOSER[name]})
            # A journey that is nearly all walking gives way to `direct`, even if it is a little sooner.
            assert seconds_needed(answer, query) <= strict or (
                answer.direct and answer.direct.duration * 3 <= strict * 4
            )


@each_seed(40)
def test_arriving_by_a_journeys_arrival_finds_a_departure_no_earlier(seed):
    draw, city = random_city(seed)
    for _ in range(3):
        origin, destination, query = draw.query()
        for journey in city.planner.plan(origin, destination, **query).journeys:
            turned = {"arrive_by": False, "time": journey.departure} if query["arrive_by"] else {
                "arrive_by": True, "time": journey.arrival}  # fmt: skip
            assert outcome(journey) in outcomes(
                city.planner.plan(origin, destination, window=0, **query | turned)
            )


@each_seed(30)
@pytest.mark.parametrize("link", ["next", "previous"])
def test_pages_join_without_gaps_or_repeats(seed, link):
    draw, city = random_city(seed)
    origin, destination, query = draw.query()
    query |= {"horizon": 10 * 86_400}  # past the timetable's end, so that every page sees the same journeys
    pages = [city.planner.plan(origin, destination, count=2, **query)]
    while len(pages) < 4 and (cursor := getattr(pages[-1], link)):
        pages.append(city.planner.plan(origin, destination, count=2, cursor=cursor, **query))
    seen = sorted(o for page in pages for o in outcomes(page))
    if seen:
        end = (lambda o: o.arrival) if query["arrive_by"] else (lambda o: o.departure)
        first, last = min(map(end, seen)), max(map(end, seen))
        journeys = [journey for page in pages for journey in page.journeys]
        time = max(j.arrival for j in journeys) if query["arrive_by"] else min(j.departure for j in journeys)
        whole = city.planner.plan(origin, destination, count=100, **query | {"time": time})
        assert seen == [o for o in outcomes(whole) if first <= end(o) <= last]
        for one, other in pairwise(outcomes(page) for page in pages if page.journeys):
            assert (end(one[0]) < end(other[0])) == (link == "next")


@each_seed(30)
def test_the_same_query_gives_the_same_legs_whatever_came_before(seed):
    draw, city = random_city(seed)
    queries = [draw.query() for _ in range(3)]
    first = [lines(city.planner.plan(origin, destination, **query)) for origin, destination, query in queries]
    fresh = Planner(city.network)
    assert [lines(fresh.plan(origin, to, **query)) for origin, to, query in reversed(queries)] == first[::-1]


@each_seed(30)
def test_ways_are_distinct_real_and_led_by_the_best(seed):
    draw, city = random_city(seed)
    for _ in range(3):
        origin, destination, query = draw.query()
        ways, best = (ask(origin, destination, **query) for ask in (city.planner.ways, city.planner.best))
        totals = [way.journey.cost.total for way in ways.ways]
        assert totals == sorted(totals) and len(totals) <= 5
        assert [j.cost.total for j in best.journeys] in ([], totals[:1])
        assert len({tuple(route.id for route in way.routes) for way in ways.ways}) == len(totals)
        for way in ways.ways:
            check_journey(BruteForce(city.timetable, origin, destination, **query), way.journey)
            assert {route.id for route in way.routes} == {leg.route.id for leg in rides(way.journey)}


@each_seed(30)
def test_a_fallback_is_no_sooner_than_the_journey_it_rescues(seed):
    draw, city = random_city(seed)
    for _ in range(3):
        origin, destination, query = draw.query()
        plain, guarded = (city.planner.plan(origin, destination, fallbacks=f, **query) for f in (False, True))
        assert lines(plain) == lines(guarded)
        for journey in guarded.journeys:
            assert rides(journey)[0].fallback is None
            for leg in rides(journey):
                assert (
                    not leg.fallback
                    or leg.fallback.arrival >= leg.fallback.departure > leg.departure - timedelta(hours=1)
                )


@pytest.mark.parametrize("off", [*((idea,) for idea in IDEAS), IDEAS], ids=" ".join)
def test_switching_an_idea_off_changes_the_work_and_never_the_answer(off):
    work = {True: 0, False: 0}
    for seed in range(20):
        draw, city = random_city(seed)
        plain = Planner(city.network, tuning=Tuning(**dict.fromkeys(off, False)))
        for _ in range(4):
            (origin, destination, query), listing = draw.query(), draw.listing()
            guided, blind = (p.plan(origin, destination, **query, **listing) for p in (city.planner, plain))
            assert outcomes(guided) == outcomes(blind), seed
            work[True] += guided.stats.expanded
            work[False] += blind.stats.expanded
            cheapest = [p.best(origin, destination, **query).journeys for p in (city.planner, plain)]
            assert len({journeys[0].cost.total for journeys in cheapest if journeys}) <= 1, seed
    assert work[True] < work[False]
