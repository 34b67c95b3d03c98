"""The ends of a journey: the platforms where its rides can begin (access) or end (egress)."""

from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from transit.base.arrays import NONE, Floats, Ints
from transit.compiled.decorators import allocating_kernel, inline, settled
from transit.models.modes import Vehicle
from transit.streets.footpaths import Footpaths, FootpathsByStop, walk_seconds
from transit.streets.map.vehicle_router import VehicleReach
from transit.streets.walks import Spot, Walks


class VehicleParts(NamedTuple):
    """The part of each row of some `Ends` that is made by bike or car. The rest is on foot, at the stop."""

    mode: Vehicle
    to_car_parks: bool  # whether the points of `reach` are car parks rather than doors
    reach: VehicleReach
    way: Ints  # an index in `reach`; NONE for a platform of the place itself
    seconds: Ints


class Ends(Struct, frozen=True):
    """One row for each platform at one end of a journey. A search needs to know no more of that end."""

    stop: Ints
    seconds: Ints  # between the platform and the place
    metres: Floats
    anchor: Ints  # the stop or station of the place that the walk touches; NONE if the place is a point
    cost: Floats = np.empty(0)  # in weighted seconds; empty if every second is on foot
    vehicle: VehicleParts | None = None


NO_ENDS = Ends(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0), np.empty(0, np.int32))


def ends_on_foot(
    walks: Walks, spot: Spot, platforms: tuple[int, ...], limit: float, speed: float, leaving: bool
) -> Ends:
    """The place's own `platforms` at no cost, then the others with up to `limit` metres of street.

    If not `leaving`, the walks lead from the platforms to the place.
    """
    own, stations = np.array(platforms, np.int32) if platforms else NO_ENDS.stop, walks.stations
    if limit == 0:
        return Ends(own, np.zeros(len(own), np.int32), np.zeros(len(own)), own)
    behind, anchors = stations.to_platforms[leaving], spot.anchors
    if position := walks.street_position(spot):
        doors, metres = walks.outdoors.near(position, limit, leaving)
        starts = own if anchors == platforms else np.array(anchors, np.int32)
        return Ends(*_quickest_through_doors(behind, doors, metres, starts, float(speed), own))
    if all(map(stations.on_street.item, anchors)):
        each_doors, each_metres = zip(
            *(walks.outdoors.near(walks.position(anchor), limit, leaving) for anchor in anchors), strict=True
        )
        starts = np.array(anchors, np.int32).repeat([len(doors) for doors in each_doors])
        doors, metres = np.concatenate(each_doors), np.concatenate(each_metres)
        columns: tuple[Any, ...] = _quickest_through_doors(behind, doors, metres, starts, float(speed), own)
        order = np.concatenate((np.arange(len(own)), len(own) + columns[0][len(own) :].argsort()))
        return Ends(*(column[order] for column in columns))
    paths = paths_to_platforms(walks, spot, limit, leaving)
    paths = Footpaths.stacked((Footpaths.staying(own), paths.rows(~np.isin(paths.to_stop, own))))
    paths = paths.quickest(speed, np.append(np.arange(len(own)), paths.to_stop[len(own) :] + len(own)))
    return Ends(paths.to_stop, paths.seconds(speed), paths.distance, paths.from_stop)


def paths_to_platforms(walks: Walks, spot: Spot, limit: float, leaving: bool) -> Footpaths:
    """Every way between a spot and a platform with up to `limit` metres of street, from its anchor."""
    stations = walks.stations
    if not spot.anchors:
        doors, metres = walks.outdoors.near((spot.lat, spot.lon), limit, leaving)
        return stations.to_platforms[leaving].after(Footpaths.level(np.full_like(doors, NONE), doors, metres))
    anchors = np.array(spot.anchors, np.int32)
    indoors, ways_out = (
        table[leaving].leaving_each(anchors)[0] for table in (stations.indoors, stations.to_doors)
    )
    paths = stations.to_platforms[leaving].after(_on_to_doors(walks, ways_out, limit, leaving))
    ends = (paths.from_stop, paths.to_stop) if leaving else (paths.to_stop, paths.from_stop)
    return Footpaths.stacked((indoors, paths.rows(~stations.bars_street(*ends))))


def _on_to_doors(walks: Walks, ways_out: Footpaths, limit: float, leaving: bool) -> Footpaths:
    """Each way out, carried on over the street to each door within `limit`. Its own door takes no street."""
    own = ways_out.to_stop
    near = {door: walks.outdoors.near(walks.position(door), limit, leaving) for door in set(own.tolist())}
    each, rows = [near[door] for door in own.tolist()], np.arange(len(own))
    way = np.concatenate((rows.repeat([len(doors) for doors, _ in each]), rows))
    doors, metres = map(np.concatenate, zip(*each, (own, np.zeros(len(own))), strict=True))
    return Footpaths.level(doors, own[way], metres).extended(ways_out.flipped().rows(way)).flipped()


@settled
@allocating_kernel
def _quickest_through_doors(
    behind: FootpathsByStop, doors: Ints, street_metres: Floats, starts: Ints, speed: float, own: Ints
) -> tuple[Ints, Ints, Floats, Ints]:
    """The columns of `Ends`, given the street metres to some doors from the anchors in `starts`.

    There is an anchor for each door, or one for all, or for a point none.
    """
    first, paths, room = behind.first, behind.paths, len(own)
    for door in doors:
        room += first[door + 1] - first[door]
    stop, anchors = np.empty(room, np.int32), np.empty(room, np.int32)
    seconds, metres = np.zeros(room, np.int32), np.zeros(room)
    rows = np.full(2 * room + 1, NONE, np.int32)  # a hash table, so that no work is in step with the network
    for count in range(len(own)):
        rows[_slot(rows, stop, own[count])], stop[count], anchors[count] = count, own[count], own[count]
    count = len(own)
    for near in range(len(doors)):
        anchor = starts[min(near, len(starts) - 1)] if len(starts) else NONE
        for path in range(first[doors[near]], first[doors[near] + 1]):
            took = walk_seconds(paths.fixed_seconds[path], street_metres[near] + paths.metres[path], speed)
            length, slot = street_metres[near] + paths.distance[path], _slot(rows, stop, paths.to_stop[path])
            if rows[slot] == NONE:
                rows[slot], count = count, count + 1
            elif took > seconds[rows[slot]] or (took == seconds[rows[slot]] and length >= metres[rows[slot]]):
                continue
            row = rows[slot]
            stop[row], seconds[row], metres[row], anchors[row] = (paths.to_stop[path], took, length, anchor)
    return stop[:count], seconds[:count], metres[:count], anchors[:count]


@inline
def _slot(rows: Ints, stop: Ints, platform: int) -> int:
    """Where the hash table `rows` has the row of `platform`, or has room for it."""
    slot = platform % len(rows)
    while rows[slot] != NONE and stop[rows[slot]] != platform:
        slot = (slot + 1) % len(rows)
    return slot
