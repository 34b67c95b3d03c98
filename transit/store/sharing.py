"""Keep a joined network in a file that every process on the machine maps, so that they share its memory."""

import mmap
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from transit.graph.network import Network
from transit.store.packing import pack, unpack

MOST_FILES = 32
MOST_BYTES = 256 << 20  # the file in use stays, however large
_ABANDONED_SECONDS = 3600


def shared_network(folder: Path, key: str, make: Callable[[], Network]) -> Network:
    """The network kept under `key`, made first if need be. With no room in `folder` it is not shared."""
    file = folder / f"{key}.network"
    if kept := _mapped(file):
        return kept
    network = make()
    with suppress(OSError):
        _write(file, network)
    _prune(file)
    return _mapped(file) or network


def _mapped(file: Path) -> Network | None:
    try:
        with file.open("rb") as opened:
            # Copy-on-write, since numba compiles separately for arrays that are marked read-only.
            memory = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_COPY)
        network = unpack(np.frombuffer(memory, np.uint8))
    except OSError:
        return None
    except ValueError:
        with suppress(OSError):
            file.unlink()
        return None
    with suppress(OSError):
        os.utime(file)  # marks it as lately used
    return network


def _write(file: Path, network: Network) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=file.parent, suffix=".part") as draft:
        draft.writelines(pack(network))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, file)  # unlike a rename it fails if another process won, so all map one file


def _prune(in_use: Path) -> None:
    """Delete the least lately used files. A process that has one mapped keeps its memory."""
    with suppress(OSError):
        for draft in in_use.parent.glob("*.part"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()
        files = sorted(in_use.parent.glob("*.network"), key=lambda file: -file.stat().st_mtime_ns)
        size = 0
        for count, file in enumerate(files, 1):
            size += file.stat().st_size
            if file != in_use and (count > MOST_FILES or size > MOST_BYTES):
                file.unlink()
