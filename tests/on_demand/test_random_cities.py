"""The planner agrees with the brute-force router on seeded cities, in both directions of time."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from tests.on_demand.cities import HOUR, MIDNIGHT, at, files_of, random_city, random_point
from tests.oracle import Outcome
from tests.oracle.on_demand import OnDemandBruteForce, metres
from tests.timetables import planner_of
from transit.routing import copies

SEEDS = (*range(8), 9)


def outcome(journey):
    times = (int((time - MIDNIGHT).total_seconds()) for time in (journey.departure, journey.arrival))
    return Outcome(*times, journey.transfers)


def shape(journey):
    """Such as "dtd": an on-demand ride, one or more on the timetable, and another on demand."""
    kinds = "".join("d" if leg.on_demand else "t" for leg in journey.legs if leg.mode != "walk")
    return kinds.replace("ttt", "t").replace("tt", "t")


def queries(random, count):
    while count:
        ends = random_point(random), random_point(random)
        if metres(*ends) > 1500:
            count -= 1
            yield (
                ends,
                {"max_walk": random.choice([0, 1000, 2000, 2000]), "max_transfers": random.choice([1, 3, 3])},
            )


def check_legs(planner, journey):
    for before, leg in pairwise(journey.legs):
        assert before.to == leg.from_ and before.arrival <= leg.departure
    saved = planner.journey(journey.id)
    assert (saved.status, outcome(saved.journey)) == ("ok", outcome(journey))


def agree(seed):
    """The shapes of the journeys that were compared."""
    random, shapes = Random(seed), Counter()
    city = random_city(random)
    planner = planner_of(files_of(city))
    for ends, rider in queries(random, 6):
        now = random.choice([None, random.randrange(6 * HOUR, 7 * HOUR)])
        router = OnDemandBruteForce(city, *ends, now=now, **rider)
        for arrive_by in (False, True):
            time = random.randrange(7 * HOUR, 8 * HOUR) + 3 * HOUR * arrive_by
            for window in (0, 3 * HOUR):
                query = {"window": window, "horizon": 4 * HOUR, "arrive_by": arrive_by}
                answer = planner.plan(*ends, time=at(time), now=at(now or 23 * HOUR), **query, **rider)
                assert sorted(map(outcome, answer.journeys)) == router.plan(time, **query), (
                    ends,
                    rider,
                    query,
                )
                for journey in answer.journeys[:2]:
                    check_legs(planner, journey)
                shapes.update(map(shape, answer.journeys))
    return shapes


def test_windows_hold_exactly_the_unbeaten_journeys(monkeypatch):
    monkeypatch.setattr(copies, "_each_deviating_run_once", lambda _, journeys: journeys)
    shapes = sum(map(agree, SEEDS), Counter())
    assert shapes.keys() == {"t", "d", "dd", "dt", "td", "dtd"}


@pytest.mark.parametrize("arrive_by", [False, True])
def test_pages_join_with_no_repeat_and_lead_back(arrive_by):
    booked = 0
    for seed in SEEDS[:6]:
        random = Random(seed)
        planner = planner_of(files_of(random_city(random)))
        for ends, rider in queries(random, 3):
            query = {"time": at(int(8.5 * HOUR)), "arrive_by": arrive_by, "count": 2, **rider}
            first = planner.plan(*ends, **query)
            listed = list(first.journeys)
            for side in ("next", "previous"):
                page = first
                while page.journeys and (cursor := getattr(page, side)):
                    page = planner.plan(*ends, cursor=cursor, **query)
                    listed += page.journeys
            assert len(set(map(outcome, listed))) == len(listed)
            booked += sum("d" in shape(journey) for journey in listed)
            for journey in planner.best(*ends, time=query["time"], arrive_by=arrive_by, **rider).journeys:
                check_legs(planner, journey)
    assert booked > 5
