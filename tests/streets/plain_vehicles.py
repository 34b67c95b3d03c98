"""The bike and car rules of docs/first-last-mile.md, written plainly and with no code of the product.

It searches segment by segment, and remembers the last ways driven to check each turn. It knows the tags that
small test maps use, apart from roads that are closed to through traffic.
"""

import heapq
from collections import defaultdict
from functools import cache, cached_property
from math import atan2, cos, degrees, inf, radians
from xml.etree import ElementTree

from tests.streets.plain_router import PlainRouter, may_use

KM_PER_HOUR = {"residential": 30, "primary": 65, "service": 18, "motorway": 105}
CLOSED_OFF = 20_000  # metres
PRIORITY = {"primary": 0, "residential": 1}
RELUCTANCE = {"bike": {"primary": 1.375}, "car": {"residential": 1.25, "service": 1.25}}


class PlainVehicle(PlainRouter):
    """`way` gives the seconds and metres of the way that seems quickest, or is `shortest`, or else None."""

    def __init__(self, path, mode, walk_speed=1.3, bike_speed=4.5, shortest=False):
        self.shortest = shortest
        self.mode, self.walk_speed, self.bike_speed = mode, walk_speed, bike_speed
        self.rules = [
            (
                {member.get("role"): member.get("ref") for member in relation.iter("member")},
                relation.find("member[@role='via']").get("type") == "way",
                relation.find("tag[@k='restriction']").get("v").startswith("only_"),
            )
            for relation in ElementTree.parse(path).getroot().iter("relation")
        ]
        super().__init__(path)
        self._from_point = cache(self._drive)

    def way(self, start, end):
        ways = [(inf, inf, inf)]
        for last in self.joins(end):
            for so_far, share, backward in self._from_point(start).get(last.segment, ()):
                if last.share == share or (last.share < share) == backward:
                    more = self._stretch(last.segment, backward, abs(last.share - share), last.straight)
                    ways.append(_added(so_far, more))
        return min(ways)[1:] if min(ways)[0] < inf else None

    def _speed(self, tags, backward):
        """The usual metres a second, or 0 where the vehicle may not go."""
        kind, closed = tags["highway"], tags.get("access") in ("no", "private")
        against = backward and (tags.get("oneway") == "yes" or kind == "motorway")
        if self.mode == "car":
            return 0 if tags.get("access") == "no" or against else KM_PER_HOUR.get(kind, 0) / 3.6
        if kind in ("steps", "motorway"):
            return 0
        if kind != "footway" and not closed and (not against or tags.get("oneway:bicycle") == "no"):
            return 4.5
        may_push = may_use(tags, False) and not (backward and tags.get("oneway:foot") == "yes")
        return 1.3 * may_push

    def _passes(self, node):
        barrier = self.node_tags[node].get("barrier")
        return barrier != "gate" and not (barrier == "bollard" and self.mode == "car")

    def _stretch(self, number, backward, share, straight=0):
        segment = self.segments[number]
        speed, metres = self._speed(segment.tags, backward), share * segment.metres
        if not speed:
            return inf, inf, inf
        off_street, own = 1.3, {1.3: self.walk_speed}
        if self.mode == "bike":
            off_street, own = 4.5, {4.5: self.bike_speed, 1.3: min(self.walk_speed, self.bike_speed)}
        seconds = metres / own.get(speed, speed) + straight / own[off_street]
        reluctance = RELUCTANCE[self.mode].get(segment.tags["highway"], 1)
        cost = metres + straight if self.shortest else metres / speed * reluctance + straight / off_street
        return cost, seconds, metres + straight

    def _at_junction(self, node, number, onward):
        """What a car loses between two segments."""
        others = [n for n in self.touching[node] if n not in (number, onward) and self._is_usable(n)]
        left, joined, *ranks = (
            PRIORITY.get(self.segments[n].tags["highway"], 2) for n in (number, onward, *others)
        )
        merges = {self.segments[n].tags["highway"] for n in (number, onward)} == {"motorway"}
        if self.mode == "bike" or not others or merges:
            return 0, 0, 0
        angle = abs(self._heading(node, number) - self._heading(node, onward))
        seconds = 4 * (abs(angle - 180) > 45)
        if min(ranks) < 2:
            seconds += 6 if min(ranks) <= max(left, joined) else 1
        return seconds * (not self.shortest), seconds, 0

    def _heading(self, node, number):
        (far,) = set(self.segments[number][:2]) - {node}
        (lat, lon), (far_lat, far_lon) = self.position[node], self.position[far]
        return degrees(atan2((far_lon - lon) * cos(radians(lat)), far_lat - lat))

    def _drive(self, point):
        """By segment: the cost, seconds and metres of each way onto it, its entry and its direction."""
        waiting, done, entered = [], set(), {}

        def enter(number, backward, share, so_far, ways, from_public=False):
            entered.setdefault(number, []).append((so_far, share, backward))
            more = self._stretch(number, backward, share if backward else 1 - share)
            heapq.heappush(waiting, (_added(so_far, more), number, backward, ways, from_public))

        for join in self.joins(point):
            for backward in (False, True):
                so_far = self._stretch(join.segment, backward, 0, join.straight)
                enter(join.segment, backward, join.share, so_far, ("", self.segments[join.segment].way))
        while waiting:
            so_far, *state = heapq.heappop(waiting)
            number, backward, ways, from_public = state
            node = self.segments[number][not backward]
            if so_far[0] == inf or tuple(state) in done or not self._passes(node):
                continue
            done.add(tuple(state))
            for onward in self.touching[node]:
                segment, (was_private, is_private) = (
                    self.segments[onward],
                    map(self._is_private, (number, onward)),
                )
                if from_public and was_private and not is_private:
                    continue
                if self.mode == "bike" or self._may_turn(ways, node, number, onward):
                    # A car that turns round at a dead end has not come along that way from the one before.
                    before = "" if onward == number else ways[0] if segment.way == ways[1] else ways[1]
                    passed = _added(so_far, self._at_junction(node, number, onward))
                    passed = _added(passed, (300 * (was_private != is_private and not self.shortest), 0, 0))
                    turned, public = node == segment.end, from_public or not was_private
                    enter(onward, turned, int(turned), passed, (before, segment.way), public)
        return entered

    def _may_turn(self, ways, node, number, onward):
        if onward == number and sum(map(self._is_usable, self.touching[node])) > 1:
            return False
        way = self.segments[onward].way
        for members, via_way, only in self.rules:
            if via_way:
                is_begun = ways == (members["from"], members["via"])
                if is_begun and way == members["to"]:
                    return False
            elif (ways[1], node) == (members["from"], members["via"]) and (way == members["to"]) != only:
                return False
        return True

    def _is_usable(self, number):
        return any(self._speed(self.segments[number].tags, backward) for backward in (False, True))

    def _is_private(self, number):
        return self.mode == "car" and number not in self._public_ground

    @cached_property
    def _public_ground(self):
        """Without private roads, and the small groups of roads that only those lead to."""
        sizes = self._sizes(n for n, each in enumerate(self.segments) if each.tags.get("access") != "private")
        return {number for number, size in sizes.items() if size >= min(CLOSED_OFF, max(sizes.values()))}

    def _sizes(self, numbers):
        """For each usable one of these segments, the length of all among them that are connected to it."""
        left, sizes = set(filter(self._is_usable, numbers)), {}
        while left:
            group = [left.pop()]
            for number in group:
                for node in filter(self._passes, self.segments[number][:2]):
                    group += left.intersection(self.touching[node])
                    left.difference_update(self.touching[node])
            sizes |= dict.fromkeys(group, sum(self.segments[number].metres for number in group))
        return sizes

    def _handicaps(self):
        sizes = self._sizes(range(len(self.segments)))
        most, handicaps = max(sizes.values(), default=0), {}
        open_roads = self._open_roads() if self.mode == "car" else None
        for number, size in sizes.items():
            tags = self.segments[number].tags
            if tags["highway"] != "motorway" and (size >= 300 or size == most):
                level = 100 if tags.get("tunnel") == "yes" else 50 if tags.get("bridge") == "yes" else 0
                is_island = size < min(3000, most)
                if self.mode == "car":
                    handicaps[number] = level + (
                        20 * self._is_private(number) if number in open_roads else 150
                    )
                else:
                    handicaps[number] = level + 60 * is_island
        return handicaps

    def _open_roads(self):
        """The longest set of segments that a car can go round and round. Test maps have one."""
        arcs = defaultdict(set)
        usable = list(filter(self._is_usable, range(len(self.segments))))
        ends = {
            n: [node if self._passes(node) else (node, n) for node in self.segments[n][:2]] for n in usable
        }
        for number, (start, end) in ends.items():
            arcs[start].add(end)
            if self._speed(self.segments[number].tags, True):
                arcs[end].add(start)

        @cache
        def reached(node):
            seen, waiting = {node}, [node]
            while waiting:
                new = arcs[waiting.pop()] - seen
                seen |= new
                waiting += new
            return frozenset(seen)

        groups = defaultdict(set)  # Nodes that reach each other reach all the same nodes.
        for number, (start, end) in ends.items():
            if start in reached(end):
                groups[reached(end)].add(number)
        return max(groups.values(), key=lambda group: sum(self.segments[number].metres for number in group))


