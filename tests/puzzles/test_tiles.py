import tracemalloc
from collections import Counter
from itertools import permutations
from random import Random
from statistics import fmean

import pytest

from tests.needs import shared
from tests.search.graphs import assert_is_solution
from transit import search
from transit.puzzles.puzzle import Method
from transit.puzzles.solving import ALGORITHMS, heuristic_named, solve
from transit.puzzles.tiles.boards import is_solvable
from transit.puzzles.tiles.lookups import line_lookup
from transit.puzzles.tiles.patterns import pattern_database
from transit.puzzles.tiles.puzzle import Tiles

EIGHT = (1, 2, 3, 4, 5, 6, 7, 8, 0)
HARD = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", "--goal", " ".join(map(str, range(16)))
SPIRAL = "2 8 3 1 6 4 0 7 5", "--goal", "1 2 3 8 0 4 7 6 5"


def published(name):
    return [list(map(int, line.split())) for line in shared(f"puzzles/{name}").read_text().splitlines()[1:]]


def scrambled(goal, width, seed, moves=60):
    puzzle, board, random = Tiles(goal, goal, width), goal, Random(seed)
    for _ in range(moves):
        board = random.choice(puzzle.moves(board))[0]
    return Tiles(board, goal, width)


@pytest.fixture(scope="module")
def eight_puzzle_costs():
    return search.costs_from_start(Tiles(EIGHT))


@pytest.mark.parametrize(("board", "misplaced", "manhattan"), [(["1 3 6 4 2 8 7 0 5"], 5, 7), (SPIRAL, 5, 6)])
def test_the_textbook_estimates(answer, board, misplaced, manhattan):
    assert answer("tiles", *board, "--heuristic", "misplaced")["start_estimate"] == misplaced
    assert answer("tiles", *board, "--heuristic", "manhattan")["start_estimate"] == manhattan


def test_the_textbook_board_takes_six_moves(answer, command):
    result = answer("tiles", *SPIRAL)
    assert (result["status"], result["cost"], result["tiles_moved"]) == ("solved", 6, [7, 6, 8, 2, 1, 8])
    assert result["path"][-1] == [1, 2, 3, 8, 0, 4, 7, 6, 5]
    assert "1 6 4  >  1 6 4  >  1 . 4" in command("tiles", *SPIRAL)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_solves_a_small_board(algorithm):
    puzzle = Tiles((1, 2, 3, 0, 4, 5), width=3)
    assert_is_solution(puzzle, solve(puzzle, Method(algorithm, "manhattan")).result)


def test_the_eight_puzzle_has_the_published_number_of_boards_at_each_depth(eight_puzzle_costs):
    assert Counter(eight_puzzle_costs.values()) == dict(published("eight_puzzle_depths.tsv"))


@pytest.mark.parametrize("name", ["misplaced", "manhattan", "linear-conflict", "pattern-database"])
def test_eight_puzzle_heuristics_never_overestimate(eight_puzzle_costs, name):
    heuristic = heuristic_named(Tiles(EIGHT), name)[1]
    assert all(heuristic(board) <= cost for board, cost in list(eight_puzzle_costs.items())[::11])


@pytest.mark.parametrize(("width", "height"), [(2, 2), (3, 2), (2, 3), (4, 1), (1, 4)])
def test_solvability_and_patterns_agree_with_search_wherever_the_blank_belongs(width, height):
    cells = width * height
    for goal in (tuple((tile + turn) % cells for tile in range(cells)) for turn in range(cells)):
        puzzle = Tiles(goal, goal, width)
        costs, patterns = search.costs_from_start(puzzle), heuristic_named(puzzle, "pattern-database")[1]
        assert {board for board in permutations(goal) if is_solvable(board, goal, width)} == set(costs)
        assert all(puzzle.distances.manhattan(board) <= patterns(board) <= costs[board] for board in costs)


