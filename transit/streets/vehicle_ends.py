"""The ends of a journey that are made by bike or by car, and the way of a vehicle that goes all the way."""

from functools import partial
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints, pair_keys
from transit.models.modes import EndMode, Vehicle
from transit.streets.ends import NO_ENDS, Ends, VehicleParts, ends_on_foot
from transit.streets.footpaths import ROUNDING_SLACK
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.map.profiles import BIKE, CAR
from transit.streets.map.vehicle_router import Pace, VehicleWay, bike_pace, car_pace
from transit.streets.walks import Spot, Walks

PROFILE_OF: dict[Vehicle, int] = {"bike": BIKE, "car": CAR}


class VehicleUse(NamedTuple):
    """How a rider covers one end of a journey, if not on foot."""

    mode: EndMode
    limit: float  # metres by the vehicle
    walk_limit: float  # and on foot between a car park and a stop
    walk_speed: float
    bike_speed: float
    preferred_only: bool = False  # The limit is not the rider's, so no worse way is taken to keep within it.

    @property
    def vehicle(self) -> Vehicle:
        return "bike" if self.mode == "bike" else "car"

    @property
    def parameter(self) -> str:
        return limit_parameter(self.mode)

    @property
    def pace(self) -> Pace:
        return (
            bike_pace(self.bike_speed, self.walk_speed) if self.mode == "bike" else car_pace(self.walk_speed)
        )


def limit_parameter(mode: EndMode) -> str:
    return "max_bike" if mode == "bike" else "max_drive"


def ends_by_vehicle(
    walks: Walks, spot: Spot, platforms: tuple[int, ...], use: VehicleUse, leaving: bool
) -> Ends:
    """The place's own `platforms` at no cost, then the others, each by its quickest door or car park.

    If not `leaving`, the ways lead from the platforms to the place.
    """
    mapped, profile, parks = _mapped(walks), PROFILE_OF[use.vehicle], use.mode == "park_ride"
    points = mapped.car_park_links if parks else mapped.links(profile)
    router, centre = mapped.vehicle(profile), (spot.lat, spot.lon)
    reach = router.reach(centre, points, use.limit, use.pace, leaving, use.preferred_only)
    onward, way = (_from_car_parks if parks else _from_doors)(walks, reach.rows, use, leaving)
    own, nothing = np.array(platforms, np.int32), np.zeros(len(platforms), np.int32)
    by_vehicle = np.append(nothing, whole_seconds(reach.seconds)[way])
    stop, seconds = np.append(own, onward.stop), by_vehicle + np.append(nothing, onward.seconds)
    rows = _quickest_by_stop(stop, seconds)
    metres = np.concatenate((nothing, reach.metres[way] + onward.metres), dtype=np.float64)[rows]
    parts = VehicleParts(use.vehicle, parks, reach, np.append(nothing + NONE, way)[rows], by_vehicle[rows])
    anchor = np.where(parts.way == NONE, stop[rows], np.int32(NONE))
    return Ends(stop[rows], seconds[rows], metres, anchor, vehicle=parts)


def way_by_vehicle(walks: Walks, start: Spot, end: Spot, use: VehicleUse) -> VehicleWay | None:
    router = _mapped(walks).vehicle(PROFILE_OF[use.vehicle])
    return router.way((start.lat, start.lon), (end.lat, end.lon), use.limit, use.pace)


def car_park_spot(walks: Walks, car_park: int) -> Spot:
    links = _mapped(walks).car_park_links.links
    return Spot(links.lat.item(car_park), links.lon.item(car_park), ())


def has_car_parks(walks: Walks) -> bool:
    return len(_mapped(walks).map.tables.car_parks.name) > 0


def is_covered(walks: Walks, spot: Spot, use: VehicleUse) -> bool:
    return _mapped(walks).map.covers(spot.lat, spot.lon, PROFILE_OF[use.vehicle])


def whole_seconds(seconds: Floats | float) -> Ints:
    return np.ceil(seconds - ROUNDING_SLACK).astype(np.int32)


def _mapped(walks: Walks) -> MappedStops:
    assert walks.mapped, "a query for a vehicle is refused where there is no map"
    return walks.mapped


def _quickest_by_stop(stop: Ints, seconds: Ints) -> Ints:
    """One row for each stop. Of equals it is the first."""
    order = np.argsort(pair_keys(stop, seconds), kind="stable").astype(np.int32)
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = stop[order[1:]] != stop[order[:-1]]
    return order[is_first]


def _from_doors(walks: Walks, doors: Ints, use: VehicleUse, leaving: bool) -> tuple[Ends, Ints]:
    """The walks between some doors and their platforms, and for each the position of its door."""
    paths, which = walks.stations.to_platforms[leaving].leaving_each(doors)
    return Ends(paths.to_stop, paths.seconds(use.walk_speed), paths.distance, paths.from_stop), which


def _from_car_parks(walks: Walks, car_parks: Ints, use: VehicleUse, leaving: bool) -> tuple[Ends, Ints]:
    """The same for car parks."""
    settings = use.walk_limit, use.walk_speed, leaving
    each: list[Ends] = [
        walks.from_car_parks.get(
            (row, settings),
            partial(ends_on_foot, walks, car_park_spot(walks, row), (), *settings),
        )
        for row in car_parks.tolist()
    ]
    which = np.repeat(np.arange(len(each), dtype=np.int32), [len(ends.stop) for ends in each])
    columns = zip(
        *((ends.stop, ends.seconds, ends.metres, ends.anchor) for ends in (NO_ENDS, *each)), strict=True
    )
    stop, seconds, metres, anchor = map(np.concatenate, columns)
    return Ends(stop, seconds, metres, anchor), which
