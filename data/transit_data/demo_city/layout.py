"""Turns the map into stops and the lines into curves."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from transit_data.demo_city import town

Row = dict[str, object]
ALL_LINES = (*town.LINES, *town.THROUGH_LINES, *town.NIGHT_LINES, town.HEADWAY_LINE)
_METRES_PER_DEGREE = 111_195
_POINTS_PER_HOP = 10


def _platform_kinds() -> dict[str, list[str]]:
    kinds = defaultdict(set)
    for line in ALL_LINES:
        for place in line.places.split(" - "):
            kinds[place].add(line.vehicle.platform)
    return {place: sorted(kinds[place]) for place in town.PLACES}


_KINDS = _platform_kinds()


def place_id(place: str) -> str:
    return re.sub("[^a-z]+", "-", place.lower().replace("'", ""))


def stop_id(place: str, part: str) -> str:
    return f"{place_id(place)}-{part}" if len(_KINDS[place]) > 1 else place_id(place)


def stop_point(place: str, kind: str) -> complex:
    """Metres east and north, as a complex number."""
    offset = town.PLATFORMS[kind][1] if len(_KINDS[place]) > 1 else (0, 0)
    return complex(*town.PLACES[place]) + complex(*offset)


def degrees(point: complex, prefix: str) -> Row:
    lat, lon = town.CENTRE
    lon += point.real / (_METRES_PER_DEGREE * math.cos(math.radians(lat)))
    return {f"{prefix}_lat": f"{lat + point.imag / _METRES_PER_DEGREE:.6f}", f"{prefix}_lon": f"{lon:.6f}"}


def _stop(id: str, name: str, point: complex, **more: object) -> Row:
    return {"stop_id": id, "stop_name": name, **degrees(point, "stop"), **more}


def stops() -> Iterator[Row]:
    for place, kinds in _KINDS.items():
        id, point = place_id(place), complex(*town.PLACES[place])
        wheelchair = 2 if place in town.WITH_STEPS else 0 if place in town.NOT_SURVEYED else 1
        yield _stop(id, place, point, location_type=int(len(kinds) > 1), wheelchair_boarding=wheelchair)
        for kind in kinds if len(kinds) > 1 else ():
            sign = town.PLATFORMS[kind][0]
            yield _stop(
                stop_id(place, kind), place, stop_point(place, kind), parent_station=id, platform_code=sign
            )
    central = town.CENTRAL_STATION
    for part, (name, location_type, offset) in town.CENTRAL_PARTS.items():
        point = complex(*town.PLACES[central]) + complex(*offset)
        yield _stop(
            stop_id(central, part), name, point, location_type=location_type, parent_station=place_id(central)
        )


def pathways() -> Iterator[Row]:
    for number, (start, end, mode, both_ways, metres, seconds) in enumerate(town.CENTRAL_PATHWAYS, 1):
        yield {
            "pathway_id": number,
            "from_stop_id": stop_id(town.CENTRAL_STATION, start),
            "to_stop_id": stop_id(town.CENTRAL_STATION, end),
            "pathway_mode": mode,
            "is_bidirectional": int(both_ways),
            "length": metres,
            "traversal_time": seconds,
        }


def curve(points: list[complex]) -> list[list[complex]]:
    """A smooth line through the points, as one Bézier arc for each hop, with both its ends."""
    padded = [points[0], *points, points[-1]]
    headings = [
        (after - before) / abs(after - before) for before, after in zip(padded, padded[2:], strict=False)
    ]
    arcs = []
    for (start, leaving), (end, arriving) in pairwise(zip(points, headings, strict=True)):
        reach = abs(end - start) / 3
        near, far = start + leaving * reach, end - arriving * reach
        steps = (step / _POINTS_PER_HOP for step in range(_POINTS_PER_HOP + 1))
        arcs.append(
            [(1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * near + t * far) + t**3 * end for t in steps]
        )
    return arcs
