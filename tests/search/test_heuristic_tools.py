from math import inf

import pytest

from tests.search.graphs import SEEDS, graph, random_graph, true_costs
from transit import search
from transit.search import Defined, Inadmissible, SearchError, zero

LINE = graph("S>A:2 A>G:2")


def test_exact_costs_agree_with_another_method():
    for seed in SEEDS:
        problem = random_graph(seed)
        reachable, costs = {problem.start}, true_costs(problem)
        for _ in problem.edges:
            reachable |= {target for state in reachable for target in problem.edges[state]}
        assert search.costs_to_goal(problem) == {state: costs[state] for state in reachable}


def test_the_admissibility_check_names_the_state_that_is_overestimated():
    assert search.check_admissible(LINE, {"S": 4, "A": 0, "G": 0}.get) is None
    found = search.check_admissible(LINE, {"S": 4, "A": 3, "G": 0}.get)
    assert (found.state, found.estimate, found.bound) == ("A", 3, 2)


def test_the_consistency_check_names_the_move_or_the_goal():
    assert search.check_consistent(LINE, {"S": 3, "A": 1, "G": 0}.get) is None
    found = search.check_consistent(LINE, {"S": 4, "A": 1, "G": 0}.get)
    assert (found.state, found.successor, found.bound) == ("S", "A", 3)
    assert search.check_consistent(LINE, lambda state: 1).state == "G"


def test_the_dominance_check_names_the_state_where_it_fails():
    assert (
        search.check_dominates(LINE, {"S": 4, "A": 0, "G": 0}.get, {"S": 1, "A": 1, "G": 0}.get).state == "A"
    )


def test_a_check_that_cannot_finish_says_so():
    endless = Defined(0, lambda n: [(n + 1, 1)], lambda n: False)
    with pytest.raises(SearchError, match="Too many states"):
        search.check_admissible(endless, zero, max_nodes=50)


def test_a_relaxed_problem_gives_its_exact_costs_for_simplified_states():
    heuristic = search.relaxed(LINE, str.upper)
    assert [heuristic(state) for state in "sagx"] == [4, 2, 0, inf]


def test_combinations_are_trusted_only_if_their_parts_are():
    assert search.maximum(lambda state: 1, lambda state: 3)("S") == 3
    assert search.astar(LINE, search.convex_combination([zero, Inadmissible(zero)], [1, 0])).optimal
    assert not search.astar(LINE, search.convex_combination([zero, Inadmissible(zero)], [0.5, 0.5])).optimal
    assert not search.astar(LINE, search.maximum(zero, Inadmissible(zero))).optimal


@pytest.mark.parametrize("weights", [[0.5, 0.6], [1.5, -0.5], [1]])
def test_weights_must_make_a_convex_combination(weights):
    with pytest.raises(SearchError, match="sum of 1"):
        search.convex_combination([zero, zero], weights)


def test_least_squares_recovers_a_linear_law():
    solved = {n: 3 + 2 * n + 0.5 * n * n for n in range(1, 9)}
    learned = search.least_squares(Defined(1, list, lambda n: n == 0), [abs, lambda n: n * n], solved)
    assert [learned.constant, *learned.weights] == pytest.approx([3, 2, 0.5])
    assert learned(0) == 0
    assert search.accuracy(learned, {10: 72, 20: 246}) == pytest.approx((2, 3, 0.5))


@pytest.mark.parametrize(
    ("g", "at_start", "h", "scaled"), [(6, 7, 4, 8), (3, 14, 8, 4), (5, 7, 7, 7), (5, 7, 9, 9)]
)
def test_online_scaling(g, at_start, h, scaled):
    assert search.scaled_estimate(g, at_start, h) == scaled


def test_the_scaled_search_ranks_by_the_scaled_estimate():
    result = search.online_scaled(graph("S>A:6 A>G:8"), {"S": 7, "A": 4, "G": 0}.get, trace=True)
    assert [step.f for step in result.trace] == [7, 6 + 8, 14]
