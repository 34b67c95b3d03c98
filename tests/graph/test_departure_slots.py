"""The slots never hide a departure, and rule out the times at which nothing leaves."""

import random

from tests.oracle.router import unix
from tests.routing.cities import each_seed, random_city
from transit.base.disk_cache import NO_DISK_CACHE
from transit.compiled.interpreted import interpreted
from transit.graph.departure_slots import wait_between
from transit.graph.transfer_rules import NEVER
from transit.network.runs import NO_LIVE_RUNS
from transit.routing.data import RoutingData
from transit.routing.tuning import Tuning


@interpreted
def soonest_and_true(timeline, visit, time, until):
    call = timeline.visit[visit]
    lane = timeline.lane[call]
    runs = range(timeline.first_run[lane], timeline.first_run[lane + 1])
    departures = [timeline.departure(run, call - timeline.first_call[lane]) for run in runs]
    leaving = departures if call + 1 < timeline.first_call[lane + 1] else []
    true = min((own for own in leaving if time <= own <= until), default=NEVER)
    return wait_between(timeline.slots, time, until).soonest(timeline.slots, visit), true


@each_seed(6)
def test_the_slots_give_a_close_lower_bound_on_the_next_departure(seed):
    draw, city = random_city(seed)
    data, chance = RoutingData(city.network, Tuning(), NO_DISK_CACHE), random.Random(seed)
    found = ruled_out = 0
    for timeline in data.schedule(unix(draw.query()[2]["time"]), 0, 0, NO_LIVE_RUNS).timelines:
        slot = 1 << timeline.slots.slot_bits
        for _ in range(400):
            time = int(chance.choice(timeline.start)) + chance.randint(-80 * slot, 40 * slot)
            until = time + chance.choice([0, 3, 60, 130, 2000]) * slot + chance.randrange(slot)
            soonest, true = soonest_and_true(timeline, chance.randrange(len(timeline.visit)), time, until)
            assert time <= soonest <= true
            found += true - slot < soonest < NEVER
            ruled_out += soonest == NEVER
    assert min(found, ruled_out) > 40
