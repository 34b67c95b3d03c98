"""shapes.txt."""

import numpy as np
import pandas as pd

from transit.gtfs.faults import Action, Fault
from transit.gtfs.table import NONE, Ids, Table, follows_same, frame, order_by


def read_shapes(table: Table) -> tuple[pd.DataFrame, pd.DataFrame, Ids]:
    """The shapes, their points and their ids."""
    table.require("shape_id", "shape_pt_lat", "shape_pt_lon", "shape_pt_sequence")
    ids, codes = table.column("shape_id")
    shape = codes.astype(np.int32)
    lat, lon = table.position("shape_pt_lat", "shape_pt_lon", Action.ROW_LEFT_OUT)
    sequence = table.integers("shape_pt_sequence", Action.ROW_LEFT_OUT)
    distance = table.distances("shape_dist_traveled")
    nameless = table.report(table.blank("shape_id"), "shape_id", Fault.MISSING_VALUE, Action.ROW_LEFT_OUT)
    kept = ~nameless & ~np.isnan(lat + lon) & (sequence != NONE)

    order = order_by(shape, sequence)
    order = order[kept[order]]
    repeated = np.zeros(len(table), bool)
    repeated[order] = follows_same(shape[order], sequence[order])
    table.report(repeated, "shape_pt_sequence", Fault.DUPLICATE_SEQUENCE, Action.KEPT)
    usable = np.bincount(shape[order], minlength=len(ids)) >= 2
    table.report(kept & ~usable[shape], "shape_id", Fault.TOO_FEW_POINTS, Action.SHAPE_LEFT_OUT)
    order = order[usable[shape[order]]]
    new_row = (np.cumsum(usable) - 1).astype(np.int32)
    points = frame(
        shape=new_row[shape[order]], lat=lat[order], lon=lon[order], shape_distance=distance[order]
    )
    return frame(usable, shape_id=ids), points, Ids(ids[usable].tolist(), ids.tolist())
