"""Seeded fare tables, priced by the product and by listing every way to pay."""

import random
from collections import Counter
from itertools import product

from tests.fares import enumeration
from tests.fares.riding import Till, fare_feed

ROUTES, STOPS = ["r1", "r2", "r3"], ["A", "B", "C", "D"]
FEEDS, JOURNEYS = 20, 40


def some_rides(chance):
    rides, time, stop = [], 60 * chance.randrange(420, 560, 10), chance.choice(STOPS)
    for _ in range(chance.randint(1, 4)):
        stops = [chance.choice([stop, stop, *STOPS]), *chance.choices(STOPS, k=chance.randint(1, 2))]
        rides.append(enumeration.Ride(chance.choice(ROUTES), stops, time, time + chance.choice([600, 1200])))
        time, stop = rides[-1].arrival + chance.choice([0, 600, 1200]), stops[-1]
    return rides


def spelt(rides):
    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}"

    return "; ".join(f"{r.route} {clock(r.departure)} {' '.join(r.stops)} {clock(r.arrival)}" for r in rides)


def check_likeness(till, rides, seen):
    """The same rides at other times may share a price only if they have the same one."""
    fares = {}
    for shift, longer_waits in product((0, 600, 3000), (0, 900)):
        delays = [shift + longer_waits * at for at in range(len(rides))]
        journey = spelt(
            ride._replace(departure=ride.departure + delay, arrival=ride.arrival + delay)
            for ride, delay in zip(rides, delays, strict=True)
        )
        fare = till.fare(journey)
        assert fares.setdefault(till.pricer.likeness(till.rides(journey)), fare) == fare
    seen.update(alike=6 - len(fares))


def check(till, rides, expected, seen, **choices):
    if len(rides) == 2:
        check_likeness(till, rides, seen)
    journey = spelt(rides)
    tickets = fare.tickets if (fare := till.fare(journey, **choices)) else []
    unpriced = len(rides) - len({leg for ticket in tickets for leg in ticket.legs})
    assert (unpriced, sum(ticket.product.amount for ticket in tickets)) == expected, (journey, choices)
    assert not fare or fare.complete == (not unpriced)
    seen.update(shared=any(len(ticket.legs) > 1 for ticket in tickets), partial=bool(fare and unpriced))


def blank_or(chance, values, share=0.5):
    return "" if chance.random() < share else chance.choice(values)


def test_v1():
    seen, zone_ids = Counter(), ["x", "y", "z"]
    for seed in range(FEEDS):
        chance = random.Random(seed)
        zones = {stop: blank_or(chance, zone_ids, 0.1) for stop in STOPS}
        agencies = {route: chance.choice("aab") for route in ROUTES}
        tables = {
            "fare_attributes": [
                {
                    "fare_id": f"f{fare}",
                    "price": f"{chance.randrange(10, 60) / 10}",
                    "currency_type": "EUR",
                    "transfers": blank_or(chance, "012", 0.3),
                    "transfer_duration": blank_or(chance, ["1200", "2400", "3600"]),
                    "agency_id": blank_or(chance, "ab", 0.7),
                }
                for fare in range(5)
            ],
            "fare_rules": [
                {"fare_id": f"f{chance.randrange(5)}", "route_id": blank_or(chance, ROUTES)}
                | {
                    field: blank_or(chance, zone_ids, 0.6)
                    for field in ("origin_id", "destination_id", "contains_id")
                }
                for _ in range(chance.randint(6, 20))
            ],
        }
        routes = {route: {"agency_id": agency} for route, agency in agencies.items()}
        agency = "agency_id,agency_name,agency_timezone\na,A,UTC\nb,B,UTC"
        till = Till(fare_feed(routes, zones, agency=agency, **tables))
        for _ in range(JOURNEYS):
            rides = some_rides(chance)
            check(till, rides, enumeration.by_v1(tables, zones, agencies, rides), seen)
    assert seen["shared"] > 100 and seen["partial"] > 10 and seen["alike"] > 100


def v2_tables(chance):
    has_priorities, groups, sold = chance.random() < 0.5, ["g", "h"], ["p0", "p1", "p2", "t0", "t1"]
    return {
        "rider_categories": "rider_category_id,is_default_fare_category\nadult,1\nchild,0",
        "fare_media": "fare_media_id,fare_media_type\ncash,0\ncard,2",
        "fare_products": [
            {
                "fare_product_id": id,
                "rider_category_id": category,
                "fare_media_id": medium,
                "amount": f"{chance.randrange(*((10, 50) if id[0] == 'p' else (-8, 15))) / 10}",
                "currency": "EUR",
            }
            for id in sold
            for category, medium in chance.sample([*product(["", "adult", "child"], ["", "cash", "card"])], 3)
        ],
        "timeframes": [
            {
                "timeframe_group_id": "peak",
                "start_time": "08:00:00",
                "end_time": "09:00:00",
                "service_id": "daily",
            }
        ],
        "fare_leg_rules": [
            {
                "leg_group_id": chance.choice(groups),
                "network_id": blank_or(chance, "mn", 0.7),
                "from_area_id": blank_or(chance, "xy", 0.85),
                "to_area_id": blank_or(chance, "xy", 0.85),
                "from_timeframe_group_id": blank_or(chance, ["peak"], 0.8),
                "to_timeframe_group_id": blank_or(chance, ["peak"], 0.9),
                "fare_product_id": chance.choice(sold[:3]),
            }
            | ({"rule_priority": chance.randrange(2)} if has_priorities else {})
            for _ in range(chance.randint(3, 7))
        ],
        "fare_leg_join_rules": [{"from_network_id": "n", "to_network_id": "n"}] * (chance.random() < 0.4),
        "fare_transfer_rules": [
            {
                "from_leg_group_id": blank_or(chance, groups, 0.2),
                "to_leg_group_id": blank_or(chance, groups, 0.2),
                "fare_transfer_type": chance.randrange(3),
                "fare_product_id": blank_or(chance, sold[3:], 0.3),
                "transfer_count": chance.choice([-1, 1, 2]),
                "duration_limit": blank_or(chance, [1200, 2400, 3600], 0.3),
                "duration_limit_type": chance.randrange(4),
            }
            for _ in range(chance.randint(2, 7))
        ],
    }


def test_v2():
    seen = Counter()
    for seed in range(FEEDS):
        chance = random.Random(seed)
        tables = v2_tables(chance)
        networks, areas = (
            {route: chance.choice("mn") for route in ROUTES},
            dict(zip(STOPS, ["x", "x", "y", ""], strict=True)),
        )
        files = {name: rows for name, rows in tables.items() if rows}
        stop_areas = [{"stop_id": stop, "area_id": area} for stop, area in areas.items() if area]
        till = Till(fare_feed(networks, dict.fromkeys(STOPS, ""), stop_areas=stop_areas, **files))
        for _ in range(JOURNEYS):
            rides, category, medium = (
                some_rides(chance),
                blank_or(chance, ["child"]),
                blank_or(chance, ["cash", "card"]),
            )
            media = [medium] if medium else ["cash", "card", ""]
            expected = enumeration.V2(tables, networks, areas, category or "adult", media).cheapest(rides)
            check(till, rides, expected, seen, rider_category=category, fare_media=medium)
    assert seen["shared"] > 100 and seen["partial"] > 10 and seen["alike"] > 100
