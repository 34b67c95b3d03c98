"""The walking rules of docs/streets.md, written plainly and with no code of the product.

It tries every segment for every point, and searches node by node. It knows the tags that small test maps
use, and does not cross squares.
"""

import heapq
from collections import defaultdict
from functools import cache
from itertools import pairwise
from math import asin, cos, hypot, inf, radians, sin, sqrt
from typing import NamedTuple
from xml.etree import ElementTree

RADIUS = 6_371_000


class Segment(NamedTuple):
    start: str
    end: str
    metres: float
    tags: dict
    way: str


class Join(NamedTuple):
    segment: int
    share: float
    straight: float


def great_circle(one, other):
    north, east = (sin(radians(b - a) / 2) for a, b in zip(one, other, strict=True))
    return 2 * RADIUS * asin(sqrt(north**2 + cos(radians(one[0])) * cos(radians(other[0])) * east**2))


def may_use(tags, wheelchair):
    if tags.get("foot", tags.get("access")) in ("no", "private") or tags.get("highway") == "motorway":
        return False
    if tags.get("barrier") == "gate" and tags.get("locked") == "yes":
        return False
    barred = tags.get("highway") == "steps" or tags.get("wheelchair") == "no" or tags.get("kerb") == "raised"
    return not (wheelchair and barred)


def is_closed_to_all(tags):
    return tags.get("access") == "no" and "foot" not in tags


def is_one_way(tags):
    walkers_only = tags["highway"] in ("footway", "steps") and tags.get("bicycle", "no") == "no"
    return tags.get("oneway:foot", walkers_only and tags.get("oneway")) == "yes"


class PlainRouter:
    def __init__(self, path, wheelchair=False):
        root = ElementTree.parse(path).getroot()
        self.wheelchair = wheelchair
        self.position = {
            node.get("id"): (float(node.get("lat")), float(node.get("lon"))) for node in root.iter("node")
        }
        self.node_tags = {node.get("id"): _tags(node) for node in root.iter("node")}
        self.segments = [
            Segment(
                start, end, great_circle(self.position[start], self.position[end]), _tags(way), way.get("id")
            )
            for way in root.iter("way")
            for start, end in pairwise(node.get("ref") for node in way.iter("nd"))
            if "highway" in _tags(way) and not is_closed_to_all(_tags(way))
        ]
        self.touching = defaultdict(list)
        for number, segment in enumerate(self.segments):
            self.touching[segment.start].append(number)
            self.touching[segment.end].append(number)
        self.handicaps = self._handicaps()
        self.joins, self._from_point = cache(self._joins), cache(self._search)

    def covers(self, point):
        return bool(self.joins(point))

    def metres(self, start, end):
        """None if there is no way, or an end is not covered."""
        if start == end and self.covers(start):
            return 0.0
        reached, ways = self._from_point(start), [inf]
        for last in self.joins(end):
            segment = self.segments[last.segment]
            for node, share in ((segment.start, 0), (segment.end, 1)):
                ways.append(reached.get(node, inf) + self._along(segment, share, last.share) + last.straight)
            for first in self.joins(start):
                if first.segment == last.segment:
                    ways.append(
                        first.straight + self._along(segment, first.share, last.share) + last.straight
                    )
        return min(ways) if min(ways) < inf else None

    def _along(self, segment, start, end):
        against = end < start and is_one_way(segment.tags)
        return (
            inf
            if against or not may_use(segment.tags, self.wheelchair)
            else abs(end - start) * segment.metres
        )

    def _search(self, point):
        """The metres to each node that can be passed."""
        waiting, reached = [], {}

        def leave(segment, share, metres):
            for node, end in ((segment.start, 0), (segment.end, 1)):
                heapq.heappush(waiting, (metres + self._along(segment, share, end), node))

        for join in self.joins(point):
            leave(self.segments[join.segment], join.share, join.straight)
        while waiting:
            metres, node = heapq.heappop(waiting)
            if metres < inf and node not in reached and may_use(self.node_tags[node], self.wheelchair):
                reached[node] = metres
                for segment in (self.segments[number] for number in self.touching[node]):
                    leave(segment, int(node == segment.end), metres)
        return reached

    def _joins(self, point):
        def flat(node):
            lat, lon = self.position[node]
            return radians(lon - point[1]) * RADIUS * cos(radians(point[0])), radians(lat - point[0]) * RADIUS

        scored = []
        for number, handicap in self.handicaps.items():
            (x, y), (end_x, end_y) = flat(self.segments[number].start), flat(self.segments[number].end)
            dx, dy = end_x - x, end_y - y
            share = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
            if (straight := hypot(x + share * dx, y + share * dy)) <= 200:
                scored.append((straight + handicap, Join(number, share, straight)))
        best = min(scored, default=[inf])[0]
        near = [(score, join) for score, join in scored if score <= best + 8]
        through = min((score for score, join in near if not self._is_dead_end(join.segment)), default=inf)
        return [join for score, join in near if score <= (through if 0 < join.share < 1 else best) + 1e-7]

    def _is_dead_end(self, number):
        """Whether its way stops short, in either direction, before it meets another way or a barrier."""
        for node in self.segments[number][:2]:
            here = number
            while len(self.touching[node]) == 2 and not self.node_tags[node]:
                (here,) = (other for other in self.touching[node] if other != here)
                if self.segments[here].way != self.segments[number].way:
                    break
                (node,) = (end for end in self.segments[here][:2] if end != node)
                if here == number:
                    break
            if len(self.touching[node]) == 1:
                return True
        return False

    def _handicaps(self):
        """For each segment that a point may join, the metres by which it seems farther away."""
        on_foot, own = self._group_metres(False), self._group_metres(self.wheelchair)
        return {
            number: (100 if tags.get("tunnel") == "yes" else 50 if tags.get("bridge") == "yes" else 0)
            + 60 * (on_foot[number] < 3000)
            + 25 * (own[number] < 50)
            for number, (_, _, _, tags, _) in enumerate(self.segments)
            if number in own and on_foot[number] >= 300
        }

    def _group_metres(self, wheelchair):
        """For each usable segment, the length of all that are connected to it; infinite for the most."""
        left = {number for number, segment in enumerate(self.segments) if may_use(segment.tags, wheelchair)}
        sizes = {}
        while left:
            group = [left.pop()]
            for number in group:
                for node in self.segments[number][:2]:
                    if may_use(self.node_tags[node], wheelchair):
                        group += left.intersection(self.touching[node])
                        left.difference_update(self.touching[node])
            sizes |= dict.fromkeys(group, sum(self.segments[number].metres for number in group))
        most = max(sizes.values(), default=0)
        return {number: inf if size == most else size for number, size in sizes.items()}


def _tags(element):
    return {tag.get("k"): tag.get("v") for tag in element.iter("tag")}
