import inspect
import pkgutil
from importlib import import_module

import pytest

from tests.store.databases import everything, sql, trips
from tests.timetables import clean_feed_of, timetable
from transit import gtfs
from transit.base.cache_folder import source_digest
from transit.gtfs import limits
from transit.importing import WritableStore, fingerprints, importer
from transit.models.errors import FeedError, NotFoundError, StoreError
from transit.store.tables import CONTENT

RED, BLUE, GREEN = (f"{line} Pier 08:00 Mill 08:10" for line in ("red", "blue", "green"))


def buses(count):
    return "\n".join(f"bus Pier 08:{minute:02} Mill 09:00" for minute in range(count))


def test_the_same_name_replaces_and_another_adds(store, feed):
    store.import_feed(feed(RED))
    first = store.generation()
    store.import_feed(feed(BLUE))
    store.import_feed(feed(GREEN), name="around", force=True)
    loaded = store.load()
    assert loaded.network.trips.id.tolist() == ["around:green", "city:blue"]
    assert [(info.name, info.version, info.previous_version) for info in loaded.feeds] == [
        ("around", 3, None),
        ("city", 2, 1),
    ]
    assert loaded.feeds == store.feeds()
    assert first != loaded.generation == store.generation()


def test_a_rollback_returns_to_the_version_served_before(store, feed):
    report = store.import_feed(feed(RED)).report
    store.import_feed(feed(f"{BLUE}\n{GREEN}"))
    generation = store.generation()
    assert store.rollback("city").version == 1
    assert (trips(store), store.report("city")) == (["city:red"], report)
    assert store.generation() != generation
    with pytest.raises(StoreError, match="no earlier version"):
        store.rollback("city")

    store.import_feed(feed(GREEN))
    store.rollback("city")
    assert trips(store) == ["city:red"]  # not the version that was rolled back


def test_a_source_that_was_rolled_back_returns_only_by_force(store, feed, database_url):
    store.import_feed(feed(RED))
    store.import_feed(feed(BLUE))
    store.rollback("city")
    before = everything(database_url)
    skipped = store.import_feed(feed(BLUE))
    assert (skipped.unchanged, skipped.rolled_back, skipped.feed.version) == (True, True, 1)
    assert everything(database_url) == before

    store.import_feed(feed(GREEN))  # which deletes the version that was rolled back
    assert store.import_feed(feed(BLUE)).rolled_back
    store.import_feed(feed(BLUE), force=True)
    assert trips(store) == ["city:blue"]
    store.import_feed(feed(GREEN))
    assert not store.import_feed(feed(BLUE)).unchanged  # force has lifted the mark


def test_removing_a_feed_forgets_its_rollbacks(sqlite_url, feed):
    store = WritableStore(sqlite_url)
    store.import_feed(feed(RED))
    store.import_feed(feed(BLUE))
    store.rollback("city")
    store.remove("city")
    store.import_feed(feed(RED))
    assert not store.import_feed(feed(BLUE)).unchanged


def test_a_newer_reader_rereads_in_place_and_keeps_the_earlier_version(store, feed, monkeypatch):
    transfers = "from_stop_id,to_stop_id,transfer_type\nPier,Mill,3"
    with monkeypatch.context() as older:  # a reader that does not know one of the files
        older.setattr(importer, "reader_version", lambda: "older")
        older.delitem(limits.ROWS, "transfers.txt")
        store.import_feed(feed(RED, transfers=transfers))
        store.import_feed(feed(BLUE, transfers=transfers))
        store.import_feeds([feed(RED, "town", transfers=transfers)], force=True)
        store.import_feed(feed(GREEN, "town", transfers=transfers))
        store.rollback("town")
    before = store.load()

    city, town = store.import_feeds(
        [feed(BLUE, transfers=transfers), feed(GREEN, "town", transfers=transfers)]
    )
    assert (city.reread, city.unchanged, city.feed.version, city.feed.previous_version) == (True, False, 2, 1)
    assert town.rolled_back
    after = store.load()
    assert (len(before.network.transfers.seconds), len(after.network.transfers.seconds)) == (0, 1)
    assert after.generation != before.generation
    assert store.import_feed(feed(BLUE, transfers=transfers)).unchanged
    store.rollback("city")
    assert trips(store) == ["city:red", "town:red"]


def test_the_reader_s_version_covers_all_of_the_reader_s_code(monkeypatch):
    hashed = []
    monkeypatch.setattr(inspect, "getfile", lambda module: hashed.append(module) or module.__file__)
    monkeypatch.setattr(fingerprints, "source_digest", source_digest.__wrapped__)
    fingerprints.reader_version()
    modules = pkgutil.walk_packages(gtfs.__path__, "transit.gtfs.")
    names = {module.name for module in modules if not module.ispkg}
    names -= {"transit.gtfs.sources", "transit.gtfs.exporting"}
    assert [name for name in names if import_module(name) not in hashed] == []


