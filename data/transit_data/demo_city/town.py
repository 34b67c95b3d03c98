"""The map and the lines of Port Alder."""

from typing import NamedTuple

TIMEZONE = "Europe/London"
CENTRE = (54.75, 2.0)  # open sea, so that it lies on no real town's map

# No line joins the first two: it takes one change, by day and by night.
HARBOUR_GATE = "Harbour Gate"
UNIVERSITY = "University"
CENTRAL_STATION = "Central Station"
AIRPORT = "Airport"

# Metres east and north of the centre.
PLACES = {
    # The old town and the harbour
    CENTRAL_STATION: (0, 0), "Town Hall": (200, -420), "Market Square": (-200, -800),
    "Corn Exchange": (50, -1300), "Customs House": (-400, -1550), "Pilots' Quay": (50, -1850),
    HARBOUR_GATE: (-300, -2300), "Guildhall": (-800, -900), "Cathedral": (-1450, -800),
    "Opera": (-1200, 250), "Library": (550, 600), "Museum Quarter": (-50, 900),
    # The west
    "Fish Market": (-1000, -2350), "Ropewalk": (-1700, -2200), "The Lido": (-2450, -2300),
    "Sandy Cove": (-3200, -2600), "Lighthouse Point": (-3800, -3150), "Windmill Hill": (-3400, -1650),
    "Almshouses": (-3050, -750), "Tannery Row": (-2100, -480), "Weavers' Cross": (-2500, 100),
    "Foundry Lane": (-3600, 300), "Westbrook": (-4600, 650), "Aldermoor": (-6000, -700),
    # The north
    "Priory School": (-1950, 950), "Bandstand": (-1150, 1450), "Linden Park": (-350, 1750),
    "Northgate": (-900, 2600), "Stadium": (-1600, 3300), "Highfield": (-2100, 4150),
    "Allotments": (-4050, 1450), "Heron Pond": (-3100, 2000), "Cedar Avenue": (-2000, 2350),
    "Waterworks": (300, 2850), "Beacon Hill": (1450, 2750), "Old Observatory": (1600, 3500),
    "Orchard Street": (1300, 1950), "Mill Race": (1050, 1200), "Zoo": (2550, 2700),
    # The east
    "Kingsbridge": (1100, 150), "St Anne's Hospital": (2100, 600), "Maltings": (1950, 1500),
    "Botanic Garden": (2900, 1400), "College Green": (3600, 1450), UNIVERSITY: (3650, 2150),
    "Science Park": (4450, 2750), "Primrose Lane": (2750, 100), "Brickworks": (3450, -200),
    "Eastfield": (4200, -700), "Cargo Centre": (5500, -250), AIRPORT: (6500, 600),
    # The bay
    "Dry Dock": (500, -2300), "Swing Bridge": (1200, -1950), "Saltings": (1950, -1800),
    "Eastcliff": (2750, -1900), "Coastguard Cottages": (3550, -2200), "Gull Bay": (4300, -2650),
    "Chalk Lane": (4550, -1650), "Seal Island": (1300, -4000),
}  # fmt: skip
WITH_STEPS = {"Customs House", "Foundry Lane", "Old Observatory"}
NOT_SURVEYED = {"Allotments", "Chalk Lane", "Windmill Hill"}


class Vehicle(NamedTuple):
    route_type: int
    agency: str
    platform: str  # where a place has several kinds, each is a platform of a station
    speed: float  # metres a second
    dwell: int
    wheelchair: int
    bikes: int


METRO = Vehicle(1, "pat", "metro", 13, 30, wheelchair=1, bikes=1)
TRAM = Vehicle(0, "pat", "street", 7, 0, wheelchair=1, bikes=2)
BUS = Vehicle(3, "pat", "street", 6.5, 0, wheelchair=1, bikes=2)
FUNICULAR = Vehicle(7, "pat", "funicular", 4, 0, wheelchair=2, bikes=0)
TRAIN = Vehicle(2, "coast", "rail", 19, 60, wheelchair=1, bikes=1)
FERRY = Vehicle(4, "coast", "pier", 5, 120, wheelchair=1, bikes=1)

AGENCIES = {"pat": "Port Alder Transport", "coast": "Alder Coast Rail and Ferries"}
# Each kind of platform: its sign, and its metres east and north of the station.
PLATFORMS = {
    "metro": ("M", (0, 0)),
    "street": ("A", (30, -25)),
    "rail": ("1", (-15, -55)),
    "pier": ("Pier", (0, -90)),
    "funicular": ("F", (10, 50)),
}


class Line(NamedTuple):
    id: str
    name: str
    color: str
    vehicle: Vehicle
    places: str  # in order, joined by " - "
    first: str  # the first and the last departure from each end
    last: str
    minutes: int  # between departures
    peak: bool = False  # twice as often in weekday rush hours


