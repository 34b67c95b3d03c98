import pytest

from transit.puzzles.squares import Knight
from transit.search import check_consistent


def test_the_mouse_takes_eight_moves(answer):
    result = answer("mouse-king")
    assert (result["cost"], result["start_estimate"], result["path"][4]) == (8, 4, [3, 5])


def test_with_a_perfect_heuristic_the_mouse_visits_only_its_path(answer):
    result = answer("mouse-king", "--heuristic", "perfect", "--trace")
    assert [step["state"] for step in result["trace"]] == result["path"]
    assert len(result["path"]) == 9


def test_the_knight_takes_six_moves_across_the_board(answer):
    result = answer("knight", "A1", "h8")
    assert (result["cost"], result["path"][0], result["path"][-1]) == (6, "a1", "h8")


def test_the_checker_refutes_half_the_manhattan_distance(answer, command):
    verdict = answer("check", "knight", "a1", "h8", "--heuristic", "manhattan-half")
    found = verdict["counterexamples"]["admissible"]
    assert (verdict["admissible"], found["state"], found["estimate"], found["bound"]) == (False, "a1", 7, 6)
    assert command("check", "knight", "a1", "h8", "--dominates", "manhattan-third").count(": yes") == 3


def test_the_knights_default_heuristic_is_consistent_for_any_goal():
    for goal in (f"{column}{row}" for column in "abcd" for row in "1234"):
        knight = Knight("a1", goal)
        assert check_consistent(knight, knight.least_jumps) is None


def test_the_middle_of_a_small_board_is_out_of_the_knights_reach(answer):
    assert answer("knight", "a1", "b2", "--size", 3)["status"] == "unsolvable"


@pytest.mark.parametrize("square", ["i1", "a9", "a0", "11", ""])
def test_a_square_off_the_board_is_named(command, square):
    assert "is not a square from a1 to h8" in command("knight", "a1", square, status=1)


def test_a_ridge_needs_diagonal_steps(answer):
    assert answer("ridge", "-a", "hill-climbing")["status"] == "stuck"
    assert answer("ridge", "-a", "hill-climbing", "--diagonal")["cost"] == 6


def test_compare_puts_algorithms_and_heuristics_side_by_side(answer, command):
    rows = answer("compare", "mouse-king", "-a", "astar,uniform-cost", "--heuristics", "chebyshev,perfect")[
        "results"
    ]
    assert [(row["heuristic"], row["cost"]) for row in rows] == [
        ("chebyshev", 8),
        ("perfect", 8),
        ("zero", 8),
    ]
    assert rows[1]["branching_factor"] < rows[0]["branching_factor"] <= rows[2]["branching_factor"]
    table = command("compare", "mouse-king", "--algorithms", "all").splitlines()
    assert table[0].split() == [
        "algorithm",
        "heuristic",
        "status",
        "cost",
        "expanded",
        "generated",
        "ms",
        "b*",
    ]
    assert table[1].split()[:4] == ["astar", "chebyshev", "optimal", "8"]


def test_an_unknown_name_is_wrong_usage(command):
    assert "ida-star" in command("mouse-king", "--algorithm", "dijkstra", status=2)
    assert "chebyshev" in command("mouse-king", "--heuristic", "octile", status=2)
