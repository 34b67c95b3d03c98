"""The bounds never overestimate, and no idea that speeds up the search changes an answer."""

from datetime import UTC, datetime
from itertools import chain, pairwise, permutations
from typing import NamedTuple

import numpy as np
import pytest

from tests.oracle import outcomes
from tests.oracle.router import unix
from tests.routing.agreement import agreed_best, agreed_plan
from tests.routing.cities import City, at, each_seed, random_city, random_mapped_city, trips
from transit.base.disk_cache import NO_DISK_CACHE
from transit.compiled.interpreted import interpreted
from transit.graph.timeline import least_hops
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Catalog
from transit.models.costs import PRESETS
from transit.models.queries import BestQuery, read_query
from transit.network.runs import NO_LIVE_RUNS
from transit.planner import Planner
from transit.routing import best
from transit.routing.bounds import relaxation, spreading, tables
from transit.routing.bounds.destination import least_cost_from
from transit.routing.bounds.weights import SECONDS, WEIGHT_BITS, BoundWeights
from transit.routing.cursors import Cursor
from transit.routing.data import RoutingData
from transit.routing.kernels.cheapest import BOARDING, SAME_VEHICLE, SEATED
from transit.routing.raw import Work
from transit.routing.request import resolve
from transit.routing.searcher import Searcher
from transit.routing.tuning import Tuning
from transit.routing.weights import bound_weights, search_weights

HOUR = 3600
IDEAS = ("time_bound", "transfer_bound", "elimination", "last_ride")
BLIND = Tuning(**dict.fromkeys(IDEAS, False), labels_per_turn=0)
PLAINER = {idea: Tuning(**{idea: False}) for idea in IDEAS} | {"cells": Tuning(most_cells=2), "all": BLIND}
WITH_WAITS = Tuning(least_calls_for_waits=0)
FILTERS_WITHOUT_WAITS = ("modes", "exclude_agencies", "wheelchair", "bikes")


class Point(NamedTuple):
    """Somewhere on a real journey, and what is left of the journey from there."""

    kind: str  # alighted, aboard or ready
    row: int
    time: int
    cost: float
    transfers: int


def points_on(searcher, found, weights):
    """From the end of a journey to its start, as the search runs."""
    inputs, timeline = searcher.inputs, searcher.inputs.timeline
    rides = [(ride.number, ride.board, ride.alight) for ride in found.rides]
    walk_before = {id(leg): getattr(before, "seconds", 0) for before, leg in pairwise(found.legs)}
    joins = [
        (
            SEATED if ride.stay_seated else SAME_VEHICLE if ride.same_vehicle else BOARDING,
            walk_before[id(ride)],
        )
        for ride in found.rides[1:]
    ]
    if not inputs.backward:
        rides, joins = rides[::-1], joins[::-1]
    time = searcher.search_time(found.departure if inputs.backward else found.arrival)
    cost = transfers = 0
    for (run, board, alight), after, before in zip(rides, [None, *joins], [*joins, None], strict=True):
        run = len(timeline.start) - 1 - run if inputs.backward else run
        first, end = timeline.first_call[timeline.run_lane[run] :][:2]
        board, alight = (
            (end - first - 1 - alight, end - first - 1 - board) if inputs.backward else (board, alight)
        )
        gap, time = time - timeline.arrival(run, alight), timeline.arrival(run, alight)
        if after is None:
            cost += gap * weights.walking
        elif after[0] == SEATED:
            cost += gap * weights.riding
        else:
            cost += after[1] * weights.walking + (gap - after[1]) * weights.transfer_wait + weights.transfer
            transfers += 1
        if after is None or after[0] == BOARDING:
            yield Point("alighted", timeline.stop[first + alight], time, cost, transfers)
        for position in range(board + 1, alight + 1):
            arrival = timeline.arrival(run, position)
            yield Point(
                "aboard", first + position, arrival, cost + (time - arrival) * weights.riding, transfers
            )
        cost, time = (
            cost + (time - timeline.departure(run, board)) * weights.riding,
            timeline.departure(run, board),
        )
        if before is None or before[0] == BOARDING:
            yield Point("ready", timeline.stop[first + board], time, cost, transfers)


