"""The files and columns that Transit reads."""

import codecs
import io
from collections.abc import Callable

import chardet
import numpy as np

from transit.gtfs.columns import Column
from transit.gtfs.faults import Action, Fault
from transit.gtfs.files import REQUIRED, FeedFile
from transit.gtfs.records import read_records
from transit.gtfs.services import WEEKDAYS
from transit.gtfs.table import Table, add_finding
from transit.models.errors import FeedError
from transit.models.findings import Example, Finding

_COLUMNS = {
    "agency.txt": "agency_id agency_name agency_url agency_timezone agency_phone",
    "stops.txt": "stop_id stop_name stop_lat stop_lon stop_code platform_code location_type parent_station "
    "stop_timezone wheelchair_boarding",
    "routes.txt": "route_id route_type route_short_name route_long_name agency_id route_color "
    "route_text_color route_url",
    "calendar.txt": f"service_id start_date end_date {' '.join(WEEKDAYS)}",
    "calendar_dates.txt": "service_id date exception_type",
    "trips.txt": "trip_id route_id service_id trip_headsign trip_short_name direction_id block_id shape_id "
    "wheelchair_accessible bikes_allowed",
    "stop_times.txt": "trip_id stop_id arrival_time departure_time stop_sequence stop_headsign pickup_type "
    "drop_off_type timepoint shape_dist_traveled location_id location_group_id "
    "start_pickup_drop_off_window end_pickup_drop_off_window",
    "frequencies.txt": "trip_id start_time end_time headway_secs exact_times",
    "transfers.txt": "from_stop_id to_stop_id transfer_type min_transfer_time from_route_id to_route_id "
    "from_trip_id to_trip_id",
    "pathways.txt": "from_stop_id to_stop_id pathway_mode is_bidirectional pathway_id length traversal_time",
    "shapes.txt": "shape_id shape_pt_lat shape_pt_lon shape_pt_sequence shape_dist_traveled",
}
_ERA = chardet.EncodingEra.MODERN_WEB  # Unicode, and the Windows and East Asian code pages
_SAMPLE_BYTES = 2**23


class Tables:
    """Reads each file when asked for it, and gathers the findings and encodings of all."""

    def __init__(
        self, files: dict[str, FeedFile], encoding: str | None, progress: Callable[[str], None]
    ) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
        except (LookupError, ValueError):
            raise FeedError(f"Unknown encoding {encoding!r}: try utf-8, cp1252 or shift_jis.") from None
        self._files, self._encoding, self._progress = files, encoding, progress
        self.findings: list[Finding] = []
        self.encodings: dict[str, str] = {}

    def read(self, name: str) -> Table:
        """An optional file that is absent or has no rows reads as a table with all its columns."""
        wanted = _COLUMNS[name].split()
        if file := self._files.get(name):
            self._progress(f"Reading {name}")
            file.check_row_count()
            encoding = self.encodings[name] = codecs.lookup(self._encoding or _encoding_of(file)).name
            if not self._encoding and not encoding.startswith("utf"):
                examples = [Example(line=None, value=encoding)]
                add_finding(self.findings, name, "", Fault.GUESSED_ENCODING, Action.CHECK_NAMES, 1, examples)
            lines, columns = read_records(file, wanted, encoding)
            if len(lines):
                return Table(name, lines, columns, self.findings)
            if not columns:
                add_finding(self.findings, name, "", Fault.EMPTY_FILE, Action.FILE_IGNORED, 1, [])
        # An on-demand feed may have no stops, and gets a message of its own.
        if name in REQUIRED and name != "stops.txt":
            raise FeedError(f"{name} has no rows.")
        nothing = np.empty(0, np.int32)
        no_rows = Column(np.array([""], object), nothing)
        return Table(name, nothing, dict.fromkeys(wanted, no_rows), self.findings)


def _encoding_of(file: FeedFile) -> str:
    with file.open() as stream:
        sample = stream.read(_SAMPLE_BYTES)
    guess = chardet.detect(sample, encoding_era=_ERA, max_bytes=_SAMPLE_BYTES, compat_names=False)["encoding"]
    return guess if guess and guess != "ascii" else "utf-8"  # ASCII may give way to UTF-8 after the sample
