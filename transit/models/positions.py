"""Points and areas on the map, as queries write them."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from transit.models.parts import Call, Result


def check_position(lat: float, lon: float) -> None:
    if not (-90 <= lat <= 90 and -180 <= lon <= 180):
        hint = "; are they swapped?" if abs(lon) <= 90 and abs(lat) <= 180 else ""
        raise ValueError(f"{lat},{lon} is off the globe: latitude runs to ±90 and longitude to ±180{hint}")


def _numbers(text: str, form: str) -> tuple[float, ...]:
    try:
        numbers = tuple(float(number) for number in text.split(","))
    except ValueError:
        numbers = ()
    if len(numbers) != len(form.split(",")):
        raise ValueError(f"write it as {form}, in degrees")
    return numbers


def spell_numbers(value: Any) -> Any:
    if getattr(value, "geom_type", None) == "Point" and not value.is_empty:  # shapely puts longitude first
        return f"{value.y},{value.x}"
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value


def spell_place(value: Any) -> Any:
    """A place as `from` takes it. One from an answer is named by its id, if it has one."""
    if isinstance(value, str):
        return value
    if (
        type(value) is tuple
        and len(value) == 2
        and isinstance(value[0], float)
        and isinstance(value[1], float)
    ):
        return f"{float(value[0])},{float(value[1])}"  # NumPy's own floats take longer to spell.
    if hasattr(value, "lat") and hasattr(value, "lon"):
        is_ours = isinstance(value, Result | Call)
        return (is_ours and getattr(value, "id", None)) or f"{value.lat},{value.lon}"
    return spell_numbers(value)


def read_position(text: str) -> tuple[float, float]:
    lat, lon = _numbers(text, "lat,lon")
    check_position(lat, lon)
    return lat, lon


def read_box(text: str) -> tuple[float, float, float, float]:
    """West may exceed east, for a box across the 180th meridian."""
    west, south, east, north = _numbers(text, "west,south,east,north")
    check_position(south, west)
    check_position(north, east)
    if south > north:
        raise ValueError("south is above north: write it as west,south,east,north")
    return west, south, east, north


def is_in_box(box: tuple[float, float, float, float], lat: Any, lon: Any) -> Any:
    """For one position or for arrays of them."""
    west, south, east, north = box
    across = (west <= lon) & (lon <= east) if west <= east else (west <= lon) | (lon <= east)
    return across & (south <= lat) & (lat <= north)


def _checked_by(read: Callable[[str], object]) -> AfterValidator:
    def check(text: str) -> str:
        read(text)
        return text

    return AfterValidator(check)


# They stay text, so that each is one parameter of an address; Python callers may pass a tuple.
Position = Annotated[str, Field(max_length=200), BeforeValidator(spell_numbers), _checked_by(read_position)]
Box = Annotated[str, Field(max_length=200), BeforeValidator(spell_numbers), _checked_by(read_box)]