@interpreted  # NumPy's own integers would overflow where those of compiled code do not.
def with_bounds(points, bounds):
    return [(point, getattr(spreading, f"{point.kind}_bound")(bounds, int(point.row))) for point in points]


def searcher_for(data, catalog, origin, destination, query):
    asked = read_query(BestQuery, query | {"from": origin, "to": destination})
    request = resolve(asked, catalog, NO_LIVE_RUNS, data.default_horizon, data.walks)
    return Searcher.around(data, request, 0, request.horizon, Work())


def check_bounds(city, tuning, origin, destination, query):
    """Hold the bounds against what a search with none finds from every stop. Returns how many were met."""
    catalog, unguided = Catalog(city.network), RoutingData(city.network, BLIND, NO_DISK_CACHE, city.streets)
    guided = searcher_for(
        RoutingData(city.network, tuning, NO_DISK_CACHE, city.streets), catalog, origin, destination, query
    )
    time, weights = guided.search_time(guided.request.time), guided.request.weights
    deadline, met = time + guided.request.horizon, 0
    whole_weights = search_weights(weights, query["arrive_by"])
    prices = bound_weights(whole_weights, tuning)
    priced = [guided.heuristic.priced(prices, exact_up_to) for exact_up_to in (0, 900, NEVER)]
    priced += [
        best.bounds_by_perimeter(guided, whole_weights, time, deadline, labels) for labels in (30, 9999)
    ]
    by_time, by_price = [], []
    for stop in city.timetable.served:
        ends = (origin, stop.id) if query["arrive_by"] else (stop.id, destination)
        blind = searcher_for(unguided, catalog, *ends, query)
        for found in blind.journeys_between(time, deadline, deadline):
            by_time += points_on(blind, found, PRESETS["fastest"])
            by_price += points_on(blind, found, weights)
    for point, (seconds, transfers) in with_bounds(by_time, guided.heuristic.timed().to_end):
        assert seconds <= point.cost, point
        assert transfers <= point.transfers, point
        met += seconds > 0
    for point, bound in chain(*(with_bounds(by_price, own.to_end) for own in priced)):
        assert bound.cost <= point.cost + 1e-6, point
    return met


def asked_earlier(query, hours):
    """Hours before the city's service (with `arrive_by`, after it), so that there is much time to spare."""
    moment = unix(query["time"]) + (hours if query["arrive_by"] else -hours) * HOUR
    return query | {"time": datetime.fromtimestamp(moment, UTC).isoformat(), "horizon": (hours + 5) * HOUR}


@each_seed(4)
def test_the_bounds_never_overestimate_on_a_street_map(seed):
    draw, city = random_mapped_city(seed)
    assert sum(check_bounds(city, Tuning(), *draw.query()) for _ in range(4))


@each_seed(20)
def test_the_bounds_never_overestimate(seed):
    draw, city = random_city(seed)
    met = 0
    for hours, cells in ((0, 2048), (0, 5), (4, 2048), (5, 2), (0, 2048), (6, 2048)):
        origin, destination, query = draw.query()
        met += check_bounds(city, Tuning(most_cells=cells), origin, destination, asked_earlier(query, hours))
    assert met


def counting_waits(query):
    """With no filter, under which the bounds might count none."""
    return {name: value for name, value in query.items() if name not in FILTERS_WITHOUT_WAITS}


@each_seed(30)
def test_bounds_that_count_waits_never_overestimate(seed):
    draw, city = random_city(seed)
    met = 0
    for cells in (2048, 5, 2048, 2048):
        origin, destination, query = draw.query()
        query = counting_waits(query) | {"via": None}  # These bounds ignore it.
        met += check_bounds(city, WITH_WAITS._replace(most_cells=cells), origin, destination, query)
    assert met


@each_seed(10)
@pytest.mark.parametrize("rider", [{"min_transfer": 0}, {"walk_speed": 5, "max_transfer_walk": 1200}])
def test_a_quick_riders_bounds_count_waits_and_never_overestimate(seed, rider):
    draw, city = random_city(seed)
    origin, destination, query = draw.query()
    query = counting_waits(query) | rider | {"via": None}
    data = RoutingData(city.network, WITH_WAITS, NO_DISK_CACHE)
    searcher = searcher_for(data, Catalog(city.network), origin, destination, query)
    assert searcher.heuristic.timed().to_end.counts_waits
    check_bounds(city, WITH_WAITS, origin, destination, query)


