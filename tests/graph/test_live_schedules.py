"""Live runs are slotted into the lanes of the timetable's schedule."""

from dataclasses import replace

import numpy as np
import pytest

from tests.timetables import planner_of, timetable
from transit.compiled.interpreted import interpreted
from transit.graph.departure_slots import wait_between
from transit.graph.scheduler import Scheduler
from transit.graph.transfer_rules import TransferRules
from transit.network.calendar import DAY
from transit.network.run_columns import RunColumns
from transit.network.runs import LiveRuns, scheduled_run

TRIPS = """
    red   Pier 08:00  Mill 08:10  block_id=bus
    red   Pier 08:20  Mill 08:30
    red   Pier 08:40  Mill 08:50
    blue  Mill 08:25  Zoo 08:35   block_id=bus
"""
TODAY = 20740  # 2026-10-14


@interpreted
def assert_slots_show_every_departure(timeline):
    for visit, call in enumerate(timeline.visit.tolist()):
        lane = timeline.lane[call]
        for run in (
            range(*timeline.first_run[lane : lane + 2]) if call + 1 < timeline.first_call[lane + 1] else ()
        ):
            time = int(timeline.departure(run, call - timeline.first_call[lane]))
            assert wait_between(timeline.slots, time, time).soonest(timeline.slots, visit) == time


def laid_out(delays, since=-600):
    """The lanes and links when runs are late by (at the first stop, at the second), or cancelled by None."""
    network = planner_of(timetable(TRIPS)).network
    planned = {run.trip_id[2:]: run for run in (scheduled_run(network, TODAY, row) for row in range(4))}
    changed = [
        replace(run, live=True, cancelled=late is None, times=run.times + np.repeat(late or (0, 0), 2))
        for run, late in ((planned[trip], late) for trip, late in delays.items())
    ]
    scheduler, first = Scheduler(network, TransferRules(network)), planned["red"].times.item(1) + since
    last, live = first + DAY // 2, LiveRuns(RunColumns.of(changed))
    schedule = scheduler.with_live(scheduler.between(first, last), last, live)
    for timeline in schedule.timelines:
        assert_slots_show_every_departure(timeline)
    timeline = schedule.timelines[0]
    names = np.array([schedule.dated_run(network, run).trip_id[2:] for run in range(len(timeline.start))])
    lanes = sorted(" ".join(lane) for lane in np.split(names, timeline.first_run[1:-1]))
    return lanes, list(zip(names.repeat(np.diff(timeline.first_link)), names[timeline.link_run], strict=True))


@pytest.mark.parametrize(
    ("delays", "lanes"),
    [
        ({"red-2": (60, 120)}, ["blue", "red red-2 red-3"]),
        ({"red-2": (1500, 1500)}, ["blue", "red red-3 red-2"]),
        ({"red-2": (0, 1500)}, ["blue", "red red-3", "red-2"]),
        ({"red-2": (0, 1500), "red-3": (0, 600)}, ["blue", "red red-2 red-3"]),
        ({"red-2": (0, 900), "red-3": (-600, -600)}, ["blue", "red red-2", "red-3"]),
        ({"red-2": None, "blue": None}, ["red red-3"]),
    ],
)
def test_a_run_leaves_its_lane_only_to_overtake_or_be_overtaken(delays, lanes):
    assert laid_out(delays)[0] == lanes


def test_a_link_holds_while_the_vehicle_arrives_in_time():
    assert laid_out({"red": (0, 900)})[1] == [("red", "blue")]
    assert laid_out({"red": (0, 901)})[1] == laid_out({"blue": None})[1] == []


def test_a_run_that_a_delay_brings_into_the_span_has_its_links():
    assert laid_out({"red-2": (0, 60)}, since=700) == (["blue", "red-2 red-3"], [])
    assert laid_out({"red": (0, 300)}, since=700) == (["blue", "red red-2 red-3"], [("red", "blue")])
