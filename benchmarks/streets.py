"""Street maps: walks beside Valhalla's, an import beside cafein's, and how a generated map's import grows.

    python -m benchmarks.streets lengths|walk|import|growth [--millions SMALL LARGE]

`walk` needs pyvalhalla, and `import` needs cafein. Times are CPU time.
"""

import argparse
import csv
import os
from math import inf, isqrt
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.costs import Cost, Figures, apart, cost_of, cpu_ms, print_growth, print_markdown
from tests.needs import SHARED
from tests.timetables import timetable, write_feed

STREETS = SHARED / "streets"
WALKED_MAPS = ("helsinki", "heidelberg")
NODES_PER_BLOCK = 2  # along each street of the generated map, so that a third of the nodes are junctions
NODES_PER_WAY = 9
NODE_SPACING = 3000  # in 1e-7 degrees


def reference_walks() -> dict[str, list[tuple[list[float], int]]]:
    """By map: the four coordinates of each walk's ends, and Valhalla's metres."""
    walks: dict[str, list[tuple[list[float], int]]] = {}
    with (STREETS / "walks.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            ends = [float(degrees) for degrees in f"{row['from']},{row['to']}".split(",")]
            walks.setdefault(row["map"], []).append((ends, int(row["metres"])))
    return walks


def compare_lengths() -> None:
    from transit.streets.map.profiles import WALK
    from transit.streets.osm.reading import read_street_map

    rows, worst = [], []
    for name, walks in reference_walks().items():
        streets = read_street_map(STREETS / f"{name}.osm.pbf")
        ours = np.array([streets.distance(*ends, WALK, inf) for ends, _ in walks])
        error = np.nan_to_num(abs(ours / [metres for _, metres in walks] - 1), nan=inf, posinf=inf)
        rows.append((name, str(len(walks)), f"{np.mean(error <= 0.1):.1%}"))
        worst += [
            (off, name, str(ends), f"{own:.0f}", str(metres))
            for off, own, (ends, metres) in zip(error, ours, walks, strict=True)
        ]
    print_markdown("Walks beside Valhalla's", ("Map", "Walks", "Within 10%"), rows)
    print_markdown(
        "The worst", ("Map", "Ends", "Ours", "Valhalla"), [row[1:] for row in sorted(worst)[:-11:-1]]
    )


def time_walks() -> None:
    from benchmarks.valhalla_distances import build
    from transit.answers.walks import build_steps
    from transit.network.geometry import encode_polyline
    from transit.streets.map.linked_points import LinkedPoints
    from transit.streets.map.profiles import WALK
    from transit.streets.osm.reading import read_street_map

    def ours(ends):
        path = streets.way(ends[:2], ends[2:], WALK, inf).path
        return path and (encode_polyline(path.lat, path.lon), build_steps(streets, path.steps))

    def theirs(ends):
        locations = [{"lat": lat, "lon": lon} for lat, lon in (ends[:2], ends[2:])]
        options = {"pedestrian": {"shortest": True, "use_ferry": 0}}
        return valhalla.route({"locations": locations, "costing": "pedestrian", "costing_options": options})

    rows = []
    for name in WALKED_MAPS:
        file, walks = STREETS / f"{name}.osm.pbf", [ends for ends, _ in reference_walks()[name]]
        with TemporaryDirectory() as folder:
            streets, valhalla = read_street_map(file), build(str(file), folder)
            links = LinkedPoints(
                streets, *np.array(walks)[:, 2:].T, np.arange(len(walks), dtype=np.int32), WALK
            )
            works = ours, theirs, lambda ends: links.near(*ends[:2], 1000)  # noqa: B023
            times = [[cpu_ms(work, ends) for work in works] for ends in walks]
        own, peer, access = map(median, zip(*times, strict=True))
        rows.append((name, f"{own:.3f}", f"{peer:.2f}", f"{peer / own:.0f}", f"{access:.3f}"))
    headers = "Map", "Transit", "Valhalla", "Ratio", "All stops within 1 km"
    print_markdown("Median ms of a walk with its steps", headers, rows)


def import_cost(sources: list[Path]) -> Cost:
    """The clock starts once the libraries and kernels are loaded. No map is in the disk cache."""
    from transit.importing import WritableStore
    from transit.store import maps

    with TemporaryDirectory() as folder:
        maps.cache_folder = lambda: Path(folder)
        small = [_small_feed(Path(folder)), write_grid(Path(folder) / "small.pbf", 100)]
        WritableStore(f"sqlite:///{folder}/small.db").import_sources(small)
        return cost_of(lambda: WritableStore(f"sqlite:///{folder}/transit.db").import_sources(sources))


def cafein_cost(feed: Path, street_map: Path) -> Cost:
    from cafein import TransportNetwork

    return cost_of(lambda: TransportNetwork.from_gtfs([str(feed)], osm_pbf=str(street_map)))


def time_imports() -> None:
    sources = [STREETS / "helsinki-hsl.zip", STREETS / "helsinki.osm.pbf"]
    ours, theirs = apart(import_cost, sources), apart(cafein_cost, *sources)
    print_growth("Importing Helsinki", ("Transit", "cafein"), ours._asdict(), theirs._asdict())


def write_grid(file: Path, nodes: int) -> Path:
    """A square grid of named streets with about so many nodes."""
    import osmium

    blocks = isqrt(nodes // (2 * NODES_PER_BLOCK - 1))
    side, text = blocks * NODES_PER_BLOCK + 1, file.with_suffix(".opl")
    with text.open("w") as lines:
        for row in range(side):
            lines.writelines(
                f"n{row * side + column + 1} x{8 + column * NODE_SPACING / 1e7:.7f} "
                f"y{50 + row * NODE_SPACING / 1e7:.7f}\n"
                for column in range(0, side, NODES_PER_BLOCK if row % NODES_PER_BLOCK else 1)
            )
        way = 0
        for across, along in ((side, 1), (1, side)):
            for street in range(0, side, NODES_PER_BLOCK):
                for start in range(0, side - 1, NODES_PER_WAY - 1):
                    way += 1
                    steps = range(start, min(start + NODES_PER_WAY, side))
                    refs = ",".join(f"n{street * across + step * along + 1}" for step in steps)
                    lines.write(f"w{way} Thighway=residential,name=Street_{along}_{street} N{refs}\n")
    with osmium.SimpleWriter(str(file)) as writer:
        osmium.apply(str(text), writer)
    text.unlink()
    return file


def _small_feed(folder: Path) -> Path:
    stops = {"Mill": (50.0, 8.0), "Quay": (50.001, 8.001)}
    return write_feed(timetable("red Mill 08:00 Quay 08:10", stops=stops), folder / "feed")


def grid_figures(millions: float) -> Figures:
    """With no feed, so that the whole map is kept."""
    with TemporaryDirectory() as folder:
        file = apart(write_grid, Path(folder) / "grid.osm.pbf", int(millions * 1e6))
        return apart(import_cost, [file])._asdict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=("lengths", "walk", "import", "growth"))
    parser.add_argument("--millions", type=float, nargs=2, default=(2, 20), help="the generated maps' nodes")
    arguments = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments.part == "growth":
        small, large = arguments.millions
        names = f"{small:g}M nodes", f"{large:g}M nodes"
        print_growth("Importing a generated map", names, grid_figures(small), grid_figures(large))
    else:
        {"lengths": compare_lengths, "walk": time_walks, "import": time_imports}[arguments.part]()


if __name__ == "__main__":
    main()
