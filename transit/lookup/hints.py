"""What tells a place from others of its name."""

from collections import Counter

from transit.lookup.names import Names
from transit.lookup.service import Service
from transit.network.spatial_index import SpatialIndex
from transit.network.tables import Network

_MOST_LINES_IN_HINT = 6
_NEIGHBOURS_TRIED = 30  # enough stops to get past those of the place itself


class Hints:
    """Safe to share between threads."""

    def __init__(self, network: Network, names: Names, service: Service, nearby: SpatialIndex) -> None:
        self._network, self._names, self._service, self._nearby = network, names, service, nearby
        self._lines_by_name: dict[str, Counter[str]] = {}  # a country has thousands of stops called "Church"

    def of(self, place: int, translated: Network | None = None) -> str | None:
        """Its lines and, if a namesake has those too, a neighbour. None if it needs no hint."""
        shown = translated or self._network
        name = shown.stops.name[place]
        namesakes = self._names.named(name)
        if len(namesakes) < 2:
            return None
        if (counts := self._lines_by_name.get(name)) is None:
            served = [other for other in namesakes if self._service.is_served[other]]
            counts = self._lines_by_name[name] = Counter(
                self._lines(other, self._network) for other in served
            )
        if counts.total() < 2:
            return None
        has_twin = counts[self._lines(place, self._network)] > 1
        neighbour = self._neighbour(place, namesakes, shown) if has_twin else None
        return ", ".join(filter(None, [self._lines(place, shown), neighbour and f"near {neighbour}"])) or None

    def _lines(self, place: int, shown: Network) -> str:
        routes = shown.routes
        names = (
            routes.short_name[own] or routes.long_name[own] for own in self._service.routes_of_place(place)
        )
        return ", ".join(list(dict.fromkeys(names))[:_MOST_LINES_IN_HINT])

    def _neighbour(self, place: int, namesakes: list[int], shown: Network) -> str | None:
        """The name of the nearest place with service that is called something else."""
        stops = shown.stops
        nearest = stops.place[self._nearby.nearest(stops.lat[place], stops.lon[place], _NEIGHBOURS_TRIED).row]
        served = nearest[self._service.is_served[nearest]].tolist()
        return next((stops.name[other] for other in served if other not in namesakes), None)
