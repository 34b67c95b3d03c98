"""Journeys that are the same but for which feed's copy of a run they take."""

from collections.abc import Hashable
from operator import attrgetter

from transit.base.arrays import NONE
from transit.lookup.catalog import Catalog
from transit.network.duplicates import Duplicates
from transit.routing.raw import RawJourney, RawOnDemandRide, RawRide


def without_copies(catalog: Catalog, journeys: list[RawJourney]) -> list[RawJourney]:
    """Of journeys that differ only in whose copies of the same runs they take, the shortest."""
    if catalog.on_demand.exists:
        journeys = _each_deviating_run_once(catalog, journeys)
    duplicates = catalog.duplicates
    if not duplicates.possible or len(journeys) < 2:
        return journeys
    journeys = sorted(journeys, key=attrgetter("duration"))
    feed_of = catalog.network.stops.feed.item
    feeds_by_length: dict[int, list[int]] = {}
    # Copies are in different feeds, so there are none if journeys with equally many rides use the same feeds.
    for journey in journeys:
        feeds = [feed_of(leg.from_stop) for leg in journey.legs if isinstance(leg, RawRide)]
        if feeds_by_length.setdefault(len(feeds), feeds) != feeds:
            return _without_copies(duplicates, journeys)
    return journeys


def _without_copies(duplicates: Duplicates, journeys: list[RawJourney]) -> list[RawJourney]:
    taken: dict[Hashable, Hashable] = {}
    kept = []
    for journey in journeys:
        runs = tuple((ride.source.day, ride.source.run) for ride in journey.rides)
        if taken.setdefault(tuple(duplicates.original(*run) for run in runs), runs) == runs:
            kept.append(journey)
    return kept


def _each_deviating_run_once(catalog: Catalog, journeys: list[RawJourney]) -> list[RawJourney]:
    """A run that deviates can be taken at its stops or at the door. The shortest such journey is kept."""
    timetabled = catalog.network.on_demand_trips.timetabled

    def runs_of(journey: RawJourney) -> Hashable:
        return tuple(ride.run_id[:2] for ride in journey.all_rides)

    deviating = {
        runs_of(journey)
        for journey in journeys
        if journey.on_demand
        and any(isinstance(leg, RawOnDemandRide) and timetabled[leg.trip] != NONE for leg in journey.legs)
    }
    if not deviating:
        return journeys
    shortest = {runs_of(each): each for each in sorted(journeys, key=attrgetter("duration"), reverse=True)}
    return [each for each in journeys if runs_of(each) not in deviating or shortest[runs_of(each)] is each]
