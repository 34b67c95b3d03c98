"""The tables of on-demand service. `transit.gtfs.schema` explains how they are declared."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from transit.base.arrays import Bools, Bytes, Floats, Ints, Texts
from transit.base.declared_columns import OPTIONAL, Numbers, RowOf
from transit.gtfs.schema import FeedTable

REAL_TIME, SAME_DAY, PRIOR_DAY = range(3)  # booking_type

REGULAR = 0  # the pickup_type or drop_off_type of a call that needs no arranging


@dataclass(frozen=True)
class Locations(FeedTable):
    """The zones of locations.geojson, then the location groups. Each has an outline, stops, or both."""

    FILES: ClassVar = {"location_groups.txt": "location_group_id location_group_name stop_id location_id"}
    feed: Annotated[Ints, RowOf("feeds")]
    location_id: Texts
    name: Texts
    fare_zone_id: Texts


@dataclass(frozen=True)
class LocationPoints(FeedTable):
    """Sorted by location. A ring ends where it began; what lies in an odd number of rings is inside."""

    OWNER = "location"
    location: Annotated[Ints, RowOf("locations")]
    ring: Numbers  # counted from 0 in each location
    lat: Floats
    lon: Floats


@dataclass(frozen=True)
class LocationStops(FeedTable):
    """The platforms of each location group, sorted by location."""

    FILES: ClassVar = {"location_group_stops.txt": "location_group_id stop_id"}
    location: Annotated[Ints, RowOf("locations")]
    stop: Annotated[Ints, RowOf("stops")]


@dataclass(frozen=True)
class BookingRules(FeedTable):
    FILES: ClassVar = {
        "booking_rules.txt": "booking_rule_id booking_type prior_notice_duration_min "
        "prior_notice_duration_max prior_notice_last_day prior_notice_last_time prior_notice_start_day "
        "prior_notice_start_time prior_notice_service_id message pickup_message drop_off_message "
        "phone_number info_url booking_url"
    }
    rule_id: Texts
    booking_type: Bytes
    least_notice: Numbers  # seconds before the pickup
    most_notice: Annotated[Numbers, OPTIONAL]
    last_days_before: Annotated[Numbers, OPTIONAL]  # booking closes so many days before the ride,
    last_time: Numbers  # at this time
    start_days_before: Annotated[Numbers, OPTIONAL]  # and likewise opens
    start_time: Numbers
    service: Annotated[Ints, RowOf("services"), OPTIONAL]  # only its days count as days before
    message: Texts
    pickup_message: Texts
    drop_off_message: Texts
    phone: Texts
    info_url: Texts
    booking_url: Texts


@dataclass(frozen=True)
class OnDemandTrips(FeedTable):
    """The trips that have a time window or a booking rule. Each has two calls or more."""

    trip_id: Texts
    route: Annotated[Ints, RowOf("routes")]
    service: Annotated[Ints, RowOf("services")]
    timetabled: Annotated[Ints, RowOf("trips"), OPTIONAL]  # the same trip, if it has two timed stops or more
    headsign: Texts
    short_name: Texts
    wheelchair: Bytes
    bikes: Bytes


@dataclass(frozen=True)
class OnDemandCalls(FeedTable):
    """All the calls of on-demand trips, sorted by trip and stop_sequence. Each has a stop or a location."""

    OWNER = "trip"
    trip: Annotated[Ints, RowOf("on_demand_trips")]
    stop_sequence: Numbers
    stop: Annotated[Ints, RowOf("stops"), OPTIONAL]
    location: Annotated[Ints, RowOf("locations"), OPTIONAL]
    timed: Bools  # the two times are an arrival and a departure, and not a window
    start_time: Numbers
    end_time: Numbers
    pickup: Bytes
    drop_off: Bytes
    pickup_rule: Annotated[Ints, RowOf("booking_rules"), OPTIONAL]
    drop_off_rule: Annotated[Ints, RowOf("booking_rules"), OPTIONAL]
    duration_factor: Floats  # a ride takes this many times as long as a car,
    duration_offset: Numbers  # plus these seconds
