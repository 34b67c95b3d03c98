"""Heuristic search for any problem. Knows nothing of transit.

Write a class with `start`, `is_goal(state)` and `moves(state)`, and hand it to any algorithm here.
"""

from transit.search.blind import breadth_first, depth_first, random_order, uniform_cost
from transit.search.checks import Counterexample, check_admissible, check_consistent, check_dominates
from transit.search.climbing import hill_climbing, hill_climbing_backtrack
from transit.search.deepening import ida_star
from transit.search.heuristics import (
    convex_combination,
    costs_from_start,
    costs_to_goal,
    maximum,
    perfect,
    relaxed,
)
from transit.search.informed import astar, best_first_by, dynamic_weighted, greedy, weighted, weighted_sum
from transit.search.learning import Accuracy, Learned, accuracy, least_squares, online_scaled, scaled_estimate
from transit.search.limits import Limits, Options
from transit.search.nodes import Node
from transit.search.online import lrta_star, online_dfs
from transit.search.problem import Defined, Graph, Heuristic, Inadmissible, Problem, SearchError, zero
from transit.search.pruning import bandwidth, beam
from transit.search.results import Expansion, Result

__all__ = [
    "Accuracy",
    "Counterexample",
    "Defined",
    "Expansion",
    "Graph",
    "Heuristic",
    "Inadmissible",
    "Learned",
    "Limits",
    "Node",
    "Options",
    "Problem",
    "Result",
    "SearchError",
    "accuracy",
    "astar",
    "bandwidth",
    "beam",
    "best_first_by",
    "breadth_first",
    "check_admissible",
    "check_consistent",
    "check_dominates",
    "convex_combination",
    "costs_from_start",
    "costs_to_goal",
    "depth_first",
    "dynamic_weighted",
    "greedy",
    "hill_climbing",
    "hill_climbing_backtrack",
    "ida_star",
    "least_squares",
    "lrta_star",
    "maximum",
    "online_dfs",
    "online_scaled",
    "perfect",
    "random_order",
    "relaxed",
    "scaled_estimate",
    "uniform_cost",
    "weighted",
    "weighted_sum",
    "zero",
]
