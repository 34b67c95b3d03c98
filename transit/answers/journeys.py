"""From raw journeys to the plans and ways that a rider reads."""

from itertools import zip_longest

from transit.answers.display import Display
from transit.answers.fares import FareBuilder
from transit.answers.journey_ids import JourneyIds
from transit.answers.on_demand import build_on_demand_ride
from transit.answers.reach import build_reach
from transit.answers.reasons import build_reason
from transit.answers.rides import RideBuilder
from transit.answers.walks import WalkBuilder
from transit.answers.warnings import build_warnings
from transit.models.fares import Fare
from transit.models.journeys import (
    Cost,
    Fallback,
    Journey,
    Plan,
    Reach,
    Ride,
    Stats,
    VehicleLeg,
    Walk,
    Way,
    Ways,
)
from transit.models.parts import drafts
from transit.network.calendar import clock_of
from transit.network.geometry import line_polylines
from transit.realtime.view import NO_LIVE, LiveView
from transit.routing.raw import (
    RawJourney,
    RawLeg,
    RawOnDemandRide,
    RawPlan,
    RawReach,
    RawRide,
    RawWalk,
    RawWays,
)
from transit.routing.request import Request

_draft_plan, _draft_journey, _draft_cost = drafts(Plan), drafts(Journey), drafts(Cost)


class JourneyBuilder:
    def __init__(self, display: Display, fares: FareBuilder) -> None:
        self._fares = fares
        self._display, self._rides = display, RideBuilder(display)

    def plan(self, request: Request, raw: RawPlan, live: LiveView) -> Plan:
        display, plan = self._display, _draft_plan()
        raw_journeys = [*raw.journeys, raw.direct] if raw.direct else raw.journeys
        raw_legs = [leg for journey in raw_journeys for leg in journey.legs]
        legs, ids = self._legs(request, raw_legs, live), JourneyIds(request, display)
        fares, journeys, end = self._fares.fares(raw.journeys, request.query), [], 0
        for raw_journey, fare in zip_longest(raw_journeys, fares):
            first, end = end, end + len(raw_journey.legs)
            journeys.append(self._journey(request, raw, raw_journey, legs[first:end], fare, ids))
        plan.direct = journeys.pop() if raw.direct else None
        plan.journeys = journeys
        plan.next = str(raw.later) if raw.later else None
        plan.previous = str(raw.earlier) if raw.earlier else None
        plan.reason = build_reason(display, request, raw.reason) if raw.reason else None
        plan.notices = display.notices.on_plan(request, raw, live)
        plan.attribution = request.walks.outdoors.attribution
        plan.stats = Stats(raw.work.expanded, raw.work.generated)
        plan.__class__ = Plan
        return plan

    def ways(self, request: Request, raw: RawWays, live: LiveView) -> Ways:
        plan = self.plan(request, raw.plan, live)
        ways = [
            Way(
                routes=[leg.route for leg in journey.legs if isinstance(leg, Ride)],
                alternatives=[list(map(self._display.route, routes)) for routes in way.alternatives],
                duration=way.duration,
                headway=way.headway,
                last=way.headway is None and not way.journey.on_demand,
                until=None if way.until is None else clock_of(request.origin.timezone)[way.until],
                journey=journey,
            )
            for way, journey in zip(raw.ways, plan.journeys, strict=True)
        ]
        return Ways(
            ways=ways,
            direct=plan.direct,
            reason=plan.reason,
            notices=plan.notices,
            attribution=plan.attribution,
            stats=plan.stats,
        )

    def reach(self, request: Request, raw: RawReach, live: LiveView) -> Reach:
        return build_reach(self._display, request, raw, live)

    def warm(self) -> None:
        """Compile the reading of rides and the encoding of lines, so that no query has to."""
        self._rides.build([], NO_LIVE)
        line_polylines([(0, 0, 0, 0)])

    def _legs(self, request: Request, raws: list[RawLeg], live: LiveView) -> list[Ride | Walk | VehicleLeg]:
        """The rides are made all at once, and so are the walks."""
        display = self._display
        rides = iter(self._rides.build([raw for raw in raws if isinstance(raw, RawRide)], live))
        raw_walks = [raw for raw in raws if isinstance(raw, RawWalk)]
        walks = iter(WalkBuilder(display, request).build(raw_walks) if raw_walks else ())
        legs: list[Ride | Walk | VehicleLeg] = []
        for raw in raws:
            if isinstance(raw, RawWalk):
                legs.append(next(walks))
                continue
            ride = (
                next(rides) if isinstance(raw, RawRide) else build_on_demand_ride(display, request, raw, live)
            )
            if raw.fallback:
                ride.fallback = self._fallback(request, raw, raw.fallback)
            legs.append(ride)
        return legs

    def _journey(
        self,
        request: Request,
        plan: RawPlan,
        raw: RawJourney,
        legs: list[Ride | Walk | VehicleLeg],
        fare: Fare | None,
        ids: JourneyIds,
    ) -> Journey:
        journey = _draft_journey()
        journey.id = ids.of(raw, legs)
        journey.departure, journey.arrival = legs[0].departure, legs[-1].arrival
        journey.duration = raw.arrival - raw.departure
        journey.transfers = raw.transfers
        journey.recommended = raw is plan.recommended
        journey.warnings = build_warnings(self._display, raw) if raw.transfers else []
        journey.cost = _cost(request, plan.time, raw)
        journey.fare = fare
        journey.legs = legs
        journey.__class__ = Journey
        return journey

    def _fallback(self, request: Request, missed: RawRide | RawOnDemandRide, way_on: RawJourney) -> Fallback:
        assert request.destination
        return Fallback(
            departure=self._display.clock(missed.from_stop)[way_on.departure],
            arrival=clock_of(request.destination.timezone)[way_on.arrival],
            transfers=way_on.transfers,
        )


def _cost(request: Request, time: int, raw: RawJourney) -> Cost:
    cost = _draft_cost()
    cost.initial_wait = 0 if request.arrive_by else raw.departure - time
    cost.final_wait = time - raw.arrival if request.arrive_by else 0
    cost.transfer_wait = raw.transfer_wait
    cost.riding, cost.walking = raw.riding, raw.walking
    cost.cycling, cost.driving = raw.cycling, raw.driving
    cost.total = raw.total(request.weights, time, request.arrive_by)
    cost.__class__ = Cost
    return cost
