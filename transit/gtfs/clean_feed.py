"""A feed after validation: what the graph is built from and the database stores.

Every table has a default index. A column named for another table (`route`, `from_stop`) holds a row
number of that table as int32, or -1 for none. Missing text is "", a missing float NaN. Dates are days
since 1970-01-01, and times are seconds after noon minus 12 hours of the service day.
"""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class CleanFeed:
    agencies: pd.DataFrame
    """agency_id, name, url, phone, timezone"""

    stops: pd.DataFrame
    """stop_id, name, code, platform, lat, lon, location_type, parent, timezone, wheelchair

    `timezone` is never blank, and it and `wheelchair` (0, 1 or 2) are already inherited from the station.
    A node or boarding area with no position has its parent's.
    """

    routes: pd.DataFrame
    """route_id, agency, short_name, long_name, route_type, mode (a name in MODES), color, text_color, url"""

    services: pd.DataFrame
    """service_id, weekdays (bit 0 is Monday; 0 for listed dates alone), first_day, last_day"""

    service_exceptions: pd.DataFrame
    """service, day, runs (bool); one row at most for a service and day"""

    trips: pd.DataFrame
    """trip_id, route, service, headsign, short_name, direction (-1 if not given), block_id, shape,
    wheelchair, bikes. Each has two stop events or more."""

    stop_events: pd.DataFrame
    """trip, stop_sequence, stop, arrival, departure, pickup, drop_off, headsign (categorical),
    approximate (bool: interpolated, or timepoint 0), shape_distance

    Sorted by trip and stop_sequence. No time is blank or runs backwards.
    """

    frequencies: pd.DataFrame
    """trip, start, end, headway (above 0), exact (bool)"""

    transfers: pd.DataFrame
    """from_stop, to_stop, from_route, to_route, from_trip, to_trip, transfer_type, seconds (-1 if not given)

    Types 0 to 3 name both stops; types 4 and 5 name both trips.
    """

    pathways: pd.DataFrame
    """from_stop, to_stop, pathway_mode, both_ways (bool), length, seconds (-1 if not given)"""

    shapes: pd.DataFrame
    """shape_id"""

    shape_points: pd.DataFrame
    """shape, lat, lon, shape_distance; in order along each shape, and sorted by shape"""
