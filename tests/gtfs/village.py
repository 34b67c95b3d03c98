"""A small, faultless feed that uses every table, and the means to spoil it."""

import zipfile

import pandas as pd

VILLAGE = {
    "agency.txt": """\
agency_id,agency_name,agency_url,agency_timezone
v,Village Lines,https://example.com,Europe/Zurich
""",
    "stops.txt": """\
stop_id,stop_name,stop_lat,stop_lon,location_type,parent_station,wheelchair_boarding
station,Gare Château,47.0005,8.0005,1,,1
pier,Zürichsee Süd,47.0001,8.0001,0,station,
door,Entrée,47.0008,8.0008,2,station,
mill,"Mill, Old",47.0101,8.0001,0,,2
farm,Bürgli Höhe,47.0401,8.0001,0,,0
zoo,Zoo,47.0501,8.0001,0,,1
""",
    "routes.txt": """\
route_id,agency_id,route_short_name,route_long_name,route_type,route_color
red,v,1,Lake Road,3,D7263D
blue,v,2,Hill Tram,900,1B64C8
""",
    "calendar.txt": """\
service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date
week,1,1,1,1,1,0,0,20200106,20991231
sunday,0,0,0,0,0,0,1,20200105,20991227
""",
    "calendar_dates.txt": """\
service_id,date,exception_type
week,20301225,2
sunday,20301225,1
sunday,20300501,1
""",
    "trips.txt": """\
route_id,service_id,trip_id,trip_headsign,shape_id
red,week,early,Zoo,road
red,sunday,late,Zürichsee,
blue,week,tram,Mill,
""",
    "stop_times.txt": """\
trip_id,arrival_time,departure_time,stop_id,stop_sequence,shape_dist_traveled
early,08:05:00,08:05:00,pier,1,0
early,08:10:00,08:11:00,mill,2,1112.5
early,08:20:00,08:20:00,farm,3,4448.25
early,08:25:00,08:25:00,zoo,4,5560.5
late,23:50:00,23:50:00,zoo,1,
late,24:15:00,24:15:00,pier,2,
tram,13:00:00,13:00:00,zoo,1,
tram,13:12:00,13:12:00,mill,2,
""",
    "frequencies.txt": """\
trip_id,start_time,end_time,headway_secs,exact_times
tram,06:00:00,09:00:00,600,1
tram,09:00:00,22:00:00,1800,0
""",
    "transfers.txt": """\
from_stop_id,to_stop_id,transfer_type,min_transfer_time,from_trip_id,to_trip_id
mill,mill,2,180,,
pier,mill,2,1200,,
,,4,,early,late
""",
    "pathways.txt": """\
pathway_id,from_stop_id,to_stop_id,pathway_mode,is_bidirectional,length,traversal_time
down,door,pier,2,0,85.5,70
up,pier,door,5,1,40.25,
""",
    "shapes.txt": """\
shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence,shape_dist_traveled
road,47.0001,8.0001,1,0
road,47.0251,8.0011,2,2780.5
road,47.0501,8.0001,3,5560.5
""",
}


def changed(file, old, new, files=VILLAGE):
    assert old in files[file]
    return files | {file: files[file].replace(old, new)}


def added(file, *rows, files=VILLAGE):
    return files | {file: files[file] + "".join(f"{row}\n" for row in rows)}


def without(*names):
    return {name: text for name, text in VILLAGE.items() if name not in names}


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def contents(feed):
    """Each table as a sorted list of rows, with ids in place of row numbers."""
    ids = {
        "agency": feed.agencies.agency_id,
        "stop": feed.stops.stop_id,
        "parent": feed.stops.stop_id,
        "route": feed.routes.route_id,
        "service": feed.services.service_id,
        "trip": feed.trips.trip_id,
        "shape": feed.shapes.shape_id,
    }
    tables = {}
    for name, table in vars(feed).items():
        columns = []
        for column, values in table.items():
            named = ids.get(column.removeprefix("from_").removeprefix("to_"))
            if named is None:
                columns.append([None if pd.isna(value) else value for value in values])
            else:
                columns.append([None if row == -1 else named[row] for row in values])
        rows = [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
        tables[name] = rows if name == "shape_points" else sorted(rows, key=repr)
    return tables
