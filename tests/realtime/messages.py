"""GTFS-Realtime messages written briefly, and live runs read back as lines of a timetable."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedMessage

from transit.answers.live import list_alerts, list_vehicles
from transit.network.run_columns import RunColumns
from transit.network.tables import NOT_SERVED
from transit.realtime import LiveData, LiveSource

TODAY = "20261014"
MIDNIGHT = int(datetime(2026, 10, 14, tzinfo=UTC).timestamp())


def moment(time):
    """`HH:MM` or `HH:MM:SS` of TODAY in UTC; the hours may pass 24."""
    return MIDNIGHT + sum(
        int(part) * unit for part, unit in zip(time.split(":"), (3600, 60, 1), strict=False)
    )


def event(value):
    """A time as text, a delay in seconds, or the fields themselves."""
    return (
        {"time": moment(value)}
        if isinstance(value, str)
        else {"delay": value}
        if isinstance(value, int)
        else value
    )


def at(stop, both=None, *, arrival=None, departure=None, kind=None, sequence=None, **properties):
    """The update of one call, named by its stop id or, with a number, by its stop_sequence."""
    return {
        "stop_id": stop if isinstance(stop, str) else None,
        "stop_sequence": stop if isinstance(stop, int) else sequence,
        "arrival": event(both if arrival is None else arrival),
        "departure": event(both if departure is None else departure),
        "schedule_relationship": kind,
        "stop_time_properties": properties or None,
    }


def update(trip_id, *calls, kind=None, day=TODAY, delay=None, properties=None, **descriptor):
    trip = {"trip_id": trip_id, "start_date": day, "schedule_relationship": kind, **descriptor}
    return {
        "trip_update": {
            "trip": trip,
            "stop_time_update": calls,
            "delay": delay,
            "trip_properties": properties,
        }
    }


def message(*entities, made="07:00", **header):
    timestamp = moment(made) if isinstance(made, str) else made
    return FeedMessage(
        header={"gtfs_realtime_version": "2.0", "timestamp": timestamp, **header},
        entity=[{"id": str(number), **entity} for number, entity in enumerate(entities)],
    ).SerializeToString()


class Applied:
    """One message, sent through a file to a network's feed."""

    def __init__(self, network, content, feed="t"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "live.pb")
            path.write_bytes(content)
            live = LiveData([LiveSource(feed, str(path))], max_age=0)
            live.follow(network)
            live.poll()
        self.network, self.view, [self.status] = network, live.view(network), live.status().sources
        assert self.status.error is None
        self.runs = [*self.view.runs.changed.values(), *self.view.runs.added]
        # The router reads the columns and answers read the runs, so the two must say the same.
        np.testing.assert_equal(self.view.runs.columns[1:], RunColumns.of(self.runs)[1:])
        self.refused = {problem.code: problem.count for problem in self.status.not_applied}
        self.warnings = {problem.code: problem.count for problem in self.status.warnings}

    def alerts(self, moment):
        return list_alerts(self.view, moment).alerts

    @property
    def vehicles(self):
        return list_vehicles(self.network, self.view).vehicles

    @property
    def lines(self):
        return sorted(one_line(self.network, run) for run in self.runs)


def applied(network, *entities, **header):
    return Applied(network, message(*entities, **header))


def one_line(network, run):
    """`red A 08:00 (B) 08:10 C 08:20-08:22`; the run does not serve a stop in brackets."""
    words = [run.trip_id.partition(":")[2]]
    if run.cancelled:
        return f"{words[0]} {'deleted' if run.deleted else 'cancelled'}"
    for position, stop in enumerate(run.stops):
        name = network.stops.id[stop].partition(":")[2]
        skipped = run.pickup[position] == run.drop_off[position] == NOT_SERVED
        times = dict.fromkeys(map(_clock, run.times[2 * position : 2 * position + 2].tolist()))
        words += [f"({name})" if skipped else name, "-".join(times)]
    return " ".join(words)


def _clock(time):
    minutes, seconds = divmod(time - MIDNIGHT, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
