"""A run cannot leave before its vehicle has arrived."""

import pytest

from tests.realtime.messages import applied, at, update
from tests.timetables import network_of, timetable

BLOCK = """
    one    A 08:00  B 08:20           block_id=bus
    two    B 08:25  C 08:35  A 08:45  block_id=bus
    three  A 08:50  B 09:10           block_id=bus
"""


@pytest.fixture(scope="module")
def block():
    return network_of(timetable(BLOCK))


def seated(text, first, second, **files):
    return network_of(
        timetable(text, transfers=f"from_trip_id,to_trip_id,transfer_type\n{first},{second},4", **files)
    )


def test_a_delay_passes_down_the_block_until_the_layovers_absorb_it(block):
    assert applied(block, update("one", delay=300)).lines == ["one A 08:05 B 08:25"]
    assert applied(block, update("one", delay=480)).lines == [
        "one A 08:08 B 08:28",
        "two B 08:28 C 08:38 A 08:48",
    ]
    live = applied(block, update("one", delay=720))
    assert live.lines == ["one A 08:12 B 08:32", "three A 08:52 B 09:12", "two B 08:32 C 08:42 A 08:52"]
    assert live.status.applied == 1
    assert all(run.live and run.scheduled is not None for run in live.runs)


def test_a_held_run_keeps_the_later_predictions_that_it_can_meet(block):
    live = applied(block, update("two", at(1, 0), at(3, 60)), update("one", delay=480))
    assert live.lines[1] == "two B 08:28 C 08:38 A 08:46"


def test_no_data_ends_the_delay_of_a_held_run_that_has_no_prediction(block):
    live = applied(block, update("one", delay=480), update("two", at(2, kind="NO_DATA")))
    assert live.lines[1] == "two B 08:28 C 08:36 A 08:45"
    [held] = (run for run in live.runs if run.trip_id == "t:two")
    assert held.predicted.tolist() == [True] * 2 + [False] * 4


def test_a_run_cannot_leave_early_before_a_punctual_vehicle_arrives(block):
    assert applied(block, update("two", delay=-600)).lines == ["two B 08:20 C 08:30 A 08:40"]


def test_a_cancelled_run_holds_nothing_and_is_not_held(block):
    live = applied(block, update("one", delay=3600), update("two", kind="CANCELED"))
    assert live.lines == ["one A 09:00 B 09:20", "two cancelled"]


def test_a_replacement_holds_the_next_run(block):
    live = applied(block, update("two", at("B", "08:25"), at("A", "08:55"), kind="REPLACEMENT"))
    assert live.lines == ["three A 08:55 B 09:15", "two B 08:25 A 08:55"]


def test_staying_seated_holds_a_run_of_the_next_service_day():
    city = seated("late A 23:30 B 23:55\nearly B 00:05 C 00:30", "late", "early")
    assert applied(city, update("late", delay=900)).lines == ["early B 24:10 C 24:35", "late A 23:45 B 24:10"]
    assert applied(city, update("early", delay=-900, day="20261015")).lines == ["early B 23:55 C 24:20"]


def test_a_vehicle_that_circles_for_ever_is_held_for_a_few_days_only():
    every_hour = "trip_id,start_time,end_time,headway_secs,exact_times\nring,00:00:00,24:00:00,3600,1"
    city = seated("ring A 00:00 B 00:30 A 01:00", "ring", "ring", frequencies=every_hour)
    live = applied(city, update("ring", delay=60, start_time="08:00:00"))
    assert len(live.runs) == 16 + 2 * 24
    assert {int(run.times[1] - run.scheduled[1]) for run in live.runs} == {60}


def test_a_timed_transfer_does_not_wait():
    timed = "from_stop_id,to_stop_id,transfer_type\nB,B,1"
    city = network_of(timetable("one A 08:00 B 08:20\ntwo B 08:20 C 08:30", transfers=timed))
    assert applied(city, update("one", delay=60)).lines == ["one A 08:01 B 08:21"]


def test_a_portion_waits_for_its_train_to_reach_the_split_and_no_longer():
    network = seated("main  A 08:00  B 08:10  C 09:00\nbranch  B 08:15  D 08:30", "main", "branch")
    assert applied(network, update("main", delay=240)).lines == ["main A 08:04 B 08:14 C 09:04"]
    assert applied(network, update("main", delay=600)).lines[0] == "branch B 08:20 D 08:35"
