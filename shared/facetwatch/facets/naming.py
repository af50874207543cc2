"""Names a word by the phrase that people write it in: "life" is "battery life", and "load" is "won't load"."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Bools, Ints
from facetwatch.facets.corpus import Corpus, Phrase
from facetwatch.facets.wordlists import FILLER, NEGATIONS, PARTICLES, is_listed
from facetwatch.text import Kind, Tokens

LONGEST_NAME_WORDS = 3
_USES_READ = 50
_ADVERB = re.compile(r"\w{3,}(?:ab|ib|al|ant|ed|ent|ful|ing|ite|ous)ly")


@dataclass(frozen=True)
class Name:
    text: str
    phrase: Phrase
    start: Ints  # The first token of each use.
    posts: Ints


def name_word(corpus: Corpus, uses: Ints) -> Name | None:
    """The phrase that most of these uses of a word stand in, or the word. None for an adverb or a bit of a hashtag."""
    start, words = uses, 1
    while words < LONGEST_NAME_WORDS:
        # A pair must hold most of the uses. A third word must be nearly always there, or names run on into clauses.
        enough = max(len(uses) / 2 + 0.5, 2) if words == 1 else max(0.9 * len(start), 3)
        longer = max(_with_word_before(corpus.tokens, start), _with_word_after(corpus.tokens, start, words), key=len)
        if len(longer) < enough:
            break
        start, words = longer, words + 1

    written = {at: corpus.tokens.written(at, words).lower() for at in start[:_USES_READ].tolist()}
    times = Counter(written.values())
    for at in sorted(written, key=lambda at: -times[written[at]]):
        if _ADVERB.fullmatch(written[at]):
            break
        if found := corpus.written_in_place(at, words):
            phrase = tuple(corpus.tokens.key[at : at + words].tolist())
            return Name(found[0].lower(), phrase, start, np.unique(corpus.post[corpus.sentence[start]]))
    return None


def _with_word_before(tokens: Tokens, start: Ints) -> Ints:
    before = start[tokens.joins_next[start - 1]] - 1
    negated = before[is_listed(tokens.key[before], NEGATIONS)]  # "Not working" and "doesn't work" are one complaint.
    return max(negated, _commonest(tokens, before[_is_telling(tokens, before)]), key=len)


def _with_word_after(tokens: Tokens, start: Ints, words: int) -> Ints:
    after = start[tokens.joins_next[start + words - 1]] + words
    particle = _commonest(tokens, after[is_listed(tokens.key[after], PARTICLES)])
    # "Log in" often ends a clause, and "stuck in" never does.
    is_verb = np.count_nonzero(~tokens.joins_next[particle]) > 0.2 * len(particle)
    word = _commonest(tokens, after[_is_telling(tokens, after)])
    return (max(word, particle, key=len) if is_verb else word) - words


def _is_telling(tokens: Tokens, at: Ints) -> Bools:
    return ~is_listed(tokens.key[at], FILLER) & (tokens.kind[at] <= Kind.NUMBER)


def _commonest(tokens: Tokens, at: Ints) -> Ints:
    """Those of these tokens that are the commonest word among them."""
    keys, counts = np.unique(tokens.key[at], return_counts=True)
    return at[tokens.key[at] == keys[counts.argmax()]] if len(at) else at
