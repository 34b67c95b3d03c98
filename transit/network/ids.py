"""From the ids that users and live messages write to rows."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from transit.base.arrays import NONE, Texts
from transit.models.errors import NotFoundError, QueryError
from transit.network.id_table import IdTable, find_bytes, id_table
from transit.network.tables import Network


class IdIndex:
    """Finds `feed:id`, or a bare id in whichever feeds have it."""

    def __init__(self, kind: str, ids: Texts, feeds: Texts) -> None:
        self._kind, self._ids = kind, ids
        self._prefixes = [f"{feed}:".encode() for feed in feeds.tolist()]

    @cached_property
    def table(self) -> IdTable:
        return id_table(self._ids)

    def whole(self, ids: Iterable[str]) -> list[int]:
        """The row of each `feed:id`, or NONE."""
        table = self.table
        return [find_bytes(table, id_.encode("utf-8", "surrogatepass")) for id_ in ids]

    def find(self, text: str) -> list[int]:
        table, id_ = self.table, text.encode("utf-8", "surrogatepass")
        if (row := find_bytes(table, id_)) != NONE:
            return [row]
        rows = []
        for prefix in self._prefixes:
            if (row := find_bytes(table, prefix + id_)) != NONE:
                rows.append(row)
        return rows

    def rows(self, ids: Iterable[str]) -> list[int]:
        """The rows of all `ids`, each once. Raises `NotFoundError` for one that no feed has."""
        rows: set[int] = set()
        for text in ids:
            if not (found := self.find(text)):
                raise NotFoundError(f"no {self._kind} has the id {text!r}")
            rows.update(found)
        return sorted(rows)

    def row(self, text: str) -> int:
        rows = self.rows([text])
        check_unambiguous(text, [self._ids[row] for row in rows])
        return rows[0]


class NetworkIds(NamedTuple):
    agencies: IdIndex
    routes: IdIndex
    stops: IdIndex
    trips: IdIndex


_by_network: WeakKeyDictionary[Network, NetworkIds] = WeakKeyDictionary()


def ids_of(network: Network) -> NetworkIds:
    """The indexes that all readers of a network share. Each is built when it is first used."""
    if (ids := _by_network.get(network)) is None:
        feeds = network.feeds.name
        ids = _by_network[network] = NetworkIds(
            IdIndex("agency", network.agencies.id, feeds),
            IdIndex("route", network.routes.id, feeds),
            IdIndex("stop", network.stops.id, feeds),
            IdIndex("trip", network.trips.id, feeds),
        )
    return ids


def check_unambiguous(text: str, ids: list[str]) -> None:
    if len(ids) > 1:
        raise QueryError(f"{text!r} is in several feeds, so give one of these ids: {', '.join(ids)}")
