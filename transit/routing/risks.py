"""The changes of a journey that a rider should be warned of."""

from transit.base.arrays import NONE
from transit.network.runs import DatedRun, PlannedRun
from transit.network.tables import Network
from transit.routing.raw import RawJourney, RawOnDemandRide, RawRide, RawWalk

SAFE_SLACK = 60  # seconds to spare at a change
LONG_WAIT = 3600  # seconds between two rides


def keeps_its_times(network: Network, run: DatedRun | PlannedRun) -> bool:
    """False for a run that keeps only a headway, unless a trip update gives it a start of its own."""
    if isinstance(run, DatedRun) and (run.predicted is not None or run.run == NONE):
        return True
    return network.runs.exact.item(run.run)


def is_left_to_chance(ride: RawRide) -> bool:
    """Whether a change leads onto the ride, and nothing makes its vehicle wait for the rider."""
    return ride.slack is not None and not (ride.timed or ride.same_vehicle)


def tight_rides(network: Network, journey: RawJourney) -> list[RawRide]:
    """The rides that follow a tight change. That needs two runs with times, and not just a headway."""
    tight, before = [], None
    for ride in journey.legs:
        if isinstance(ride, RawRide):
            if (
                before
                and (ride.slack or 0) < SAFE_SLACK
                and is_left_to_chance(ride)
                and keeps_its_times(network, before.source)
                and keeps_its_times(network, ride.source)
            ):
                tight.append(ride)
            before = ride
    return tight


def long_waits(journey: RawJourney) -> list[tuple[RawRide | RawOnDemandRide, int]]:
    """Each ride that leaves over an hour after the one before it has arrived, with those seconds."""
    if journey.arrival - journey.departure - journey.riding <= LONG_WAIT:
        return []
    waits, before = [], None
    for ride in journey.legs:
        if not isinstance(ride, RawWalk):
            gap = ride.departure - before.arrival if before else 0
            if gap > LONG_WAIT and not (isinstance(ride, RawRide) and ride.stay_seated):
                waits.append((ride, gap))
            before = ride
    return waits
