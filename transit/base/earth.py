"""Points and distances on the globe."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS = 6_371_000.0
METRES_PER_DEGREE = EARTH_RADIUS * np.pi / 180  # northward


def great_circle(from_lat: Any, from_lon: Any, to_lat: Any, to_lon: Any) -> NDArray[np.float64]:
    """Metres between points given in degrees, as numbers or arrays."""
    north = np.sin(np.radians(to_lat - from_lat) / 2)
    east = np.sin(np.radians(to_lon - from_lon) / 2)
    haversine = north**2 + np.cos(np.radians(from_lat)) * np.cos(np.radians(to_lat)) * east**2
    metres: NDArray[np.float64] = 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))
    return metres


def east_of(lon: Any, other: Any) -> NDArray[np.float64]:
    """The degrees by which `other` lies east of `lon`, the short way round."""
    degrees: NDArray[np.float64] = (other - lon + 180) % 360 - 180
    return degrees


def in_space(lat: Any, lon: Any) -> NDArray[np.float64]:
    """Rows x, y and z in metres from the earth's centre, in which no pole or meridian is an edge."""
    return np.array(space_coordinates(lat, lon))


def space_coordinates(lat: Any, lon: Any) -> tuple[Any, Any, Any]:
    """The rows of `in_space`, in a form that compiled code can use."""
    north, east = np.radians(lat), np.radians(lon)
    ring = EARTH_RADIUS * np.cos(north)
    return ring * np.cos(east), ring * np.sin(east), EARTH_RADIUS * np.sin(north)
