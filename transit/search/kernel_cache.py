"""Compiled code on disk. numba's own cache watches one file and writes beside it; ours does neither."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from transit.search.cache import cache_folder, source_digest

_STALE_SECONDS = 30 * 86_400


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._module = function.__module__

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / "kernels" / f"{self._module}-{self.get_source_stamp()}")

    def get_source_stamp(self) -> str:
        checked = "-checked" if numba.config.BOUNDSCHECK else ""
        return f"{source_digest(self._module)}-{numba.__version__}{checked}"

    def get_disambiguator(self) -> str:
        return "0"


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's own method first loads its whole compiler, which cached code does not need.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except OSError:
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # With nowhere to write, the kernel still runs; it is compiled again at the next start.
        with suppress(OSError):
            super().save_overload(signature, compiled)
            _prune_older_code(Path(self.cache_path))


def _prune_older_code(current: Path) -> None:
    for folder in current.parent.glob(f"{current.name.partition('-')[0]}-*"):
        if folder.stat().st_mtime < time.time() - _STALE_SECONDS:
            shutil.rmtree(folder)
