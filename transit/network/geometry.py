"""The lines that rides, walks and routes draw on a map, as encoded polylines of precision 5."""

import numpy as np

from transit.base.arrays import NONE, Bytes, Floats, Ints
from transit.compiled.decorators import allocating_kernel, inline
from transit.network.runs import DatedRun
from transit.network.tables import Network

UNITS_PER_DEGREE = 100_000
LONGEST_POINT = 12  # characters: a step of 360 degrees takes 27 bits, at 5 a character


def ride_polyline(network: Network, run: DatedRun, board: int, alight: int) -> str:
    """The path of `run` between two positions among its calls."""
    return encode_polyline(*ride_path(network, run, board, alight))


def line_polyline(
    from_lat: float | None, from_lon: float | None, to_lat: float | None, to_lon: float | None
) -> str:
    """A straight line, or nothing if an end has no position."""
    if from_lat is None or to_lat is None:
        return ""
    assert from_lon is not None and to_lon is not None
    return _encode_line(float(from_lat), float(from_lon), float(to_lat), float(to_lon)).tobytes().decode()


def in_units(degrees: Floats) -> Ints:
    return np.rint(degrees * UNITS_PER_DEGREE).astype(np.int32)


def encode_polyline(lat: Ints, lon: Ints) -> str:
    return _encode(lat, lon).tobytes().decode()


def ride_path(network: Network, run: DatedRun, board: int, alight: int) -> tuple[Ints, Ints]:
    """Latitudes and longitudes in 1e-5 degrees. A run with no trip's calls goes straight between stops."""
    if run.notes != NONE:
        return trip_path(network, run.notes + board, run.notes + alight)
    stops = run.stops[board : alight + 1]
    stops = stops[~np.isnan(network.stops.lat[stops])]
    lat, lon = np.rint(np.stack([network.stops.lat[stops], network.stops.lon[stops]]) * UNITS_PER_DEGREE)
    return lat.astype(np.int32), lon.astype(np.int32)


def trip_path(network: Network, first_note: int, last_note: int) -> tuple[Ints, Ints]:
    """The path between two of one trip's rows in `Network.call_notes`.

    It has two points or more, unless none of the trip's stops has a position.
    """
    point, points = network.call_notes.point, network.points
    first, last = point.item(first_note), point.item(last_note)
    rows = slice(first, last + 1) if first < last else [] if first == NONE else [first, first]
    return points.lat[rows], points.lon[rows]


@inline
def _write_step(step: int, characters: Bytes, length: int) -> int:
    bits = ~(step << 1) if step < 0 else step << 1
    while bits >= 0x20:
        characters[length] = (0x20 | (bits & 0x1F)) + 63
        bits >>= 5
        length += 1
    characters[length] = bits + 63
    return length + 1


@inline
def write_polyline(lat: Ints, lon: Ints, first: int, last: int, count: int, text: Bytes, length: int) -> int:
    """Add `count` points from `first` on to the `length` characters of `text`, and return the new length.

    The point `last` is repeated if there are too few up to it.
    """
    last_lat = last_lon = 0
    for row in range(first, first + count):
        point = min(row, last)
        length = _write_step(lat[point] - last_lat, text, length)
        length = _write_step(lon[point] - last_lon, text, length)
        last_lat, last_lon = lat[point], lon[point]
    return length


@allocating_kernel
def _encode(lat: Ints, lon: Ints) -> Bytes:
    characters = np.empty(len(lat) * LONGEST_POINT, np.uint8)
    return characters[: write_polyline(lat, lon, 0, len(lat) - 1, len(lat), characters, 0)]


@allocating_kernel
def _encode_line(from_lat: float, from_lon: float, to_lat: float, to_lon: float) -> Bytes:
    characters = np.empty(2 * LONGEST_POINT, np.uint8)
    lat, lon = round(from_lat * UNITS_PER_DEGREE), round(from_lon * UNITS_PER_DEGREE)
    length = _write_step(lat, characters, 0)
    length = _write_step(lon, characters, length)
    length = _write_step(round(to_lat * UNITS_PER_DEGREE) - lat, characters, length)
    length = _write_step(round(to_lon * UNITS_PER_DEGREE) - lon, characters, length)
    return characters[:length]
