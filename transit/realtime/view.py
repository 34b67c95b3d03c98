"""All that live data says at one instant. A query takes one view and reads nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from transit.base.languages import Languages
from transit.network.runs import NO_LIVE_RUNS, DatedRun, LiveRuns
from transit.realtime.alert_index import AlertIndex, AlertRecord


@dataclass(frozen=True, slots=True)
class VehicleRecord:
    id: str
    label: str | None
    position: tuple[float, float] | None  # latitude and longitude
    bearing: float | None
    speed: float | None
    measured: int  # a moment
    lag: int  # the seconds by which it is older than its message
    timezone: str
    route: int  # or NONE
    trip_id: str | None
    run: DatedRun | None  # as the timetable has it
    stop: int  # or NONE
    status: str | None
    occupancy: str | None
    wheelchair: int | None
    boardable: bool


@dataclass(frozen=True, eq=False)
class LiveView:
    runs: LiveRuns = NO_LIVE_RUNS
    alert_index: AlertIndex = field(default_factory=AlertIndex)
    vehicles: tuple[VehicleRecord, ...] = ()  # those with a current position
    stale_feeds: frozenset[str] = frozenset()  # the names of those that should have live data, and do not
    languages: Languages = ()  # those in which the rider who asks would read its alerts

    def alerts_for(self, run: DatedRun, stops: Sequence[int], start: int, end: int) -> list[AlertRecord]:
        """The alerts for a rider who uses `run` at `stops`, from the moment `start` to the moment `end`."""
        return self.alert_index.for_run(run, stops, start, end)

    def alerts_at(self, stops: Sequence[int], moment: float) -> list[AlertRecord]:
        """The alerts in force that name one of `stops` or a part of its station, and no single trip."""
        return self.alert_index.at_stops(stops, moment)

    def alerts(self, moment: float) -> list[AlertRecord]:
        """The alerts that are in force or still to come."""
        return self.alert_index.not_over(moment)


NO_LIVE = LiveView()
