"""Kinds of vehicle."""

from typing import Literal, get_args

Mode = Literal[
    "tram", "subway", "rail", "bus", "ferry", "cable_tram",
    "aerial_lift", "funicular", "trolleybus", "monorail", "air", "other",
]  # fmt: skip
MODES: tuple[Mode, ...] = get_args(Mode)
