"""Graphs to search, and their true costs by a method that shares nothing with the library."""

from itertools import pairwise
from math import inf
from random import Random

from transit.search import Graph

SEEDS = range(150)


def graph(text, start="S", goal="G"):
    """From steps such as `S>A:2`; `S-A:2` goes both ways, and the cost defaults to 1."""
    edges = {}
    for step in text.split():
        (origin, way, target), _, cost = step.partition(":")
        edges.setdefault(origin, {})[target] = int(cost or 1)
        if way == "-":
            edges.setdefault(target, {})[origin] = int(cost or 1)
    return Graph(edges, start, goal)


def random_graph(seed, reversible=False, size=25, cheapest=0):
    random = Random(seed)
    edges = {state: {} for state in range(size)}
    for _ in range(random.randint(size, 4 * size) // (1 + reversible)):
        origin, target = random.randrange(size), random.randrange(size)
        edges[origin][target] = random.randint(cheapest, 20)
        if reversible:
            edges[target][origin] = random.randint(cheapest, 20)
    return Graph(edges, 0, size - 1)


def true_costs(problem):
    costs = dict.fromkeys(problem.edges, inf) | {problem.goal: 0}
    for _ in problem.edges:
        for origin, targets in problem.edges.items():
            costs[origin] = min([costs[origin], *(step + costs[to] for to, step in targets.items())])
    return costs


def solvable_graphs(**settings):
    """Each with its true costs (made finite at dead ends) and a source of chance."""
    for seed in SEEDS:
        problem = random_graph(seed, **settings)
        if (costs := true_costs(problem))[problem.start] < inf:
            yield problem, {state: min(cost, 1000) for state, cost in costs.items()}, Random(seed)


def underestimates(costs, random):
    """Admissible, and hardly ever consistent."""
    return {state: random.randint(0, cost) for state, cost in costs.items()}.get


def assert_is_solution(problem, result):
    assert result.status == "solved"
    assert result.path[0] == problem.start
    assert problem.is_goal(result.path[-1])
    walked = sum(dict(problem.moves(origin))[target] for origin, target in pairwise(result.path))
    assert abs(walked - result.cost) < 1e-6
