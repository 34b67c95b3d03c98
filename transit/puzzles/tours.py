"""The shortest round trip that calls at every city once."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from transit.puzzles.cities import Cities, find_name
from transit.puzzles.drawing import abridged
from transit.puzzles.puzzle import HeuristicMakers, Puzzle, PuzzleError
from transit.search import Result

MAX_CITIES = 200


class Progress(NamedTuple):
    city: int
    unvisited: int  # a bit for each city


class Tour(Puzzle[Progress]):
    def __init__(self, cities: Cities, home: str | None = None) -> None:
        self.cities, self.names = cities, list(cities.points)
        if len(self.names) > MAX_CITIES:
            raise PuzzleError(f"A tour may have up to {MAX_CITIES} cities, not {len(self.names):,}")
        self.home = 0 if home is None else self.names.index(find_name(home, self.names))
        self.start = Progress(self.home, (1 << len(self.names)) - 1 - (1 << self.home))
        self.distances = [[cities.distance(one, other) for other in self.names] for one in self.names]
        self._tree_length = lru_cache(maxsize=2**18)(self._spanning_tree_length)

    def is_goal(self, state: Progress) -> bool:
        return state == (self.home, 0)

    def moves(self, state: Progress) -> Iterable[tuple[Progress, float]]:
        return [
            (Progress(city, state.unvisited & ~(1 << city)), self.distances[state.city][city])
            for city in self._members(state.unvisited) or [self.home]
        ]

    def heuristics(self) -> HeuristicMakers[Progress]:
        return {
            "spanning-tree": lambda: self.spanning_tree,
            "way-home": lambda: lambda state: self.distances[state.city][self.home],
        }

    def spanning_tree(self, state: Progress) -> float:
        """The rest of a tour enters the unvisited cities, joins them all, and leaves them for home."""
        cities = self._members(state.unvisited)
        if not cities:
            return self.distances[state.city][self.home]
        way_in, way_out = (
            min(self.distances[end][city] for city in cities) for end in (state.city, self.home)
        )
        return way_in + self._tree_length(state.unvisited) + way_out

    def _spanning_tree_length(self, cities: int) -> float:
        first, *others = self._members(cities)
        gaps, length = {city: self.distances[first][city] for city in others}, 0.0
        while gaps:
            joined = min(gaps, key=gaps.__getitem__)
            length += gaps.pop(joined)
            gaps = {city: min(gap, self.distances[joined][city]) for city, gap in gaps.items()}
        return length

    def _members(self, cities: int) -> list[int]:
        return [city for city in range(len(self.names)) if cities >> city & 1]

    def label(self, state: Progress) -> str:
        return self.names[state.city]

    def draw(self, result: Result[Progress]) -> str:
        route = [self.label(state) for state in result.path]
        return f"{self.cities.draw(route)}\n\n{abridged(route)}".rstrip()
