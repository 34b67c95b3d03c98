"""From some points to all the points within a limit that are linked to the streets."""

from math import inf
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints
from transit.compiled.decorators import inline, kernel
from transit.compiled.references import by_reference
from transit.streets.map.graph import Records, record
from transit.streets.map.search import StreetSearch, begin, clean_up, run, start_at_joins, stretch
from transit.streets.map.snapping import snap

NOT_COVERED, OUT_OF_ROOM = -1, -2  # in place of a count

# A join of a linked point, as it is listed at one end of its edge. `start` is where along the edge that is.
LINK = record(row=np.int32, edge=np.int32, start=np.float64, along=np.float64, straight=np.float64)


class Links(NamedTuple):
    first: Ints  # by junction
    links: Records
    lat: Floats  # by row
    lon: Floats


NO_LINKS = Links(np.empty(0, np.int32), np.empty(0, LINK), np.empty(0), np.empty(0))


class Reached(NamedTuple):
    """One thread's memory for the results of searches."""

    best: Floats  # by row; infinite between searches
    rows: Ints
    metres: Floats


@kernel
def join_count(search: StreetSearch, lat: float, lon: float, profile: int) -> int:
    """Snap a point, into `search.joins`."""
    own = by_reference(search)
    return snap(own.graph, lat, lon, profile, own.joins)


@kernel
def reach(
    search: StreetSearch,
    links: Links,
    reached: Reached,
    sources: Floats,
    profile: int,
    leaving: bool,
    limit: float,
) -> int:
    """Fill `reached` and return its length. A row of `sources` is latitude, longitude and head start."""
    own, linked, result = by_reference(search), by_reference(links), by_reference(reached)
    begin(own, profile, leaving, limit)
    count, covered = 0, False
    for source in range(len(sources)):
        lat, lon, metres = sources[source, 0], sources[source, 1], sources[source, 2]
        joins = snap(own.graph, lat, lon, profile, own.joins)
        covered |= joins > 0
        start_at_joins(own, joins, metres)
        count = _on_first_edges(own, linked, result, count, joins, lat, lon, metres)
    run(own)
    clean_up(own)
    count = _at_junctions(own, linked, result, count)
    for index in range(count):
        result.metres[index] = result.best[result.rows[index]]
        result.best[result.rows[index]] = inf
    if own.frontier.tallies[0].full:
        return OUT_OF_ROOM
    return count if covered else NOT_COVERED


class ReachedByEach(NamedTuple):
    counts: Ints  # By source, how many of the rows below are its own, or NOT_COVERED.
    rows: Ints
    metres: Floats


@kernel
def reach_from_each(
    search: StreetSearch,
    links: Links,
    reached: Reached,
    sources: Floats,
    profile: int,
    leaving: bool,
    limit: float,
    found: ReachedByEach,
) -> int:
    """A search for each source, until one runs out of room. Returns how many are done."""
    own, linked, result, used = by_reference(search), by_reference(links), by_reference(reached), 0
    for source in range(len(sources)):
        count = reach(own, linked, result, sources[source : source + 1], profile, leaving, limit)
        if count == OUT_OF_ROOM or used + count > len(found.rows):
            return source
        found.counts[source] = count
        for index in range(count):
            found.rows[used], found.metres[used] = reached.rows[index], reached.metres[index]
            used += 1
    return len(sources)


@inline
def _on_first_edges(
    search: StreetSearch,
    links: Links,
    reached: Reached,
    count: int,
    joins: int,
    lat: float,
    lon: float,
    metres: float,
) -> int:
    """Note the points that a source reaches without passing a junction."""
    for index in range(joins):
        join = search.joins[index]
        edge = search.graph.edges[join.edge]
        for position in range(links.first[edge.tail], links.first[edge.tail + 1]):
            link = links.links[position]
            if link.edge == join.edge:
                walk = join.straight + stretch(search, edge, join.along, link.along) + link.straight
                if links.lat[link.row] == lat and links.lon[link.row] == lon:
                    walk = 0.0
                count = _note(search, reached, count, link.row, metres + walk)
    return count


@inline
def _at_junctions(search: StreetSearch, links: Links, reached: Reached, count: int) -> int:
    graph, profile = search.graph, search.states[0].profile
    for label in range(1, search.frontier.tallies[0].used + 1):
        own = search.frontier.labels[label]
        if own.junction == NONE:
            continue
        for position in range(links.first[own.junction], links.first[own.junction + 1]):
            link = links.links[position]
            if not graph.junctions[own.junction].closed >> profile & 1:
                last_bit = stretch(search, graph.edges[link.edge], link.start, link.along)
                count = _note(search, reached, count, link.row, own.metres + last_bit + link.straight)
    return count


@inline
def _note(search: StreetSearch, reached: Reached, count: int, row: int, metres: float) -> int:
    if metres <= search.states[0].limit and metres < reached.best[row]:
        if reached.best[row] == inf:
            reached.rows[count] = row
            count += 1
        reached.best[row] = metres
    return count
