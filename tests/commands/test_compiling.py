import subprocess
import sys

from transit.cli.compiling import claim_first_start

# It prints the name of each kernel that is loaded or compiled. Its city counts as too large to interpret.
FIRST_START = """
from pathlib import Path

import numba

from transit import Planner, snapshot
from transit_data.demo_city import write_demo_city, write_demo_streets

snapshot._MOST_CALLS_INTERPRETED = 0
planner = Planner.from_files(write_demo_city(Path("demo")), write_demo_streets(Path("demo.osm")))
ends = [planner.stops(q=name).stops[0] for name in ("University", "Harbour Gate")]
planner.warm(while_compiling=True)
numba.config.DEBUG_CACHE = True
plan = planner.plan(*(f"{end.lat + 0.001},{end.lon}" for end in ends), time="2026-10-14T08:00")
assert plan.journeys[0].legs[0].steps
"""


def test_only_the_first_start_on_a_cache_compiles_ahead(tmp_path, monkeypatch):
    monkeypatch.setenv("TRANSIT_CACHE", str(tmp_path))
    (tmp_path / "kernels").mkdir()  # as an earlier release leaves it
    assert [claim_first_start() for _ in range(2)] == [True, False]


def test_nothing_is_compiled_ahead_where_it_could_not_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TRANSIT_CACHE", str(tmp_path / "file" / "cache"))
    assert not claim_first_start()


def test_a_first_start_leaves_no_kernel_to_a_journey_from_door_to_door(tmp_path):
    assert subprocess.check_output([sys.executable, "-c", FIRST_START], cwd=tmp_path, text=True) == ""
