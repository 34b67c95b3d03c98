"""One spelling for names that differ only in case, accents, width or punctuation."""

import re
import unicodedata

# Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowel marks and apostrophes. The marks of other
# scripts (kana's voicing, Indic and Thai vowels) make a different word, so they stay.
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670'`’ʼ]")
_UNDECOMPOSED = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h"}
_HIRAGANA = {chr(katakana): chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)}
_LETTERS = str.maketrans(_UNDECOMPOSED | _HIRAGANA)
_ASCII_WORD = re.compile("[a-z0-9]+")


def fold(name: str) -> str:
    """The words of `name`, plainly spelt, with one space between them.

    >>> fold("  Tromsø, St. Mary's-Straße ")
    'tromso st marys strasse'
    """
    plain = _DROPPED.sub("", unicodedata.normalize("NFKD", name).casefold())
    if plain.isascii():
        return " ".join(_ASCII_WORD.findall(plain))
    letters = unicodedata.normalize("NFC", plain).translate(_LETTERS)
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return " ".join(spaced.split())


def spelling(name: str) -> str:
    """`name` with its accents and punctuation, apart from case and spacing."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())
