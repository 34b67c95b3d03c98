"""Prices journeys that are written as text, with no search."""

from datetime import datetime

from tests.timetables import network_of, timetable
from transit.answers.fares import FareBuilder
from transit.fares.pricing import Pricer
from transit.fares.rides import FareRide
from transit.models.queries import BestQuery
from transit.network.calendar import moment_of

WEDNESDAY, SATURDAY = "2026-10-14", "2026-10-17"
CALENDAR = """
    service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date
    daily,1,1,1,1,1,1,1,20200101,20391231
    weekdays,1,1,1,1,1,0,0,20200101,20391231
    weekends,0,0,0,0,0,1,1,20200101,20391231
"""


def fare_feed(routes, stops, **files):
    """A feed's files. `routes` has each route's network, and `stops` each stop's zone or columns."""
    first, second, *_ = stops
    tables = {
        "stops": {name: own if isinstance(own, dict) else {"zone_id": own} for name, own in stops.items()},
        "routes": [
            {"route_id": route, "route_short_name": route, "route_type": 3}
            | (own if isinstance(own, dict) else {"network_id": own})
            for route, own in routes.items()
        ],
        "calendar": CALENDAR,
    }
    return timetable(f"{next(iter(routes))} {first} 08:00 {second} 09:00", **tables | files)


class Till:
    """A journey is its rides, joined by `;`, or by `+` where the rider stays seated.

    A ride is its route, departure, stops and arrival: `red 08:00 Pier Mill Zoo 08:20`.
    """

    def __init__(self, network):
        self.network = network_of(network) if isinstance(network, dict) else network
        self.pricer, self._builder = Pricer(self.network), FareBuilder(self.network)
        self._routes, self._stops = (
            {id.partition(":")[2]: row for row, id in enumerate(table.id.tolist())}
            for table in (self.network.routes, self.network.stops)
        )

    def rides(self, journey, day=WEDNESDAY):
        rides = []
        for leg, text in enumerate(journey.replace("+", ";+ ").split(";")):
            route, start, *stops, end = text.removeprefix("+").split()
            times = [
                int(moment_of(datetime.fromisoformat(f"{day}T{time}"), self.network.timezones[0]))
                for time in (start, end)
            ]
            rows = tuple(self._stops.get(stop, -1) for stop in stops)
            rides.append(FareRide((leg,), (self._routes[route],), rows, *times, *times, text[0] == "+"))
        return rides

    def fare(self, journey, day=WEDNESDAY, **choices):
        rider = self._builder.rider(BestQuery(from_="a", to="b", **choices))
        return self.pricer.price(self.rides(journey, day), rider)

    def price(self, journey, **options):
        """The total, with a `?` if some ride has no price, or None."""
        fare = self.fare(journey, **options)
        return (
            fare and f"{sum(ticket.product.amount for ticket in fare.tickets)}{'' if fare.complete else '?'}"
        )

    def tickets(self, journey, **options):
        tickets = self.fare(journey, **options).tickets
        return [(ticket.product.id.partition(":")[2], ticket.legs) for ticket in tickets]
