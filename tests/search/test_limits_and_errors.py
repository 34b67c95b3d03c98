import subprocess
import sys
from functools import partial
from math import inf, nan
from pathlib import Path
from types import SimpleNamespace

import pytest

import transit
from tests.search.test_algorithms import COMPLETE
from transit import search
from transit.search import Defined, Graph, SearchError, zero

EVERY = COMPLETE | {
    "hill-climbing": partial(search.hill_climbing, heuristic=zero, sideways=10**9),
    "online-dfs": search.online_dfs,
    "lrta": search.lrta_star,
}
ENDLESS = Defined(0, lambda n: [(n + 1, 1)], lambda n: False)


def python(code, *flags):
    return subprocess.run(
        [sys.executable, *flags, "-c", code], capture_output=True, text=True, check=True
    ).stdout.strip()


@pytest.mark.parametrize("name", EVERY)
def test_every_algorithm_keeps_to_its_limits(name):
    result = EVERY[name](ENDLESS, max_nodes=50)
    assert (result.status, result.reason, result.expanded, result.cost) == ("limit", "node limit", 50, None)
    assert EVERY[name](ENDLESS, max_seconds=0.01).reason == "time limit"


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize(("cost", "fault"), [(-1, "negative"), (nan, "not a finite"), (inf, "not a finite")])
def test_a_bad_step_cost_is_named(name, cost, fault):
    with pytest.raises(SearchError, match=f"from 'S' to 'G' is {fault}"):
        EVERY[name](Graph({"S": {"G": cost}}, "S", "G"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: search.astar(ENDLESS, lambda n: nan), "heuristic must give 0 or more"),
        (lambda: search.astar(Defined([], list, bool)), "hashable"),
        (lambda: search.weighted(ENDLESS, zero, 2), "weight must be between 0 and 1"),
        (lambda: search.weighted_sum(ENDLESS, zero, 0, 0), "both be 0"),
        (lambda: search.beam(ENDLESS, zero, 0), "width must be 1 or more"),
        (lambda: search.astar(ENDLESS, max_seconds=nan), "max_seconds"),
    ],
)
def test_a_bad_setting_is_named(call, message):
    with pytest.raises(SearchError, match=message):
        call()


ENDLESS_TREE = """
from transit.search import Defined, astar
tree = Defined(1, lambda n: [(2 * n, 1), (2 * n + 1, 1)], lambda n: False)
"""


def test_a_search_stops_at_its_memory_limit():
    assert python(f"{ENDLESS_TREE}print(astar(tree, max_memory=2**24).reason)") == "memory limit"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce RLIMIT_AS")
def test_a_search_survives_running_out_of_memory():
    cap = """
import psutil, resource
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**25, -1))
"""
    assert python(f"{ENDLESS_TREE}{cap}print(astar(tree).status)") == "limit"


def test_the_library_loads_nothing_heavy():
    # Without `site`, no installed package can load itself at start and so hide an import of it.
    paths = [str(Path(transit.__file__).parents[1]), *sys.path]
    loaded = python(
        f"import sys; sys.path[:] = {paths}; import transit.search; print(*sys.modules)", "-S"
    ).split()
    packages = {
        name.partition(".")[0] for name in loaded if not name.startswith("_")
    } - sys.stdlib_module_names
    assert packages == {"transit", "psutil"}
    assert all(name.startswith("transit.search") for name in loaded if name.startswith("transit."))


PROMISING = [
    search.astar,
    search.ida_star,
    partial(search.astar, pathmax=True),
    partial(search.weighted, weight=0.6),
    partial(search.dynamic_weighted, epsilon=0.5),
]
TWO_STEPS = search.Graph({"a": {"b": 1}, "b": {"c": 1}}, "a", "c")


@pytest.mark.parametrize("algorithm", PROMISING)
@pytest.mark.parametrize("too_high", "abc")
def test_nothing_is_promised_when_the_path_found_refutes_the_heuristic(algorithm, too_high):
    exact = {"a": 2, "b": 1, "c": 0}
    assert "not promised" not in algorithm(TWO_STEPS, exact.get).promise
    result = algorithm(TWO_STEPS, (exact | {too_high: exact[too_high] + 0.5}).get)
    assert (result.cost, result.optimal, "overestimates" in result.promise) == (2, False, True)


def test_a_dead_end_by_an_inadmissible_heuristic_proves_nothing():
    assert search.astar(TWO_STEPS, search.Inadmissible({"a": 1, "b": float("inf")}.get)).status == "stuck"


@pytest.mark.parametrize(
    "algorithm", [*PROMISING, search.hill_climbing, search.lrta_star, search.check_admissible]
)
@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("start", ...),
        ("is_goal", ...),
        ("is_goal", True),
        ("is_goal", lambda: True),
        ("moves", ...),
        ("moves", {0: [(1, 1)]}),
        ("moves", lambda state, more: []),
        ("moves", lambda state: None),
        ("moves", lambda state: [1]),
        ("moves", lambda state: {1: 1}),
        ("moves", lambda state: [("up", 1, 1)]),
        ("moves", lambda state: [(1, "far")]),
        ("moves", lambda state: [([1], 1)]),
        ("heuristic", 0),
        ("heuristic", lambda state, goal: 0),
        ("heuristic", lambda state: None),
    ],
)
def test_a_missing_or_misshapen_member_is_named(algorithm, name, member):
    sound = {"start": 0, "is_goal": bool, "moves": lambda state: [(1, 1)], "heuristic": lambda state: 0}
    problem = SimpleNamespace(**{key: own for key, own in (sound | {name: member}).items() if own is not ...})
    with pytest.raises(search.SearchError, match=name):
        algorithm(problem, problem.heuristic)


def test_an_error_in_the_user_s_own_code_is_left_as_it_is():
    with pytest.raises(TypeError, match="has no len"):
        search.astar(search.Defined(0, lambda state: len(state), bool))
