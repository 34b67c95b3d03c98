"""The steps of a leg on the street as MOTIS's `StepInstruction`s."""

from itertools import pairwise, repeat
from math import dist

import polyline

from transit.models.journeys import StreetLeg, Turn
from transit_api.motis.parts import Json, encoded_line

_DIRECTIONS: dict[Turn, str] = {
    "depart": "DEPART",
    "straight": "CONTINUE",
    "left": "LEFT",
    "right": "RIGHT",
    "slight_left": "SLIGHTLY_LEFT",
    "slight_right": "SLIGHTLY_RIGHT",
    "sharp_left": "HARD_LEFT",
    "sharp_right": "HARD_RIGHT",
    "u_turn": "UTURN_LEFT",
    "stairs": "STAIRS",
    "lift": "ELEVATOR",
}


def step_instructions(walk: StreetLeg) -> list[Json]:
    """Each has its own part of the walk's line, from the point nearest to where it begins."""
    points, cuts = polyline.decode(walk.geometry), [0]
    for step in walk.steps[1:]:
        gaps = list(map(dist, points[cuts[-1] :], repeat((step.lat, step.lon))))
        cuts.append(cuts[-1] + gaps.index(min(gaps)))
    return [
        {
            "relativeDirection": _DIRECTIONS[step.turn],
            "distance": step.distance,
            "fromLevel": 0,
            "toLevel": 0,
            "polyline": encoded_line([walk.geometry], range(first, last + 1)),
            "streetName": step.street or "",
            "exit": "",
            "stayOn": False,
            "area": False,
        }
        for step, (first, last) in zip(walk.steps, pairwise([*cuts, len(points) - 1]), strict=True)
    ]
