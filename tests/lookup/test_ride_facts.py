"""The rides of an answer are read together, into buffers, and their models are made without validation."""

import copy
import pickle
import random

import pytest

from tests.timetables import planner_of, timetable
from transit.answers import ride_facts
from transit.answers.text_rows import END_OF_TEXT, side_by_side
from transit.base.arrays import Texts
from transit.models.journeys import Plan

LINES = "\n".join(
    f"red  Pier {hour}:00  Töölö {hour}:05-{hour}:06  東京 {hour}:10  Hub {hour}:20\n"
    f"blue  Hub {hour}:30  Mill {hour}:40  Zoo {hour}:50"
    for hour in range(10, 20)
)


def all_day(planner):
    return planner.plan("Pier", "Zoo", time="2026-10-14T09:00", window=12 * 3600)


@pytest.fixture(scope="module")
def planner():
    return planner_of(timetable(LINES))


def test_each_ride_has_its_own_calls(planner):
    rides = [leg for journey in all_day(planner).journeys for leg in journey.legs]
    assert [
        [(call.name, call.arrival.hour, call.departure.minute) for call in leg.stops] for leg in rides
    ] == [
        calls
        for hour in range(10, 20)
        for calls in ([("Töölö", hour, 6), ("東京", hour, 10)], [("Mill", hour, 40)])
    ]


@pytest.mark.parametrize(
    "room", [(2, 99, 9999), (99, 2, 9999), *((99, 99, text) for text in range(0, 1500, 37))]
)
def test_an_answer_that_outgrows_the_usual_buffers_is_the_same(planner, monkeypatch, room):
    expected = all_day(planner)
    for name, size in zip(("_USUAL_RIDES", "_USUAL_CALLS", "_USUAL_TEXT"), room, strict=True):
        monkeypatch.setattr(ride_facts, name, size)
    monkeypatch.setattr(ride_facts, "_USUAL", ride_facts._UsualBuffers())
    assert all_day(planner).journeys == expected.journeys


def test_an_answer_behaves_as_a_validated_one(planner):
    plan = all_day(planner)
    assert Plan.model_validate_json(plan.model_dump_json()) == plan
    assert pickle.loads(pickle.dumps(plan)) == copy.deepcopy(plan) == plan
    with pytest.raises(ValueError, match="frozen"):
        plan.journeys[0].legs[0].to.name = "Elsewhere"


def test_a_call_that_lasts_while_clocks_go_back_shows_both_offsets():
    # The service day begins at 01:00 summer time, and clocks go back two hours later.
    planner = planner_of(timetable("night  A 01:00  B 01:50-02:40  C 03:00", zone="Europe/Berlin"))
    [call] = planner.plan("A", "C", time="2026-10-25T01:00", window=0).journeys[0].legs[0].stops
    assert (call.arrival.isoformat(), call.departure.isoformat()) == (
        "2026-10-25T02:50:00+02:00",
        "2026-10-25T02:40:00+01:00",
    )


def test_texts_side_by_side_split_into_their_columns():
    chance = random.Random(3)
    for count in range(6):
        rows = [
            ["".join(chance.choices("aö東", k=chance.randrange(3))) for _ in range(3)] for _ in range(count)
        ]
        joined = side_by_side(*(Texts.of(row[column] for row in rows) for column in range(3)))
        assert [text.split(END_OF_TEXT) for text in joined.tolist()] == rows
