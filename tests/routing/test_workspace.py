"""The memory of the compiled searches: its growth, its limit, and stopping a search from outside."""

import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.routing.cities import lines, random_city
from tests.timetables import network_of, planner_of, timetable
from transit import Planner
from transit.base.cancellation import Cancellation, WorkCancelledError
from transit.models.errors import QueryError
from transit.routing import workspace
from transit.routing.tuning import Tuning
from transit.routing.workspace import WORKSPACE, Arena, Workspace

SEEDS = range(4)
UNDER_WAY = 1000  # labels


@pytest.fixture(autouse=True)
def fresh_workspace():
    WORKSPACE.reset()
    yield
    WORKSPACE.reset()


def test_a_search_that_outgrows_its_arena_gives_the_same_answer(monkeypatch):
    grown, grow = Counter(), Workspace.grow
    monkeypatch.setattr(Workspace, "grow", lambda self: grown.update([name]) or grow(self))
    for seed in SEEDS:
        draw, city = random_city(seed)
        origin, destination, query = draw.query()
        for name, more in (("plan", {"window": 7200}), ("plan", {"count": 3}), ("best", {})):
            ask = getattr(city.planner, name)
            WORKSPACE.reset()
            roomy = lines(ask(origin, destination, **query, **more))
            for room in (2, 3, 40):
                WORKSPACE.reset(room)
                assert lines(ask(origin, destination, **query, **more)) == roomy, (seed, name, room)
    assert min(grown["plan"], grown["best"]) > len(SEEDS)


def test_growth_keeps_within_its_arrays_when_run_as_plain_python():
    """There numpy checks every index, as a second compilation with `NUMBA_BOUNDSCHECK` would."""
    test = f"{__file__}::{test_a_search_that_outgrows_its_arena_gives_the_same_answer.__name__}"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    done = subprocess.run(
        command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    assert "1 passed" in done.stdout, done.stdout + done.stderr


def test_past_the_largest_arena_a_query_is_refused_and_the_next_one_answered(monkeypatch):
    planner = planner_of(timetable("red Pier 08:00 Mill 08:10\nblue Mill 08:15 Zoo 08:20"))
    monkeypatch.setattr(workspace, "MOST_ROOM", 2)
    WORKSPACE.reset(2)
    with pytest.raises(QueryError, match="more work than one query may take"):
        planner.plan("Pier", "Zoo", time="2026-10-14T07:55", window=0)
    answer = planner.plan("Pier", "Zoo", time="2026-10-14T07:55", window=0)
    assert lines(answer) == ["red Pier 08:00 > Mill 08:10, blue Mill 08:15 > Zoo 08:20"]


def test_another_thread_stops_a_search_in_the_middle_of_compiled_code(monkeypatch):
    """With a bus every minute, free waiting and no bounds, one call of a kernel expands very many labels."""
    calls = [" ".join(f"S{30 * line + n} 00:{n:02}" for n in range(31)) for line in range(3)]
    frequencies = [
        {"trip_id": f"r{line}", "start_time": "00:00:00", "end_time": "24:00:00", "headway_secs": 60}
        for line in range(3)
    ]
    text = "\n".join(f"r{line} {stops}" for line, stops in enumerate(calls))
    stops = {f"S{n}": (50 + n / 200, 10) for n in range(91)}
    network = network_of(timetable(text, frequencies=frequencies, stops=stops))
    planner = Planner(network, tuning=Tuning(time_bound=False, transfer_bound=False))
    query = {"time": "2026-10-14T00:00", "max_walk": 0, "weights": "initial_wait:0,transfer_wait:0"}
    allow, work, arenas, expanded = Arena.allow, Arena.work, [], []
    monkeypatch.setattr(Arena, "allow", lambda arena, labels: arenas.append(arena) or allow(arena, labels))
    monkeypatch.setattr(Arena, "work", lambda arena: expanded.append(work(arena)[0]) or work(arena))

    def ask():
        WORKSPACE.reset(workspace.MOST_ROOM)  # The search then never stops to grow.
        return lines(planner.best("S0", "S90", **query))

    def cancel_once_under_way():
        while not (arenas and work(arenas[-1])[0] > UNDER_WAY):
            time.sleep(0.001)
        cancellation.cancel()

    whole = ask()
    uninterrupted = expanded[-1]
    assert uninterrupted > 100 * UNDER_WAY
    for _ in range(10):  # On a busy machine the other thread may come too late.
        arenas.clear()
        cancellation = Cancellation()
        (canceller := threading.Thread(target=cancel_once_under_way, daemon=True)).start()
        with suppress(WorkCancelledError), cancellation:
            ask()
        canceller.join()
        if UNDER_WAY < expanded[-1] < uninterrupted:
            break
    else:
        pytest.fail("the kernel never stopped early")
    with pytest.raises(WorkCancelledError), cancellation:
        ask()
    assert lines(planner.best("S0", "S90", **query)) == whole
