"""From the ids that users write to rows."""

from collections.abc import Iterable
from itertools import pairwise

from transit.graph.arrays import Texts
from transit.models.errors import NotFoundError


def strings(texts: Texts) -> list[str]:
    """The whole column, several times faster than row by row."""
    utf8 = texts.utf8.tobytes()
    return [utf8[start:end].decode() for start, end in pairwise(texts.first.tolist())]


class IdIndex:
    """Finds `feed:id`, or a bare id in whichever feeds have it."""

    def __init__(self, kind: str, ids: Texts, feeds: Texts) -> None:
        self._kind = kind
        self._rows = {id_: row for row, id_ in enumerate(strings(ids))}
        self._prefixes = [f"{feed}:" for feed in strings(feeds)]

    def find(self, text: str) -> list[int]:
        if (row := self._rows.get(text)) is not None:
            return [row]
        return [row for prefix in self._prefixes if (row := self._rows.get(prefix + text)) is not None]

    def rows(self, ids: Iterable[str]) -> list[int]:
        """The rows of all `ids`, each once. Raises `NotFoundError` for one that no feed has."""
        rows: set[int] = set()
        for text in ids:
            if not (found := self.find(text)):
                raise NotFoundError(f"no {self._kind} has the id {text!r}")
            rows.update(found)
        return sorted(rows)
