"""Which words of stop names a typed word could be."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from transit.graph.arrays import Floats, Ints

# How well a word fits, by what was typed: "square", "squ", "square" for "sq", "sqaure", "sqau", "quare".
_WHOLE, _BEGINNING, _SPELT_OUT, _MISSPELT, _MISSPELT_BEGINNING, _INSIDE = 1.0, 0.8, 0.7, 0.65, 0.45, 0.55
_EACH_FURTHER_TYPO = 0.15
_LONGEST_ABBREVIATION = 4
_MOST_INSIDE = 500
_ORDINAL = re.compile(r"(\d+)\D{1,3}")


def beginning_with(ordered: list[str], beginning: str) -> tuple[int, int]:
    return bisect_left(ordered, beginning), bisect_left(ordered, beginning + "\U0010ffff")


class Vocabulary:
    """Distinct folded words, in order."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._text = "\n".join(words)
        self._starts = [0, *accumulate(len(word) + 1 for word in words)]
        self._abbreviations: dict[str, dict[int, str]] = {}
        for row, word in enumerate(words):
            if 2 <= len(word) <= _LONGEST_ABBREVIATION and word.isalpha():
                self._abbreviations.setdefault(word[0], {})[row] = word

    def like(self, typed: str) -> tuple[Ints, Floats]:
        """The rows of the words that `typed` could be, and how well each fits, up to 1."""
        fit = np.zeros(len(self._words))
        for row, how_well in self._loosely_like(typed):
            fit[row] = max(fit[row], how_well)
        first, end = beginning_with(self._words, typed)
        fit[first:end] = _BEGINNING
        if first < end and self._words[first] == typed:
            fit[first] = _WHOLE
        rows = np.flatnonzero(fit).astype(np.int32)
        return rows, fit[rows]

    def _loosely_like(self, typed: str) -> Iterator[tuple[int, float]]:
        if typed[0].isdigit():  # a wrong digit is no typo but another street
            yield from ((row, _SPELT_OUT) for row in self._number_of(typed))
            return
        yield from ((row, _INSIDE) for row in self._around(typed))
        if len(typed) >= 3:
            yield from self._abbreviations_of(typed)
        if len(typed) >= 4:
            yield from self._misspelt_as(typed)

    def _number_of(self, typed: str) -> Iterator[int]:
        if ordinal := _ORDINAL.fullmatch(typed):
            first, end = beginning_with(self._words, ordinal[1])
            if first < end and self._words[first] == ordinal[1]:
                yield first

    def _around(self, typed: str) -> Iterator[int]:
        """Compounds, and scripts with no spaces, hold what is typed in the middle of a word."""
        if len(typed) < 3 and typed.isascii():
            return
        row = -1
        for _ in range(_MOST_INSIDE):
            if (at := self._text.find(typed, self._starts[row + 1])) < 0:
                return
            yield (row := bisect_right(self._starts, at) - 1)

    def _abbreviations_of(self, typed: str) -> Iterator[tuple[int, float]]:
        """Short words whose letters `typed` has in order: its beginning, or its ends as in "rd"."""
        short = self._abbreviations.get(typed[0], {})
        for word, common, row in process.extract_iter(typed, short, scorer=LCSseq.similarity, score_cutoff=2):
            if common == len(word) and (typed.startswith(word) or typed[-1] == word[-1]):
                yield row, _SPELT_OUT if len(typed) > len(word) + 1 else _MISSPELT_BEGINNING

    def _misspelt_as(self, typed: str) -> Iterator[tuple[int, float]]:
        most = 1 if len(typed) < 8 else 2
        for row, typos in _within(typed, self._words, most):
            yield row, _MISSPELT - _EACH_FURTHER_TYPO * (typos - 1)
        first, end = beginning_with(self._words, typed[0])
        for row, _ in _within(typed, [word[: len(typed)] for word in self._words[first:end]], 1):
            yield first + row, _MISSPELT_BEGINNING


def _within(typed: str, words: list[str], most_typos: int) -> list[tuple[int, int]]:
    found = process.extract(typed, words, scorer=OSA.distance, score_cutoff=most_typos, limit=None)
    return [(row, typos) for _, typos, row in found]
