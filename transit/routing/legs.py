"""From what a search found to the journeys that a rider reads."""

from datetime import datetime
from functools import cache
from operator import mul

from transit.graph.arrays import NONE
from transit.graph.dated_runs import DatedRun
from transit.graph.days import Clock, clock_of, date_of, spell_time
from transit.graph.geometry import line_polyline, ride_polyline
from transit.graph.network import ALLOWED as MARKED_ALLOWED
from transit.graph.network import BARRED, NOT_SERVED, UNKNOWN
from transit.graph.stations import Path
from transit.graph.walks import WalkTable
from transit.lookup.catalog import Catalog, Place
from transit.lookup.run_details import former_platform, is_skipped
from transit.models.costs import Weights
from transit.models.journeys import Cost, Journey, Ride, Walk
from transit.models.parts import ALLOWED, ARRANGEMENTS, Call, Location, unchecked
from transit.routing.kernels.cheapest import BOARDING, SAME_VEHICLE, SEATED
from transit.routing.request import Request
from transit.routing.searcher import Found, RideRow, Searcher

_StopFacts = tuple[str, str, float, float, str | None, str, Clock]
_new_ride, _new_walk = unchecked(Ride), unchecked(Walk)
_new_journey, _new_cost = unchecked(Journey), unchecked(Cost)


