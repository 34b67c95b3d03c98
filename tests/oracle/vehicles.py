"""The brute force for journeys that begin or end by bike or car. The rules are in docs/first-last-mile.md."""

import math
from functools import cache
from typing import NamedTuple

from tests.oracle.feeds import STATION
from tests.oracle.rider import Rider
from tests.oracle.router import BruteForce
from tests.streets.plain_vehicles import PlainVehicle


class End(NamedTuple):
    """The seconds between a place and a platform."""

    walking: int = 0
    cycling: int = 0
    driving: int = 0


class VehicleRider(Rider):
    def take_vehicles(self, street_map, car_parks, access, egress, max_bike, max_drive, bike_speed):
        self._modes, self._car_parks = (access, egress), car_parks
        self._limits = {"bike": max_bike, "car": max_drive}
        self._routers = {
            mode: [
                PlainVehicle(street_map, mode, self.walk_speed, bike_speed, shortest)
                for shortest in (False, True)
            ]
            for mode in self._limits
        }
        self.end = cache(self.end)

    def end(self, a, b, leaving):
        """From the origin `a` to a platform, or if not `leaving` from a platform to the destination `b`."""
        mode = self._modes[not leaving]
        if (
            mode == "walk"
            or a is b
            or (a.kind == STATION and b.parent is a)
            or (b.kind == STATION and a.parent is b)
        ):
            seconds = self.end_walk(a, b)
            return None if seconds is None else End(seconds)
        place, platform = (a, b) if leaving else (b, a)
        in_order = slice(None, None, 1 if leaving else -1)
        if mode == "park_ride":
            strolls = {
                park: self.walker.walk(*(park, platform)[in_order], self.max_walk) for park in self._car_parks
            }
        else:
            strolls = self.walker.doors(platform, not leaving)
        options = [
            by_vehicle._replace(walking=stroll.whole_seconds)
            for point, stroll in strolls.items()
            if stroll and (by_vehicle := self.by_vehicle(mode, *(place, point)[in_order], 1))
        ]
        return min(options, key=sum, default=None)

    def by_vehicle(self, mode, a, b, times_the_limit):
        vehicle = "bike" if mode == "bike" else "car"
        for router in self._routers[vehicle] if None not in (a.lat, b.lat) else ():
            way = router.way((a.lat, a.lon), (b.lat, b.lon))
            if way and way[1] <= times_the_limit * self._limits[vehicle]:
                return End(**{"cycling" if vehicle == "bike" else "driving": math.ceil(round(way[0], 7))})
        return None

    def end_seconds(self, a, b, leaving):
        end = self.end(a, b, leaving)
        return end and sum(end)

    def end_cost(self, prices, a, b, leaving):
        return sum(
            getattr(prices, part) * seconds for part, seconds in self.end(a, b, leaving)._asdict().items()
        )


class VehicleBruteForce(BruteForce):
    """At least one end has a vehicle."""

    rider_kind = VehicleRider

    def __init__(
        self, timetable, street_map, car_parks, *places, access="walk", egress="walk", max_bike=5000,
        max_drive=15_000, bike_speed=4.5, **query,
    ):  # fmt: skip
        super().__init__(timetable, *places, **query)
        self._vehicle = egress if access == "walk" else access
        parks = [timetable.place(f"{lat},{lon}") for lat, lon in car_parks]
        self.rider.take_vehicles(street_map, parks, access, egress, max_bike, max_drive, bike_speed)

    def direct(self):
        end = not self.via and self.rider.by_vehicle(self._vehicle, self.origin, self.destination, 2)
        return sum(end) if end else None

    def loses_to_walking(self, duration, walking):
        return False
