from random import Random

import pytest

from tests.needs import shared
from tests.search.graphs import assert_is_solution
from transit import search
from transit.puzzles.grids.maps import GridMap
from transit.puzzles.grids.puzzle import Grid, scenario_puzzles
from transit.puzzles.puzzle import Method
from transit.puzzles.solving import solve

BEND = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
ACROSS = "--from", "0,0", "--to", "2,0"


def test_all_published_scenarios_have_their_optimal_length():
    pairs = [
        pair for name in ("arena", "den312d") for pair in scenario_puzzles(shared(f"puzzles/{name}.map.scen"))
    ]
    assert len(pairs) == 480
    for scenario, puzzle in pairs:
        result = solve(puzzle, Method()).result
        assert_is_solution(puzzle, result)
        assert result.cost == pytest.approx(scenario.optimal, abs=0.001)


def test_compiled_and_plain_searches_agree_on_random_maps():
    statuses = set()
    for seed in range(100):
        random = Random(seed)
        rows = ["." + "".join(random.choices("......S@TW", k=11)) + "." for _ in range(random.randint(1, 4))]
        puzzle = Grid(GridMap(rows), (0, 0), (12, len(rows) - 1))
        plain = search.astar(puzzle, puzzle.octile)
        for algorithm in ("astar", "uniform-cost"):
            result = solve(puzzle, Method(algorithm)).result
            assert (result.status, result.cost) == (plain.status, pytest.approx(plain.cost))
        assert plain.reopened == 0
        statuses.add(plain.status)
    assert statuses == {"solved", "unsolvable"}


def test_a_search_of_many_slices_loses_nothing():
    puzzle = Grid(GridMap(["." * 300] * 300), (0, 0), (299, 299))
    result = solve(puzzle, Method("uniform-cost")).result
    assert (result.cost, result.expanded) == (pytest.approx(299 * 2**0.5), 300 * 300 - 1)


def test_no_corner_is_cut(command, answer, saved):
    assert answer("grid", saved(BEND), *ACROSS)["cost"] == 4
    assert command("grid", saved(BEND), *ACROSS).startswith("A@B\n***\n")


def test_water_is_not_entered_from_land():
    assert solve(Grid(GridMap([".WW"]), (0, 0), (2, 0)), Method()).result.status == "unsolvable"
    assert solve(Grid(GridMap([".WW"]), (1, 0), (2, 0)), Method()).result.cost == 1


@pytest.mark.parametrize(
    "text", ["\ufeff" + BEND.replace("\n", " \r\n"), BEND.upper() + "\n\n", "A bend\n" + BEND]
)
def test_maps_as_people_save_them(answer, saved, text):
    assert answer("grid", saved(text), *ACROSS)["cost"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must begin with"),
        (BEND.replace("width 3", "width three"), "needs a line 'width N'"),
        (BEND.replace("height 2", "height 999999999"), "has 2 rows"),
        (BEND.replace("...", ".."), "line 6: the row has 2 cells"),
        (BEND.replace("@", "?"), "line 5: '?' is no terrain"),
        (BEND.replace("octile", "hex"), "only 'octile'"),
        (BEND.replace(".@.", "@@."), "start 0,0 is on blocked terrain"),
        ("height 1\nwidth 1\nmap\n.", "goal 2,0 is off the map"),
    ],
)
def test_a_malformed_map_is_named(command, saved, text, message):
    assert message in command("grid", saved(text), *ACROSS, status=1)


def test_scenarios_are_compared_with_their_lengths(answer, command, saved):
    saved(BEND, "bend.map")
    lines = "version 1\n0\tmaps/bend.map\t3\t2\t0\t0\t2\t0\t4\n0\tmaps/bend.map\t3\t2\t0\t0\t2\t1\t2.41421\n"
    assert "1 of 2 have the length given" in command("scenarios", saved(lines, "bend.scen"))
    assert "line 4: expected bucket" in command("scenarios", saved(lines + "0 bend.map 3 2"), status=1)
    assert "for a map of 9 by 9" in command("scenarios", saved("0 bend.map 9 9 0 0 0 0 0"), status=1)
