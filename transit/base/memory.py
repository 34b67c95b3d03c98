"""The process's own memory: its garbage collector, and the pages that the C library holds."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def give_back() -> None:
    """Return freed pages to the system. glibc would keep those that building a schedule passes through."""
    if GLIBC:
        GLIBC.malloc_trim(0)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading libraries and compiling would otherwise spend a tenth of their time looking for cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
