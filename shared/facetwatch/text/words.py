"""What one piece of text is: its words, the kind of each, and the key of its stem."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache

from xxhash import xxh3_64_intdigest

from facetwatch.arrays import KEY_BITS
from facetwatch.text.stopwords import STOP_WORDS

LONGEST_WORD = 40

# Stand-ins for what is different in every post. Unicode sets these code points aside for a program's own use.
LINK, HANDLE = "\ufdd0", "\ufdd1"


class Kind(IntEnum):
    CONTENT = 0
    NUMBER = 1
    STOP = 2
    MARK = 3  # Punctuation or an emoji.
    LINK = 4
    HANDLE = 5


_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=\b[A-Z][a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_CLITIC = re.compile(r"'(?:s|d|ll|re|ve|m)$")


def split_piece(piece: str) -> list[str]:
    """The words of a hashtag or a compound. Parts too short to stand alone stay joined.

    >>> [split_piece(piece) for piece in ("#BatteryLife", "#iPhone", "#WiFi", "battery-life", "wi-fi", "check-in")]
    [['#', 'Battery', 'Life'], ['#', 'iPhone'], ['#', 'WiFi'], ['battery', 'life'], ['wi-fi'], ['check-in']]
    """
    if len(piece) > 1 and piece[0] == "#":
        parts = _HUMP.split(piece[1:])
        whole = any(len(part) < 3 and part.lower() not in STOP_WORDS for part in parts)
        return ["#", *(word for part in ([piece[1:]] if whole else parts) for word in split_piece(part))]
    parts = piece.split("-")
    joined = len(parts) == 2 and any(
        (part.isalpha() and (len(part) < 3 or part.lower() in STOP_WORDS)) or not part for part in parts
    )
    return [piece] if joined else parts


@lru_cache(maxsize=1 << 16)
def classify(word: str) -> tuple[Kind, int]:
    """The word's kind, and a key that its inflections share and that is the same in every process."""
    if word in (LINK, HANDLE):
        return Kind.LINK if word == LINK else Kind.HANDLE, _key(word)
    if not word[0].isalnum():
        return Kind.MARK, _key(word)
    plain = _CLITIC.sub("", unicodedata.normalize("NFKC", word).casefold().replace("’", "'"))
    plain = plain.replace("'", "").replace("-", "")
    if plain.replace(".", "").replace(",", "").isdigit():
        return Kind.NUMBER, _key(plain)
    if plain in STOP_WORDS or (len(plain) == 1 and plain.isascii()) or len(plain) > LONGEST_WORD:
        return Kind.STOP, _key(plain)
    # The space keeps a stem apart from a stop word that is spelt the same: "outing" is not "out".
    return Kind.CONTENT, _key(" " + (_stemmer()(plain) if plain.isascii() and plain.isalpha() else plain))


def _key(stem: str) -> int:
    return xxh3_64_intdigest(stem.encode()) >> (64 - KEY_BITS)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer  # Slow to import, and most commands never stem.

    return lru_cache(maxsize=1 << 16)(EnglishStemmer().stem)
