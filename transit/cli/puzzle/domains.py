"""Each puzzle's own arguments. The docstrings are the commands' help."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transit.puzzles import cryptograms
from transit.puzzles.cities import read_cities
from transit.puzzles.files import example, read_text
from transit.puzzles.puzzle import Puzzle
from transit.puzzles.roads import Roads, read_roads
from transit.puzzles.squares import Knight, MouseKing, Ridge
from transit.puzzles.tiles.puzzle import Tiles
from transit.puzzles.tours import Tour

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from transit.puzzles.grids.maps import Scenario
    from transit.puzzles.grids.puzzle import Grid

_BOARD = 'Numbers row by row, 0 the blank: "2 8 3 1 6 4 0 7 5". Put / between the rows of an oblong board.'
_Encoding = Annotated[
    str | None, typer.Option(help="The encoding of your files, such as cp1250.", show_default="detected")
]


def _file(name: str, description: str) -> Any:
    return typer.Argument(metavar=f"[{name}]", help=description, show_default="an example")


class _Bars:
    """Progress on standard error, shown only once there is any."""

    def __init__(self) -> None:
        self._shown: tuple[Progress, TaskID] | None = None

    def __call__(self, what: str, done: int, total: int) -> None:
        if self._shown is None:
            from rich.console import Console
            from rich.progress import Progress

            progress = Progress(console=Console(stderr=True), redirect_stdout=False)
            progress.start()
            self._shown = progress, progress.add_task(what, total=total)
        progress, task = self._shown
        progress.update(task, completed=done)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._shown is not None:
            self._shown[0].stop()
            self._shown = None


_bars = _Bars()


@contextmanager
def progress_bars() -> Iterator[None]:
    try:
        yield
    finally:
        _bars.close()  # gives the cursor back after Ctrl-C


def tiles(
    board: Annotated[list[str], typer.Argument(metavar="BOARD", help=_BOARD)],
    goal: Annotated[str | None, typer.Option(metavar="BOARD", show_default="1 2 … 0")] = None,
) -> Tiles:
    """Sliding tiles of any size.

    Heuristics: pattern-database, linear-conflict, manhattan, misplaced, learned, zero.
    """
    return Tiles.read(" ".join(board), goal, _bars)


def tiles_to_learn(
    goal: Annotated[str, typer.Option(metavar="BOARD", help=_BOARD)] = "1 2 3 4 5 6 7 8 0",
) -> Tiles:
    return Tiles.read(goal, goal, _bars)


def mouse_king() -> MouseKing:
    """A mouse with a king's moves, a wall, and cheese behind it.

    Heuristics: chebyshev, perfect, manhattan (overestimates), zero.
    """
    return MouseKing()


def knight(
    start: Annotated[str, typer.Argument(metavar="FROM", help="A square, such as a1.")],
    goal: Annotated[str, typer.Argument(metavar="TO")],
    size: Annotated[int, typer.Option(help="Squares along each side.")] = 8,
) -> Knight:
    """A knight's fewest moves between two squares.

    Heuristics: jumps, manhattan-third, manhattan-half (overestimates), perfect, zero.
    """
    return Knight(start, goal, size)


def ridge(
    diagonal: Annotated[bool, typer.Option("--diagonal", help="Allow diagonal steps.")] = False,
) -> Ridge:
    """A ridge that hill climbing cannot follow without diagonal steps.

    Heuristics: height (overestimates), zero.
    """
    return Ridge(diagonal)


def _ends(
    own_file: Path | None, start: str | None, goal: str | None, defaults: tuple[str, str]
) -> tuple[str, str]:
    if own_file and (start is None or goal is None):
        raise typer.BadParameter("give both --from and --to with your own file")
    return defaults[0] if start is None else start, defaults[1] if goal is None else goal


def grid(
    map_file: Annotated[Path | None, _file("MAP", "A .map file.")] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="X,Y", help="0,0 is the top left.")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="X,Y")] = None,
) -> "Grid":
    """The shortest path across a grid.

    Heuristics: octile, euclidean, chebyshev, manhattan (overestimates), zero.
    """
    from transit.puzzles.grids.maps import read_map, read_point
    from transit.puzzles.grids.puzzle import Grid  # loads numba

    start, goal = _ends(map_file, start, goal, ("1,10", "30,10"))
    return Grid(
        read_map(map_file or example("courtyard.map")), read_point(start, "start"), read_point(goal, "goal")
    )


def scenarios(
    file: Annotated[Path, typer.Argument(metavar="SCEN", help="A .scen file.")],
    map_file: Annotated[
        Path | None, typer.Option("--map", show_default="the one it names, beside it")
    ] = None,
) -> "list[tuple[Scenario, Grid]]":
    """Solve every scenario of a .scen file, and compare with the lengths that it gives."""
    from transit.puzzles.grids.puzzle import scenario_puzzles  # loads numba

    return scenario_puzzles(file, map_file)


def roads(
    file: Annotated[Path | None, _file("ROADS", "CSV with from, to, length and perhaps one_way.")] = None,
    cities: Annotated[Path | None, typer.Option(help="CSV with name, and x and y or lat and lon.")] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="CITY")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="CITY")] = None,
    encoding: _Encoding = None,
) -> Roads:
    """The shortest way between two cities on a road map.

    Heuristics: straight-line (with your own roads, it needs --cities), perfect, zero.
    """
    start, goal = _ends(file, start, goal, ("Ashford", "Kingsport"))
    places = (
        read_cities(cities or example("cities.csv"), encoding if cities else None)
        if cities or not file
        else None
    )
    return Roads(
        read_roads(file or example("roads.csv"), places, encoding if file else None), places, start, goal
    )


def tour(
    file: Annotated[Path | None, _file("CITIES", "CSV with name, and x and y or lat and lon.")] = None,
    home: Annotated[str | None, typer.Option("--from", metavar="CITY", show_default="the first")] = None,
    encoding: _Encoding = None,
) -> Tour:
    """The shortest round trip through every city, in straight lines.

    Heuristics: spanning-tree, way-home, zero.
    """
    return Tour(read_cities(file or example("cities.csv"), encoding if file else None), home)


def cryptogram(
    source: Annotated[str | None, _file("FILE_OR_TEXT", "A text file, or the words themselves.")] = None,
    words: Annotated[Path | None, typer.Option(help="A word list.", show_default="common English")] = None,
    frequencies: Annotated[
        Path | None, typer.Option(help="CSV with letter and frequency.", show_default="English")
    ] = None,
    encoding: _Encoding = None,
) -> cryptograms.Cryptogram:
    """Read a text in which each letter stands for another.

    Heuristics: letter-frequency, zero.
    """
    if source is None:
        text = read_text(example("cryptogram.txt"))
    elif os.path.exists(source) or len(source.split()) == 1 or re.search(r"\w\.\w+$", source):  # noqa: PTH110
        text = read_text(Path(source), encoding)  # Path.exists would fail on a text too long for a name.
    else:
        text = source
    return cryptograms.Cryptogram(
        text,
        cryptograms.read_words(words or example("words.txt"), encoding if words else None),
        cryptograms.read_frequencies(
            frequencies or example("letters.csv"), encoding if frequencies else None
        ),
    )


DOMAINS: dict[str, Callable[..., Puzzle[Any]]] = {
    "tiles": tiles,
    "mouse-king": mouse_king,
    "knight": knight,
    "ridge": ridge,
    "grid": grid,
    "roads": roads,
    "tour": tour,
    "cryptogram": cryptogram,
}
