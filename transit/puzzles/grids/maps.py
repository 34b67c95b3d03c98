"""Reading `.map` and `.scen` files."""

import re
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from transit.puzzles.files import read_text
from transit.puzzles.puzzle import PuzzleError

Point: TypeAlias = tuple[int, int]  # x and y, from 0 at the top left

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))  # the diagonals last
_GROUND, _WATER, _BLOCKED = ".GS", "W", "@OT"


class GridMap:
    def __init__(self, rows: list[str]) -> None:
        self.rows, self.width, self.height = rows, len(rows[0]), len(rows)
        kinds = np.zeros(128, np.uint8)
        kinds[list(_GROUND.encode())], kinds[ord(_WATER)] = 1, 2
        terrain = kinds[np.frombuffer("".join(rows).encode(), np.uint8)].reshape(self.height, self.width)
        framed = np.pad(terrain, 1)
        exits = np.zeros_like(terrain)
        for side, (x, y) in enumerate(STEPS):
            possible = terrain > 0
            # A step keeps to ground or to water, and a diagonal cuts no corner of anything else.
            for right, down in {(x, y), (x, 0), (0, y)}:
                possible &= terrain == framed[1 + down :, 1 + right :][: self.height, : self.width]
            exits |= possible.astype(np.uint8) << side
        self.exits = exits.ravel()  # y * width + x -> one bit for each of STEPS that can be taken
        self.open_cells = int(np.count_nonzero(terrain))

    def check(self, point: Point, what: str) -> None:
        x, y = point
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise PuzzleError(
                f"The {what} {x},{y} is off the map, which is 0,0 to {self.width - 1},{self.height - 1}"
            )
        if self.rows[y][x] in _BLOCKED:
            raise PuzzleError(f"The {what} {x},{y} is on blocked terrain ({self.rows[y][x]})")


def _lines(path: Path) -> list[tuple[int, str]]:
    return [
        (number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()
    ]


def read_map(path: Path) -> GridMap:
    lines = iter(_lines(path))
    header: dict[str, str] = {}
    for _, line in lines:
        name, _, value = " ".join(line.lower().split()).partition(" ")
        if (name, value) == ("map", ""):
            break
        header[name] = value
    else:
        raise PuzzleError(f"{path} must begin with the lines 'type octile', 'height N', 'width N' and 'map'")
    if header.get("type", "octile") != "octile":
        raise PuzzleError(f"{path} is of type {header['type']!r}; only 'octile' maps are read")
    for name in ("width", "height"):
        if not re.fullmatch("0*[1-9][0-9]{0,8}", header.get(name, "")):
            raise PuzzleError(f"{path} needs a line '{name} N' above 'map', with N a whole number above 0")
    width, height, rows = int(header["width"]), int(header["height"]), []
    for number, line in lines:
        if odd := re.search(f"[^{_GROUND}{_WATER}{_BLOCKED}]", line, re.IGNORECASE | re.ASCII):
            terrains = " ".join(_GROUND + _WATER + _BLOCKED)
            raise PuzzleError(f"{path}, line {number}: {odd[0]!r} is no terrain. Use one of {terrains}")
        if len(line) != width:
            raise PuzzleError(
                f"{path}, line {number}: the row has {len(line)} cells, but the width is {width}"
            )
        rows.append(line.upper())
    if len(rows) != height:
        raise PuzzleError(f"{path} has {len(rows)} rows, but its height is {height}")
    return GridMap(rows)


def read_point(text: str, what: str) -> Point:
    if found := re.fullmatch(r"[\s(\[]*(-?[0-9]{1,9})[\s,;]+(-?[0-9]{1,9})[\s)\]]*", text):
        return int(found[1]), int(found[2])
    raise PuzzleError(f"The {what} must be X,Y in whole numbers, not {text!r}")


class Scenario(NamedTuple):
    line: int
    map_name: str
    size: Point
    start: Point
    goal: Point
    optimal: float


_SCENARIO = re.compile(r"[0-9]+\s+(\S.*?)" + r"\s([0-9]{1,9})" * 6 + r"\s([0-9]+(?:[.,][0-9]+)?)")


def read_scenarios(path: Path) -> list[Scenario]:
    scenarios = []
    for number, line in _lines(path):
        if found := _SCENARIO.fullmatch(" ".join(line.split())):
            width, height, x, y, goal_x, goal_y = map(int, found.groups()[1:7])
            optimal = float(found[8].replace(",", "."))
            scenarios.append(Scenario(number, found[1], (width, height), (x, y), (goal_x, goal_y), optimal))
        elif line[0].isdigit() or (
            scenarios and not line.startswith("#")
        ):  # above the first: the version, a title
            raise PuzzleError(
                f"{path}, line {number}: expected bucket, map, width, height, "
                "start x and y, goal x and y, and length"
            )
    if not scenarios:
        raise PuzzleError(f"{path} has no scenarios")
    return scenarios
