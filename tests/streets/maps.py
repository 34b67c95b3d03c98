"""Small street maps for tests, drawn in metres east and north of one origin."""

import random
from math import cos, degrees, radians
from xml.sax.saxutils import quoteattr

ORIGIN = (50.0, 8.0)
_RADIUS = 6_371_000


def at(east, north):
    """A position in degrees, as exact as a map file can hold it."""
    lon = ORIGIN[1] + degrees(east / _RADIUS / cos(radians(ORIGIN[0])))
    return round(ORIGIN[0] + degrees(north / _RADIUS), 7), round(lon, 7)


class Drawing:
    """Ways that pass through the same point share a node, in any drawing. In a tag's key, `__` is a colon."""

    def __init__(self):
        self.nodes, self.ways, self.relations = {}, [], []

    def node(self, point, **tags):
        self.nodes.setdefault(point, {}).update(tags)
        return self

    def way(self, *points, highway="residential", **tags):
        for point in points:
            self.node(point)
        self.ways.append((points, {"highway": highway, **tags}))
        return self

    def relation(self, *members, **tags):
        """A member is a role, and a point or the number of a way, counted from 1."""
        self.relations.append((members, tags))
        return self

    def elements(self):
        for point, tags in self.nodes.items():
            lat, lon = at(*point)
            yield f'<node id="{node_id(point)}" lat="{lat:.7f}" lon="{lon:.7f}">{_tags(tags)}</node>'
        for number, (points, tags) in enumerate(self.ways, 1):
            refs = "".join(f'<nd ref="{node_id(point)}"/>' for point in points)
            yield f'<way id="{number}">{refs}{_tags(tags)}</way>'
        for number, (members, tags) in enumerate(self.relations, 1):
            listed = "".join(
                f'<member type="way" ref="{member}" role="{role}"/>'
                if isinstance(member, int)
                else f'<member type="node" ref="{node_id(member)}" role="{role}"/>'
                for role, member in members
            )
            yield f'<relation id="{number}">{listed}{_tags(tags)}</relation>'

    def save(self, path):
        return write_elements(path, self.elements())


def write_elements(path, elements):
    path.write_text("\n".join(['<osm version="0.6">', *elements, "</osm>"]), encoding="utf-8")
    return path


def node_id(point):
    return (round(point[0]) + 500_000) * 1_000_000 + round(point[1]) + 500_000


def _tags(tags):
    return "".join(
        f'<tag k="{key.replace("__", ":")}" v={quoteattr(value)}/>' for key, value in tags.items() if value
    )


def random_map(seed, side=9, block=120):
    """A ragged grid of `side` by `side` corners, with gaps, bends, bans, steps, one-ways and barriers."""
    rng, drawing = random.Random(seed), Drawing()
    kinds = [{}] * 8 + [
        {"highway": "footway"},
        {"highway": "steps"},
        {"highway": "motorway"},
        {"foot": "no"},
        {"access": "private" if seed % 2 else "no"},
        {"access": "no", "foot": "yes"},
        {"wheelchair": "no"},
        {"oneway": "yes"},
        {"oneway__foot": "yes"},
        {"bridge": "yes"},
        {"tunnel": "yes"},
    ]
    barriers = [{"barrier": "gate", "locked": "yes"}, {"barrier": "bollard"}, {"kerb": "raised"}]

    def near(east, north):
        return round(east + rng.uniform(-block, block) / 6), round(north + rng.uniform(-block, block) / 6)

    corner = {(x, y): near(x * block, y * block) for x in range(side) for y in range(side)}
    for (x, y), start in corner.items():
        for east, north in ((1, 0), (0, 1)):
            points = [start]
            for step in range(1, rng.choice((0, 1, 1, 1, 1, 2)) + 1):
                if end := corner.get((x + step * east, y + step * north)):
                    points += [near((points[-1][0] + end[0]) / 2, (points[-1][1] + end[1]) / 2), end]
            if len(points) > 1:
                drawing.way(*points, **rng.choice(kinds))
                if rng.random() < 0.12:
                    drawing.node(rng.choice(points), **rng.choice(barriers))
    return drawing
