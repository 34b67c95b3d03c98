"""The compiled searches agree with the plain router, and with Valhalla on real maps."""

import csv
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import inf, isnan

import numpy as np
import pytest

from tests.needs import shared
from tests.streets.maps import at, random_map
from tests.streets.plain_router import PlainRouter, great_circle
from transit.answers.walks import build_steps
from transit.network.geometry import encode_polyline, line_polylines
from transit.streets.map import street_map as street_map_module
from transit.streets.map.linked_points import LinkedPoints
from transit.streets.map.profiles import WALK, WHEELCHAIR
from transit.streets.map.steps import STEP
from transit.streets.osm.reading import read_street_map


def random_points(seed, count):
    rng = random.Random(seed)
    return [at(rng.uniform(-200, 1150), rng.uniform(-200, 1150)) for _ in range(count)]


def linked(streets, points, profile=WALK):
    return LinkedPoints(streets, *np.array(points).T, np.arange(len(points), dtype=np.int32), profile)


@pytest.mark.parametrize("profile", [WALK, WHEELCHAIR])
@pytest.mark.parametrize("seed", range(10))
def test_every_search_agrees_with_the_plain_router(seed, profile, tmp_path):
    file = random_map(seed).save(tmp_path / "map.osm")
    streets, plain = read_street_map(file), PlainRouter(file, profile == WHEELCHAIR)
    points, limit = random_points(seed, 20), 900
    links = linked(streets, points, profile)
    assert links.covered.tolist() == [plain.covers(point) for point in points]
    for start in points:
        for end in points:
            metres, expected = streets.distance(*start, *end, profile, inf), plain.metres(start, end)
            if plain.covers(start) and plain.covers(end):
                assert metres == pytest.approx(inf if expected is None else expected, abs=1e-6)
            else:
                assert isnan(metres)
        for leaving in (True, False):
            near = links.near(*start, limit, leaving)
            assert (near is not None) == plain.covers(start)
            ways = [plain.metres(start, end) if leaving else plain.metres(end, start) for end in points]
            expected = {row: way for row, way in enumerate(ways) if way is not None and way <= limit}
            assert dict(zip(*near or ((), ()), strict=True)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_a_paths_line_and_steps_are_as_long_as_it_is(seed, tmp_path):
    streets = read_street_map(random_map(seed).save(tmp_path / "map.osm"))
    paths = {ends: streets.way(*ends, WALK, inf).path for ends in pairwise(random_points(seed, 40))}
    assert any(paths.values())
    for (start, end), path in paths.items():
        if path:
            line = list(zip(path.lat / 1e5, path.lon / 1e5, strict=True))
            assert great_circle(line[0], start) < 1 and great_circle(line[-1], end) < 1
            assert sum(great_circle(*ends) for ends in pairwise(line)) == pytest.approx(path.metres, abs=8)
            assert np.array(path.steps, STEP)["distance"].sum() == pytest.approx(path.metres)
            assert build_steps(streets, path.steps)[0].turn == "depart"
            assert streets.way(start, end, WALK, path.metres - 0.01).path is None


@pytest.mark.parametrize("room", [4, 1 << 16])
def test_walks_that_are_drawn_together_are_as_each_alone(room, tmp_path, monkeypatch):
    file, walks, expected = random_map(2).save(tmp_path / "map.osm"), [], []
    streets = read_street_map(file)
    for start, end in pairwise(random_points(2, 60)):
        ends = *start, *end
        estimate = *line_polylines([ends]), []
        if path := streets.way(start, end, WALK, inf).path:
            walks += [(*ends, path.metres + error) for error in (-1, 0.4, 1)]
            expected += estimate, (encode_polyline(path.lat, path.lon), path.steps), estimate
        else:
            walks.append((*ends, 5000))
            expected.append(estimate)
    assert sum(bool(steps) for _, steps in expected) > 10
    monkeypatch.setattr(street_map_module, "_FIRST_ROOM", room)
    assert read_street_map(file).shapes(walks, WALK) == expected


def test_many_sources_give_the_best_of_their_own_searches(tmp_path):
    streets = read_street_map(random_map(1).save(tmp_path / "map.osm"))
    sources, head_starts = np.array(random_points(2, 5)), np.array([0, 100, 200, 50, 400.0])
    best = {}
    for source, head_start in zip(sources, head_starts, strict=True):
        for row, metres in zip(*streets.spread(source[:1], source[1:], [head_start], WALK, 700), strict=True):
            best[row] = min(metres, best.get(row, inf))
    assert len(best) > 10
    assert dict(zip(*streets.spread(*sources.T, head_starts, WALK, 700), strict=True)) == pytest.approx(best)


def test_threads_that_run_out_of_room_get_the_same_paths(tmp_path, monkeypatch):
    file, ends = random_map(5).save(tmp_path / "map.osm"), list(pairwise(random_points(5, 200)))
    roomy = read_street_map(file)
    expected = [roomy.way(start, end, WALK, inf).path for start, end in ends]
    monkeypatch.setattr(street_map_module, "_FIRST_ROOM", 4)
    cramped = read_street_map(file)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda pair: cramped.way(*pair, WALK, inf).path, ends))
    assert [path and path.steps for path in found] == [path and path.steps for path in expected]


def test_walks_on_a_real_map_are_as_long_as_valhallas():
    with shared("streets/walks.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["map"] == "porto-alegre"]
    streets = read_street_map(shared("streets/porto-alegre.osm.pbf"))
    ends = [map(float, f"{row['from']},{row['to']}".split(",")) for row in rows]
    ratios = np.array([streets.distance(*each, WALK, inf) for each in ends]) / [
        int(row["metres"]) for row in rows
    ]
    assert np.mean(abs(ratios - 1) <= 0.1) >= 0.92
