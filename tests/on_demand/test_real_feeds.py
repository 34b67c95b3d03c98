"""Published GTFS-Flex feeds give on-demand rides that their own files allow."""

import csv
import io
import json
import zipfile
from collections import defaultdict
from contextlib import closing
from datetime import datetime, time, timedelta
from itertools import combinations
from random import Random

import pytest
import shapely

from tests.needs import shared
from transit import Planner
from transit.gtfs.reading import read_feed
from transit.importing import WritableStore
from transit.network.building import build_network

DAYS = {
    "flex/auburn-location-groups": "2023-10-04",
    "flex/brockton-bat": "2022-08-31",
    "flex/cobblinc-deviated": "2021-10-20",
    "flex/gtfsorg-deviated": "2022-10-05",
    "flex/gtfsorg-multi-zone": "2024-01-03",
    "flex/gtfsorg-single-zone": "2022-10-05",
    "flex/sandy-mt-hood-fares-v2": "2025-06-04",
    "feeds/vancouver-wa-ctran-flex": "2025-10-01",
}
START, END = "start_pickup_drop_off_window", "end_pickup_drop_off_window"


class Published:
    """A feed's files, read with nothing of the product's."""

    def __init__(self, path):
        self._zip = zipfile.ZipFile(path)
        self.shapes = defaultdict(list)  # for each stop, zone or group
        for row in self._rows("stops.txt"):
            self.shapes[row["stop_id"]] = [shapely.Point(float(row["stop_lon"]), float(row["stop_lat"]))]
        for zone in json.loads(self._text("locations.geojson") or '{"features": []}')["features"]:
            self.shapes[zone["id"]] = [shapely.make_valid(shapely.geometry.shape(zone["geometry"]))]
        for file in ("location_groups.txt", "location_group_stops.txt", "stop_areas.txt"):
            for row in self._rows(file):
                if (group := row["location_group_id"] or row["area_id"]) != row["stop_id"]:
                    self.shapes[group] += self.shapes[row["stop_id"]]
        self.calls = defaultdict(list)
        for row in sorted(self._rows("stop_times.txt"), key=lambda row: int(row["stop_sequence"])):
            self.calls[row["trip_id"]].append(row)

    def _text(self, name):
        return self._zip.read(name).decode("utf-8-sig") if name in self._zip.namelist() else ""

    def _rows(self, name):
        rows = csv.DictReader(io.StringIO(self._text(name)))
        return [defaultdict(str, {field: value.strip() for field, value in row.items()}) for row in rows]

    def shapes_of(self, call):
        return self.shapes[call["location_id"] or call["location_group_id"] or call["stop_id"]]

    def pairs(self, trip):
        """The calls between which the trip can be taken on demand."""
        return [
            (board, alight)
            for board, alight in combinations(self.calls[trip], 2)
            if "1" not in (board["pickup_type"], alight["drop_off_type"]) and (board[START] or alight[START])
        ]

    def point_of(self, call, random):
        shape = random.choice(self.shapes_of(call))
        west, south, east, north = shape.bounds
        while not shapely.intersects_xy(
            shape, lon := random.uniform(west, east), lat := random.uniform(south, north)
        ):
            pass
        return lat, lon

    def allows(self, ride):
        def fits(call, place, moment, field):
            midnight = datetime.combine(ride.service_date, time(), moment.tzinfo)
            first, last = (midnight + span_of(call[end] or call[field]) for end in (START, END))
            point = shapely.Point(place.lon, place.lat)
            return first <= moment <= last and min(map(point.distance, self.shapes_of(call))) < 1e-6

        return any(
            fits(board, ride.from_, ride.departure, "departure_time")
            and fits(alight, ride.to, ride.arrival, "arrival_time")
            for board, alight in self.pairs(ride.trip_id.partition(":")[2])
        )


def span_of(clock):
    hours, minutes, seconds = map(int, clock.split(":"))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


@pytest.mark.parametrize("name", DAYS)
def test_rides_are_where_and_when_the_files_allow(name):
    path, random, rides = shared(f"{name}.zip"), Random(1), []
    published, planner = Published(path), Planner(build_network("f", read_feed(path)[0]))
    windowed = [trip for trip, calls in published.calls.items() if any(call[START] for call in calls)]
    for number in range(8):
        board, alight = random.choice(published.pairs(random.choice(windowed)))
        ends = published.point_of(board, random), published.point_of(alight, random)
        journeys = planner.plan(
            *ends, time=f"{DAYS[name]}T11:00", arrive_by=number % 2, count=2, max_walk=150
        ).journeys
        runs = [
            tuple((leg.trip_id, leg.start_time, leg.service_date) for leg in each.legs if leg.mode != "walk")
            for each in journeys
        ]
        assert len(set(runs)) == len(runs)
        rides += [leg for journey in journeys for leg in journey.legs if leg.mode != "walk" and leg.on_demand]
    assert len(rides) >= 3
    for ride in rides:
        assert published.allows(ride), ride
        assert ride.booking.phone and ride.booking.message


def test_cobb_county_has_bus_30_and_then_a_ride_in_zone_2(tmp_path):
    feeds = [shared(f"flex/{name}.zip") for name in ("cobblinc-bus-30", "cobblinc-deviated", "marta-bus-856")]
    url = f"sqlite:///{tmp_path}/cobb.db"
    with closing(WritableStore(url)) as store:
        store.import_sources([*map(str, feeds), str(shared("streets/cobb-county.osm.pbf"))])
    planner = Planner.open(url)
    query = {
        "from_": "33.7552,-84.4631",
        "to": "33.8694,-84.6233",
        "time": "2021-12-02T12:00",
        "window": 7200,
    }

    def pickups(**more):
        journeys = planner.plan(**query | more).journeys
        rides = [[leg for leg in journey.legs if leg.mode != "walk"] for journey in journeys]
        assert {(own[-2].route.short_name, own[-1].route.short_name) for own in rides} == {("30", "Zone 2")}
        return [f"{own[-1].departure:%H:%M}" for own in rides if own[-1].on_demand]

    assert pickups() == ["14:00", "15:00"]
    # The rule asks for two hours' notice.
    assert pickups(time="2021-12-02T12:30", now="2021-12-02T12:30") == ["15:00"]
    planner.close()


def test_an_earlier_page_has_the_rides_that_a_page_onward_has():
    planner = Planner(build_network("f", read_feed(shared("flex/brockton-bat.zip"))[0]))
    query = {"from_": "799346", "to": "807046", "time": "2022-08-31T18:37", "count": 5}
    earlier = planner.plan(**query, cursor=planner.plan(**query).previous)
    before = planner.plan(**query, cursor=earlier.previous)
    onward = planner.plan(**query, cursor=before.next)
    back, on = ([journey.id for journey in page.journeys] for page in (earlier, onward))
    assert back[:5] == on[:5]
    assert any(leg.mode != "walk" and leg.on_demand for each in earlier.journeys for leg in each.legs)
