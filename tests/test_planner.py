"""The planner as a Python program uses it."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.timetables import planner_of, timetable
from transit import QueryError

TIME = "2026-10-14T07:50"


@pytest.fixture(scope="module")
def planner():
    lines = """
        red   Pier 08:00  Dock 08:04  Mill 08:10
        blue  Mill 08:15  Zoo 08:30  wheelchair_accessible=2
    """
    return planner_of(timetable(lines, stops={"Pier": (49, 10)}))


@pytest.mark.parametrize("ask", ["plan", "best", "ways"])
@pytest.mark.parametrize(
    "again",
    [
        copy.deepcopy,
        lambda answer: pickle.loads(pickle.dumps(answer)),
        lambda answer: answer.model_validate(answer.model_dump()),
        lambda answer: answer.model_validate_json(answer.model_dump_json()),
    ],
)
def test_an_answer_can_be_kept_and_read_back(planner, ask, again):
    answer = getattr(planner, ask)("49.001,10", "Zoo", time=TIME, fallbacks=True)
    assert "t:Dock" in answer.model_dump_json()
    assert again(answer) == answer


def test_threads_get_the_answers_that_one_thread_gets(planner):
    def ask(day):
        return planner.plan("Pier", "Zoo", time=f"2026-11-{day:02}T12:00", arrive_by=day % 2).journeys

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(ask, range(1, 31)))
    assert all(answers)
    assert answers == list(map(ask, range(1, 31)))


def test_a_point_may_be_a_pair(planner):
    [journey] = planner.plan((49.001, 10), "Zoo", time=TIME, window=0).journeys
    assert (journey.legs[0].from_.lat, journey.legs[0].to.id) == (49.001, "t:Pier")


def test_an_end_given_twice_is_refused(planner):
    with pytest.raises(QueryError, match="to: given more than once"):
        planner.plan("Pier", "Zoo", to="Mill")


@pytest.mark.parametrize(
    "time",
    [
        "2026-10-14T09:50 02:00",
        "2026-10-14 09:50:00 0200",
        "20261014T095000 0200",
        "20261014T0950 02",
        "2026-10-14T09:49:59,5 02:00",
        "2026-10-14t07:50:00z",
        "2026-10-14 07:50",
    ],
)
def test_forms_of_one_time_with_its_plus_lost(planner, time):
    assert planner.best("Pier", "Zoo", time=time).journeys[0].cost.initial_wait == 600


@pytest.mark.parametrize(
    ("need", "found"), [("1", False), ("yes", False), (np.True_, False), (0, True), ("STRICT", False)]
)
def test_a_need_is_spelt_like_any_switch(planner, need, found):
    assert bool(planner.plan("Pier", "Zoo", time=TIME, wheelchair=need).journeys) is found
