"""Seeded delays, made-up time, added runs, skips and cancellations, against the brute-force router."""

import os

import pytest

from tests.oracle import Timetable
from tests.oracle.generator import RandomCity
from tests.realtime.disruptions import Disruption
from tests.timetables import network_of
from transit.graph.days import date_of
from transit.graph.joining import join_networks
from transit.realtime import LiveData, LiveSource

SEEDS = range(int(os.environ.get("LIVE_SEEDS", 12)))


def sources_of(disruption, folder):
    for feed, content in disruption.messages.items():
        (folder / feed).write_bytes(content)
    return [LiveSource(feed, str(folder / feed)) for feed in disruption.messages]


def assert_same_runs(network, live, disruption):
    assert [(source.error, source.not_applied, source.warnings) for source in live.status().sources] == [
        (None, [], [])
    ] * len(disruption.messages)
    runs = live.view(network).runs
    found = {
        (run.trip_id, date_of(run.day), run.start): None
        if run.cancelled
        else [
            (
                network.stops.id[stop],
                *run.times[2 * at : 2 * at + 2],
                run.pickup[at] != 1,
                run.drop_off[at] != 1,
            )
            for at, stop in enumerate(run.stops)
        ]
        for run in (*runs.changed.values(), *runs.added)
    }
    expected = {(run.trip.id, run.day, run.start): None for run in disruption.cancelled}
    for run in disruption.edited:
        expected[run.trip.id, run.day, run.start] = [(call.stop.id, *call[1:]) for call in run.calls]
    assert found == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_runs(seed, tmp_path):
    city = RandomCity(seed)
    timetable = Timetable(city.feeds)
    network = join_networks([network_of(files, name) for name, files in city.feeds.items()])
    for day in range(3):
        disruption = Disruption(city, timetable, seed * 10 + day)
        live = LiveData(sources_of(disruption, tmp_path), max_age=0)
        live.follow(network)
        live.poll()
        assert_same_runs(network, live, disruption)
