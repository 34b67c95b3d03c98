"""The corners of the fare rules, and what faulty or draft tables cost."""

import pytest

from tests.fares.riding import Till, fare_feed
from tests.timetables import write_feed
from transit.gtfs.reading import read_feed
from transit.network.building import build_network

ROUTES = {"red": "bus", "blue": "bus", "train": "rail"}
STOPS = {
    "A": "1",
    "B": "2",
    "C": "3",
    "Hub": {"location_type": 1, "zone_id": "2"},
    "North": {"parent_station": "Hub"},
    "South": {"parent_station": "Hub"},
}
FARES = "fare_id,price,currency_type,transfers\n"
PRODUCTS = "fare_product_id,amount,currency\n"
RIDE = "red 08:00 A B 08:10"
V1 = {
    "fare_attributes": f"{FARES}low,1,EUR,0\nhigh,3,EUR,0",
    "fare_rules": "fare_id,route_id\nlow,red\nhigh,blue",
}
V2 = {
    "fare_products": f"{PRODUCTS}low,1,EUR\nhigh,3,EUR",
    "fare_leg_rules": "leg_group_id,network_id,fare_product_id\nbus,bus,low\nrail,rail,high",
}


def till_of(**files):
    return Till(fare_feed(ROUTES, STOPS, **files))


@pytest.fixture
def read(tmp_path):
    """A till, and what the import found in the files that were given."""

    def read(**files):
        feed, report = read_feed(write_feed(fare_feed(ROUTES, STOPS, **files), tmp_path))
        found = {(each.file[:-4], each.code) for each in report.findings if each.file[:-4] in files}
        return Till(build_network("t", feed)), found

    return read


def test_v1_needs_exactly_the_contained_zones():
    till = till_of(fare_attributes=f"{FARES}two,2,EUR,", fare_rules="fare_id,contains_id\ntwo,1\ntwo,2")
    passed = ["A B", "A North", "A A", "A C B"]
    assert [till.price(f"red 08:00 {stops} 08:10") for stops in passed] == ["2.00", "2.00", None, None]


def test_a_v1_ticket_runs_out_whatever_the_same_rides_have_cost_at_other_times():
    till = till_of(fare_attributes="fare_id,price,currency_type,transfers,transfer_duration\nany,1,EUR,,1800")
    boardings = ("08:15", "08:30", "08:31", "08:20")
    prices = [till.price(f"{RIDE}; blue {time} B C 09:00") for time in boardings]
    assert prices == ["1.00", "1.00", "2.00", "1.00"]


@pytest.mark.parametrize("files", [V1, V2])
def test_staying_seated_is_one_ride_at_the_price_of_the_route_boarded(files):
    till = till_of(**files)
    assert till.tickets(f"{RIDE} + blue 08:10 B C 08:20") == [("low", [0, 1])]
    assert len(till.tickets(f"{RIDE}; blue 08:10 B C 08:20")) == 2


def test_staying_seated_is_priced_to_the_last_stop():
    rules = "fare_id,origin_id,destination_id\nlow,1,2\nlow,2,3\nhigh,1,3"
    assert till_of(**V1 | {"fare_rules": rules}).price(f"{RIDE} + blue 08:10 B C 08:20") == "3.00"


def test_v2_alone_prices_a_feed_that_has_both():
    only_rail = V2 | {"fare_leg_rules": "network_id,fare_product_id\nrail,high"}
    assert till_of(**V1 | only_rail).price(f"{RIDE}; train 08:20 B C 08:30") == "3.00?"
    assert till_of(**V1, fare_products=V2["fare_products"]).price(RIDE) == "1.00"


@pytest.mark.parametrize("files", [V1, V2])
def test_a_ride_between_places_that_are_not_stops_has_its_routes_fare(files):
    assert till_of(**files).price("red 08:00 door door 08:10") == "1.00"


