from functools import partial
from math import inf

import pytest

from tests.search.graphs import SEEDS, assert_is_solution, graph, random_graph, true_costs
from transit import search
from transit.search import Defined, Inadmissible, zero

COMPLETE = {
    "breadth-first": search.breadth_first,
    "depth-first": search.depth_first,
    "uniform-cost": search.uniform_cost,
    "random": search.random_order,
    "astar": search.astar,
    "greedy": partial(search.greedy, heuristic=zero),
    "weighted": partial(search.weighted, heuristic=zero, weight=0.8),
    "dynamic": partial(search.dynamic_weighted, heuristic=zero, epsilon=1),
    "scaled": partial(search.online_scaled, heuristic=zero),
    "wide beam": partial(search.beam, heuristic=zero, width=100),
    "wide band": partial(search.bandwidth, heuristic=zero, over=0, under=1000),
    "backtrack": partial(search.hill_climbing_backtrack, heuristic=zero),
    "ida-star": search.ida_star,
}
FORK = graph("S>A S>B A>C A>D B>E E>G")


def order(result):
    return "".join(step.state for step in result.trace)


@pytest.mark.parametrize("name", COMPLETE)
def test_a_complete_algorithm_finds_a_path_or_proves_that_there_is_none(name):
    for seed in SEEDS:
        problem = random_graph(seed, size=9)
        result = COMPLETE[name](problem)
        if true_costs(problem)[problem.start] == inf:
            assert (result.status, result.cost, result.path) == ("unsolvable", None, [])
        else:
            assert_is_solution(problem, result)


@pytest.mark.parametrize("name", COMPLETE)
def test_a_start_that_is_the_goal_takes_no_work(name):
    result = COMPLETE[name](graph("S>A", goal="S"))
    assert (result.cost, result.path, result.expanded, result.branching_factor) == (0, ["S"], 0, None)


def test_breadth_first_goes_by_levels_and_depth_first_by_branches():
    assert order(search.breadth_first(FORK, trace=True)) == "SABCDEG"
    assert order(search.depth_first(FORK, trace=True)) == "SACDBEG"


def test_depth_first_goes_on_to_a_state_that_waits_higher_up():
    assert search.depth_first(graph("S>A S>B A>B B>G")).path == list("SABG")


def test_breadth_first_counts_moves_and_uniform_cost_adds_costs():
    problem = graph("S>G:9 S>A A>G")
    fewest, cheapest = search.breadth_first(problem), search.uniform_cost(problem)
    assert (fewest.cost, fewest.optimal, cheapest.cost, cheapest.optimal) == (9, False, 2, True)


def test_random_order_follows_its_seed():
    orders = [order(search.random_order(FORK, seed=seed, trace=True)) for seed in (1, 1, 2, 3, 4)]
    assert orders[0] == orders[1]
    assert len(set(orders)) > 1


def test_the_trace_gives_f_g_and_h():
    result = search.weighted_sum(graph("S>A:2 A>G:3"), {"S": 4, "A": 1, "G": 0}.get, 1, 2, trace=True)
    assert result.trace == [("S", 8, 0, 4), ("A", 4, 2, 1), ("G", 5, 5, 0)]


def test_astar_reopens_a_state_when_a_cheaper_path_turns_up():
    problem, heuristic = graph("S>A S>B:3 A>B B>G:5"), {"S": 0, "A": 6, "B": 0, "G": 0}.get
    result = search.astar(problem, heuristic, trace=True)
    assert (order(result), result.cost, result.reopened) == ("SBABG", 7, 1)


def test_pathmax_keeps_f_from_falling():
    problem, heuristic = graph("S>A A>G:4"), {"S": 5, "A": 0, "G": 0}.get
    assert [step.f for step in search.astar(problem, heuristic, trace=True).trace] == [5, 1, 5]
    assert [step.f for step in search.astar(problem, heuristic, pathmax=True, trace=True).trace] == [5, 5, 5]


def test_the_dynamic_weight_falls_with_depth():
    heuristic = {"S": 3, "A": 2, "B": 1, "G": 0}.get
    result = search.dynamic_weighted(graph("S>A A>B B>G"), heuristic, epsilon=1, depth=2, trace=True)
    assert [step.f for step in result.trace] == [0 + 2 * 3, 1 + 1.5 * 2, 2 + 1, 3]


def test_a_narrow_beam_can_lose_the_only_path():
    heuristic = {"S": 2, "A": 1, "B": 2, "C": 1, "D": 2, "E": 1, "G": 0}.get
    assert search.beam(FORK, heuristic, width=1).status == "stuck"
    assert order(search.beam(FORK, heuristic, width=2, trace=True)) == "SABCEG"


def test_bandwidth_drops_a_node_only_beyond_the_band():
    problem = graph("S>A S>B:4 B>G")  # A leads nowhere, and f(B) - f(A) is 3
    assert search.bandwidth(problem, zero, over=1, under=2).cost == 5
    assert search.bandwidth(problem, zero, over=1, under=1.9).status == "stuck"


def test_bandwidth_drops_a_waiting_node_when_a_much_better_one_arrives():
    problem, heuristic = graph("S>A S>B A>C B>G"), {"S": 5, "A": 5, "B": 6, "C": 0, "G": 0}.get
    assert order(search.bandwidth(problem, heuristic, over=1, under=1, trace=True)) == "SAC"


def test_ida_star_raises_its_bound_to_the_least_f_beyond_it():
    assert order(search.ida_star(graph("S>A:2 S>B:5 A>G:2"), trace=True)) == "S" + "SA" + "SAG"


def test_a_state_with_an_infinite_estimate_is_not_expanded():
    assert order(search.astar(FORK, lambda state: inf if state == "A" else 0, trace=True)) == "SBEG"


def test_a_result_says_what_it_promises():
    assert search.astar(FORK).optimal
    assert search.weighted(FORK, zero, 0.75).promise == "at most 3 times the optimal cost"
    assert search.astar(FORK, Inadmissible(zero)).promise == "optimality is not promised"
    assert not search.greedy(FORK, zero).optimal
    assert not search.online_scaled(FORK, zero).optimal


def test_a_full_binary_tree_branches_by_two():
    tree = Defined(1, lambda n: [(2 * n, 1), (2 * n + 1, 1)] if n < 16 else [], lambda n: n == 31)
    assert search.breadth_first(tree).branching_factor == pytest.approx(2)


def test_a_very_long_path_needs_no_recursion():
    line = Defined(0, lambda n: [(n + 1, 1)], lambda n: n == 30_000)
    assert search.depth_first(line).branching_factor == pytest.approx(1)
    assert search.ida_star(line, lambda n: 30_000 - n).cost == 30_000
