"""Finds a saved journey's runs again, and checks that a rider can still take them one after another."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from transit.base.arrays import NONE
from transit.graph.changes import Terms
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Catalog
from transit.models.saved_journeys import Break, Loss
from transit.network.ids import ids_of
from transit.network.runs import DatedRun, LiveRuns, wheelchair_of
from transit.network.tables import BARRED, NOT_SERVED, UNKNOWN, Network
from transit.routing.data import RoutingData
from transit.routing.direct import direct_walk
from transit.routing.end_legs import access_legs, egress_legs
from transit.routing.journey_ids import SAME_VEHICLE, STAYS_SEATED, SavedDirect, SavedOnDemandRide, SavedRide
from transit.routing.kernels.one_change import terms_between
from transit.routing.raw import RawJourney, RawLeg, RawOnDemandRide, RawRide, RawWalk
from transit.routing.request import Request, spot_of
from transit.streets.far_ends import LONGEST_WALK
from transit.streets.single_walks import quickest_walk
from transit.streets.walks import Spot


class GoneError(Exception):
    """The network no longer has a part of the journey. `subject` is that part's id."""

    def __init__(self, code: Loss, subject: str) -> None:
        self.code, self.subject = code, subject


class Failure(NamedTuple):
    code: Break
    ride: RawRide | RawOnDemandRide
    before: RawRide | None  # the ride that leads to it
    seconds_short: int = 0  # of the time that the change onto it takes


class Refreshed(NamedTuple):
    journey: RawJourney
    failure: Failure | None  # the first


def refresh(
    data: RoutingData,
    catalog: Catalog,
    request: Request,
    legs: Sequence[SavedRide | SavedOnDemandRide | SavedDirect],
) -> Refreshed:
    """Raises `GoneError`."""
    if isinstance(legs[0], SavedDirect):
        if (walk := direct_walk(data, request, legs[0].departure)) is None:
            raise GoneError("place_gone", request.query.from_)
        return Refreshed(walk, None)
    rides = [_ride(catalog, request.live, leg) for leg in legs if isinstance(leg, SavedRide)]
    parts: list[RawLeg] = [*_end_walk(request, rides[0], leaving=True)]
    failure, riding = None, 0
    for before, ride, after in zip([None, *rides], rides, [*rides[1:], None], strict=False):
        can_change = before is None or _join(data, request, before, ride, parts)
        parts.append(ride)
        seconds_short = max(-(ride.slack or 0), 0)
        if seconds_short:
            ride.slack = None  # A missed change has no time to spare, and is not just a tight one.
        riding += ride.arrival - (before.arrival if before and ride.stay_seated else ride.departure)
        if failure is None and (code := _fault(data.network, request, ride, after, can_change)):
            failure = Failure(code, ride, before, seconds_short)
    parts += _end_walk(request, rides[-1], leaving=False)
    last = parts[-1]
    journey = RawJourney(
        departure=parts[0].departure,
        arrival=last.departure + last.seconds if isinstance(last, RawWalk) else last.arrival,
        transfers=sum(not ride.stay_seated for ride in rides[1:]),
        riding=riding,
        walking=0,
        legs=parts,
    )
    journey.count_street_seconds()
    return Refreshed(journey, failure)


def terms_of(data: RoutingData, request: Request, before: DatedRun, stop: int, ride: RawRide) -> Terms:
    """The change from a run at `stop` onto `ride`."""
    changes, _ = data.changes(request.settings, request.filters.wheelchair != "false")
    left, boarded = (NONE if run.run == NONE else run.trip for run in (before, ride.run))
    return Terms(*terms_between(changes, stop, ride.from_stop, left, boarded, before.route, ride.run.route))


def _ride(catalog: Catalog, live: LiveRuns, saved: SavedRide) -> RawRide:
    network, run = catalog.network, _run(catalog, live, saved)
    if run is None:
        raise GoneError("run_gone", saved.trip_id)
    board = _position(network, run, saved.from_stop, saved.board, range(len(run.stops) - 1))
    alight = _position(network, run, saved.to_stop, saved.alight, range(board + 1, len(run.stops)))
    return RawRide(
        source=run,
        number=NONE,
        board=board,
        alight=alight,
        from_stop=run.stops.item(board),
        to_stop=run.stops.item(alight),
        departure=run.times.item(2 * board + 1),
        arrival=run.times.item(2 * alight),
        stay_seated=saved.joined == STAYS_SEATED,
        same_vehicle=saved.joined == SAME_VEHICLE,
        timed=False,
        slack=None,
    )