def test_two_versions_of_a_feed_are_kept(store, feed, database_url):
    for line in (RED, BLUE, GREEN, RED):
        store.import_feed(feed(line))
    for table in ("versions", "stop_events", "arrays"):
        assert sql(database_url, f"SELECT DISTINCT version FROM {table} ORDER BY 1") == [(3,), (4,)]


def test_removing_a_feed_leaves_nothing_of_it(store, feed, database_url):
    store.import_feeds([feed(RED), feed(GREEN, "town")])
    store.import_feed(feed(BLUE))
    store.remove("city")
    assert trips(store) == ["town:green"]
    store.remove("town")
    assert [name for name, rows in everything(database_url).items() if rows] == ["network"]
    assert (trips(store), store.feeds()) == ([], [])
    assert store.import_feed(feed(RED)).feed.version == 4


def test_an_unknown_feed_is_named_beside_those_there_are(store, feed):
    store.import_feed(feed(RED))
    for action in (store.rollback, store.remove, store.report):
        with pytest.raises(NotFoundError, match=r"no feed named 'town'.*has: city"):
            action("town")


def test_an_unchanged_feed_is_skipped_without_being_read(store, feed, database_url):
    first = store.import_feed(feed(RED))
    before, steps = everything(database_url), []
    again = store.import_feed(feed(RED), progress=steps.append)
    assert again == first.model_copy(update={"unchanged": True})
    assert everything(database_url) == before
    assert not any("stop_times" in step for step in steps)


def test_force_or_another_encoding_imports_an_unchanged_feed(sqlite_url, feed):
    store, folder = WritableStore(sqlite_url), feed("red Café 08:00 Mill 08:10")
    store.import_feed(folder)
    assert not store.import_feed(folder, force=True).unchanged
    assert not store.import_feed(folder, encoding="cp1252").unchanged
    assert store.load().network.stops.name[0] == "CafÃ©"
    assert store.import_feed(folder, encoding="cp1252").unchanged


def test_a_replacement_that_loses_most_trips_is_held_back(store, feed, database_url):
    store.import_feed(feed(buses(10)))
    store.import_feed(feed(buses(5)))
    before = everything(database_url)
    with pytest.raises(FeedError, match=r"held back: it has 2 trips where .* has 5.*--force"):
        store.import_feed(feed(buses(2)))
    assert everything(database_url) == before
    assert store.import_feed(feed(buses(2)), force=True).feed.trips == 2


@pytest.mark.parametrize("dates", [{"last": "20200630"}, {"first": "20900101", "last": "20901231"}])
def test_a_replacement_with_no_service_today_is_held_back(sqlite_url, feed, dates):
    store = WritableStore(sqlite_url)
    store.import_feed(feed(RED))
    with pytest.raises(FeedError, match="held back: it has no service today"):
        store.import_feed(feed(BLUE, **dates))
    store.import_feed(feed(BLUE, **dates), force=True)
    store.import_feed(feed(GREEN, **dates))  # now the current version has none either
    assert trips(store) == ["city:green"]


def test_when_one_of_several_feeds_fails_none_is_imported(store, feed, database_url):
    store.import_feed(feed(buses(10)))
    before = everything(database_url)
    for bad in (feed(RED, "broken", routes="route_id"), feed(RED), feed(RED, "town")):
        with pytest.raises(FeedError):
            store.import_feeds([feed(BLUE, "town"), bad])
        assert everything(database_url) == before


def test_a_failed_first_import_leaves_no_file(sqlite_url, feed, tmp_path):
    with pytest.raises(FeedError, match="broken"):
        WritableStore(sqlite_url).import_feeds([feed(RED), feed(RED, "broken", routes="route_id")])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["", "a:b", "a,b", "a=b", " a", "a\x1b[0m", "a\0", "\udcff", "x" * 101])
def test_a_name_that_would_not_survive_in_an_id_is_refused(sqlite_url, feed, name):
    with pytest.raises(FeedError, match="cannot name a feed"):
        WritableStore(sqlite_url).import_feed(feed(RED), name=name)


def test_a_file_name_is_made_safe(sqlite_url, feed):
    assert WritableStore(sqlite_url).import_feed(feed(RED, "Zürich 08:00,b")).feed.name == "Zürich 08-00-b"


def test_every_table_of_a_clean_feed_is_stored():
    stored = {table.name: set(table.c.keys()) - {"version", "number", "position"} for table in CONTENT}
    assert stored == {name: set(frame) for name, frame in vars(clean_feed_of(timetable(RED))).items()}