class Narrator:
    """Tells the journeys of one network."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._network = catalog, catalog.network
        stops, zones = catalog.network.stops, catalog.network.zones.tolist()

        @cache
        def facts(stop: int) -> _StopFacts:
            zone, lat, lon = zones[stops.zone.item(stop)], stops.lat.item(stop), stops.lon.item(stop)
            return (
                stops.id[stop],
                stops.name[stop],
                lat,
                lon,
                stops.platform[stop] or None,
                zone,
                clock_of(zone),
            )

        self._facts = facts

    def journey(self, searcher: Searcher, found: Found, time: int, weights: Weights) -> Journey:
        """`time` is the moment from which, or with `arrive_by` to which, waiting counts."""
        request, location = searcher.request, self._catalog.location
        assert request.destination
        legs: list[Ride | Walk] = []
        riding = walking = left_at = 0
        previous, stop = None, NONE
        for row in found.rides:
            _, board, alight, joined, _, walk, metres, _ = row
            run = searcher.schedule.dated_run(row[0])
            stops, times = (
                run.stops[board : alight + 1].tolist(),
                run.times[2 * board + 1 : 2 * alight + 1].tolist(),
            )
            if previous is None and stops[0] not in request.origin.stops:
                start, path = self._far_end(request.origin, "Origin", searcher.first_walks, stops[0])
                legs.append(walk_leg(start, location(stops[0]), found.departure, path))
                walking += path.seconds
            elif previous and joined == BOARDING and stop != stops[0]:
                legs.append(walk_leg(location(stop), location(stops[0]), left_at, Path(walk, metres)))
                walking += walk
            changes = previous is not None and joined != SEATED
            by_the_clock = previous is not None and self._keeps_times(previous) and self._keeps_times(run)
            slack = times[0] - left_at - row[4] if changes and by_the_clock else None
            legs.append(self._ride(searcher, row, run, stops, times, slack))
            riding += times[-1] - (left_at if joined == SEATED else times[0])
            previous, stop, left_at = run, stops[-1], times[-1]
        if stop not in request.destination.stops:
            end, path = self._far_end(request.destination, "Destination", searcher.last_walks, stop)
            legs.append(walk_leg(location(stop), end, left_at, path))
            walking += path.seconds
        duration = found.arrival - found.departure
        waits = (0, time - found.arrival) if request.arrive_by else (found.departure - time, 0)
        return _new_journey(
            departure=legs[0].departure,
            arrival=legs[-1].arrival,
            duration=duration,
            transfers=found.transfers,
            cost=_cost(weights, *waits, riding, duration - riding - walking, walking, found.transfers),
            legs=legs,
        )

    def on_foot(self, request: Request, anchors: tuple[int, int], path: Path, weights: Weights) -> Journey:
        assert request.destination
        start = self._end(request.origin, "Origin", anchors[0])
        end = self._end(request.destination, "Destination", anchors[1])
        leg = walk_leg(start, end, request.time - path.seconds * request.arrive_by, path)
        cost = _cost(weights, 0, 0, 0, 0, path.seconds, 0)
        return _new_journey(
            departure=leg.departure,
            arrival=leg.arrival,
            duration=path.seconds,
            transfers=0,
            cost=cost,
            legs=[leg],
        )

    def _end(self, place: Place, name: str, anchor: int) -> Location:
        return (
            place.location.model_copy(update={"name": name})
            if anchor == NONE
            else self._catalog.location(anchor)
        )

    def _far_end(self, place: Place, name: str, walks: WalkTable, stop: int) -> tuple[Location, Path]:
        row = int((walks.to_stop == stop).argmax())
        path = Path(walks.seconds.item(row), walks.metres.item(row))
        return self._end(place, name, walks.from_stop.item(row)), path

    def _keeps_times(self, run: DatedRun) -> bool:
        return run.live or self._network.runs.exact.item(run.run)

    def _ride(
        self,
        searcher: Searcher,
        row: RideRow,
        run: DatedRun,
        stops: list[int],
        times: list[int],
        slack: int | None,
    ) -> Ride:
        network, catalog, notes = self._network, self._catalog, self._network.call_notes
        _, board, alight, joined, _, _, _, timed = row
        route, first_clock, last_clock = (
            catalog.route(run.route),
            catalog.clock(stops[0]),
            catalog.clock(stops[-1]),
        )
        wheelchair = bikes = UNKNOWN
        if run.trip != NONE:
            pattern = network.trips.pattern.item(run.trip)
            wheelchair, bikes = (
                network.patterns.wheelchair.item(pattern),
                network.patterns.bikes.item(pattern),
            )
        marks = {
            wheelchair,
            network.stops.wheelchair.item(stops[0]),
            network.stops.wheelchair.item(stops[-1]),
        }
        headsign, interpolated = run.headsign, False
        if run.notes != NONE:
            headsign = headsign or network.headsigns[notes.headsign.item(run.notes + board)]
            interpolated = notes.approximate.item(run.notes + board) or notes.approximate.item(
                run.notes + alight
            )
        planned: tuple[datetime | None, datetime | None] = None, None
        if run.scheduled is not None:
            planned = (
                first_clock[run.scheduled.item(2 * board + 1)],
                last_clock[run.scheduled.item(2 * alight)],
            )
        ride = _new_ride(
            from_=catalog.location(stops[0]),
            to=catalog.location(stops[-1]),
            departure=first_clock[times[0]],
            arrival=last_clock[times[-1]],
            geometry=ride_polyline(network, run, board, alight),
            mode=route.mode,
            route=route,
            agency=catalog.agency_of(run.route),
            trip_id=run.trip_id,
            trip_short_name=None if run.trip == NONE else network.trips.short_name[run.trip] or None,
            service_date=date_of(run.day),
            start_time=spell_time(run.start),
            headsign=headsign or None,
            stops=[
                Call(stop_id, name, lat, lon, platform, zone, clock[arrival], clock[departure])
                for (stop_id, name, lat, lon, platform, zone, clock), arrival, departure in zip(
                    map(self._facts, stops[1:-1]), times[1::2], times[2::2], strict=False
                )
            ],
            pickup=ARRANGEMENTS[run.pickup.item(board)],
            drop_off=ARRANGEMENTS[run.drop_off.item(alight)],
            wheelchair=ALLOWED[BARRED if BARRED in marks else min(*marks, MARKED_ALLOWED)],
            bikes=ALLOWED[bikes],
            approximate=not run.live and (interpolated or not self._keeps_times(run)),
            headway=None if run.run == NONE else network.runs.headway.item(run.run) or None,
            stay_seated=joined == SEATED,
            same_vehicle=joined == SAME_VEHICLE,
            timed=bool(timed),
            slack=slack,
            realtime=run.live,
            scheduled_departure=planned[0],
            scheduled_arrival=planned[1],
            alerts=searcher.request.live.alerts_for(run, (stops[0], stops[-1]), times[0], times[-1]),
        )
        if run.live:
            ride.scheduled_from = former_platform(catalog, run, board)
            ride.scheduled_to = former_platform(catalog, run, alight)
            for position in (run.pickup[board + 1 : alight] == NOT_SERVED).nonzero()[0].tolist():
                ride.stops[position].skipped = is_skipped(network, run, board + 1 + position)
        return ride


def walk_leg(start: Location, end: Location, departure: int, path: Path) -> Walk:
    return _new_walk(
        from_=start,
        to=end,
        departure=clock_of(start.timezone or "UTC")[departure],
        arrival=clock_of(end.timezone or "UTC")[departure + path.seconds],
        geometry=line_polyline(start.lat, start.lon, end.lat, end.lon),
        distance=round(path.metres),
    )


def _cost(
    weights: Weights, initial: int, final: int, riding: int, waiting: int, walking: int, transfers: int
) -> Cost:
    total = sum(map(mul, weights, (initial, final, riding, waiting, walking, transfers)))
    return _new_cost(
        initial_wait=initial,
        final_wait=final,
        transfer_wait=waiting,
        riding=riding,
        walking=walking,
        total=round(float(total), 6),
    )
