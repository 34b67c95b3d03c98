"""Points that are linked to a street map, such as stops, so that one search finds all that are near."""

from copy import copy
from threading import local

import numpy as np

from transit.base.arrays import Bools, Floats, Ints, first_rows
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.streets.map.reaching import LINK, NOT_COVERED, Links, Reached, ReachedByEach
from transit.streets.map.snapping import JOIN
from transit.streets.map.street_map import StreetMap, as_sources


class _Results(local):
    def __init__(self, rows: int) -> None:
        self.reached = Reached(np.full(rows, np.inf), np.empty(rows, np.int32), np.empty(rows))
        self.source = np.zeros((1, 3))


class LinkedPoints:
    """Links some `rows` of `lat` and `lon`. If not `leaving`, a search measures the way from them."""

    def __init__(
        self,
        street_map: StreetMap,
        lat: Floats,
        lon: Floats,
        rows: Ints,
        profile: int,
        cache: DiskCache = NO_DISK_CACHE,
    ) -> None:
        self._map, self._profile = street_map, profile
        self.links = cache.get(("links", profile), lambda: _link(street_map, lat, lon, rows, profile))
        self._results = _Results(len(lat))
        self.covered: Bools = np.zeros(len(lat), np.bool_)
        self.covered[self.links.links["row"]] = True

    def followed_by(self, other: "LinkedPoints") -> "LinkedPoints":
        """The points of both, for one map and profile. The rows of `other` are numbered on from these."""
        own, added, both = self.links, other.links, copy(self)
        renumbered = added.links.copy()
        renumbered["row"] += len(own.lat)
        junction = np.searchsorted(added.first, np.arange(len(renumbered)), "right") - 1
        links = np.insert(own.links, own.first[junction], renumbered)
        lat, lon = np.append(own.lat, added.lat), np.append(own.lon, added.lon)
        both.links = Links(own.first + added.first, links, lat, lon)
        both.covered, both._results = np.append(self.covered, other.covered), _Results(len(lat))
        return both

    def near(self, lat: float, lon: float, limit: float, leaving: bool = True) -> tuple[Ints, Floats] | None:
        """The rows within `limit` metres, in no order, and their metres. None if the point is uncovered."""
        found = self.near_for_now(lat, lon, limit, leaving)
        return found and (found[0].copy(), found[1].copy())

    def near_for_now(self, lat: float, lon: float, limit: float, leaving: bool) -> tuple[Ints, Floats] | None:
        """As `near`, in arrays that the thread's next search overwrites."""
        source, reached = self._results.source, self._results.reached
        source[0, 0], source[0, 1] = lat, lon
        count = self._map.search_from(source, self.links, reached, self._profile, limit, leaving)
        return None if count == NOT_COVERED else (reached.rows[:count], reached.metres[:count])

    def near_each(self, lat: Floats, lon: Floats, limit: float, leaving: bool) -> ReachedByEach:
        """As `near`, for each of many points."""
        sources, reached = as_sources(lat, lon, np.zeros(len(lat))), self._results.reached
        return self._map.search_from_each(sources, self.links, reached, self._profile, limit, leaving)


def _link(street_map: StreetMap, lat: Floats, lon: Floats, rows: Ints, profile: int) -> Links:
    graph = street_map.tables.graph
    # Bytes are joined far quicker than arrays of records.
    found = [street_map.joins(lat[row], lon[row], profile).tobytes() for row in np.asarray(rows).tolist()]
    joins = np.frombuffer(b"".join(found), JOIN)
    edges = graph.edges[joins["edge"]]
    links = np.zeros((2, len(joins)), LINK)
    links["row"] = np.repeat(rows, [len(own) // JOIN.itemsize for own in found])
    links["edge"], links["along"], links["straight"] = joins["edge"], joins["along"], joins["straight"]
    links["start"][1] = edges["metres"]
    junction = np.concatenate([edges["tail"], edges["head"]])
    by_junction = links.ravel()[np.argsort(junction, kind="stable")]
    first = first_rows(junction, len(graph.junctions) - 1)
    return Links(first, by_junction, np.array(lat, np.float64), np.array(lon, np.float64))