@each_seed(15)
def test_a_planner_whose_bounds_count_waits_agrees_with_the_brute_force(seed):
    draw, city = random_city(seed)
    planner = Planner(city.network, tuning=WITH_WAITS._replace(labels_per_turn=3))
    for _ in range(3):
        origin, destination, query = draw.query()
        agreed_plan(planner, city.timetable, origin, destination, **counting_waits(query), **draw.listing())
        agreed_best(planner, city.timetable, origin, destination, **counting_waits(query))


@each_seed(10)
def test_a_solve_that_runs_out_of_work_is_exact_up_to_a_lower_cost(monkeypatch, seed):
    draw, city = random_city(seed)
    data = RoutingData(city.network, Tuning(), NO_DISK_CACHE)
    searcher = searcher_for(data, Catalog(city.network), *draw.query())
    timeline, allowed, *_ = searcher.inputs
    relaxed = relaxation.Relaxed(timeline, allowed, searcher.changes_into, least_hops(timeline), SECONDS)
    ends = relaxed, timeline.stop[-1:], 0
    exact, caps = relaxation.least_costs(*ends), []
    for work in (1, 30, 100, 10**6):
        monkeypatch.setattr(relaxation, "_MOST_WORK", work)
        costs = relaxation.least_costs(*ends, 2 * HOUR)
        caps.append(costs.max())
        assert (costs == np.minimum(exact, caps[-1])).all()
    assert caps[0] < caps[-1] == 2 * HOUR


@each_seed(10)
def test_a_search_that_ends_at_its_first_arrival_finds_the_fewest_transfers(seed):
    draw, city = random_city(seed)
    data, catalog, answers = RoutingData(city.network, Tuning(), NO_DISK_CACHE), Catalog(city.network), set()
    for _ in range(8):
        searcher = searcher_for(data, catalog, *draw.query())
        time = searcher.search_time(searcher.request.time)
        for deadline in (time + 600, time + HOUR, time + searcher.request.horizon):
            fewest, found = searcher.fewest_transfers(time, deadline), searcher.first_journeys(time, deadline)
            assert fewest == min((journey.transfers for journey in found), default=NEVER)
            answers.add(bool(found))
    assert answers == {False, True}


def least_seconds(city, tuning, origin, destination, **query):
    data, query = RoutingData(city.network, tuning, NO_DISK_CACHE), {"time": at("07:55")} | query
    return searcher_for(data, Catalog(city.network), origin, destination, query).heuristic.least_seconds()


@pytest.mark.parametrize("arrive_by", [False, True])
def test_the_bounds_count_the_shortest_wait_that_any_journey_has(arrive_by):
    city = City("early A 08:00 B 08:10\nlate A 12:00 B 12:10\nfirst B 10:10 C 10:20\nsecond B 13:10 C 13:20")
    without, with_waits = (
        least_seconds(city, tuning, "A", "C", arrive_by=arrive_by) for tuning in (Tuning(), WITH_WAITS)
    )
    assert 20 * 60 <= without <= 22 * 60
    assert 78 * 60 <= with_waits <= 80 * 60


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_bounds_that_count_waits_follow_rides_and_changes_that_take_no_time(order):
    hops = ["one B 08:10 C 08:10", "two C 08:10 D 08:10", "three D 08:10 E 08:10"]
    lines = ["in A 08:00 B 08:10", *(hops[at] for at in order), "out E 08:10 F 08:20", "slow A 08:00 F 10:00"]
    timed = [{"from_stop_id": stop, "to_stop_id": stop, "transfer_type": 1} for stop in "BCDE"]
    assert 18 * 60 <= least_seconds(City("\n".join(lines), transfers=timed), WITH_WAITS, "A", "F") <= 20 * 60


