"""Candidate key terms, after Kea: short runs of words that hold no stop word, found with no tagger or parser."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Bools, Ints, Keys, join_keys, starts_run
from facetwatch.facets.wordlists import AFTER_A_VERB, BEFORE_A_NOUN, BEFORE_A_VERB, FILLER, SIGNPOSTS, is_listed
from facetwatch.text import Kind, Tokens

LONGEST_TERM_WORDS = 4


@dataclass(frozen=True)
class Candidates:
    """Every use of a candidate, as parallel arrays."""

    start: Ints
    words: Ints
    key: Keys
    whole: Bools  # Not part of a longer run, as "neural" and "network" are in "neural network".
    as_noun: Bools
    acronym: Bools


def find_candidates(tokens: Tokens) -> Candidates:
    usable = _may_be_in_a_term(tokens)
    participle = _written_so(tokens, lambda word: len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))
    # "Distributed" opens a term in "distributed systems", and is a verb in "were distributed".
    usable &= ~participle | (tokens.joins_next & np.roll(usable, -1))
    goes_on = tokens.joins_next & usable & np.roll(usable, -1)

    start = np.flatnonzero(usable)
    key = tokens.key[start]
    runs = [(start, np.ones_like(start), key)]
    for length in range(1, LONGEST_TERM_WORDS):
        longer = goes_on[start + length - 1]
        start, key = start[longer], join_keys(key[longer], tokens.key[start[longer] + length])
        runs.append((start, np.full_like(start, length + 1), key))
    start, words, key = map(np.concatenate, zip(*runs, strict=True))

    acronym = _written_so(tokens, lambda word: sum(map(str.isupper, word)) > 1)
    symbol = _written_so(tokens, lambda word: len(word) < 3 and word.isascii()) & ~acronym
    keep = ~participle[start + words - 1] & ~(symbol[start] & (words == 1))
    start, words, key = start[keep], words[keep], key[keep]
    return Candidates(
        start,
        words,
        key,
        whole=~goes_on[start - 1] & ~goes_on[start + words - 1],
        as_noun=(_follows(tokens, BEFORE_A_NOUN) | starts_run(tokens.post))[start],
        acronym=acronym[start],
    )


def _may_be_in_a_term(tokens: Tokens) -> Bools:
    verb = _follows(tokens, BEFORE_A_VERB) | (tokens.joins_next & np.roll(is_listed(tokens.key, AFTER_A_VERB), -1))
    verb |= _follows(tokens, "that it") & _written_so(tokens, lambda word: word.endswith("s"))
    usable: Bools = tokens.kind == Kind.CONTENT
    return usable & ~verb & ~is_listed(tokens.key, FILLER + SIGNPOSTS)


def _follows(tokens: Tokens, words: str) -> Bools:
    return np.roll(tokens.joins_next & is_listed(tokens.key, words), 1)


def _written_so(tokens: Tokens, test: Callable[[str], bool]) -> Bools:
    passes = np.bincount(tokens.form) > 0
    passes[passes] = [test(tokens.forms[form]) for form in np.flatnonzero(passes).tolist()]
    return passes[tokens.form]
