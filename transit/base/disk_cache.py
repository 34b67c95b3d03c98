"""The one cache on disk: for networks, tables derived from them, compiled code and pattern databases.

A value is made by one process while the others wait, and is then memory-mapped by all. A damaged file is
noticed and made again. With nowhere to write, every process makes its own value.
"""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast
from uuid import uuid4

from transit.base.mapped_files import DamagedFileError, read_value, write_value
from transit.base.memory import give_back

Value = TypeVar("Value")

_log = logging.getLogger(__name__)
# With fewer of both, a month of a network's schedules and tables fits in memory.
_LEAST_STOP_EVENTS, _LEAST_STOPS = 100_000, 500
_USUAL_BYTES, _BYTES_PER_STOP_EVENT = 768 << 20, 32  # Even a country then has room for two dates.
_LONGEST_WAIT = 900  # seconds, after which the process that is making a value is taken to be stuck
_ABANDONED_SECONDS = 3600  # A draft or lock of this age was left by a process that died.


class DiskCache(NamedTuple):
    """One folder of the cache. Past either limit, the least recently used files are deleted."""

    folder: Path | None
    stamp: str = ""  # What all its values depend on, such as the network and the code that makes them.
    most_files: int = 128
    most_bytes: int = _USUAL_BYTES

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        """What `make` returns, which must be picklable. The `repr` of `key` must identify the value."""
        if self.folder is None:
            return make()
        file = self.folder / self._file_name(key)
        with suppress(OSError):
            return cast(Value, _read(file))
        with _one_maker(file):
            try:
                return cast(Value, _read(file))
            except DamagedFileError as error:
                _log.warning("%s, and is made again", error)
            except OSError:
                pass
            value = make()
            with suppress(OSError):
                _write(file, value)
                value = _read(file)
        give_back()  # The value is mapped now, so all that making it took is free.
        self._prune(file)
        return value

    def has(self, key: object) -> bool:
        return self.folder is not None and os.access(self.folder / self._file_name(key), os.R_OK)

    def _file_name(self, key: object) -> str:
        return hashlib.sha256(repr((self.stamp, key)).encode()).hexdigest()[:32] + ".cached"

    def _prune(self, in_use: Path) -> None:
        """The file in use stays, however large. A process that has mapped a deleted file keeps its memory."""
        folder = in_use.parent
        with suppress(OSError):
            for leftover in (*folder.glob("*.part"), *folder.glob("*.lock")):
                if leftover.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    leftover.unlink()
            files = sorted(folder.glob("*.cached"), key=lambda file: -file.stat().st_mtime_ns)
            size = 0
            for count, file in enumerate(files, 1):
                size += file.stat().st_size
                if file != in_use and (count > self.most_files or size > self.most_bytes):
                    file.unlink()


NO_DISK_CACHE = DiskCache(None)


def disk_cache_for(stop_events: int, stops: int, folder: Path, stamp: str) -> DiskCache:
    """The cache for what is derived from a network of this size."""
    if stop_events < _LEAST_STOP_EVENTS and stops < _LEAST_STOPS:
        return NO_DISK_CACHE
    return DiskCache(folder, stamp, most_bytes=max(_USUAL_BYTES, _BYTES_PER_STOP_EVENT * stop_events))


def _read(file: Path) -> Any:
    value = read_value(file)
    with suppress(OSError):
        os.utime(file)  # This marks it as recently used.
    return value


def _write(file: Path, value: object) -> None:
    """The file is not synced to the disk, since the checksum finds one that a power cut has damaged."""
    draft = file.with_name(f"{uuid4().hex}.part")
    try:
        with draft.open("wb") as opened:
            write_value(opened, value, file.name)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _one_maker(file: Path) -> Iterator[None]:
    """Wait for any other process that is making `file`. The lock only saves work, so it may fail."""
    from filelock import FileLock  # It is slow to import, and a restart makes nothing.

    lock = file.with_suffix(".lock")
    with ExitStack() as held:
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(lock, timeout=_LONGEST_WAIT))
        yield
    with suppress(OSError):
        lock.unlink()