def test_a_last_walk_that_weighs_a_million_rides_does_not_overflow_a_bound():
    city = City("red A 08:00 B 08:10", stops={"A": (40.1, -75.0), "B": (40.0, -75.0)})
    query = {"time": at("07:55"), "max_walk": 2000, "walk_speed": 0.7}
    data = RoutingData(city.network, WITH_WAITS, NO_DISK_CACHE)
    heuristic = searcher_for(data, Catalog(city.network), "A", "39.989,-75.0", query).heuristic
    bounds = heuristic.priced(BoundWeights(1, 1, 1000 << WEIGHT_BITS, 0), 0).to_end
    assert least_cost_from(bounds.of_stops, np.arange(bounds.first_ready, dtype=np.int32)) > 0


def test_bounds_that_count_waits_are_not_used_for_the_day_before():
    """The only quick journey leaves on the evening before the date that the table was made for."""
    city = City(
        "quick A 23:00 B 23:10\nonward B 23:15 C 23:25\nslow A 23:00 C 23:50",
        calendar=[], calendar_dates=[{"service_id": "daily", "date": "20261013", "exception_type": 1}],
    )  # fmt: skip
    planner = Planner(city.network, tuning=WITH_WAITS)
    before = planner.plan("A", "C", time=at("00:30"), cursor=str(Cursor(False, True, unix(at("00:30")))))
    assert "quick onward" in trips(before)


@pytest.mark.parametrize("off", PLAINER)
def test_switching_an_idea_off_changes_the_work_and_never_the_answer(off):
    work, compared = {True: 0, False: 0}, 0
    for seed in range(20):
        draw, city = random_city(seed)
        plain = Planner(city.network, tuning=PLAINER[off])
        for hours in (None, None, None, 3, 4, 5, 6):
            (origin, destination, query), listing = draw.query(), draw.listing()
            query = asked_earlier(query, hours) if hours else query
            guided, blind = (p.plan(origin, destination, **query, **listing) for p in (city.planner, plain))
            assert outcomes(guided) == outcomes(blind), seed
            work[True] += guided.stats.expanded
            work[False] += blind.stats.expanded
            cheapest, plainly_cheapest = (
                [journey.cost.total for journey in p.best(origin, destination, **query).journeys]
                for p in (city.planner, plain)
            )
            assert cheapest == plainly_cheapest, seed
            compared += len(cheapest)
    assert work[True] < work[False]
    assert compared >= 40


@each_seed(20)
def test_a_perimeter_of_any_size_leaves_the_journeys_as_they_are(seed, monkeypatch):
    """Small cities never reach the usual turn, so here the two searches take turns after a few labels.

    Nor do they fill a table's bytes or need a coarse unit, so some get units of 4 or 1024 seconds.
    """
    if unit_bits := (None, None, 2, 10)[seed % 4]:
        monkeypatch.setattr(tables, "_unit_bits", lambda _: unit_bits)
    draw, city = random_city(seed)
    tunings = [
        Tuning(labels_per_turn=labels, most_cells=cells) for labels, cells in ((1, 2048), (3, 3), (12, 2048))
    ] + [WITH_WAITS._replace(labels_per_turn=2)]
    without, *planners = (Planner(city.network, tuning=own) for own in (Tuning(labels_per_turn=0), *tunings))
    compared = 0
    for hours in (None, None, None, None, None, None, 1, 3):
        (origin, destination, query), listing = draw.query(), draw.listing()
        query = asked_earlier(query, hours) if hours else query
        for asked in (query | listing, query | {"window": 0}):
            expected = without.plan(origin, destination, **asked)
            for planner in planners:
                found = planner.plan(origin, destination, **asked)
                assert outcomes(found) == outcomes(expected)
                assert [own.cost.walking for own in found.journeys] == [
                    own.cost.walking for own in expected.journeys
                ]
            compared += len(expected.journeys)
    assert compared


def town_with(town, *lines):
    """The lines of `town` run every ten minutes."""
    often = [
        {"trip_id": line.split()[0], "start_time": "00:00:00", "end_time": "23:00:00", "headway_secs": 600}
        for line in town
    ]
    return City("\n".join([*town, *lines]), frequencies=often)


def grid_of(size):
    """Lines east and north through the stops `S0x0` to `S{size - 1}x{size - 1}`."""
    return [
        " ".join([f"{name}{line}", *(f"{stop.format(line, n)} 00:{2 * n:02}" for n in range(size))])
        for name, stop in (("east", "S{0}x{1}"), ("north", "S{1}x{0}"))
        for line in range(size)
    ]


