"""Count people, not copies.

A post is judged against the posts before it in its partition and nothing else, so the verdict does not depend on where
batches happen to end.
"""

import numpy as np
import polars as pl

from facetwatch.arrays import Bools, Ints, Keys, hash_texts, places, scramble, starts_run
from facetwatch.text import Tokens, term_key

MEMORY_POSTS = 100_000
SHORT_WORDS = 5  # Strangers write the same few words ("keeps crashing") without copying each other.
FLOOD_POSTS, FLOOD_MINUTES = 3, 60

# What is remembered of some posts: a row for each of these, and a column for each post.
ID, TEXT, VOICE, AUTHOR, MINUTE = FIELDS = range(5)  # A voice is a text and its author together.
Traces = Keys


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
    traces = np.zeros((len(FIELDS), len(posts)), np.uint64)
    traces[ID] = traces[AUTHOR] = hash_texts(posts["id"])  # A missing author is a distinct person.
    traces[AUTHOR, posts["author"].is_not_null().to_numpy()] = hash_texts(posts["author"].drop_nulls())
    traces[TEXT], words = fingerprints(tokens)
    traces[VOICE] = traces[TEXT] ^ traces[AUTHOR]
    return traces, (words > SHORT_WORDS) | posts["repost"].to_numpy()


def count_once(earlier: Traces, traces: Traces, distinctive: Bools) -> Bools:
    """Which posts count: not a repeated id, not a copied text, and not past an author's share of the hour."""
    # Two exports may each number their rows from 1, so an id is repeated only if its author is too.
    repeated_id = _previous(earlier[ID] + earlier[AUTHOR], traces[ID] + traces[AUTHOR], 1) >= 0
    repeated_voice, repeated_text = (_previous(earlier[field], traces[field], 1) >= 0 for field in (VOICE, TEXT))
    minutes = np.concatenate([earlier[MINUTE], traces[MINUTE]]).view(np.int64)
    flood_start = _previous(earlier[AUTHOR], traces[AUTHOR], FLOOD_POSTS)
    flood = (flood_start >= 0) & (abs(minutes[earlier.shape[1] :] - minutes[flood_start]) < FLOOD_MINUTES)
    counted: Bools = ~(repeated_id | repeated_voice | (distinctive & repeated_text) | flood)
    return counted


def _previous(old: Keys, new: Keys, nth: int) -> Ints:
    """For each new key, the place of its nth latest equal within memory, among the old and the new in a row; or -1."""
    # Nearly all keys are unique, and a sieve on their first bits spares sorting them.
    bits = min(len(new).bit_length() + 6, 21)
    old_slot, new_slot = ((keys >> np.uint64(64 - bits)).view(np.int64) for keys in (old, new))
    sieve = np.zeros(1 << bits, bool)
    sieve[new_slot] = True
    from_old, ordered = np.flatnonzero(sieve.take(old_slot)), np.sort(new_slot)
    sieve[new_slot] = False
    sieve[old_slot[from_old]] = sieve[ordered[~starts_run(ordered)]] = True
    from_new = np.flatnonzero(sieve.take(new_slot))

    keys = np.concatenate([old[from_old], new[from_new]])
    order = np.argsort(keys, kind="stable")
    keys, place = keys[order], np.concatenate([from_old, len(old) + from_new])[order]
    before, after = place[:-nth], place[nth:]
    repeats = (keys[:-nth] == keys[nth:]) & (after >= len(old)) & (after - before <= MEMORY_POSTS)
    found = np.full(len(new), -1)
    found[after[repeats] - len(old)] = before[repeats]
    return found
