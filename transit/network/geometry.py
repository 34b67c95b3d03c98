"""The lines that rides, walks and routes draw on a map, as encoded polylines of precision 5."""

from collections.abc import Iterable, Sequence
from math import isnan, nan
from typing import Any

import numpy as np

from transit.base.arrays import NONE, Bytes, Floats, Ints
from transit.compiled.decorators import inline, kernel, settled
from transit.network.runs import DatedRun
from transit.network.tables import Network

UNITS_PER_DEGREE = 100_000
LONGEST_POINT = 12  # characters: a step of 360 degrees takes 27 bits, at 5 a character
BETWEEN_LINES = ord(" ")  # which is in no polyline
_SAME_POINT = 2  # units by which rounding can set one point apart from itself


def ride_polyline(network: Network, run: DatedRun, board: int, alight: int) -> str:
    """The path of `run` between two positions among its calls."""
    return encode_polyline(*ride_path(network, run, board, alight))


def line_polylines(lines: Sequence[tuple[Any, ...]]) -> list[str]:
    """One or more straight lines, each a tuple that starts with the latitude and longitude of both ends."""
    text = np.empty(len(lines) * (2 * LONGEST_POINT + 1), np.uint8)
    return polylines_in(text, _encode_lines(np.array(lines, np.float64), text))


def polylines_in(text: Bytes, length: int) -> list[str]:
    """Those in the first `length` characters, where each is followed by BETWEEN_LINES."""
    return text[: length - 1].tobytes().decode().split(chr(BETWEEN_LINES))


def in_units(degrees: Floats) -> Ints:
    return np.rint(degrees * UNITS_PER_DEGREE).astype(np.int32)


def encode_polyline(lat: Ints, lon: Ints) -> str:
    lat, lon = np.ascontiguousarray(lat, np.int32), np.ascontiguousarray(lon, np.int32)
    return polyline_between((nan, nan), lat, lon, (nan, nan))


def polyline_between(start: tuple[float, float], lat: Ints, lon: Ints, end: tuple[float, float]) -> str:
    """A path, led on to each end that lies apart from it. The ends are in degrees, and may be NaN."""
    text = bytearray((len(lat) + 2) * LONGEST_POINT)
    return text[: _encode(*start, lat, lon, *end, text)].decode()


def finer_polyline(polylines: Iterable[str], points: range | None = None) -> tuple[str, int]:
    """The polylines as one with a digit more of precision, or some `points` of that, and their number."""
    coarse = " ".join(polylines).encode()
    first, end = (0, len(coarse)) if points is None else (points.start, points.stop)
    # A step takes at most a character more, but the first of each line may become a long one.
    fine = bytearray(2 * len(coarse) + 2 * LONGEST_POINT * (coarse.count(BETWEEN_LINES) + 1))
    length, count = _refine(coarse, first, end, fine)
    return fine[:length].decode(), count


def ride_path(network: Network, run: DatedRun, board: int, alight: int) -> tuple[Ints, Ints]:
    """Latitudes and longitudes in 1e-5 degrees. A run with no trip's calls goes straight between stops."""
    if run.notes != NONE:
        return trip_path(network, run.notes + board, run.notes + alight)
    stops = run.stops[board : alight + 1]
    stops = stops[~np.isnan(network.stops.lat[stops])]
    return in_units(network.stops.lat[stops]), in_units(network.stops.lon[stops])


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
def _read_step(characters: Bytes, at: int) -> tuple[int, int]:
    """The step that starts at this character, and where the next one starts."""
    bits = shift = 0
    while True:
        part = characters[at] - 63
        bits, shift, at = bits | (part & 0x1F) << shift, shift + 5, at + 1
        if part < 0x20:
            return ~(bits >> 1) if bits & 1 else bits >> 1, at


@inline
def write_point(north: int, east: int, text: Bytes, length: int) -> int:
    """Add a point, given as the step to it, to the `length` characters of `text`. Returns the new length."""
    return _write_step(east, text, _write_step(north, text, length))


@inline
def write_onward(lat: Ints, lon: Ints, first: int, last: int, text: Bytes, length: int) -> int:
    """Add the points after `first`, which has been written, up to `last`."""
    for point in range(first, last):
        length = write_point(lat[point + 1] - lat[point], lon[point + 1] - lon[point], text, length)
    return length


@inline
def write_line(
    from_lat: float, from_lon: float, to_lat: float, to_lon: float, text: Bytes, length: int
) -> int:
    """Add a whole polyline: a straight line, or nothing if the position of an end is NaN."""
    if isnan(from_lat + to_lat):
        return length
    north, east = round(from_lat * UNITS_PER_DEGREE), round(from_lon * UNITS_PER_DEGREE)
    onward = round(to_lat * UNITS_PER_DEGREE) - north, round(to_lon * UNITS_PER_DEGREE) - east
    return write_point(onward[0], onward[1], text, write_point(north, east, text, length))


@settled
@kernel
def _encode_lines(lines: Floats, text: Bytes) -> int:
    length = 0
    for row in range(len(lines)):
        length = write_line(lines[row, 0], lines[row, 1], lines[row, 2], lines[row, 3], text, length)
        text[length] = BETWEEN_LINES
        length += 1
    return length


@settled
@kernel
def _encode(
    from_lat: float, from_lon: float, lat: Ints, lon: Ints, to_lat: float, to_lon: float, text: Any
) -> int:
    length = north = east = 0
    if not len(lat):
        return 0
    if not isnan(from_lat):
        start_north, start_east = round(from_lat * UNITS_PER_DEGREE), round(from_lon * UNITS_PER_DEGREE)
        if abs(start_north - lat[0]) + abs(start_east - lon[0]) > _SAME_POINT:
            north, east = start_north, start_east
            length = write_point(north, east, text, length)
    length = write_point(lat[0] - north, lon[0] - east, text, length)
    length = write_onward(lat, lon, 0, len(lat) - 1, text, length)
    if not isnan(to_lat):
        north = round(to_lat * UNITS_PER_DEGREE) - lat[len(lat) - 1]
        east = round(to_lon * UNITS_PER_DEGREE) - lon[len(lat) - 1]
        if abs(north) + abs(east) > _SAME_POINT:
            length = write_point(north, east, text, length)
    return length


@settled
@kernel
def _refine(coarse: Any, first: int, end: int, fine: Any) -> tuple[int, int]:
    at = point = length = count = lat = lon = written_lat = written_lon = 0
    while at < len(coarse) and point < end:
        if coarse[at] == BETWEEN_LINES:
            at, lat, lon = at + 1, 0, 0
            continue
        north, at = _read_step(coarse, at)
        east, at = _read_step(coarse, at)
        lat, lon = lat + 10 * north, lon + 10 * east
        if point >= first:
            length = write_point(lat - written_lat, lon - written_lon, fine, length)
            written_lat, written_lon, count = lat, lon, count + 1
        point += 1
    return length, count
