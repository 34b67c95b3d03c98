"""What the import of a street map found, and how well the maps cover the stops."""

from collections.abc import Sequence

import numpy as np

from transit.base.arrays import Ints
from transit.models.findings import Example, Finding
from transit.models.maps import MapReport, MapSummary
from transit.network.on_demand import served_stops
from transit.network.tables import Network
from transit.streets.map.extract import ADDRESS, LANDMARK, STREET, UNITS_PER_DEGREE, Extract
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.map.profiles import WALK
from transit.streets.map.scraps import SCRAP_METRES, scrap_edges
from transit.streets.map.snapping import COVER_METRES
from transit.streets.osm.region import KEPT_METRES

_EXAMPLES = 5
_ESTIMATED = "walks to and from it are estimated from the straight line"
# The code of each finding, its problem, and what was done about it.
_FAULTS = {
    "missing_nodes": ("the way has nodes that the file lacks", "the parts between them were kept"),
    "loose_scrap": (
        f"the way is in a group of under {SCRAP_METRES} m that no other street joins",
        "no walk starts or ends on it",
    ),
    "stop_far_from_streets": (
        f"the stop is over {COVER_METRES:.0f} m from any street of the maps",
        _ESTIMATED,
    ),
    "stop_beyond_kept_streets": (
        f"the map was imported earlier, and only its streets within {KEPT_METRES // 1000} km of the stops of "
        "that time were kept",
        f"{_ESTIMATED}, until the map is imported again",
    ),
}
_OF_ALL_MAPS = ("loose_scrap", "stop_far_from_streets")


def first_report(name: str, extract: Extract, broken_ways: Sequence[int]) -> MapReport:
    kinds = np.bincount(extract.places.kind, minlength=LANDMARK + 1).tolist()
    summary = MapSummary(
        ways=len(np.unique(extract.ways.id)),
        nodes=len(extract.nodes.id),
        addresses=kinds[ADDRESS],
        streets=kinds[STREET],
        landmarks=kinds[LANDMARK],
        attribution=extract.attribution,
    )
    examples = [Example(line=None, value=f"way {way}", about=None) for way in broken_ways[:_EXAMPLES]]
    return MapReport(findings=_finding("missing_nodes", name, len(broken_ways), examples), summary=summary)


class Coverage:
    """What can be told only of all maps and feeds together. It is renewed whenever one of them changes."""

    def __init__(self, network: Network, streets: MappedStops) -> None:
        self._network, self._served = network, served_stops(network)
        self._uncovered = self._served[~streets.links(WALK).covered[self._served]]
        graph, ways = streets.map.tables.graph, streets.map.tables.ways
        scraps = graph.edges[scrap_edges(graph)]
        self._scrap_count = len(scraps)
        self._scrap_examples = [
            Example(
                line=None,
                value=f"way {ways.id[edge['way']]}",
                about=_position(graph.points[edge["first_point"]]),
            )
            for edge in scraps[:_EXAMPLES]
        ]

    def added_to(self, report: MapReport, name: str) -> MapReport:
        findings = [finding for finding in report.findings if finding.code not in _OF_ALL_MAPS]
        findings += _finding("loose_scrap", name, self._scrap_count, self._scrap_examples)
        findings += stops_finding("stop_far_from_streets", name, self._network, self._uncovered)
        counts = {"stops": len(self._served), "stops_covered": len(self._served) - len(self._uncovered)}
        return MapReport(findings=findings, summary=report.summary.model_copy(update=counts))


def stops_finding(code: str, file: str, network: Network, stops: Ints) -> list[Finding]:
    """One finding, or none if there are no such stops."""
    examples = [
        Example(line=None, value=network.stops.id[stop], about=network.stops.name[stop])
        for stop in stops[:_EXAMPLES].tolist()
    ]
    return _finding(code, file, len(stops), examples)


def _finding(code: str, file: str, count: int, examples: list[Example]) -> list[Finding]:
    problem, action = _FAULTS[code]
    finding = Finding(
        code=code,
        severity="warning",
        file=file,
        field="",
        problem=problem,
        action=action,
        count=count,
        examples=examples,
    )
    return [finding] if count else []


def _position(point: np.void) -> str:
    return f"{point['lat'] / UNITS_PER_DEGREE:.5f},{point['lon'] / UNITS_PER_DEGREE:.5f}"
