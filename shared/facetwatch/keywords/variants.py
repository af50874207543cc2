"""Other ways to write a word. Inflections need nothing here, since they share its key."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from facetwatch.keywords.judges import English
from facetwatch.keywords.lookup import keys_of

SHORTEST_MISSPELT = 6  # Shorter words are one slip away from too many others.
_VERSIONED = re.compile(r"([a-z]{3,})\d[a-z\d]{0,3}")


def find_variants(heads: Sequence[str], words: set[str], phrases: Sequence[str]) -> dict[str, str]:
    """The head that each of these words and phrases is a variant of, if any. Earlier heads win.

    >>> find_variants(["battery", "webos", "trackpad"], {"batery", "butter", "webos3"}, ["track pad", "battery pack"])
    {'batery': 'battery', 'webos3': 'webos', 'track pad': 'trackpad'}
    >>> find_variants(["app store", "appstore"], set(), ["app store"])
    {'appstore': 'app store'}
    """
    rank = {head: place for place, head in enumerate(heads)}
    slips = [
        (slip, head)
        for head in heads
        if len(head) >= SHORTEST_MISSPELT and head.isalpha()
        for slip in sorted(words.intersection(_slips(head)))
        if rank.get(slip, len(rank)) > rank[head]
    ]
    real = English.load().has(keys_of([slip for slip, _ in slips]))  # "Charter" is no slip for "charger".
    found = {slip: head for (slip, head), is_word in zip(slips[::-1], real[::-1], strict=True) if not is_word}
    for word in sorted(word for word in words if not word.isalpha()):
        if (versioned := _VERSIONED.fullmatch(word)) and versioned[1] in rank:
            found[word] = versioned[1]
    for phrase in phrases:
        if (joined := phrase.replace(" ", "")) in rank:
            head, variant = sorted([phrase, joined], key=lambda term: rank.get(term, len(rank)))
            found[variant] = head
    return {variant: _root(head, found) for variant, head in found.items()}


def _root(head: str, found: dict[str, str]) -> str:
    while head in found:
        head = found[head]
    return head


def _slips(word: str) -> Iterator[str]:
    """One letter dropped, swapped, changed or added. People rarely get the first one wrong."""
    for at in range(1, len(word)):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[0] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after[1:]
            yield before + letter + after
