"""Alerts, vehicles and the state of live sources, as answers show them."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from transit.base.arrays import NONE
from transit.base.languages import Languages, best_language
from transit.lookup.selection import Selection
from transit.models.live import Affected, AlertDetail, Alerts, Period, Realtime, Vehicle, Vehicles
from transit.models.parts import Alert
from transit.network.calendar import clock_of, date_of, spell_time
from transit.network.closures import LAST_MOMENT
from transit.network.tables import Network
from transit.realtime.alert_index import AlertRecord, Subject, Translations
from transit.realtime.view import LiveView, VehicleRecord

if TYPE_CHECKING:
    from transit.realtime.live_data import Status

_Texts = tuple[str | None, str | None, str | None]  # an alert's header, description and URL
# Many answers show one alert.
_alerts: WeakKeyDictionary[AlertRecord, dict[_Texts, Alert]] = WeakKeyDictionary()


def describe_alerts(live: LiveView, records: Iterable[AlertRecord]) -> list[Alert]:
    return [_worded(record, live.languages) for record in records]


def list_alerts(live: LiveView, moment: float, selection: Selection | None = None) -> Alerts:
    """Those that are in force or still to come."""
    records = selection.alerts(live.alerts(moment), live.runs.added) if selection else live.alerts(moment)
    return Alerts(alerts=[_alert_detail(record, live.languages) for record in records])


def list_vehicles(network: Network, live: LiveView, selection: Selection | None = None) -> Vehicles:
    records = filter(selection.has_vehicle, live.vehicles) if selection else live.vehicles
    return Vehicles(vehicles=[_vehicle(network, record) for record in records])


def describe_sources(status: "Status") -> Realtime:
    return Realtime.model_validate(status, from_attributes=True)


def _worded(record: AlertRecord, wanted: Languages) -> Alert:
    header, description, url = (
        _in_one_language(texts, wanted, record.feed_language)
        for texts in (record.header, record.description, record.url)
    )
    made, texts = _alerts.setdefault(record, {}), (header, description, url)
    return made.get(texts) or made.setdefault(texts, _alert(record, *texts))


def _alert(record: AlertRecord, header: str | None, description: str | None, url: str | None) -> Alert:
    return Alert(
        id=record.id,
        header=header or description or "",
        description=description if header else None,
        # Apps make it a link, and other schemes can run scripts.
        url=url if url and url.lower().startswith(("http://", "https://")) else None,
        cause=record.cause,
        effect=record.effect,
        severity=record.severity,
    )


def _in_one_language(texts: Translations, wanted: Languages, feed_language: str) -> str | None:
    """The rider's language, or else the feed's, English, the text with no language, or the first."""
    if len(texts) < 2:
        return next(iter(texts.values()), None)
    if feed_language and "" in texts:  # A text with no language is in the feed's own.
        texts = {**texts, feed_language.lower(): texts.get(feed_language.lower(), texts[""])}
    return texts.get(best_language((*wanted, feed_language, "en"), tuple(texts)) or "") or next(
        iter(texts.values())
    )


def _alert_detail(record: AlertRecord, wanted: Languages) -> AlertDetail:
    def time(moment: int) -> datetime | None:
        return clock_of(record.timezone)[moment] if 0 < moment < LAST_MOMENT else None

    return AlertDetail(
        **dict(_worded(record, wanted)),
        periods=[Period(start=time(period.start), end=time(period.end)) for period in record.periods],
        affects=[_affected(subject) for subject in record.subjects],
    )


def _affected(subject: Subject) -> Affected:
    scope = subject.scope
    return Affected(
        agency_id=subject.agency_id,
        route_id=subject.route_id,
        route_type=subject.route_type,
        direction=scope.direction,
        trip_id=scope.trip_id,
        service_date=None if scope.day is None else date_of(scope.day),
        start_time=None if scope.start is None else spell_time(scope.start),
        stop_id=subject.stop_id,
    )


def _vehicle(network: Network, record: VehicleRecord) -> Vehicle:
    assert record.position is not None
    (lat, lon), run = record.position, record.run
    return Vehicle(
        id=record.id,
        label=record.label,
        lat=lat,
        lon=lon,
        bearing=record.bearing,
        speed=record.speed,
        time=clock_of(record.timezone)[record.measured],
        route_id=None if record.route == NONE else network.routes.id[record.route],
        trip_id=record.trip_id,
        service_date=date_of(run.day) if run else None,
        start_time=spell_time(run.start) if run else None,
        stop_id=None if record.stop == NONE else network.stops.id[record.stop],
        status=record.status,
        occupancy=record.occupancy,
    )
