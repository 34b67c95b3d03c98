"""Pieces of the pictures that puzzles draw in plain text."""

from collections.abc import Sequence

_STEPS_LISTED = 200


def abridged(steps: Sequence[str], separator: str = " > ") -> str:
    if len(steps) > _STEPS_LISTED:
        half = _STEPS_LISTED // 2
        steps = [*steps[:half], f"({len(steps) - 2 * half:,} more)", *steps[-half:]]
    return separator.join(steps)