def _run(catalog: Catalog, live: LiveRuns, saved: SavedRide) -> DatedRun | None:
    """A trip with a single run is the same run at any time of day, so a new timetable may move it."""
    network = catalog.network
    added = [run for run in live.added if (run.trip_id, run.day) == (saved.trip_id, saved.day)]
    if same_start := [run for run in added if run.start == saved.start]:
        return same_start[0]
    [trip] = ids_of(network).trips.whole([saved.trip_id])
    if trip == NONE:
        return next(iter(added), None)
    first, end = network.trips.first_run[trip : trip + 2].tolist()
    starts = network.runs.start[first:end].tolist()
    if not starts or not catalog.services_on(saved.day)[network.trips.service.item(trip)]:
        return None
    if not network.runs.headway.item(first):
        return live.run_on(network, saved.day, first)
    return (
        live.run_on(network, saved.day, first + starts.index(saved.start)) if saved.start in starts else None
    )


def _position(network: Network, run: DatedRun, stop_id: str, saved: int, among: range) -> int:
    """The run's call at the stop, or else in its place. Of several, the nearest to the `saved` position."""
    if saved in among and network.stops.id[run.stops.item(saved)] == stop_id:
        return saved
    [stop] = ids_of(network).stops.whole([stop_id])
    if stop == NONE:
        raise GoneError("place_gone", stop_id)
    calls, places = run.stops.tolist(), network.stops.place
    in_place = [position for position in among if places.item(calls[position]) == places.item(stop)]
    if not in_place:
        raise GoneError("run_gone", run.trip_id)
    return min(in_place, key=lambda position: (calls[position] != stop, abs(position - saved)))


def _join(data: RoutingData, request: Request, before: RawRide, ride: RawRide, parts: list[RawLeg]) -> bool:
    """Add the walk between two rides to `parts`, and note the change's terms. True if it can be made."""
    gap = ride.departure - before.arrival
    if ride.stay_seated or ride.same_vehicle:
        ride.slack = None if ride.stay_seated else gap
        return gap >= 0
    terms = terms_of(data, request, before.run, before.to_stop, ride)
    if before.to_stop != ride.from_stop:
        if terms.walk < NEVER:
            seconds = min(terms.walk, terms.seconds)  # A feed may vouch for a quicker way than ours.
            parts.append(RawWalk(before.to_stop, ride.from_stop, before.arrival, seconds, terms.metres))
        else:
            start, end = request.walks.spot(before.to_stop), request.walks.spot(ride.from_stop)
            parts.append(structs.replace(_long_walk(request, start, end, ride), departure=before.arrival))
    if terms.seconds < NEVER:
        ride.timed, ride.slack = terms.timed, gap - terms.seconds
    return gap >= terms.seconds


def _end_walk(request: Request, ride: RawRide, leaving: bool) -> list[RawWalk]:
    """The legs to the first ride, or if not `leaving` from the last."""
    place, stop = (request.origin, ride.from_stop) if leaving else (request.destination, ride.to_stop)
    assert place
    if stop in place.stops:
        return []
    ends = request.ends(leaving)
    if stop in ends.stop:
        return access_legs(ends, stop, ride.departure) if leaving else egress_legs(ends, stop, ride.arrival)
    if request.vehicle_use(leaving):
        raise GoneError("run_gone", ride.run.trip_id)
    start, end = (spot_of(place), request.walks.spot(stop))[:: 1 if leaving else -1]
    walk = _long_walk(request, start, end, ride)
    return [structs.replace(walk, departure=ride.departure - walk.seconds if leaving else ride.arrival)]


def _long_walk(request: Request, start: Spot, end: Spot, ride: RawRide) -> RawWalk:
    """A walk past the rider's limit, as to a stop that has moved. Its departure is left to the caller."""
    speed = request.query.walk_speed
    if (way := quickest_walk(request.walks, start, end, 2 * LONGEST_WALK, speed)) is None:
        raise GoneError("run_gone", ride.run.trip_id)
    return RawWalk(way.from_stop, way.to_stop, 0, way.seconds(speed), way.distance, way)


def _fault(
    network: Network, request: Request, ride: RawRide, after: RawRide | None, can_change: bool
) -> Break | None:
    run = ride.run
    if run.cancelled or run.deleted:
        return "cancelled"
    if run.pickup.item(ride.board) == NOT_SERVED and not ride.stay_seated:
        return "no_boarding"
    if not can_change:
        return "missed_change"
    if request.filters.wheelchair != "false" and BARRED in (
        wheelchair_of(network, run),
        UNKNOWN if ride.stay_seated else network.stops.wheelchair.item(ride.from_stop),
        UNKNOWN if after and after.stay_seated else network.stops.wheelchair.item(ride.to_stop),
    ):
        return "not_accessible"
    if run.drop_off.item(ride.alight) == NOT_SERVED and not (after and after.stay_seated):
        return "no_alighting"
    return None