def test_an_unsolvable_board_is_known_without_a_search(answer):
    result = answer("tiles", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0")
    assert (result["status"], result["cost"], result["expanded"]) == ("unsolvable", None, 0)


def test_three_tiles_in_reverse_make_two_step_aside():
    distances = Tiles(EIGHT).distances
    assert distances.linear_conflict((3, 2, 1, 4, 5, 6, 7, 8, 0)) == 4 + 2 * 2


def test_adjacent_pairs_leave_out_the_blank():
    distances = Tiles(EIGHT).distances
    assert (distances.adjacent_pairs(EIGHT), distances.adjacent_pairs((1, 2, 3, 4, 5, 6, 7, 0, 8))) == (10, 8)


@pytest.mark.parametrize(("width", "cells"), [(4, 16), (3, 12), (4, 12)])
@pytest.mark.parametrize("name", ["misplaced", "manhattan", "linear-conflict"])
def test_tables_give_the_same_estimates_as_the_formulas(name, width, cells):
    random = Random(cells)
    goal, *boards = (tuple(random.sample(range(cells), cells)) for _ in range(200))
    formula = heuristic_named(Tiles(goal, goal, width), name)[1]
    assert list(map(line_lookup(name, goal, width), boards)) == list(map(formula, boards))


@pytest.mark.parametrize("algorithm", ["astar", "ida-star", "weighted", "greedy"])
@pytest.mark.parametrize("name", ["manhattan", "linear-conflict", "pattern-database"])
def test_compiled_searches_keep_their_promises(algorithm, name):
    for seed in range(4):
        puzzle = scrambled((5, 1, 2, 3, 4, 11, 0, 7, 8, 9, 10, 6), 4, seed)
        solution, optimum = (
            solve(puzzle, Method(algorithm, name)),
            search.astar(puzzle, puzzle.distances.manhattan).cost,
        )
        assert solution.compiled
        assert_is_solution(puzzle, solution.result)
        assert solution.result.cost <= {"weighted": 3, "greedy": 100}.get(algorithm, 1) * optimum
        assert solution.result.optimal == (algorithm in ("astar", "ida-star"))


def test_compiled_and_plain_ida_star_take_the_same_steps():
    puzzle = scrambled(tuple(range(16)), 4, seed=3, moves=40)
    compiled = solve(puzzle, Method("ida-star", "manhattan")).result
    plain = search.ida_star(puzzle, puzzle.distances.manhattan)
    assert (compiled.path, compiled.expanded, compiled.generated) == (
        plain.path,
        plain.expanded,
        plain.generated,
    )


def test_all_of_korfs_puzzles_are_solved_optimally_in_few_nodes():
    generated = []
    for _, *board, optimal in published("korf100.tsv"):
        puzzle = Tiles(tuple(board), tuple(range(16)))
        result = solve(puzzle, Method("ida-star")).result
        assert_is_solution(puzzle, result)
        assert result.cost == optimal
        generated.append(result.generated)
    assert len(generated) == 100
    assert fmean(generated) < 2_000_000


def test_the_default_solves_a_hard_fifteen_puzzle(answer):
    result = answer("tiles", *HARD)
    assert (result["cost"], result["heuristic"], result["optimal"]) == (57, "pattern-database", True)


@pytest.mark.parametrize("algorithm", ["astar", "ida-star"])
def test_compiled_searches_keep_to_their_limits(answer, algorithm):
    hopeless = "tiles", *HARD, "--heuristic", "misplaced", "--algorithm", algorithm
    assert answer(*hopeless, "--max-nodes", 70_000)["expanded"] == 70_000
    assert answer(*hopeless, "--max-seconds", 0.05)["reason"] == "time limit"


def test_a_compiled_search_too_big_for_memory_ends_at_the_limit(answer):
    result = answer("tiles", *HARD, "--algorithm", "uniform-cost", "--max-memory", 30)
    assert (result["status"], result["reason"]) == ("limit", "memory limit")


def test_a_compiled_search_makes_no_arrays_that_would_pass_its_memory_limit():
    puzzle, allowed = scrambled(tuple(range(16)), 4, seed=1, moves=500), 50 * 2**20
    solve(puzzle, Method("uniform-cost", limits={"max_nodes": 1}))  # loads the code
    tracemalloc.start()
    try:
        result = solve(puzzle, Method("uniform-cost", limits={"max_memory": allowed})).result
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.reason == "memory limit"
    assert allowed / 4 < peak < 1.5 * allowed  # freed memory that is used again does not count as growth


def test_larger_boards_are_solved_too():
    puzzle = scrambled((*range(1, 25), 0), 5, seed=1)
    assert (
        solve(puzzle, Method()).result.cost == solve(puzzle, Method("ida-star", "manhattan")).result.cost > 5
    )


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: data[:-1] + b"\x09", lambda data: b""]
)
def test_a_pattern_database_is_built_once_and_again_if_damaged(tmp_path, monkeypatch, damage):
    def building_steps(goal):
        steps = []
        pattern_database(goal, 3, lambda *step: steps.append(step))
        return steps

    monkeypatch.setenv("TRANSIT_CACHE", str(tmp_path))
    assert building_steps(EIGHT)[-1][1:] == (9 * 8 * 7 * 6,) * 2
    assert building_steps(tuple(range(9))) == []  # the same tables, turned round
    file = min((tmp_path / "pattern-databases").iterdir())
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert building_steps(EIGHT)
    assert file.read_bytes() == whole


def test_the_learned_heuristic_is_closer_on_unseen_boards_but_promises_nothing(answer):
    scores = answer("learn", "--boards", 40)["accuracy"]
    assert scores["learned"]["mean_error"] < scores["manhattan"]["mean_error"] / 2
    assert scores["learned"]["overestimated"] > scores["manhattan"]["overestimated"] == 0
    result = answer("tiles", *SPIRAL, "--heuristic", "learned")
    assert (result["status"], result["promise"]) == ("solved", "optimality is not promised")


@pytest.mark.parametrize(
    "board", ["1,2,3,4,5,6,7,0,8", "123456708", "[[1,2,3],[4,5,6],[7,0,8]]", "1 2 3/4 _ 5"]
)
def test_boards_as_people_type_them(answer, board):
    assert answer("tiles", board)["cost"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1 2 3 4 5 6 7 0"], "8 cells make no square"),
        (["1 2 3 4 5 6 7 7 0"], "lacks 8"),
        (["1 2 x 0"], "has 'x'"),
        ([""], "at least two cells"),
        (["1 2 3 / 4 0"], "differ in length: 3, 2"),
        (["1 2 3 0", "--goal", "1 2 3 4 5 6 7 8 0"], "the goal has 9"),
        (["0 " * 2000], "limit is 1,024"),
        (["1 2 0 3", "-a", "weighted", "--weight", "2"], "weight must be between 0 and 1"),
    ],
)
def test_a_malformed_board_is_named(command, arguments, message):
    assert message in command("tiles", *arguments, status=1)
