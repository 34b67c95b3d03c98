"""Which places a name, or something like it, could mean."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from transit.graph.arrays import Floats, Ints, pair_keys
from transit.graph.network import PLATFORM, STATION, Stops
from transit.lookup.folding import fold
from transit.lookup.groups import Groups
from transit.lookup.ids import strings

# How well a typed word fits a word of a name.
WHOLE, BEGINNING, INSIDE, TYPO = 1.0, 0.8, 0.5, 0.6
_EACH_FURTHER_TYPO = 0.15
_MOST_WORDS = 12
_MOST_INSIDE = 500
_LAST_LETTER = "\U0010ffff"


class Names:
    """The folded names of stations and platforms, and the words in them."""

    def __init__(self, stops: Stops) -> None:
        rows = np.flatnonzero(np.isin(stops.location_type, (PLATFORM, STATION)))
        written = strings(stops.name)
        folded = {name: fold(name) for name in set(written)}
        self._names = sorted({folded[written[row]] for row in rows.tolist()})
        name_of = _numbered(self._names, (folded[written[row]] for row in rows.tolist()))
        # An entry is one name of one place.
        entries = np.unique(pair_keys(name_of, stops.place[rows]))
        self._place: Ints = entries.astype(np.int32)
        self._entries = Groups((entries >> 32).astype(np.int32), len(self._names))

        words = [name.split() for name in self._names]
        self._word_count = np.array([len(name) for name in words], np.int32)
        self._words = sorted({word for name in words for word in name})
        self._uses = Groups(
            _numbered(self._words, (word for name in words for word in name)), len(self._words)
        )
        self._name_of_use = np.repeat(np.arange(len(words), dtype=np.int32), self._word_count)
        self._all_words = "\n".join(self._words)
        self._word_starts = [0, *accumulate(len(word) + 1 for word in self._words)]

    def places_named(self, text: str) -> list[int]:
        """The places of exactly this name, once folded."""
        name = fold(text)
        row = bisect_left(self._names, name)
        if not name or row == len(self._names) or self._names[row] != name:
            return []
        places: list[int] = self._place[self._entries[row]].tolist()
        return places

    def places_like(self, text: str) -> tuple[Ints, Floats]:
        """The places with a name that has all the words of `text`, and how well each fits, up to 1.5.

        A place comes once for each such name.
        """
        typed = fold(text)
        names, fit = self._names_with(typed.split()[:_MOST_WORDS])
        first, end = _beginning_with(self._names, typed)
        fit += 0.15 * ((first <= names) & (names < end))
        if first < end and self._names[first] == typed:
            fit += 0.15 * (names == first)
        entries, name = self._entries.of_all(names)
        return self._place[entries], fit[name]

    def _names_with(self, typed: list[str]) -> tuple[Ints, Floats]:
        if not typed:
            return np.empty(0, np.int32), np.empty(0)
        fits = np.array([self._fit_of_names(word) for word in typed])
        names = np.flatnonzero(fits.all(axis=0)).astype(np.int32)
        covered = np.minimum(len(typed) / self._word_count[names], 1)
        return names, fits[:, names].mean(axis=0) + 0.2 * covered

    def _fit_of_names(self, typed: str) -> Floats:
        word_fit = self._fit_of_words(typed)
        words = np.flatnonzero(word_fit).astype(np.int32)
        uses, word = self._uses.of_all(words)
        fit = np.zeros(len(self._names))
        np.maximum.at(fit, self._name_of_use[uses], word_fit[words][word])
        return fit

    def _fit_of_words(self, typed: str) -> Floats:
        fit = np.zeros(len(self._words))
        fit[self._words_around(typed)] = INSIDE
        if typos := _typos_allowed(typed):
            alike = process.extract(typed, self._words, scorer=OSA.distance, score_cutoff=typos, limit=None)
            for _, distance, word in alike:
                fit[word] = TYPO - _EACH_FURTHER_TYPO * (distance - 1)
        first, end = _beginning_with(self._words, typed)
        fit[first:end] = BEGINNING
        if first < end and self._words[first] == typed:
            fit[first] = WHOLE
        return fit

    def _words_around(self, typed: str) -> list[int]:
        """Compounds, and scripts with no spaces, hold what is typed in the middle of a word."""
        words: list[int] = []
        at = self._all_words.find(typed) if len(typed) >= 3 or not typed.isascii() else -1
        while at >= 0 and len(words) < _MOST_INSIDE:
            words.append(bisect_right(self._word_starts, at) - 1)
            at = self._all_words.find(typed, self._word_starts[words[-1] + 1])
        return words


def _typos_allowed(word: str) -> int:
    # A wrong digit is another street.
    return 0 if len(word) < 4 or any(map(str.isdigit, word)) else 1 if len(word) < 8 else 2


def _beginning_with(ordered: list[str], beginning: str) -> tuple[int, int]:
    return bisect_left(ordered, beginning), bisect_left(ordered, beginning + _LAST_LETTER)


def _numbered(distinct: list[str], texts: Iterable[str]) -> Ints:
    number = {text: row for row, text in enumerate(distinct)}
    return np.fromiter((number[text] for text in texts), np.int32)
