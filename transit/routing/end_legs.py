"""The legs between a journey's origin or destination and its rides."""

from operator import indexOf

from msgspec import structs

from transit.base.arrays import NONE
from transit.routing.raw import RawVehicle, RawWalk
from transit.streets.ends import Ends


def access_legs(access: Ends, stop: int, boarding: int) -> list[RawWalk]:
    """From the origin to `stop`, which they reach at the moment `boarding`."""
    row = _row_of(access, stop)
    departure = boarding - access.seconds.item(row)
    if access.vehicle is None:
        return [
            RawWalk(access.anchor.item(row), stop, departure, boarding - departure, access.metres.item(row))
        ]
    by_vehicle, *on_foot = _by_vehicle(access, row)
    walks = [structs.replace(walk, departure=departure + by_vehicle.seconds) for walk in on_foot]
    return [structs.replace(by_vehicle, departure=departure), *walks]


def egress_legs(egress: Ends, stop: int, alighting: int) -> list[RawWalk]:
    """From `stop`, which they leave at the moment `alighting`, to the destination."""
    row = _row_of(egress, stop)
    if egress.vehicle is None:
        return [
            RawWalk(
                stop, egress.anchor.item(row), alighting, egress.seconds.item(row), egress.metres.item(row)
            )
        ]
    by_vehicle, *on_foot = _by_vehicle(egress, row)
    walks = [_turned_round(walk, alighting) for walk in on_foot]
    return [*walks, _turned_round(by_vehicle, alighting + sum(walk.seconds for walk in walks))]


def _row_of(ends: Ends, stop: int) -> int:
    # For the few stops in walking range, NumPy takes longer.
    return int((ends.stop == stop).argmax()) if ends.vehicle else indexOf(ends.stop.data, stop)


def _by_vehicle(ends: Ends, row: int) -> list[RawWalk]:
    """The vehicle's leg and any walk on to the platform, as if from the place, and with no departures."""
    parts, stop = ends.vehicle, ends.stop.item(row)
    assert parts
    index, seconds = parts.way.item(row), parts.seconds.item(row)
    way, reached = parts.reach.way(index), parts.reach.rows.item(index)
    door, car_park = (NONE, reached) if parts.to_car_parks else (reached, NONE)
    by_vehicle = RawWalk(
        NONE, door, 0, seconds, way.metres, None, RawVehicle(parts.mode, way), NONE, car_park
    )
    if door == stop:
        return [by_vehicle]
    seconds_left, metres_left = ends.seconds.item(row) - seconds, ends.metres.item(row) - way.metres
    return [by_vehicle, RawWalk(door, stop, 0, seconds_left, metres_left, from_car_park=car_park)]


def _turned_round(leg: RawWalk, departure: int) -> RawWalk:
    return structs.replace(
        leg,
        from_stop=leg.to_stop,
        to_stop=leg.from_stop,
        from_car_park=leg.to_car_park,
        to_car_park=leg.from_car_park,
        departure=departure,
    )
