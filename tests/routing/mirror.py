"""A feed with time running backward, so that each known answer also tests the other direction of search."""

import csv
import io
from datetime import UTC, datetime, timedelta
from itertools import groupby

from tests.oracle.feeds import Feed, seconds_of
from tests.oracle.generator import as_files, clock
from tests.oracle.router import unix
from tests.oracle.timetable import DAY, day_start

PIVOT = 4 * DAY  # later than any stop time


class Mirror:
    """Reflects `files` about the day of `time`. It holds while the clocks do not change."""

    def __init__(self, files, time):
        self._feed, self._day = Feed("t", files), datetime.fromisoformat(time).date()
        zone = next(iter(self._feed.trips.values())).zone
        self._sum = day_start(self._day, zone) + day_start(self._day, UTC) + PIVOT
        tables = {name[:-4]: list(csv.DictReader(io.StringIO(text))) for name, text in files.items()}
        self.files = as_files(
            tables
            | {
                "agency": [row | {"agency_timezone": "UTC"} for row in tables["agency"]],
                "calendar": [],
                "calendar_dates": self._dates({row["service_id"] for row in tables["trips"]}),
                "stop_times": _reversed_calls(tables["stop_times"]),
                "frequencies": [self._frequency(row) for row in tables.get("frequencies", [])],
                "transfers": [_swapped(row, "from_", "to_") for row in tables.get("transfers", [])],
            }
        )

    def time(self, text):
        return datetime.fromtimestamp(self._sum - unix(text), UTC).isoformat()

    def _dates(self, services):
        return [
            {"service_id": service, "date": f"{self._day - timedelta(n):%Y%m%d}", "exception_type": 1}
            for service in sorted(services)
            for n in range(-200, 200)
            if self._feed.runs_on(service, self._day + timedelta(n))
        ]

    def _frequency(self, row):
        calls = self._feed.trips[f"t:{row['trip_id']}"].calls
        starts = range(seconds_of(row["start_time"]), seconds_of(row["end_time"]), int(row["headway_secs"]))
        base = PIVOT - (calls[-1].arrival - calls[0].departure)
        return row | {"start_time": clock(base - starts[-1]), "end_time": clock(base - starts[0] + 1)}


def _swapped(row, one, other):
    return {k.replace(one, other) if one in k else k.replace(other, one): value for k, value in row.items()}


def _reversed_calls(rows):
    mirrored = []
    for _, calls in groupby(rows, key=lambda row: row["trip_id"]):
        for sequence, call in enumerate(reversed(list(calls))):
            row = _swapped(_swapped(call, "arrival", "departure"), "pickup", "drop_off")
            for column in ("arrival_time", "departure_time"):
                row[column] = row[column] and clock(PIVOT - seconds_of(row[column]))
            if row.get("shape_dist_traveled"):
                row["shape_dist_traveled"] = 1e6 - float(row["shape_dist_traveled"])
            mirrored.append(row | {"stop_sequence": sequence})
    return mirrored
