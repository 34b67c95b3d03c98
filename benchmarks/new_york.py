"""New York's seven feeds at other sizes."""

import os
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from tests.needs import SHARED

FEEDS = SHARED / "feeds"
# In degrees of longitude. Copies this far apart touch, so journeys cross from one to the next.
_CITY_WIDTH = 0.33


def zips() -> list[Path]:
    found = sorted(FEEDS.glob("nyc-mta-*.zip"))
    if not found:
        raise SystemExit(f"This needs the MTA's feeds, nyc-mta-*.zip, in {FEEDS}.")
    return found


def thinned(folder: Path) -> list[Path]:
    """The feeds with every tenth trip, and the shapes of those."""
    feeds = unpacked(folder)
    for feed in feeds:
        trips = _read(feed / "trips.txt").iloc[::10]
        for file, column in (("trips", "trip_id"), ("stop_times", "trip_id"), ("shapes", "shape_id")):
            table = _read(feed / f"{file}.txt")
            table[table[column].isin(trips[column])].to_csv(feed / f"{file}.txt", index=False)
    return feeds


def side_by_side(folder: Path, cities: int) -> list[Path]:
    """Copies of the feeds in a row from west to east. Files without coordinates are linked, not copied."""
    feeds = unpacked(folder)
    for original in list(feeds):
        for city in range(1, cities):
            feeds.append(copy := folder / f"{original.name}+{city}")
            copy.mkdir()
            for file in original.iterdir():
                if column := {"stops.txt": "stop_lon", "shapes.txt": "shape_pt_lon"}.get(file.name):
                    table = _read(file)
                    table[column] = (table[column].astype(float) + city * _CITY_WIDTH).round(6)
                    table.to_csv(copy / file.name, index=False)
                else:
                    os.link(file, copy / file.name)
    return feeds


def in_city(stop_id: str, city: int) -> str:
    """A stop's id in one of the copies side by side."""
    return stop_id.replace(":", f"+{city}:", 1) if city else stop_id


def unpacked(folder: Path) -> list[Path]:
    for path in zips():
        with ZipFile(path) as archive:
            archive.extractall(folder / path.stem)
    return [folder / path.stem for path in zips()]


def _read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, dtype=str, keep_default_na=False, index_col=False, skipinitialspace=True)
