from math import inf

import pytest

from tests.search.graphs import SEEDS, assert_is_solution, graph, random_graph, true_costs
from transit import search

FOOTHILL = graph("S-A S-B B-C C-G"), {"S": 3, "A": 1, "B": 4, "C": 2, "G": 0}.get
PLATEAU = graph("S-A A-B B-C C-G"), {"S": 3, "A": 2, "B": 2, "C": 2, "G": 0}.get


def test_hill_climbing_sticks_on_a_foothill():
    result = search.hill_climbing(*FOOTHILL, sideways=5)
    assert (result.status, result.reason, result.path, result.cost) == ("stuck", "foothill", ["S", "A"], None)


def test_enough_sideways_moves_cross_a_plateau():
    assert search.hill_climbing(*PLATEAU).reason == "plateau"
    assert search.hill_climbing(*PLATEAU, sideways=1).reason == "plateau"
    assert search.hill_climbing(*PLATEAU, sideways=2).path == list("SABCG")


def test_sideways_moves_do_not_circle():
    assert search.hill_climbing(graph("S-A A-B B-S"), lambda state: 1, sideways=10**9).expanded == 3


def test_restarts_and_backtracking_leave_a_foothill():
    assert_is_solution(FOOTHILL[0], search.hill_climbing(*FOOTHILL, restarts=20))
    result = search.hill_climbing_backtrack(*FOOTHILL, trace=True)
    assert [step.state for step in result.trace] == list("SABCG")


def test_an_online_agent_walks_back_from_a_dead_end():
    result = search.online_dfs(search.Graph({"S": {"A": 1, "G": 1}, "A": {"S": 1}}, "S", "G"))
    assert (result.path, result.cost, result.competitive_ratio) == (list("SASG"), 3, 3)


@pytest.mark.parametrize("agent", [search.online_dfs, search.lrta_star])
def test_agents_end_on_any_reversible_space(agent):
    for seed in SEEDS:
        problem = random_graph(seed, reversible=True, size=12)
        result, optimum = agent(problem), true_costs(problem)[problem.start]
        if optimum == inf:
            assert result.status == "unsolvable"
        else:
            assert_is_solution(problem, result)
            assert optimum == 0 or result.competitive_ratio == result.cost / optimum >= 1


def test_with_no_goal_the_depth_first_agent_sees_everything_in_two_steps_an_action():
    for seed in SEEDS:
        problem = search.Graph(random_graph(seed, reversible=True).edges, 0, "nowhere")
        result, reachable = search.online_dfs(problem), search.costs_from_start(problem)
        assert (result.status, set(result.path), result.path[-1]) == ("unsolvable", set(reachable), 0)
        assert len(result.path) - 1 <= 2 * sum(len(problem.edges[state]) for state in reachable)


@pytest.mark.parametrize("agent", [search.online_dfs, search.lrta_star])
def test_a_one_way_trap_leaves_an_agent_stuck(agent):
    assert agent(graph("S>A S>G A-B")).status == "stuck"


def test_lrta_cannot_see_where_an_untried_action_leads():
    assert search.lrta_star(graph("S-A S-G"), {"S": 1, "A": 2, "G": 0}.get).path == list("SASG")


def test_lrta_learns_its_way_out_of_a_hollow():
    problem, heuristic = FOOTHILL
    assert_is_solution(problem, search.lrta_star(problem, heuristic))


def test_lrta_learns_from_a_step_as_soon_as_it_has_taken_it():
    dead_end_first = search.Graph({"a": {"b": 1, "c": 2}, "b": {"a": 1}, "c": {"a": 2, "d": 2}}, "a", "d")
    walk = search.lrta_star(dead_end_first, {"a": 2, "b": 1, "c": 2, "d": 0}.get)
    assert "".join(walk.path) == "abacabacd"
