"""The folder of the disk cache, and the hash of source code by which its stale files are recognised."""

import hashlib
import inspect
import os
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("TRANSIT_CACHE") or user_cache_path("transit-planner"))


@cache
def source_digest(module_name: str) -> str:
    """A hash of a module and all that it reaches through its globals, in its own project or this one."""
    projects = {name.partition(".")[0] for name in (module_name, __name__)}
    modules, waiting = {module_name}, [module_name]
    while waiting:
        for value in list(vars(sys.modules[waiting.pop()]).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
            if isinstance(home, str) and home.partition(".")[0] in projects and home not in modules:
                modules.add(home)
                waiting.append(home)
    sources = [Path(inspect.getfile(sys.modules[name])).read_text("utf-8") for name in sorted(modules)]
    constants = sorted(
        (name, key, value)
        for name in modules
        for key, value in vars(sys.modules[name]).items()
        if key.isupper() and isinstance(value, int | float)
    )
    return hashlib.sha256(repr((sources, constants)).encode()).hexdigest()[:16]
