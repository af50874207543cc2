"""Names a word by the phrase that people write it in: "life" is "battery life", and "load" is "won't load"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Ints
from facetwatch.facets.corpus import Corpus, Phrase
from facetwatch.facets.wordlists import FILLER, NEGATIONS, PARTICLES, is_listed
from facetwatch.text import Kind

LONGEST_NAME_WORDS = 3
_USES_READ = 50


@dataclass(frozen=True)
class Name:
    text: str
    phrase: Phrase
    start: Ints  # The first token of each use.


def name_word(corpus: Corpus, uses: Ints) -> Name | None:
    """The phrase that most of these uses of a word stand in, or the word. None if it is only ever part of a hashtag."""
    start, words = uses, 1
    while words < LONGEST_NAME_WORDS:
        # A pair must hold most of the uses. A third word must be nearly always there, or names run on into clauses.
        enough = max(len(uses) / 2 + 0.5, 2) if words == 1 else max(0.9 * len(start), 3)
        longer = [option for option in _longer(corpus, start, words) if len(option) >= enough]
        if not longer:
            break
        start, words = max(longer, key=len), words + 1
    text = _spelling(corpus, start, words)
    return Name(text, tuple(corpus.tokens.key[start[0] : start[0] + words].tolist()), start) if text else None


def _longer(corpus: Corpus, start: Ints, words: int) -> Iterator[Ints]:
    """The uses of the commonest phrase that has one more word in front, then of that with one more behind."""
    tokens = corpus.tokens
    for added, offset, small_words in (
        (start[tokens.joins_next[start - 1]] - 1, 0, NEGATIONS),
        (start[tokens.joins_next[start + words - 1]] + words, words, PARTICLES),
    ):
        if not len(added):
            continue
        keys, counts = np.unique(tokens.key[added], return_counts=True)
        added = added[tokens.key[added] == keys[counts.argmax()]]
        key = tokens.key[added[:1]]
        if is_listed(key, small_words)[0]:
            # "Log in" often ends a clause, and "stuck in" never does.
            belongs = offset == 0 or tokens.joins_next[added].mean() < 0.8
        else:
            belongs = tokens.kind[added[0]] != Kind.STOP and not is_listed(key, FILLER)[0]
        if belongs:
            yield added - offset


def _spelling(corpus: Corpus, start: Ints, words: int) -> str | None:
    """The commonest way that these uses are written, in lower case, of those that stand as words of their own."""
    written = {at: corpus.tokens.written(at, words).lower() for at in start[:_USES_READ].tolist()}
    times = Counter(written.values())
    for at in sorted(written, key=lambda at: -times[written[at]]):
        sentence = corpus.texts[int(corpus.sentence[at])].lower()
        pattern = "[ -]".join(map(re.escape, written[at].split()))
        if found := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", sentence):
            return found[0]
    return None
