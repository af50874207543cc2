"""Names a word by the phrase that people write it in: "life" is "battery life", and "load" is "won't load"."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from facetwatch.arrays import Bools, Ints, Keys
from facetwatch.facets.corpus import Corpus, Phrase
from facetwatch.text import Kind, tokenize

LONGEST_NAME_WORDS = 4
_USES_READ = 50
_OPENERS = "no not never can't cannot won't doesn't don't isn't didn't too"
_PARTICLES = "in out up off on down"


@dataclass(frozen=True)
class Name:
    text: str
    phrase: Phrase
    start: Ints  # The first token of each use.


def name_word(corpus: Corpus, uses: Ints) -> Name | None:
    """The longest phrase that most of these uses of a word stand in. None if it was only ever part of a hashtag."""
    tokens = corpus.tokens
    enough = max(len(uses) // 2 + 1, 2)
    best = start, words = uses, 1
    while words < LONGEST_NAME_WORDS:
        before = start[tokens.joins_next[start - 1]] - 1
        after = start[tokens.joins_next[start + words - 1]]
        options = [before[_commonest(tokens.key[before])], after[_commonest(tokens.key[after + words])]]
        options = [option for option in options if len(option) >= enough]
        if not options:
            break
        words += 1
        whole = [option for option in options if _is_whole(corpus, option, words)]
        start = max(whole or options, key=len)
        if whole:
            best = start, words
    start, words = best
    text = spelling(corpus, start, words)
    return Name(text, tuple(tokens.key[start[0] : start[0] + words].tolist()), start) if text else None


def spelling(corpus: Corpus, start: Ints, words: int) -> str | None:
    """The commonest way that these uses are written, in lower case, of those that stand as words of their own."""
    written = {at: corpus.tokens.written(at, words).lower() for at in start[:_USES_READ].tolist()}
    times = Counter(written.values())
    for at in sorted(written, key=lambda at: -times[written[at]]):
        sentence = corpus.texts[int(corpus.sentence[at])].lower()
        pattern = "[ -]+".join(map(re.escape, written[at].split()))
        if found := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", sentence):
            return found[0]
    return None


def _commonest(keys: Keys) -> Bools:
    values, counts = np.unique(keys, return_counts=True)
    return keys == values[counts.argmax()] if len(keys) else np.zeros(0, bool)


def _is_whole(corpus: Corpus, start: Ints, words: int) -> bool:
    """Whether the phrase reads as one: it has no stop word at an end, but for "not working" and "log in"."""
    tokens = corpus.tokens
    first, last = start[0], start[0] + words - 1
    opens = tokens.kind[first] != Kind.STOP or tokens.key[first] in _keys(_OPENERS)
    if tokens.kind[last] != Kind.STOP:
        return bool(opens)
    # A particle often ends its clause, and a preposition never does.
    ends_clause = ~tokens.joins_next[start + words - 1]
    return bool(opens and tokens.key[last] in _keys(_PARTICLES) and ends_clause.mean() >= 0.15)


@cache
def _keys(words: str) -> Keys:
    return tokenize([words]).key
