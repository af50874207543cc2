"""What a batch adds to the counters. None of it depends on the model, so a new keyword has a history."""

from collections.abc import Mapping, Sequence

import numpy as np

from facetwatch.arrays import KEY_BITS, Bools, Ints, Keys, distinct, join_keys, pack, places, unpack
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import HOUR
from facetwatch.text import Kind, Terms, Tokens, mentions, term_key

PAIR_WORDS = 10  # Pairs grow with the square of this.


def terms_by_post(terms: Terms, watch: Sequence[str]) -> tuple[Keys, Ints]:
    """Each post's terms, sorted by key. A watched phrase is a term whatever its length and stop words."""
    if not watch:
        return terms.by_post
    watched = (
        pack(np.array(term_key(term)[0], np.uint64), np.flatnonzero(mentions(terms.tokens, [term]))) for term in watch
    )
    return unpack(distinct(np.concatenate([pack(*terms.by_post), *watched])))


def count_terms(key: Keys, post: Ints, minute: Ints, totals: Mapping[Total, Bools]) -> Tally:
    """How many counted posts held each term in each minute, and how many posts belong to each total."""
    counted = totals[Total.COUNTED][post]
    occurrences = [pack(np.array(total, np.uint64), minute[members]) for total, members in totals.items()]
    return Tally.of(np.concatenate([*occurrences, pack(key[counted], minute[post[counted]])]))


def count_pairs(tokens: Tokens, minute: Ints, counted: Bools) -> Tally:
    """How many counted posts held each two words among their first content words, in each hour."""
    word = np.flatnonzero((tokens.kind == Kind.CONTENT) & counted.take(tokens.post))
    word = word.compress(places(tokens.post.take(word)) < PAIR_WORDS)
    ordered = distinct(tokens.post.take(word).view(np.uint64) << np.uint64(KEY_BITS) | tokens.key.take(word))
    post, key = (ordered >> np.uint64(KEY_BITS)).astype(np.int64), ordered & np.uint64((1 << KEY_BITS) - 1)
    hour = (minute - minute % HOUR)[post]
    pairs = []
    for gap in range(1, PAIR_WORDS):
        first = np.flatnonzero(post[:-gap] == post[gap:])
        pairs.append(pack(join_keys(key.take(first), key[gap:].take(first)), hour.take(first)))
    return Tally.of(np.concatenate(pairs))


def pair_key(first: int, second: int) -> int:
    keys = np.array(sorted([first, second]), np.uint64)
    return int(join_keys(keys[:1], keys[1:])[0])
