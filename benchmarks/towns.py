"""The networks that journeys are timed on, each with fresh random trips."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from tests.needs import SHARED
from tests.servers import TRANSIT
from transit import Planner
from transit.network.ids import ids_of
from transit.network.spatial_index import SpatialIndex

_FLAT = {"max_walk": 0, "max_transfer_walk": 0, "horizon": 86_400}
_WARM_UP_TRIPS = 60


class Source(NamedTuple):
    files: str  # a pattern in ../shared
    day: date
    settings: dict[str, Any]
    peer_days: int = 1  # the longest journey that the peer looks for; it allows up to five days


SOURCES = {
    "nyc-flat": Source("bench/nyc-flat.zip", date(2026, 10, 14), _FLAT),
    "subway-flat": Source("bench/subway-flat.zip", date(2026, 10, 14), _FLAT),
    "nyc": Source("feeds/nyc-mta-*.zip", date(2026, 10, 14), {}),
    "berlin": Source("bench/berlin-brandenburg-vbb.zip", date(2021, 3, 26), {}, peer_days=3),
    "india": Source("bench/india-railways.zip", date(2025, 12, 26), {}, peer_days=5),
}


class Trip(NamedTuple):
    origin: str
    destination: str
    time: datetime


def opened(name: str, files: Sequence[Path], folder: Path) -> Planner:
    """A planner on the database of this name in `folder`, which is made if it is not there."""
    url = f"sqlite:///{folder}/{name}.db"
    if not (folder / f"{name}.db").exists():
        subprocess.run([*TRANSIT, "import", *files, "--db", url], check=True, stdout=sys.stderr)
    planner = Planner.open(url)
    planner.warm()
    return planner


class Town:
    """Its trips join random stops at random times from 06:00 to 22:00."""

    def __init__(self, name: str, folder: Path, count: int, seed: int, days_later: int) -> None:
        self.name, self.source = name, SOURCES[name]
        self.zips, self.is_flat = sorted(SHARED.glob(self.source.files)), bool(self.source.settings)
        self.day = self.source.day + timedelta(0 if self.is_flat else days_later)  # A flat feed has one day.
        self.planner = opened(name, self.zips, folder)
        network, chance = self.planner.network, random.Random(seed)
        stops = [network.stops.id[stop] for stop in np.unique(network.calls.stop).tolist()]
        morning = datetime.fromisoformat(f"{self.day}T06:00").replace(tzinfo=ZoneInfo(network.timezones[0]))
        times = [morning + timedelta(minutes=chance.randrange(960)) for _ in range(count + _WARM_UP_TRIPS)]
        trips = [Trip(*chance.sample(stops, 2), when) for when in times]
        self.trips, self.other_trips = trips[:count], trips[count:]

    def by_halfway_stop(self, ask: Callable[..., Any]) -> Callable[..., Any]:
        """`ask`, with the served stop that is nearest to the middle of each trip as its `via`."""
        network, vias = self.planner.network, {}
        lat, lon = network.stops.lat, network.stops.lon
        served, stop_ids = SpatialIndex.of(lat, lon, np.unique(network.calls.stop)), ids_of(network).stops
        for trip in (*self.trips, *self.other_trips):
            ends = stop_ids.whole(trip[:2])
            halfway = served.nearest(lat[ends].mean(), lon[ends].mean(), 1).row.item()
            vias[trip[:2]] = network.stops.id[halfway]
        return lambda *ends, **query: ask(*ends, via=vias[ends], **query)

    def asker(self, ask: Callable[..., Any], days: int = 0, **query: Any) -> Callable[[Trip], Any]:
        """It has already answered other trips of the day, so the day's tables are made."""
        keywords, later = self.source.settings | query, timedelta(days)

        def answer(trip: Trip) -> Any:
            return ask(trip.origin, trip.destination, time=trip.time + later, **keywords)

        for trip in self.other_trips:
            answer(trip)
        return answer


def timed(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[float, Any]:
    """Milliseconds of this thread's processor time, and the result."""
    began = time.thread_time()
    result = work(*arguments, **keywords)
    return 1000 * (time.thread_time() - began), result
