"""Makes the ids of journeys. `transit.routing.journey_ids` describes them, and reads them."""

from collections.abc import Sequence
from typing import Any

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.lookup.catalog import WHOLE_PLACE, Place
from transit.models.queries import BestQuery
from transit.models.writing import as_json
from transit.network.runs import DatedRun
from transit.routing.journey_ids import BOARDS, NOT_SAVED, SAME_VEHICLE, STAYS_SEATED, spell_id
from transit.routing.raw import RawJourney, RawOnDemandRide, RawRide
from transit.routing.request import Request


class JourneyIds:
    """For the journeys of one request. Every answer pays for this, so it uses plain tuples."""

    def __init__(self, request: Request, display: Display) -> None:
        query, self._display = request.query, display
        assert request.destination and isinstance(query, BestQuery)
        self._parameters: dict[str, Any] = {
            "from": self._end(request.origin, query.from_),
            "to": self._end(request.destination, query.to),
        }
        for name in sorted(query.__pydantic_fields_set__ - NOT_SAVED):
            self._parameters[name] = getattr(query, name)

    def of(self, journey: RawJourney, legs: Sequence[Any]) -> str:
        """`legs` are the journey's as the answer shows them, with the ids of their trips and stops."""
        rides: list[tuple[object, ...]] = []
        for raw, leg in zip(journey.legs, legs, strict=True):
            if isinstance(raw, RawRide):
                run = raw.source
                start = run.start if isinstance(run, DatedRun) else run.network.runs.start.item(run.run)
                joined = STAYS_SEATED if raw.stay_seated else SAME_VEHICLE if raw.same_vehicle else BOARDS
                rides.append(
                    ("r", leg.trip_id, run.day, start, leg.from_.id, raw.board, leg.to.id, raw.alight, joined)
                )
            elif isinstance(raw, RawOnDemandRide):
                from_stop = "" if raw.from_stop == NONE else leg.from_.id
                to_stop = "" if raw.to_stop == NONE else leg.to.id
                rides.append(("o", raw.trip_id, raw.day, from_stop, to_stop, raw.departure, raw.arrival))
        return spell_id(as_json((self._parameters, rides or [("d", journey.departure)])))

    def _end(self, place: Place, asked: str) -> str:
        """A place is saved by its id, since its name may change or come to fit another."""
        if place.shown == NONE:
            return place.on_map.id if place.on_map else asked
        return self._display.network.stops.id[place.shown] + WHOLE_PLACE * (len(place.anchors) > 1)