LINES = (
    Line("M1", "Harbour Line", "D7263D", METRO,
         "Harbour Gate - Customs House - Market Square - Central Station - Museum Quarter - Linden Park - "
         "Northgate - Stadium - Highfield", "05:30", "24:00", 10, peak=True),
    Line("M2", "University Line", "1B64C8", METRO,
         "Westbrook - Foundry Lane - Weavers' Cross - Opera - Central Station - Kingsbridge - "
         "St Anne's Hospital - Botanic Garden - University - Science Park", "05:33", "24:03", 10, peak=True),
    Line("T3", "Seafront Tram", "1E8E4E", TRAM,
         "Lighthouse Point - Sandy Cove - The Lido - Ropewalk - Fish Market - Harbour Gate - Pilots' Quay - "
         "Corn Exchange - Market Square - Town Hall - Central Station - Library - Mill Race - "
         "Orchard Street - Beacon Hill", "05:45", "23:30", 15),
    Line("T4", "Cathedral Tram", "F2A007", TRAM,
         "Weavers' Cross - Tannery Row - Cathedral - Guildhall - Market Square - Town Hall - "
         "Central Station - Library - Mill Race - Maltings - Botanic Garden - College Green - University",
         "05:50", "23:35", 15),
    Line("12", "Northern Orbital", "8E44AD", BUS,
         "Westbrook - Allotments - Heron Pond - Cedar Avenue - Northgate - Waterworks - Beacon Hill - Zoo - "
         "University", "06:05", "22:45", 20),
    Line("14", "Windmill Hill", "A3541B", BUS,
         "Sandy Cove - Windmill Hill - Almshouses - Weavers' Cross - Priory School - Bandstand - Linden Park",
         "06:12", "22:12", 30),
    Line("R", "Airport Express", "37474F", TRAIN,
         "Aldermoor - Weavers' Cross - Central Station - Eastfield - Airport", "05:08", "23:48", 20),
    Line("F", "Bay Ferry", "0A9BC4", FERRY, "Harbour Gate - Seal Island - Gull Bay", "07:15", "20:15", 60),
)  # fmt: skip

# One bus runs out as the first, goes on as the second, and comes back the same way: a block.
THROUGH_LINES = (
    Line("10", "Bay Road", "D6408B", BUS,
         "Harbour Gate - Dry Dock - Swing Bridge - Saltings - Eastcliff - Coastguard Cottages - Gull Bay",
         "06:00", "22:40", 20),
    Line("11", "Eastfield", "E8601C", BUS,
         "Gull Bay - Chalk Lane - Eastfield - Brickworks - Primrose Lane - St Anne's Hospital",
         "06:00", "22:40", 20),
)  # fmt: skip

# These meet at Central Station and wait for each other. Their times are those of the meetings.
NIGHT_LINES = (
    Line("N1", "Harbour and Airport Night Bus", "283593", BUS,
         "Harbour Gate - Pilots' Quay - Corn Exchange - Market Square - Town Hall - Central Station - "
         "Kingsbridge - Primrose Lane - Brickworks - Eastfield - Cargo Centre - Airport",
         "24:15", "29:15", 30),
    Line("N2", "University Night Bus", "00796B", BUS,
         "Westbrook - Foundry Lane - Weavers' Cross - Opera - Central Station - Library - Mill Race - "
         "Maltings - Botanic Garden - College Green - University", "24:15", "29:15", 30),
)  # fmt: skip

# It keeps a headway and no timetable.
HEADWAY_LINE = Line(
    "H", "Hill Railway", "7A8B1E", FUNICULAR, "Beacon Hill - Old Observatory", "08:00", "21:00", 10
)

WALKWAY, STAIRS, ESCALATOR, LIFT = 1, 2, 4, 5
# Inside Central Station: name, location type, metres east and north.
CENTRAL_PARTS = {
    "north": ("Central Station, Library Street entrance", 2, (10, 70)),
    "south": ("Central Station, Town Hall entrance", 2, (45, -75)),
    "hall": ("Central Station, ticket hall", 3, (10, -15)),
}
# From, to, kind, both ways, metres, seconds.
CENTRAL_PATHWAYS = (
    ("north", "hall", WALKWAY, True, 85, 65),
    ("south", "hall", STAIRS, True, 70, 60),
    ("south", "street", WALKWAY, True, 55, 40),
    ("hall", "street", WALKWAY, True, 30, 25),
    ("hall", "metro", STAIRS, True, 40, 60),
    ("metro", "hall", ESCALATOR, False, 35, 40),
    ("hall", "metro", LIFT, True, 25, 130),
    ("hall", "rail", STAIRS, True, 60, 70),
    ("hall", "rail", LIFT, True, 55, 140),
)
