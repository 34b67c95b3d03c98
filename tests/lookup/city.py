"""Lookups on a small timetable, asked as the planner asks them."""

from dataclasses import replace

import numpy as np

from tests.timetables import network_of, timetable
from transit.answers.display import Display
from transit.answers.lookups import Lookups
from transit.lookup.catalog import Catalog
from transit.models import lookup_queries
from transit.models.queries import read_query
from transit.network.calendar import day_of
from transit.network.run_columns import RunColumns
from transit.network.runs import LiveRuns, scheduled_run
from transit.realtime.view import NO_LIVE, LiveView

_QUERIES = {
    "stops": lookup_queries.StopsQuery,
    "stop": lookup_queries.StopQuery,
    "departures": lookup_queries.DeparturesQuery,
    "routes": lookup_queries.RoutesQuery,
    "route": lookup_queries.RouteQuery,
    "trip": lookup_queries.TripQuery,
}


class City:
    def __init__(self, network):
        self.network, self.catalog, self.live = network, Catalog(network), NO_LIVE
        self._lookups = Lookups(Display(self.catalog))

    def ask(self, question, **parameters):
        return getattr(self._lookups, question)(read_query(_QUERIES[question], parameters), self.live)

    def names(self, q=None, **parameters):
        return [stop.name for stop in self.ask("stops", q=q, **parameters).stops]

    def board(self, stop, time, **parameters):
        """Lines such as `red-2 14 08:05`: the trip, the day of the month and the time."""
        lines = self.ask("departures", stop=stop, time=time, **parameters).departures
        event = "arrival" if parameters.get("arrivals") else "departure"
        return [f"{line.trip_id.partition(':')[2]} {getattr(line, event):%d %H:%M}" for line in lines]

    def row(self, stop):
        return self.catalog.stop_row(stop)

    def live_run(self, trip, date, /, delay=0, skips=(), **changes):
        network = self.network
        run = network.trips.first_run[network.trips.id.tolist().index(f"t:{trip}")]
        planned = scheduled_run(network, day_of(date), int(run))
        skipped = np.isin(planned.stops, [self.row(stop) for stop in skips])
        served = {name: np.where(skipped, 1, getattr(planned, name)) for name in ("pickup", "drop_off")}
        live = {"times": planned.times + delay, "scheduled": planned.times, "live": True}
        live["predicted"] = np.ones(len(planned.times), np.bool_)
        return replace(planned, **served | live | changes)

    def go_live(self, *changed, added=()):
        self.live = LiveView(LiveRuns(RunColumns.of([*changed, *added]), tuple(added)))


def city(text, **options):
    return City(network_of(timetable(text, **options)))


def named(*stops):
    """A city whose one line calls at stops of these names, with the ids s0, s1..."""
    calls = " ".join(f"s{row} 08:{row:02}" for row in range(len(stops)))
    return city(f"red {calls}", stops={f"s{row}": {"stop_name": name} for row, name in enumerate(stops)})


def at(lat, lon, name=None, **columns):
    return {"stop_lat": lat, "stop_lon": lon, **({"stop_name": name} if name else {}), **columns}


CENTRAL = {
    "C": at(48, 11, "Central", location_type=1, wheelchair_boarding=1),
    "C1": at(48, 11.0001, "Central", parent_station="C", platform_code="1"),
    "C2": at(48, 11.0002, "Central", parent_station="C", platform_code="2"),
    "door": at(48.0003, 11, "North Door", parent_station="C", location_type=2),
    "front": at(48, 11.0001, "Front", parent_station="C1", location_type=4),
    "kerb": at(48.001, 11, "Central", stop_code="X77"),
}
