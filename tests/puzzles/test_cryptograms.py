from random import Random
from string import ascii_lowercase as ALPHABET

import pytest

from transit.puzzles.cryptograms import Cryptogram, read_frequencies
from transit.puzzles.files import example
from transit.search import check_consistent


def enciphered(text, seed=0):
    key = "".join(Random(seed).sample(ALPHABET, 26))
    return text.translate(str.maketrans(ALPHABET + ALPHABET.upper(), key + key.upper()))


def test_the_example_is_read(answer):
    assert answer("cryptogram")["plaintext"].startswith("THE LAST TRAIN LEAVES THE OLD STATION AT MIDNIGHT,")


def test_names_and_unlisted_words_do_not_stop_it(answer, saved):
    text = "When Rosalind reached the old chandlery, she didn't know whether the other children were there."
    assert answer("cryptogram", saved(enciphered(text), "note.txt"))["plaintext"] == text
    assert answer("cryptogram", enciphered(text, seed=1))["plaintext"] == text


def test_the_words_to_doubt_are_named(answer, command):
    cipher = enciphered("Rosalind and the other children reached the old station late in the morning")
    assert answer("cryptogram", cipher)["unlisted_words"] == ["rosalind"]
    assert "Not in the word list: rosalind\n" in command("cryptogram", cipher)


def test_another_language_needs_only_its_words(answer, saved):
    text, words = "der zug kommt immer morgen", saved("Der\r\nZug\r\nkommt\r\nimmer\r\nmorgen\r\nüber\r\n")
    assert answer("cryptogram", enciphered(text), "--words", words)["plaintext"] == text


def test_the_frequency_bound_is_consistent():
    puzzle = Cryptogram("xyy yx", ["see", "to", "on", "too"], read_frequencies(example("letters.csv")))
    assert check_consistent(puzzle, puzzle.letter_frequency) is None


@pytest.mark.parametrize(("source", "message"), [("12 34", "no letters"), ("my note.txt", "Cannot read")])
def test_a_bad_source_is_named(command, source, message):
    assert message in command("cryptogram", source, status=1)