def _added(one, other):
    return tuple(map(sum, zip(one, other, strict=True)))


def with_roads_and_rules(drawing, rng):
    """Give a random map main roads, more one-ways, and turn restrictions between ways that end together."""
    extras = [{"highway": "primary"}, {"highway": "service"}, {"oneway": "yes", "oneway__bicycle": "no"}]
    for _, tags in drawing.ways:
        if tags == {"highway": "residential"} and rng.random() < 0.4:
            tags.update(rng.choice(extras))
    ways = {number: (points[0], points[-1]) for number, (points, _) in enumerate(drawing.ways, 1)}
    drivable = [number for number in ways if drawing.ways[number - 1][1] == {"highway": "residential"}]

    def meeting(point, *others):
        return [number for number in drivable if point in ways[number] and number not in others]

    for first in rng.sample(drivable, len(drivable) // 2):
        point = rng.choice(ways[first])
        for second in meeting(point, first)[:1]:
            (far,) = set(ways[second]) - {point}
            if rng.random() < 0.6:
                members = ("from", first), ("via", point), ("to", second)
                drawing.relation(
                    *members, type="restriction", restriction=rng.choice(("no_x", "no_x", "only_x"))
                )
            elif thirds := meeting(far, first, second):
                members = ("from", first), ("via", second), ("to", thirds[0])
                drawing.relation(*members, type="restriction", restriction="no_u_turn")
    return drawing
