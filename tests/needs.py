"""What some tests need beyond the project. Without it they skip with a reason; in CI they fail."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(f"nothing may skip in CI: {reason}")
    pytest.skip(reason)


def shared(relative):
    """A file of real data in ../shared."""
    path = SHARED / relative
    if not path.exists():
        missing(f"needs ../shared/{relative}")
    return path
