"""Finds the points near a position: all within a radius, or the nearest few.

It is a k-d tree over points in space, so no meridian or pole is an edge. Distances are straight lines
through the globe, which are shorter than the great circle by 1 mm at 10 km.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Floats, Ints
from transit.base.earth import in_space
from transit.compiled.decorators import allocating_kernel, subroutine

_LEAF_SIZE = 16  # so few points are quicker to scan than to split
ALL_WITHIN = 0  # as a count: every point within the radius


class Neighbours(NamedTuple):
    """One entry for each point found, in the order of the positions asked about."""

    centre: Ints  # which of those positions it is near
    row: Ints


class SpatialIndex(NamedTuple):
    """The tree has no nodes of its own: the middle point of a range splits the rest of that range."""

    points: Floats  # rows of x, y and z in metres
    rows: Ints  # the caller's number for each point
    axes: Bytes  # the axis along which each point splits its range

    @classmethod
    def of(cls, lat: Floats, lon: Floats, rows: Ints) -> "SpatialIndex":
        """Index these `rows` of `lat` and `lon`, leaving out those whose position is NaN."""
        rows = rows[~np.isnan(lat[rows] + lon[rows])].astype(np.int32)
        index = cls(_points(lat[rows], lon[rows]), rows, np.zeros(len(rows), np.uint8))
        _build(index)
        return index

    def near(self, lat: Any, lon: Any, metres: float) -> Neighbours:
        """The rows within `metres` of each position, in no order. Positions are numbers or arrays."""
        return Neighbours(*search_index(self, _points(lat, lon), float(metres), ALL_WITHIN))

    def nearest(self, lat: Any, lon: Any, count: int, metres: float = np.inf) -> Neighbours:
        """Up to `count` (1 or more) rows within `metres` of each position, by distance and then by row."""
        return Neighbours(*search_index(self, _points(lat, lon), float(metres), int(count)))


def _points(lat: Any, lon: Any) -> Floats:
    return np.ascontiguousarray(in_space(lat, lon).reshape(3, -1).T, np.float64)


@allocating_kernel
def _build(index: SpatialIndex) -> None:
    ranges = [(0, len(index.rows))]
    while ranges:
        first, end = ranges.pop()
        if end - first > _LEAF_SIZE:
            middle = (first + end) // 2
            axis = _widest_axis(index.points, first, end)
            _put_median_in_middle(index, first, end, axis)
            index.axes[middle] = axis
            ranges.append((first, middle))
            ranges.append((middle + 1, end))


@subroutine
def _widest_axis(points: Floats, first: int, end: int) -> int:
    widest, most = 0, 0.0
    for axis in range(3):
        low = high = points[first, axis]
        for point in range(first, end):
            low, high = min(low, points[point, axis]), max(high, points[point, axis])
        if high - low > most:
            widest, most = axis, high - low
    return widest


@subroutine
def _put_median_in_middle(index: SpatialIndex, first: int, end: int, axis: int) -> None:
    """Hoare's selection: afterwards no point before the middle is greater, and none after it is less."""
    points, rows = index.points, index.rows
    middle, last = (first + end) // 2, end - 1
    while first < last:
        pivot, left, right = points[middle, axis], first, last
        while left <= right:
            while points[left, axis] < pivot:
                left += 1
            while points[right, axis] > pivot:
                right -= 1
            if left <= right:
                rows[left], rows[right] = rows[right], rows[left]
                for each in range(3):
                    points[left, each], points[right, each] = points[right, each], points[left, each]
                left, right = left + 1, right - 1
        if right < middle:
            first = left
        if middle < left:
            last = right


@allocating_kernel
def search_index(index: SpatialIndex, centres: Floats, metres: float, count: int) -> tuple[Ints, Ints]:
    points = index.points
    found_centres, found_rows = [0][:0], [0][:0]
    kept = [(0.0, 0)][:0]  # a heap of negated squared distances and rows, so the worst is on top
    ranges = [(0, 0, 0.0)][:0]  # first, end, and a lower bound on the squared distance to its points
    for centre in range(len(centres)):
        x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
        reach = metres * metres
        if not np.isnan(x):
            ranges.append((0, len(points), 0.0))
        while ranges:
            first, end, bound = ranges.pop()
            if bound > reach:
                continue
            if end - first > _LEAF_SIZE:
                middle = (first + end) // 2
                past = centres[centre, index.axes[middle]] - points[middle, index.axes[middle]]
                beyond = max(bound, past * past)
                # The centre's own side goes on last, so that it is searched first.
                ranges.append((first, middle, beyond) if past > 0 else (middle + 1, end, beyond))
                ranges.append((middle + 1, end, bound) if past > 0 else (first, middle, bound))
                first, end = middle, middle + 1
            for point in range(first, end):
                apart = (
                    (points[point, 0] - x) ** 2 + (points[point, 1] - y) ** 2 + (points[point, 2] - z) ** 2
                )
                if apart > reach:
                    continue
                if count == ALL_WITHIN:
                    found_rows.append(index.rows[point] + 0)
                    continue
                heapq.heappush(kept, (-apart, 0 - index.rows[point]))
                if len(kept) > count:
                    heapq.heappop(kept)
                if len(kept) == count:
                    reach = -kept[0][0]
        for _ in range(len(kept)):
            found_rows.append(0)
        for slot in range(len(kept)):
            found_rows[len(found_rows) - 1 - slot] = -heapq.heappop(kept)[1]
        for _ in range(len(found_rows) - len(found_centres)):
            found_centres.append(centre)
    return np.array(found_centres, np.int32), np.array(found_rows, np.int32)
