"""How platforms are joined to each other and to the street. A *door* is where a stop meets the street."""

from collections.abc import Collection
from typing import Any

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, pair_keys
from transit.base.groups import Groups
from transit.gtfs.station_layout import FROM_STREET, THROUGH_STATION, StationLayout, station_layout
from transit.network.tables import BARRED, ENTRANCE, PLATFORM, Network, Stops
from transit.streets.footpaths import Footpaths, FootpathsByStop
from transit.streets.pathways import paths_along, usable_pathways
from transit.streets.straight_lines import straight_walk


class Stations:
    """The walks that are not on the street, for a walker or a wheelchair.

    Each pair of tables is indexed by `leaving`. If that is true, its rows are walked from `from_stop` to
    `to_stop`, and otherwise the other way, as a search from the destination meets them.
    """

    def __init__(self, network: Network, wheelchair: bool, closed_parts: Collection[int] = ()) -> None:
        stops, ways = network.stops, network.pathways
        kind, access, count = stops.location_type, stops.stop_access, len(stops.lat)
        layout = station_layout(kind, stops.parent, access, ways.from_stop, ways.to_stop)
        self._parent, self._component = stops.parent, layout.component
        platform = kind == PLATFORM
        self.on_pathways: Bools = layout.component != NONE
        self.gated, self.has_pathways = layout.gated, len(layout.start) > 0
        # Such a platform lies inside its station, but no pathway says how to get there.
        inside = platform & (access == THROUGH_STATION) & (stops.parent != NONE) & ~layout.gated
        self._enclosed = platform & (access != FROM_STREET) & (self.on_pathways | inside)
        self._doorless = self._enclosed & self.on_pathways & ~layout.gated
        self.on_street: Bools = ~self.on_pathways & ~inside & (kind != ENTRANCE)
        """Whether the street is the only way from a stop, and begins at the stop itself."""

        self.passed: Bools = (kind == ENTRANCE) & np.isin(stops.parent, stops.parent[inside])
        """Whether some walk may lead through an entrance, node or boarding area."""
        self.passed[ways.from_stop] = self.passed[ways.to_stop] = True

        closed = np.isin(np.arange(count), list(closed_parts))
        pathways = usable_pathways(network, layout, wheelchair, closed)
        termini = self.on_pathways & (platform | layout.door)
        paths = paths_along(pathways, termini, termini)
        along_pathways = paths.rows(platform[paths.from_stop] & platform[paths.to_stop])
        halls = _straight(stops, *platforms_of_one_station(stops, inside & ~self.on_pathways))
        indoors = Footpaths.stacked((along_pathways, halls))
        self._indoor_keys = np.unique(np.append(indoors.keys, count << 32))  # The last is above any pair's.
        self.indoors = tuple(FootpathsByStop.of(table, count) for table in (indoors.flipped(), indoors))
        """Between platforms."""

        own_doors = Footpaths.staying(np.flatnonzero(~layout.gated & ~inside).astype(np.int32))
        fixed = (
            own_doors,
            _to_station_doors(stops, inside, closed | ((stops.wheelchair == BARRED) & wheelchair)),
        )
        to_doors = [
            Footpaths.stacked((*fixed, _gated_to_doors(layout, pathways, table, locked)))
            for table, locked in ((paths.flipped(), layout.no_way_in), (paths, layout.no_way_out))
        ]
        self.to_doors = tuple(FootpathsByStop.of(table, count) for table in to_doors)
        """From each stop to its doors."""
        self.to_platforms = tuple(
            FootpathsByStop.of(table.rows(platform[table.from_stop]).flipped(), count)
            for table in reversed(to_doors)
        )
        """From each door to its platforms."""

    def bars_street(self, start: Any, end: Any) -> Bools:
        """Whether the station's own ways decide a walk between platforms, so that the street is no option.

        They do where they lead there. They also do where they do not, if the pathways never meet the street:
        a walk from the platform's own position would then be a way round their stairs.
        """
        barred: Bools = self._enclosed[start] & self._enclosed[end]
        start, end = start[barred], end[barred]
        together = (self._component[start] == self._component[end]) | (
            (self._parent[start] == self._parent[end]) & (self._parent[start] != NONE)
        )
        sealed = (
            self.on_pathways[start] & self.on_pathways[end] & (self._doorless[start] | self._doorless[end])
        )
        keys = pair_keys(start, end)
        barred[barred] = together & sealed | (self._indoor_keys[self._indoor_keys.searchsorted(keys)] == keys)
        return barred


def platforms_of_one_station(stops: Stops, chosen: Bools) -> tuple[Ints, Ints]:
    """Every ordered pair of different `chosen` platforms that share a station."""
    siblings = Groups(np.where(chosen, stops.parent, NONE), len(chosen))
    other, which = siblings.of_all(stops.parent[siblings.rows])
    one = siblings.rows[which]
    return one[one != other], other[one != other]


def _gated_to_doors(layout: StationLayout, pathways: Footpaths, paths: Footpaths, locked: Bools) -> Footpaths:
    """Where one-way pathways lock a platform, they are taken to go both ways. Their stairs remain."""
    usual = paths.rows(layout.gated[paths.from_stop] & layout.door[paths.to_stop])
    either_way = Footpaths.stacked((pathways, pathways.flipped()))
    return Footpaths.stacked((usual, paths_along(either_way, locked, layout.door)))


def _to_station_doors(stops: Stops, inside: Bools, barred: Bools) -> Footpaths:
    """From each platform that is `inside` to its station's entrances, or to the station if it has none."""
    platforms = np.flatnonzero(inside).astype(np.int32)
    placed = (stops.location_type == ENTRANCE) & ~np.isnan(stops.lat)
    entrances = Groups(np.where(placed, stops.parent, NONE), len(inside))
    door, which = entrances.of_all(stops.parent[platforms])
    usable = ~barred[door]
    without = np.delete(platforms, which)
    return _straight(
        stops, np.append(platforms[which][usable], without), np.append(door[usable], stops.parent[without])
    )


def _straight(stops: Stops, start: Ints, end: Ints) -> Footpaths:
    return Footpaths.level(start, end, np.nan_to_num(straight_walk(stops, start, end))).unlimited()
