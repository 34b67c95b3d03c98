"""Where GTFS-Realtime messages come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class LiveSource:
    """A file or an http(s) URL that holds messages for the imported feed named `feed`."""

    feed: str
    location: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