def test_the_perimeter_foresees_a_wait_before_the_last_ride_but_one():
    """The shuttle runs often, so only the rare train that leads to it shows that the town holds no hope."""
    shuttles = [f"shuttle{hour} Halt {hour}:10 Zoo {hour}:20" for hour in range(10, 22)]
    city = town_with(grid_of(10), "slow S0x0 06:30 Zoo 20:00", "train S9x9 20:00 Halt 21:00", *shuttles)
    query = {"time": at("06:00"), "horizon": 16 * HOUR, "window": 0}
    without, guided = (
        Planner(city.network, tuning=Tuning(labels_per_turn=labels)).plan("S0x0", "Zoo", **query)
        for labels in (0, 50)
    )
    assert trips(without) == trips(guided) == ["slow"]
    assert 3 * guided.stats.expanded < 2 * without.stats.expanded


@pytest.mark.parametrize("prefer", ["balanced", "rain"])
def test_best_does_not_roam_the_town_while_the_only_train_is_hours_away(prefer):
    ring = [f"Stop{letter}" for letter in "ABCDEFGH"]
    town = [f"{one} {one} 00:00 {other} 00:05" for one, other in zip(ring, ring[1:] + ring[:1], strict=True)]
    city = town_with(town, "train  StopC 20:00  Zoo 21:00")
    query = {"time": at("06:00"), "horizon": 16 * HOUR, "prefer": prefer}
    blind = Planner(city.network, tuning=PLAINER["time_bound"]).best("StopA", "Zoo", **query)
    assert 4 * city.best("StopA", "Zoo", **query).stats.expanded < blind.stats.expanded


@each_seed(8)
def test_a_search_by_cost_that_gives_up_for_more_spans_finds_as_cheap_a_journey(monkeypatch, seed):
    draw, city = random_city(seed)
    queries = [draw.query() for _ in range(12)]

    def costs():
        plans = [city.planner.best(origin, destination, **query) for origin, destination, query in queries]
        return [
            min((own.cost.total for own in [*plan.journeys, plan.direct] if own), default=0) for plan in plans
        ]

    whole = costs()
    monkeypatch.setattr(best, "_FIRST_LABELS", 1)
    assert any(whole)
    assert costs() == whole


@each_seed(30)
def test_searching_by_cost_with_a_perimeter_agrees_with_the_brute_force(monkeypatch, seed):
    draw, city = random_city(seed)
    monkeypatch.setattr(best, "_NEW_SPANS", ())
    for labels in (2, 8, 30):
        planner = Planner(city.network, tuning=Tuning(labels_by_stage=(1, labels)))
        origin, destination, query = draw.query()
        in_rain = query | {"prefer": "rain", "weights": ""}
        for own in (query, in_rain):
            agreed_best(planner, city.timetable, origin, destination, **own)
            agreed_plan(planner, city.timetable, origin, destination, **own)


def test_the_perimeter_shows_the_long_wait_before_the_last_ride(monkeypatch):
    """Without it, riding round the town seems cheaper than that wait."""
    city = town_with(grid_of(10), "train  S9x9 12:00  Halt 12:30", "bus  Halt 14:30  Zoo 15:00")
    monkeypatch.setattr(best, "_NEW_SPANS", ())
    plain, guided = (
        Planner(city.network, tuning=Tuning(labels_by_stage=stages)).best(
            "S0x0", "Zoo", time=at("06:00"), horizon=10 * HOUR, prefer="rain"
        )
        for stages in ((), (20,))
    )
    assert guided.journeys == plain.journeys != []
    assert 2 * guided.stats.expanded < plain.stats.expanded


@each_seed(12)
def test_searching_by_cost_in_spans_of_departures_finds_as_cheap_a_journey(seed):
    draw, city = random_city(seed)
    in_spans, compared = Planner(city.network, tuning=Tuning(long_wait=-1)), 0
    for _ in range(12):
        origin, destination, query = draw.query()
        whole, split = (
            [journey.cost.total for journey in planner.best(origin, destination, **query).journeys]
            for planner in (city.planner, in_spans)
        )
        assert split == whole or not (split and whole)  # One of two equal journeys may give way to walking.
        compared += bool(split and whole)
    assert compared
