"""Keep a worker small, and the garbage collector out of riders' requests."""

import ctypes
import gc
import mmap

import psutil

from transit.base.memory import GLIBC, give_back

_M_ARENA_MAX = -8  # from malloc.h
_YOUNG_OBJECTS = 20_000  # more than a request makes, so that reference counts alone free its objects
_COMPILER = "libllvmlite"


def tune() -> None:
    """For the whole process, before it starts threads or loads libraries."""
    gc.set_threshold(_YOUNG_OBJECTS)
    if GLIBC:
        # With an arena for each thread, each would keep the most that it ever needed.
        GLIBC.mallopt(_M_ARENA_MAX, 1)


def settle() -> None:
    """Collect now and freeze what is left, so that no later request pays for scanning numba's objects."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    give_back()
    _release_compiler()


def _release_compiler() -> None:
    """LLVM's 60 MB of code are of no use once the kernels are loaded. They are read again if one is not."""
    if not GLIBC:
        return
    for region in psutil.Process().memory_maps(grouped=False):
        is_as_in_file = "w" not in region.perms and not (region.anonymous or region.swap)
        if _COMPILER in region.path and is_as_in_file:
            start, end = (int(address, 16) for address in region.addr.split("-"))
            GLIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
