"""A small feed with live data, whose timetable lies in the past and whose names try to be markup."""

from tests.realtime.messages import at, message, update
from tests.timetables import timetable, write_feed

MARKUP = "<img src=x onerror=alert(1)>"
SCRIPT_URL = "javascript:alert(1)"
DAY = "2020-10-14"
TILES = {"TRANSIT_TILE_URL": "https://{s}.tiles.test/{z}/{x}/{y}.png", "TRANSIT_TILE_ATTRIBUTION": MARKUP}

_TRIPS = "\n".join(
    f"""red   Pier {hour}:00  Farm {hour}:05  Mill {hour}:10  trip_headsign=Mill
        gold  Mill {hour}:15  Zoo {hour}:25  trip_headsign=Zoo wheelchair_accessible=2"""
    for hour in range(8, 20)
)
_MORE_TRIPS = """
    green  Pier 08:01  Zoo 08:50  wheelchair_accessible=1
    night  Zoo 23:30  Border 24:30
    odd    Odd 08:00  Farm 08:30  Even 09:00
"""
_STOPS = {
    "Pier": (50.00, 10.00),
    "Farm": (50.02, 10.01),
    "Mill": {"stop_lat": 50.04, "stop_lon": 10.04, "platform_code": "2"},
    "Zoo": (50.04, 10.09),
    "Border": {"stop_lat": 50.08, "stop_lon": 10.12, "stop_timezone": "America/Chicago"},
    "Odd": {"stop_lat": 50.05, "stop_lon": 9.96, "stop_name": MARKUP, "platform_code": MARKUP},
    "Even": (49.99, 10.08),
}
_ROUTES = [
    {"route_id": "red", "route_short_name": "red", "route_type": 3, "route_color": "D7263D"},
    # White on yellow, which nobody could read.
    {"route_id": "gold", "route_short_name": "gold", "route_type": 3, "route_color": "FFEE00"}
    | {"route_text_color": "FFFFFF"},
    {"route_id": "green", "route_short_name": "green", "route_type": 4, "route_color": "1E8E4E"},
    {"route_id": "night", "route_short_name": "night", "route_type": 2},
    {"route_id": "odd", "route_short_name": MARKUP, "route_long_name": MARKUP, "route_type": 3}
    | {"route_url": SCRIPT_URL},
]


def _alert(route, header, url):
    texts = {"header_text": header, "description_text": header, "url": url}
    translated = {field: {"translation": [{"text": text}]} for field, text in texts.items()}
    return {"alert": {"informed_entity": [{"route_id": route}], **translated}}


def write_town(folder):
    """Returns the feed's folder and the file of live data."""
    files = timetable(
        _TRIPS + _MORE_TRIPS,
        stops=_STOPS,
        routes=_ROUTES,
        zone="America/New_York",
        first="20201001",
        last="20201031",
    )
    day = DAY.replace("-", "")
    live = folder / "live.pb"
    live.write_bytes(
        message(
            update("red-9", at("Pier", 120), day=day),  # the 16:00
            update("red-10", kind="CANCELED", day=day),
            _alert("gold", "Lift out of order", "https://example.org/lift"),
            _alert("odd", MARKUP, SCRIPT_URL),
            made=1602676800,  # 08:00 on DAY
        )
    )
    return write_feed(files, folder / "t"), live
