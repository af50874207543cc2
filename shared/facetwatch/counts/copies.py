"""Count people, not copies.

A post is judged against the posts before it in its partition and nothing else, so the verdict does not depend on where
batches happen to end.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Ints, Keys, hash_texts, places, scramble
from facetwatch.text import Tokens, term_key

MEMORY_POSTS = 100_000
SHORT_WORDS = 5  # Strangers write the same few words ("keeps crashing") without copying each other.
FLOOD_POSTS, FLOOD_MINUTES = 3, 60

# `voice` is the text and its author together.
TRACE = np.dtype([("id", "<u8"), ("text", "<u8"), ("voice", "<u8"), ("author", "<u8"), ("minute", "<i8")])
Traces = NDArray[np.void]


def fingerprints(tokens: Tokens) -> tuple[Keys, Ints]:
    """A hash of each post's words in order, and how many they are. Case, links, handles and "RT" play no part."""
    word = np.flatnonzero(tokens.is_word & (tokens.key != term_key("RT")[0]))
    post = tokens.post[word]
    running = np.zeros(len(word) + 1, np.uint64)
    np.cumsum(scramble(tokens.key[word] << np.uint64(16) ^ places(post).view(np.uint64)), out=running[1:])
    bounds = np.searchsorted(post, np.arange(tokens.posts + 1))
    return np.diff(running[bounds]), np.diff(bounds)


def trace(posts: pl.DataFrame, tokens: Tokens) -> tuple[Traces, Bools]:
    """What is remembered of each post, but for its minute, and whether its text alone would mark it as a copy."""
    traces = np.zeros(len(posts), TRACE)
    traces["id"] = traces["author"] = hash_texts(posts["id"].to_list())  # A missing author is a distinct person.
    traces["author"][posts["author"].is_not_null().to_numpy()] = hash_texts(posts["author"].drop_nulls().to_list())
    traces["text"], words = fingerprints(tokens)
    traces["voice"] = traces["text"] ^ traces["author"]
    return traces, (words > SHORT_WORDS) | posts["repost"].to_numpy()


def count_once(earlier: Traces, traces: Traces, distinctive: Bools) -> Bools:
    """Which posts count: not a repeated id, not a copied text, and not past an author's share of the hour."""
    both = np.concatenate([earlier, traces])

    def previous(field: str, nth: int = 1) -> Ints:
        return _previous(np.ascontiguousarray(both[field]), len(earlier), nth)

    copy = (previous("id") >= 0) | (previous("voice") >= 0) | (distinctive & (previous("text") >= 0))
    flood_start = previous("author", FLOOD_POSTS)
    flood = (flood_start >= 0) & (abs(traces["minute"] - both["minute"][flood_start]) < FLOOD_MINUTES)
    return ~(copy | flood)


def _previous(keys: Keys, first_new: int, nth: int) -> Ints:
    """For each new key, the place of its nth latest equal within memory, or -1."""
    slot = (keys >> np.uint64(43)).view(np.int64)
    wanted = np.zeros(1 << 21, bool)
    wanted[slot[first_new:]] = True
    # Nearly all keys are unique, and these two sieves spare sorting them.
    candidates = np.flatnonzero(wanted[slot])
    ordered = np.sort(slot[candidates])
    wanted[ordered] = False
    wanted[ordered[1:][ordered[1:] == ordered[:-1]]] = True
    candidates = candidates[wanted[slot[candidates]]]

    order = candidates[np.argsort(keys[candidates], kind="stable")]
    before, after = order[:-nth], order[nth:]
    repeats = (keys[before] == keys[after]) & (after >= first_new) & (after - before <= MEMORY_POSTS)
    found = np.full(len(keys) - first_new, -1)
    found[after[repeats] - first_new] = before[repeats]
    return found
