"""Small random cities that mix every rule, and random queries for them. The same seed gives the same city."""

import csv
import io
import random
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.oracle.feeds import WEEKDAYS, Stop, great_circle
from tests.oracle.router import PRESETS
from tests.oracle.sweep import Prices
from tests.oracle.timetable import DAY, day_start

ZONES = ("America/New_York", "America/Chicago", "America/Phoenix")
# A plain day, and those on which clocks go forward and back in the first two zones.
DAYS = (date(2026, 10, 14), date(2026, 10, 14), date(2026, 3, 8), date(2026, 11, 1))
FEATURES = (
    "overtaking", "loops", "instant_hops", "seconds", "stations", "pathways", "transfers",
    "specific_transfers", "seated", "blocks", "frequencies", "long_trips", "bans", "marks", "blank_times",
    "calendars", "two_feeds",
)  # fmt: skip


def as_files(tables):
    """GTFS text from {table: rows}."""
    files = {}
    for table, rows in tables.items():
        if rows:
            text = io.StringIO()
            writer = csv.DictWriter(
                text, list(dict.fromkeys(c for row in rows for c in row)), lineterminator="\n"
            )
            writer.writeheader()
            writer.writerows(rows)
            files[f"{table}.txt"] = text.getvalue()
    return files


def clock(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


class RandomCity:
    """`feeds` is {name: files}. `query()` draws (origin, destination, parameters)."""

    def __init__(self, seed, features=None, corner=(40, -75), spreads=(0.02, 0.06, 0.1)):
        self._random = rng = random.Random(seed)
        share = rng.choice([0.3, 0.6, 0.9])
        self.features = {f for f in FEATURES if rng.random() < share} if features is None else set(features)
        self.day = rng.choice(DAYS)
        self.opens = day_start(self.day, ZoneInfo(ZONES[0])) + rng.choice([0, 1, 8, 8, 23]) * 3600
        spread = rng.choice(spreads)
        self.districts = [
            (corner[0] + rng.uniform(0, spread), corner[1] + rng.uniform(0, spread))
            for _ in range(rng.randint(5, 10))
        ]
        zones = {"a": ZONES[0]} | ({"b": rng.choice(ZONES)} if "two_feeds" in self.features else {})
        self.tables = {name: _RandomFeed(self, rng, zone).tables for name, zone in zones.items()}
        for tables in self.tables.values() if "stations" in self.features else ():
            _add_station_details(tables, random.Random(seed))
        self.feeds = {name: as_files(tables) for name, tables in self.tables.items()}

    def query(self):
        """Parameters that `plan`, `best` and `ways` all take."""
        rng = self._random
        origin, destination = self._ends()
        arrive_by = rng.random() < 0.5
        time = self.opens + 60 * rng.randint(-20, 70) + arrive_by * 5400 + rng.choice([0, 0, 0, 1, -1, 29])
        choices = {
            "max_transfers": [0, 1, 2, 3],
            "min_transfer": [0, 0, 60, 300],
            "extra_transfer": [1, 60, 240],
            "max_walk": [0, 0, 250, 2000],
            "max_transfer_walk": [0, 0, 200, 1200],
            "walk_speed": [0.7, 2, 5],
            "horizon": [3600, 7200, 14_400, DAY],
            "prefer": list(PRESETS),
            "weights": [self._weights()],
        }
        filters = {
            "modes": ["bus", "bus,tram", "rail,tram,ferry"],
            "exclude_routes": self._ids("routes", "route_id"),
            "exclude_agencies": self._ids("agency", "agency_id"),
            "wheelchair": [True, True, "strict"],
            "bikes": [True, "strict"],
            "via": self.vias(origin, destination),
        }
        plainness = rng.choice([0, 0.3, 0.5])
        parameters = {
            name: rng.choice(values) for name, values in choices.items() if rng.random() < plainness
        }
        for name, values in filters.items():
            if rng.random() < plainness * (0.6 if name in ("wheelchair", "via") else 0.15):
                parameters[name] = rng.choice(values)
        parameters |= {"time": datetime.fromtimestamp(time, UTC).isoformat(), "arrive_by": arrive_by}
        return origin, destination, parameters

    def vias(self, origin, destination):
        return [id for id in self._places() if id.split("_")[0] not in _families(origin, destination)] or [
            None
        ]

    def listing(self):
        """Parameters that say what `plan` lists."""
        rng = self._random
        return rng.choice(
            [{"window": 0}, {"window": rng.choice([1, 600, 3600, DAY])}, {"count": rng.randint(1, 6)}]
        )

    def point_in(self, district, metres=220):
        return [round(degrees + self._random.uniform(-metres, metres) / 111_000, 6) for degrees in district]

    def _ids(self, table, column):
        return [f"{name}:{row[column]}" for name, tables in self.tables.items() for row in tables[table]]

    def _places(self):
        return [
            f"{name}:{row['stop_id']}"
            for name, tables in self.tables.items()
            for row in tables["stops"]
            if row["location_type"] < 2
        ]

    def _ends(self):
        rng = self._random
        while True:
            ends = [
                rng.choice(self._places())
                if rng.random() < 0.75
                else "{},{}".format(*self.point_in(rng.choice(self.districts), 400))
                for _ in range(2)
            ]
            near = great_circle(*map(self._position, ends)) < 1500
            if len(_families(*ends)) == 2 and not (near and rng.random() < 0.7):
                return ends

    def _position(self, place):
        name, _, id = place.partition(":")
        rows = [row for row in self.tables[name]["stops"] if row["stop_id"] == id] if id else []
        lat, lon = (rows[0]["stop_lat"], rows[0]["stop_lon"]) if rows else map(float, place.split(","))
        return Stop(None, lat, lon)

    def _weights(self):
        rng = self._random
        names = rng.sample(Prices._fields, rng.randint(1, 6))
        return ",".join(
            f"{n}:{rng.choice([0, 0.1, 0.75, 1, 3, 10]) * (200 if n == 'transfer' else 1)}" for n in names
        )


def _add_station_details(tables, rng):
    """`stop_access`, the measures of pathways, and pathways to the stops of other stations and of none."""
    stops = tables["stops"]
    for stop in stops:
        if stop["location_type"] == 0 and stop["parent_station"]:
            stop["stop_access"] = rng.choice(["", "", "", 0, 0, 1])
    ends = [stop for stop in stops if stop["location_type"] != 1]
    for start in rng.sample(ends, 3) if tables["pathways"] else ():
        here = Stop(None, start["stop_lat"], start["stop_lon"])
        end = rng.choice(
            [s for s in ends if great_circle(here, Stop(None, s["stop_lat"], s["stop_lon"])) < 400]
        )
        tables["pathways"].append(
            {"from_stop_id": start["stop_id"], "to_stop_id": end["stop_id"],
             "pathway_mode": rng.choice([1, 2]), "is_bidirectional": rng.choice([0, 1, 1])}
        )  # fmt: skip
    measures = {"stair_count": [-30, 7, 0], "max_slope": [0.083, -0.2], "min_width": [0.5, 1.2]}
    for pathway in tables["pathways"]:
        pathway |= {name: rng.choice(values) for name, values in measures.items() if rng.random() < 0.15}


def _families(*places):
    """The parts of station `S3` are named `S3_...`."""
    return {place.split("_")[0] for place in places}


class _RandomFeed:
    def __init__(self, city, rng, zone):
        self._city, self._random, self.tables = city, rng, defaultdict(list)
        self._opens = (city.opens - day_start(city.day, ZoneInfo(zone))) % DAY
        self._platforms, self._trips = defaultdict(list), []  # by district; (row, stops, first, last)
        for agency in ("x", "y"):
            self._add("agency", agency_id=agency, agency_name=agency, agency_url="https://example.com",
                      agency_timezone=zone)  # fmt: skip
        self._add_services()
        for district in city.districts:
            for _ in range(rng.randint(1, 2)):
                (self._add_station if self._often("stations", 0.5) else self._add_street_stop)(district)
        for number in range(rng.randint(5, 10)):
            self._add_route(f"r{number}")
        for _ in range(rng.randint(4, 12)):
            self._add_continuation()
        for _ in range(rng.randint(5, 40)):
            self._add_transfer()

    def _often(self, feature, chance):
        return feature in self._city.features and self._random.random() < chance

    def _add(self, table, **row):
        self.tables[table].append(row)
        return row

    def _mark(self):
        return self._random.choice([1, 1, 1, 1, 1, 1, 1, 0, "", 2]) if "marks" in self._city.features else ""

    def _add_services(self):
        rng, days = self._random, [f"{self._city.day + timedelta(n):%Y%m%d}" for n in range(-2, 3)]
        for service in ("daily", "some"):
            weekdays = {day: int(service == "daily" or rng.random() < 0.6) for day in WEEKDAYS}
            self._add("calendar", service_id=service, **weekdays, start_date=days[0], end_date=days[-1])
        for service, kinds in (("some", (1, 2)), ("listed", (1,))):
            for day in rng.sample(days, 3):
                self._add("calendar_dates", service_id=service, date=day, exception_type=rng.choice(kinds))

    def _service(self):
        return self._random.choice(["some", "listed"]) if self._often("calendars", 0.35) else "daily"

    def _add_stop(self, id, point, kind=0, parent=""):
        zone = self._random.choice(ZONES) if self._often("two_feeds", 0.1) else ""
        self._add("stops", stop_id=id, stop_name=f"Stop {id}", stop_lat=point[0], stop_lon=point[1],
                  location_type=kind, parent_station=parent, stop_timezone=zone,
                  wheelchair_boarding=self._mark())  # fmt: skip
        return id

    def _add_street_stop(self, district):
        point = self._city.point_in(district, self._random.choice([0, 60, 220, 220]))
        self._platforms[district].append(self._add_stop(f"P{len(self.tables['stops'])}", point))

    def _add_station(self, district):
        rng, centre = self._random, self._city.point_in(district)
        station = self._add_stop(f"S{len(self.tables['stops'])}", centre, kind=1)

        def parts(letter, kind, count):
            points = [self._city.point_in(centre, 90) for _ in range(count)]
            return [self._add_stop(f"{station}_{letter}{n}", p, kind, station) for n, p in enumerate(points)]

        platforms = parts("p", 0, rng.randint(1, 3))
        self._platforms[district] += platforms
        if not self._often("pathways", 0.7):
            return
        nodes = parts("n", 3, rng.randint(1, 2)) + parts("e", 2, rng.choice([0, 1, 2, 2]))
        for platform in platforms:
            if rng.random() < 0.25:
                nodes += [
                    self._add_stop(f"{platform}b{n}", self._city.point_in(centre, 90), 4, platform)
                    for n in "01"
                ]
            elif rng.random() < 0.9:
                nodes.append(platform)
        pairs = [(node, rng.choice(nodes[:n])) for n, node in enumerate(nodes) if n]
        for start, end in pairs + [rng.sample(nodes, 2) for _ in range(len(nodes) // 2)]:
            self._add("pathways", pathway_id=len(self.tables["pathways"]), from_stop_id=start, to_stop_id=end,
                      pathway_mode=rng.choice([1, 1, 1, 2, 4, 5]), is_bidirectional=int(rng.random() < 0.8),
                      traversal_time=rng.choice(["", "", 15, 60, 150]),
                      length=rng.choice(["", 7.5, 40, 111]))  # fmt: skip

    def _stops(self, first=None):
        rng, districts = self._random, self._city.districts
        path = rng.sample(districts, rng.randint(2, rng.choice([2, 3, 5])))
        stops = [rng.choice(self._platforms[district]) for district in path]
        if rng.random() < 0.3:
            position = rng.randrange(len(path))
            stops.insert(position, rng.choice(self._platforms[path[position]]))
        if self._often("loops", 0.35):
            stops += [rng.choice(stops[:-1]), *rng.sample(self._platforms[rng.choice(districts)], 1)][
                : rng.randint(1, 2)
            ]
        stops = [first, *stops] if first else stops
        return [stop for n, stop in enumerate(stops) if n == 0 or stop != stops[n - 1]]

    def _hops(self, stops):
        """For each stop the seconds to get there, and the seconds spent there."""
        rng = self._random
        return [
            (
                0
                if self._often("instant_hops", 0.25)
                else 60 * rng.randint(1, 8) + 17 * self._often("seconds", 0.4),
                rng.choice([0, 0, 0, 60, 240]),
            )
            for _ in stops
        ]

    def _add_route(self, route):
        rng = self._random
        self._add("routes", route_id=route, agency_id=rng.choice("xxy"), route_short_name=route,
                  route_type=rng.choice([3, 3, 3, 0, 2, 4, 700, 109]))  # fmt: skip
        outbound = self._stops()
        for stops in (outbound, outbound[::-1])[: rng.choice([1, 2, 2])]:
            usual = self._hops(stops)
            for _ in range(rng.randint(1, 4)):
                hops = self._hops(stops) if self._often("overtaking", 0.5) else list(usual)
                if self._often("long_trips", 0.08):
                    hops[rng.randrange(1, len(hops))] = (rng.choice([DAY, 2 * DAY]) - 600, 0)
                self._add_trip(route, stops, hops, self._opens + 60 * rng.randint(0, 100), self._service())

    def _add_trip(self, route, stops, hops, start, service):
        rng, id, time, along = self._random, f"t{len(self._trips)}", start, 0
        row = self._add("trips", route_id=route, service_id=service, trip_id=id, block_id="",
                        wheelchair_accessible=self._mark(), bikes_allowed=self._mark())  # fmt: skip
        measured = rng.random() < 0.5
        for n, (stop, (ride, dwell)) in enumerate(zip(stops, hops, strict=True)):
            arrival, time = (time + ride, time + ride + dwell) if n else (max(time - dwell, 0), time)
            along += rng.uniform(100, 900)
            blank = 0 < n < len(stops) - 1 and self._often("blank_times", 0.15)
            self._add("stop_times", trip_id=id, stop_id=stop, stop_sequence=3 * n + 1,
                      arrival_time="" if blank else clock(arrival),
                      departure_time="" if blank else clock(time),
                      pickup_type=rng.choice([1, 1, 2]) if self._often("bans", 0.15) else 0,
                      drop_off_type=rng.choice([1, 1, 3]) if self._often("bans", 0.15) else 0,
                      shape_dist_traveled=round(along, 3) if measured else "")  # fmt: skip
        if self._often("frequencies", 0.12):
            begin, exact = self._opens + 60 * rng.randint(0, 40), rng.choice(["", 0, 1])
            for _ in range(rng.randint(1, 2)):
                end = begin + rng.choice([1200, 1800, 2000])
                self._add("frequencies", trip_id=id, start_time=clock(begin), end_time=clock(end),
                          headway_secs=rng.choice([600, 900]), exact_times=exact)  # fmt: skip
                begin = end
        self._trips.append((row, stops, start, arrival))
        return row

    def _nearby(self, stop):
        return self._random.choice(next(stops for stops in self._platforms.values() if stop in stops))

    def _add_continuation(self):
        """A trip that starts about where and when another ends, perhaps on the same vehicle."""
        rng = self._random
        before, stops, _, arrival = rng.choice(self._trips + self._trips[-2:] * 5)
        onward = self._stops(first=stops[-1] if rng.random() < 0.7 else self._nearby(stops[-1]))
        start = max(arrival + rng.choice([0, 0, 30, 60, 300, 1800, 1801, -60]), 0)
        if start >= DAY and rng.random() < 0.5:
            start -= DAY
        route, service = (
            rng.choice(self.tables["routes"])["route_id"],
            rng.choice([before["service_id"], self._service()]),
        )
        after = self._add_trip(route, onward, self._hops(onward), start, service)
        # Two runs of a block that start together have no order.
        starts = {
            first
            for row, _, first, _ in self._trips
            if row["block_id"] == before["block_id"] != "" or row is before
        }
        if self._often("blocks", 0.8) and start not in starts:
            after["block_id"] = before["block_id"] = before["block_id"] or before["trip_id"]
        if self._often("seated", 0.6):
            self._add("transfers", from_stop_id=stops[-1], to_stop_id=onward[0],
                      from_trip_id=before["trip_id"], to_trip_id=after["trip_id"],
                      transfer_type=rng.choice([4, 4, 4, 5]))  # fmt: skip

    def _add_transfer(self):
        rng, specific = self._random, self._often("specific_transfers", 0.7)
        if not (specific or self._often("transfers", 0.6)):
            return
        before, stops, _, _ = rng.choice(self._trips)
        start = rng.choice(stops[1:])
        end = rng.choice(
            [start, start, self._nearby(start), self._nearby(start), rng.choice(rng.choice(self._trips)[1])]
        )
        after = rng.choice([row for row, stops, _, _ in self._trips if end in stops[:-1]] or [before])
        row = {}
        for side, stop, trip in (("from", start, before), ("to", end, after)):
            row[f"{side}_stop_id"] = stop.split("_")[0] if rng.random() < 0.4 else stop
            for column in (
                rng.choice([[], ["route_id"], ["trip_id"], ["route_id", "trip_id"]]) if specific else []
            ):
                row[f"{side}_{column}"] = trip[column]
        named = [{k: v for k, v in other.items() if k.endswith("_id")} for other in self.tables["transfers"]]
        if row not in named:
            self._add("transfers", **row, transfer_type=rng.choice(["", 0, 1, 1, 2, 2, 3, 3]),
                      min_transfer_time=rng.choice(["", "", 0, 45, 180, 600]))  # fmt: skip
