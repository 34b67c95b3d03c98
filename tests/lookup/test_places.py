import gc
import weakref

import pytest

from tests.lookup.city import CENTRAL, City, at, city, named
from tests.timetables import network_of, timetable
from transit.models.errors import NotFoundError, QueryError
from transit.network.joining import join_networks


@pytest.fixture(scope="module")
def town():
    return city("red C1 08:00 Zoo 08:10\nblue C2 08:00 kerb 08:02 Zoo 08:10", stops=CENTRAL)


def meant(town, text):
    place = town.catalog.resolve(text)
    return tuple({town.network.stops.id[row] for row in rows} for rows in (place.stops, place.anchors))


@pytest.mark.parametrize(
    ("text", "stops", "anchors"),
    [
        ("t:C1", {"t:C1"}, {"t:C1"}),
        (" C1 ", {"t:C1"}, {"t:C1"}),
        ("t:C", {"t:C1", "t:C2"}, {"t:C"}),
        ("door", set(), {"t:door"}),
        ("front", {"t:C1"}, {"t:C1"}),
        ("CÉNTRAL", {"t:C1", "t:C2", "t:kerb"}, {"t:C", "t:kerb"}),
        ("48.5, -11", set(), set()),
    ],
)
def test_what_a_text_means(town, text, stops, anchors):
    assert meant(town, text) == (stops, anchors)


@pytest.mark.parametrize("text", ["Centr", "Centarl", "Central Station"])
def test_a_near_miss_is_suggested_and_never_taken(town, text):
    with pytest.raises(NotFoundError, match=r"did you mean Central \(t:C~place\)"):
        town.catalog.resolve(text)


@pytest.mark.parametrize("text", ["", "?!", "nan,nan", "North Door", "\0", "\ud800"])
def test_nonsense_is_not_found(town, text):
    with pytest.raises(NotFoundError):
        town.catalog.resolve(text)


@pytest.mark.parametrize("text", ["91,0", "0,-181", "1e999,0"])
def test_a_point_off_the_globe_is_refused(town, text):
    with pytest.raises(QueryError, match="off the globe"):
        town.catalog.resolve(text)


def test_namesakes_far_apart_are_listed():
    with pytest.raises(QueryError, match=r"ambiguous.*Mill \(t:s0\) at 50.0.*MILL \(t:s1\)") as refusal:
        named("Mill", "MILL").catalog.resolve("mill")
    assert refusal.type is QueryError


def test_marks_that_make_another_word_are_kept():
    town = named("かき", "かぎ", "कल", "काल")
    assert [
        town.network.stops.id[town.catalog.resolve(name).shown] for name in ("かき", "かぎ", "कल", "काल")
    ] == [f"t:s{row}" for row in range(4)]


def test_a_bare_id_in_two_feeds_must_be_one_place():
    feeds = [
        network_of(timetable("red Pier 08:00 Zoo 08:10", stops={"Pier": (40, 5), "Zoo": (lat, 5)}), name)
        for name, lat in (("a", 41), ("b", 42))
    ]
    both = City(join_networks(feeds))
    assert meant(both, "Pier")[0] == {"a:Pier", "b:Pier"}
    assert len(both.catalog.route_rows(["red"])) == 2
    for ask in (lambda: meant(both, "Zoo"), lambda: both.ask("stop", id="Zoo")):
        with pytest.raises(QueryError, match=r"a:Zoo.*b:Zoo"):
            ask()
    for question in ("route", "trip"):
        with pytest.raises(QueryError, match="a:red, b:red"):
            both.ask(question, id="red")


def test_a_point_has_the_zone_of_the_nearest_stop_across_the_date_line():
    stops = {
        "Fiji": at(-17, 179.9, stop_timezone="Pacific/Fiji"),
        "Samoa": at(-14, -172, stop_timezone="Pacific/Apia"),
    }
    islands = city("boat Fiji 08:00 Samoa 18:00", stops=stops)
    assert islands.catalog.resolve("-17,-179.9").timezone == "Pacific/Fiji"
    assert islands.catalog.resolve("-14,-173").timezone == "Pacific/Apia"


def test_one_stop(town):
    station, platform = town.ask("stop", id="C"), town.ask("stop", id="t:C2")
    assert (station.kind, station.parent, station.wheelchair) == ("station", None, "yes")
    assert [stop.platform for stop in station.platforms] == ["1", "2"]
    assert [stop.name for stop in station.entrances] == ["North Door"]
    assert [route.id for route in station.routes] == ["t:blue", "t:red"]
    assert (platform.parent, platform.place, platform.wheelchair) == ("t:C", "t:C~place", "yes")
    assert [route.id for route in platform.routes] == ["t:blue"]
    with pytest.raises(NotFoundError, match="no stop has the id 'Central'"):
        town.ask("stop", id="Central")


def test_an_id_that_reads_as_a_point_means_its_stop():
    catalog = city("red 1,2 08:00 Zoo 08:10").catalog
    assert catalog.network.stops.id[catalog.resolve("1,2").shown].endswith(":1,2")
    assert catalog.resolve("1,3") == catalog.point(1, 3)


def test_a_network_with_no_feed_answers_with_nothing():
    nowhere = City(join_networks([]))
    assert nowhere.names("a") == nowhere.names(near="1,2") == nowhere.names(bbox="0,0,1,1") == []
    assert nowhere.ask("routes").bbox is None
    assert nowhere.catalog.resolve("1,2").timezone == "UTC"


def test_a_replaced_network_is_freed_without_a_collection():
    town = city("red Pier 08:00 Zoo 08:10")
    assert town.names("pier") and town.board("Pier", "2026-10-14") and town.ask("routes").routes
    network = weakref.ref(town.network)
    gc.disable()
    try:
        del town
        assert network() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("text", "stop"),
    [
        ("Nybo", "t:s0"),
        ("nybø", "t:s1"),
        ("Zug,  Post", "t:s2"),
        ("zug post", "t:s3"),
        ("Be\u0301lo", "t:s4"),
    ],
)
def test_the_exact_spelling_settles_names_that_fold_alike(text, stop):
    town = named("Nybo", "Nybø", "Zug, Post", "Zug Post", "Bélo", "Bèlo")
    assert town.network.stops.id[town.catalog.resolve(text).shown] == stop
    with pytest.raises(QueryError, match="ambiguous"):
        town.catalog.resolve("Belo")