def test_a_blank_area_stands_for_the_unlisted_ones_and_a_platform_overrides_its_station():
    till = till_of(
        fare_products=V2["fare_products"],
        stop_areas="area_id,stop_id\ncentre,Hub\nedge,South\ncentre,C\nedge,C",
        fare_leg_rules="network_id,from_area_id,fare_product_id\nrail,centre,high\nrail,,low\nbus,,low",
    )
    stops = ["North", "South", "C", "A"]
    assert [till.price(f"train 08:00 {stop} B 08:10") for stop in stops] == ["3.00", "1.00", "3.00", "1.00"]
    assert [till.price(f"red 08:00 {stop} B 08:10") for stop in stops] == [None, "1.00", "1.00", "1.00"]


@pytest.mark.parametrize(("rule", "prices"), [(",", ["3.00", "6.00"]), ("Hub,B", ["6.00", "3.00"])])
def test_legs_join_within_a_station_or_between_the_named_stops(rule, prices):
    till = till_of(
        **V2, fare_leg_join_rules=f"from_network_id,to_network_id,from_stop_id,to_stop_id\nrail,rail,{rule}"
    )
    assert [
        till.price(f"train 08:00 A North 08:10; train 08:20 {stop} C 08:30") for stop in ("South", "B")
    ] == prices


@pytest.mark.parametrize(
    ("kind", "amount", "tickets"),
    [
        (0, "0.5", [("low", [0]), ("change", [1])]),
        (1, "-0.5", [("low", [0]), ("change", [1]), ("high", [1])]),
        (2, "3.5", [("change", [0, 1])]),
        (2, "4.5", [("low", [0]), ("high", [1])]),
    ],
)
def test_each_type_of_transfer(kind, amount, tickets):
    till = till_of(
        **V2 | {"fare_products": f"{V2['fare_products']}\nchange,{amount},EUR"},
        fare_transfer_rules=f"from_leg_group_id,to_leg_group_id,fare_transfer_type,fare_product_id\nbus,rail,{kind},change",
    )
    assert till.tickets(f"{RIDE}; train 08:20 B C 08:30") == tickets


def test_a_transfer_that_skips_legs_still_counts():
    rules = (
        "from_leg_group_id,to_leg_group_id,fare_transfer_type,transfer_count,"
        "nonconsecutive_transfers_allowed\nbus,bus,0,1,1"
    )
    till = till_of(**V2, fare_transfer_rules=rules)
    assert till.tickets(f"{RIDE}; train 08:20 B C 08:30; red 08:40 C A 08:50") == [
        ("low", [0, 2]),
        ("high", [1]),
    ]
    assert till.price("; ".join([RIDE] * 3)) == "2.00"
    assert till.price("; ".join([RIDE] * 16)) == "8.00"


def test_prices_in_two_currencies_are_not_mixed_or_compared():
    till = till_of(fare_attributes=f"{FARES}crowns,25,CZK,0\neuros,1,EUR,0")
    assert till.tickets(f"{RIDE}; {RIDE}") == [("crowns", [0]), ("crowns", [1])]


@pytest.mark.parametrize(
    ("price", "amount"),
    [
        ("4.2500,usd", "4.25"),
        ('"2,8",EUR', "2.80"),
        ("$2.5,USD", "2.50"),
        ("210.0,JPY", "210"),
        ("0.35,KWD", "0.350"),
    ],
)
def test_amounts_have_their_currencys_decimals(price, amount):
    assert till_of(fare_attributes=f"{FARES}one,{price},0").price(RIDE) == amount


