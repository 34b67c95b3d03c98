"""The trips that have a time window or a booking rule, with all their calls."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from transit.base.days import DAY
from transit.gtfs import limits
from transit.gtfs.faults import Action, Fault
from transit.gtfs.on_demand.booking_rules import read_booking_rules
from transit.gtfs.on_demand.locations import read_locations
from transit.gtfs.on_demand.schema import REGULAR
from transit.gtfs.stop_times import on_demand_calls
from transit.gtfs.stops import PLATFORM
from transit.gtfs.table import NONE, Floats, Ids, Ints, Mask, Table, follows_same, frame, order_by
from transit.gtfs.tables import Tables
from transit.gtfs.trips import END_OF_NIGHT, Trips

_START, _END = "start_pickup_drop_off_window", "end_pickup_drop_off_window"
_PICKUP_RULE, _DROP_OFF_RULE = (
    ("pickup_booking_rule_id",),
    ("drop_off_booking_rule_id", "dropoff_booking_rule_id"),
)
_LARGEST_FACTOR = 100
_MINUTE = 60


class Timetable(NamedTuple):
    """The part of a feed that has been read by then."""

    stops: pd.DataFrame
    stop_ids: Ids
    service_ids: Ids
    trips: Trips  # `usable` marks those with a timetable
    stop_events: pd.DataFrame
    repeated: Ints  # the rows of `trips` that frequencies.txt names


def read_on_demand(tables: Tables, stop_times: Table, timetable: Timetable) -> dict[str, pd.DataFrame]:
    """The tables of `CleanFeed` by their names; none for a feed without such trips."""
    on_demand, trips = on_demand_calls(stop_times), timetable.trips
    has_rule = _has_rule(stop_times)
    if not (on_demand.any() or has_rule.any()):
        return {}
    trip = stop_times.find("trip_id", trips.ids)
    wanted, booked = np.zeros((2, len(trips.rows)), bool)
    wanted[trip[on_demand & (trip >= 0)]] = booked[trip[has_rule & (trip >= 0)]] = True
    route = trips.rows.route.to_numpy()
    route_has_windows = np.isin(route, route[wanted])
    wanted &= ((trips.rows.route >= 0) & (trips.rows.service >= 0)).to_numpy()
    repeated = wanted & np.isin(np.arange(len(wanted)), timetable.repeated)
    wanted &= ~trips.table.report(repeated, "trip_id", Fault.REPEATED_WINDOW, Action.WINDOWS_LEFT_OUT)
    booked &= trips.usable
    rows = np.isin(trip, np.flatnonzero(wanted)) | (~on_demand & np.isin(trip, np.flatnonzero(booked)))
    table, trip, on_demand = stop_times.take(rows), trip[rows], on_demand[rows]

    locations = read_locations(tables, table.take(on_demand), timetable.stops, timetable.stop_ids)
    rules = tables.read_extra(
        "booking_rules.txt", lambda rules: read_booking_rules(rules, timetable.service_ids)
    )
    calls = pd.concat(
        [
            _windows(table.take(on_demand), timetable, locations.ids).set_axis(np.flatnonzero(on_demand)),
            _timed_calls(table.take(~on_demand), timetable).set_axis(np.flatnonzero(~on_demand)),
        ]
    ).sort_index()
    rule_ids = Ids(rules.rule_id.tolist())
    factor, offset = _durations(table, trips.table, trip)
    calls = calls.assign(
        trip=trip,
        timed=~on_demand,
        pickup=table.choice("pickup_type", 4),
        drop_off=table.choice("drop_off_type", 4),
        pickup_rule=_rule(table, rule_ids, *_PICKUP_RULE),
        drop_off_rule=_rule(table, rule_ids, *_DROP_OFF_RULE),
        duration_factor=factor,
        duration_offset=offset,
    )
    _drop_rules_of_deviations(calls, route_has_windows[trip])
    calls, kept = _in_order(table, calls, trips, wanted)
    timetabled = np.where(trips.usable, np.cumsum(trips.usable) - 1, NONE).astype(np.int32)
    columns = ["trip_id", "route", "service", "headsign", "short_name", "wheelchair", "bikes"]
    return locations.tables | {
        "booking_rules": rules,
        "on_demand_trips": trips.rows[columns].assign(timetabled=timetabled)[kept].reset_index(drop=True),
        "on_demand_calls": calls,
    }


def _has_rule(table: Table) -> Mask:
    has_rule = np.zeros(len(table), bool)
    for field in (*_PICKUP_RULE, *_DROP_OFF_RULE):
        if field in table.columns:
            has_rule |= ~table.blank(field)
    return has_rule


def _drop_rules_of_deviations(calls: pd.DataFrame, route_has_windows: Mask) -> None:
    """On such a route, a rule at a regular stop is about the windows, so a trip with none has no use for it.

    It must go now: if the route's zones were unreadable, it would later seem to be about the timetable.
    """
    has_window = calls.trip.isin(calls.trip[calls.usable & ~calls.timed])
    for end in ("pickup", "drop_off"):
        calls.loc[route_has_windows & ~has_window & (calls[end] == REGULAR), f"{end}_rule"] = NONE


def _windows(table: Table, timetable: Timetable, location_ids: Ids) -> pd.DataFrame:
    """The place and times of each on-demand call. One that is not `usable` has been reported."""
    stop = np.maximum(table.find("stop_id", timetable.stop_ids), NONE)
    location = np.full(len(table), NONE, np.int32)
    unread = stop == NONE
    for field in ("location_id", "location_group_id", "stop_id"):  # The drafts name locations in the last.
        rows = unread & (~table.blank(field) | (field == "stop_id"))
        location[rows] = table.take(rows).references(field, location_ids, Action.ROW_LEFT_OUT)
        unread &= ~rows
    misplaced = (stop != NONE) & ~_is_platform(timetable.stops, stop)
    table.report(misplaced, "stop_id", Fault.NOT_A_STOP, Action.ROW_LEFT_OUT)

    start, end = np.full((2, len(table)), NONE, np.int32)
    for times, field, draft_field in ((start, _START, "arrival_time"), (end, _END, "departure_time")):
        in_draft = table.blank(field) & ~table.blank(draft_field)
        times[in_draft] = table.take(in_draft).times(draft_field, Action.ROW_LEFT_OUT)
        times[~in_draft] = table.take(~in_draft).times(field, Action.ROW_LEFT_OUT)
    usable = (start != NONE) & (end != NONE)
    wraps = usable & (end < start) & (end <= END_OF_NIGHT)
    end[table.report(wraps, _END, Fault.PAST_MIDNIGHT, Action.NEXT_DAY)] += DAY
    usable &= ~table.report(usable & (end < start), _END, Fault.ENDS_BEFORE_START, Action.ROW_LEFT_OUT)
    sequence = table.integers("stop_sequence", Action.ROW_LEFT_OUT)
    usable &= (sequence != NONE) & ~misplaced & ((stop != NONE) | (location >= 0))
    return frame(
        usable=usable, stop_sequence=sequence, stop=stop, location=location, start_time=start, end_time=end
    )


def _timed_calls(table: Table, timetable: Timetable) -> pd.DataFrame:
    """Those of a trip with a timetable are taken from it, as they were mended and reported there."""
    trips = timetable.trips
    trip = table.find("trip_id", trips.ids)
    alone = ~trips.usable[trip]
    single, quiet = table.take(alone), table.without_findings()
    stop, arrival, departure = np.full((3, len(table)), NONE, np.int32)
    sequence = quiet.integers("stop_sequence", Action.IGNORED)
    stop[alone] = single.references("stop_id", timetable.stop_ids, Action.ROW_LEFT_OUT)
    arrival[alone] = single.times("arrival_time", Action.IGNORED)
    departure[alone] = single.times("departure_time", Action.IGNORED)
    arrival, departure = np.where(arrival == NONE, departure, arrival), np.maximum(arrival, departure)
    is_platform = _is_platform(timetable.stops, stop)
    table.report((stop >= 0) & ~is_platform, "stop_id", Fault.NOT_A_STOP, Action.ROW_LEFT_OUT)
    table.report(alone & (arrival == NONE), "arrival_time", Fault.UNTIMED_END, Action.ROW_LEFT_OUT)
    table.report(alone & (sequence == NONE), "stop_sequence", Fault.INVALID_VALUE, Action.ROW_LEFT_OUT)
    usable = is_platform & (arrival != NONE) & (sequence != NONE)

    events, number = timetable.stop_events, (np.cumsum(trips.usable) - 1)[trip]
    events = events[events.trip.isin(number[~alone])]
    event = pd.MultiIndex.from_arrays([events.trip, events.stop_sequence]).get_indexer(
        pd.MultiIndex.from_arrays([number, sequence])
    )
    found = ~alone & (event != NONE)
    for values, name in ((stop, "stop"), (arrival, "arrival"), (departure, "departure")):
        values[found] = events[name].to_numpy()[event[found]]
    return frame(
        usable=usable | found,
        stop_sequence=sequence,
        stop=stop,
        location=np.full(len(table), NONE, np.int32),
        start_time=arrival,
        end_time=departure,
    )


def _is_platform(stops: pd.DataFrame, stop: Ints) -> Mask:
    return np.isin(stop, np.flatnonzero(stops.location_type == PLATFORM))


def _rule(table: Table, rule_ids: Ids, *spellings: str) -> Ints:
    field = next((field for field in spellings if field in table.columns), spellings[0])
    return np.maximum(table.references(field, rule_ids, Action.IGNORED, optional=True), NONE)


def _durations(calls: Table, trips: Table, trip: Ints) -> tuple[Floats, Ints]:
    """Each call's factor and offset, from the first pair of columns that gives either.

    The reference has the safe pair in trips.txt, in seconds. Drafts have both in stop_times.txt, in minutes.
    """
    factor, offset = np.full((2, len(calls)), np.nan)
    for kind in ("safe", "mean"):
        for table, rows, unit in ((trips, trip, 1), (calls, np.arange(len(calls)), _MINUTE)):
            blank = np.isnan(factor) & np.isnan(offset)
            if blank.any():
                factors = table.numbers(f"{kind}_duration_factor", 0, _LARGEST_FACTOR)
                offsets = table.numbers(f"{kind}_duration_offset", 0, limits.TIME_HOURS * 3600 / unit)
                factor[blank], offset[blank] = factors[rows][blank], unit * offsets[rows][blank]
    return np.nan_to_num(factor, nan=1), np.ceil(np.nan_to_num(offset)).astype(np.int32)


def _in_order(table: Table, calls: pd.DataFrame, trips: Trips, wanted: Mask) -> tuple[pd.DataFrame, Mask]:
    """The usable calls of the trips with a window or a rule and a second call, and which trips those are."""
    order = order_by(calls.trip.to_numpy(), calls.stop_sequence.to_numpy())
    order = order[calls.usable.to_numpy()[order]]
    calls = calls.iloc[order].drop(columns="usable")
    repeats = follows_same(calls.trip.to_numpy(), calls.stop_sequence.to_numpy())
    table.take(order).report(
        repeats & ~calls.timed.to_numpy(), "stop_sequence", Fault.DUPLICATE_SEQUENCE, Action.ROW_LEFT_OUT
    )
    calls = calls[~repeats]
    trip = calls.trip.to_numpy()
    kept = np.bincount(trip, minlength=len(wanted)) >= 2
    is_asked_for = (~calls.timed | (calls.pickup_rule != NONE) | (calls.drop_off_rule != NONE)).to_numpy()
    kept &= np.bincount(trip[is_asked_for], minlength=len(wanted)) > 0
    trips.table.report(wanted & ~kept & ~trips.usable, "trip_id", Fault.TOO_FEW_STOPS, Action.TRIP_LEFT_OUT)
    calls = calls.assign(trip=(np.cumsum(kept) - 1).astype(np.int32)[trip])[kept[trip]]
    return calls.reset_index(drop=True), kept