@pytest.mark.parametrize(
    ("base", "file", "text", "code"),
    [
        (V1, "fare_attributes", f"{FARES}low,free,EUR,0", "invalid_value"),
        (V1, "fare_attributes", f"{FARES}low,-1,EUR,0", "invalid_value"),
        (V1, "fare_attributes", f"{FARES}low,1,EUR,some", "invalid_value"),
        (V1, "fare_attributes", f'{FARES}low,"1,200",HUF,0', "unreadable_file"),
        (V1, "fare_attributes", "fare_id,price\nlow,1", "unreadable_file"),
        (V1, "fare_rules", "<html>Not found</html>", "unreadable_file"),
        (V1, "fare_rules", "fare_id,route_id\nlow,gone\nhigh,blue", "unknown_reference"),
        (V1, "fare_rules", "fare_id,origin_id\nlow,9\nhigh,3", "unknown_reference"),
        (V1, "fare_rules", "fare_id,route_id\nlow,blue,x,y\nhigh,blue", "unreadable_file"),
        (V2, "fare_products", f"{PRODUCTS}low,,EUR\nhigh,3,EUR", "missing_value"),
        (V2, "fare_products", f"{PRODUCTS}low,1,euro", "invalid_value"),
        (V2, "fare_leg_rules", "network_id,fare_product_id\nbus,gone\n,high", "unknown_reference"),
        (V2, "fare_leg_rules", "fare_product_id,rule_priority\nlow,\nhigh,top", "unreadable_file"),
        (V2, "fare_leg_rules", "fare_product_id,max_distance\nlow,5", "draft_column"),
        (V2, "timeframes", "timeframe_group_id,start_time,service_id\npeak,early,daily", "unreadable_file"),
    ],
)
def test_a_fault_costs_the_price_and_invents_no_other(read, base, file, text, code):
    till, found = read(**base | {file: text})
    assert (file, code) in found
    assert till.price(RIDE) is None and len(till.network.trips.id) == 1


@pytest.mark.parametrize("row", ["7,,,", "0,gone,,", "0,,many,", "0,,,soon"])
def test_a_faulty_transfer_is_not_a_free_one(read, row):
    header = (
        "from_leg_group_id,to_leg_group_id,fare_transfer_type,fare_product_id,transfer_count,duration_limit"
    )
    till, found = read(**V2, fare_transfer_rules=f"{header}\nbus,bus,{row}")
    assert found and till.price(f"{RIDE}; {RIDE}") == "2.00"


def test_the_clear_columns_of_drafts_are_read(read):
    till, found = read(
        rider_categories="rider_category_id,rider_category_name\nsenior,Senior",
        stop_areas="area_id,stop_id\na,A\nb,B",
        fare_leg_rules="""
            from_area_id,to_area_id,is_symmetrical,rider_category_id,amount,currency,transfer_only
            a,b,1,,2,USD,
            a,b,0,senior,1,USD,
            a,b,1,,0,USD,1
        """,
    )
    back = "red 08:00 B A 08:10"
    assert not found and till.price(RIDE) == till.price(back) == "2.00"
    assert [till.price(ride, rider_category="senior") for ride in (RIDE, back)] == ["1.00", "2.00"]


def test_a_v1_fare_may_have_reduced_prices():
    till = till_of(
        **V1,
        rider_categories="rider_category_id,rider_category_description\n2,Senior",
        fare_rider_categories="fare_id,rider_category_id,price\nlow,2,0.4",
    )
    journey = f"{RIDE}; blue 08:20 B C 08:30"
    assert (till.price(journey), till.price(journey, rider_category="2")) == ("4.00", "3.40")


def test_a_feed_with_no_default_category_is_reported(read):
    till, found = read(
        rider_categories="rider_category_id,rider_category_name\nadult,Adult",
        fare_products="fare_product_id,amount,currency,rider_category_id\nlow,1,EUR,adult",
        fare_leg_rules="fare_product_id\nlow",
    )
    assert found == {("rider_categories", "missing_value")}
    assert (till.price(RIDE), till.price(RIDE, rider_category="adult")) == (None, "1.00")


def test_a_mistyped_leg_group_is_reported(read):
    _, found = read(
        **V2 | {"fare_leg_rules": "leg_group_id,network_id,fare_product_id\nbus,bus,low\nBus,rail,high"}
    )
    assert found == {("fare_leg_rules", "lookalike_id")}


def test_a_service_that_only_a_timeframe_has_is_not_stray(read):
    till, found = read(
        fare_products=V2["fare_products"],
        calendar_dates="service_id,date,exception_type\nfair,20261014,1",
        timeframes="timeframe_group_id,service_id\nfair,fair",
        fare_leg_rules="fare_product_id,from_timeframe_group_id\nlow,fair\nhigh,",
    )
    assert not found and (till.price(RIDE), till.price(RIDE, day="2026-10-15")) == ("1.00", "3.00")
