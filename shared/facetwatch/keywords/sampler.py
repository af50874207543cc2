"""Chooses the keywords: the paper's draws from four pools, with an estimate of F-beta that can tell terms apart."""

from collections import Counter

import numpy as np

from facetwatch.arrays import Bools, Floats, Ints
from facetwatch.config.learning import LearningSettings
from facetwatch.keywords.beliefs import Beliefs
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.keywords.sample import PostIndex
from facetwatch.keywords.sources import Sources
from facetwatch.keywords.vocabulary import Vocabulary

# A term must be likelier to enter than to stay, so that chance does not move it in and out.
TO_ENTER, TO_STAY = 0.5, 0.3
REPUTE = 0.2  # Of its prior. "Camera" is worth listing even where adverts make most of its mentions.
FEWEST_VOICES = 2.0  # Differently worded mentions that are expected to be of a feature. A bot has one.
GAIN_TO_ENTER, GAIN_TO_STAY = -0.0001, -0.002  # A feature whose posts all hold other keywords gains nothing.
STANDS_ALONE = 2.0  # The prior of a word that is a feature even when most of its mentions are in one phrase.


def choose_keywords(
    vocabulary: Vocabulary,
    beliefs: Beliefs,
    sources: Sources,
    incumbent: Bools,
    candidates: Bools,
    settings: LearningSettings,
    rng: np.random.Generator,
) -> list[int]:
    """Rows of the vocabulary. `candidates` are the terms that are common enough, and not vague."""
    standing = probability(log_odds(beliefs.terms) + REPUTE * vocabulary.priors.clip(min=0) * ~vocabulary.coined)
    enters = (standing >= TO_ENTER) & (beliefs.terms * beliefs.voices >= FEWEST_VOICES)
    likely = candidates & np.where(incumbent, standing >= TO_STAY, enters)
    undrawn = _drop_overlaps(likely | vocabulary.given, vocabulary, beliefs, incumbent) & ~vocabulary.given
    order = np.lexsort((beliefs.mention_post, beliefs.mention_row))
    index = PostIndex(beliefs.mention_row[order].astype(np.uint64), beliefs.mention_post[order])
    union = _Union(beliefs.posts, settings.recall_weight)
    chosen = np.flatnonzero(vocabulary.given).tolist()
    for row in chosen:
        union.add(index.posts(row))
    promise = beliefs.terms * (vocabulary.posts + 1)
    documents = [sources.in_specs(vocabulary.keys), sources.in_about(vocabulary.keys)]
    for _ in range(settings.rounds):
        if not undrawn.any():
            break
        beside_keywords = np.zeros(len(undrawn), bool)
        beside_keywords[beliefs.mention_row[union.holds[beliefs.mention_post]]] = True
        pools = [np.flatnonzero(pool) for pool in (undrawn, *(undrawn & p for p in (beside_keywords, *documents)))]
        drawn = [int(rng.choice(pool, p=promise[pool] / promise[pool].sum())) for pool in pools if len(pool)]
        gain, row = max((union.gain(index.posts(row)), row) for row in drawn)
        undrawn[row] = False
        if gain > (GAIN_TO_STAY if incumbent[row] else GAIN_TO_ENTER):
            chosen.append(row)
            union.add(index.posts(row))
    return chosen


class _Union:
    """The posts that hold a keyword so far, and their expected F-beta."""

    def __init__(self, probabilities: Floats, beta: float) -> None:
        self.holds = np.zeros(len(probabilities), bool)
        self._probabilities, self._beta = probabilities, beta
        self._right, self._size = 0.0, beta**2 * probabilities.sum() + 1e-9

    def gain(self, posts: Ints) -> float:
        right, size = self._with(posts)
        return float((1 + self._beta**2) * (right / size - self._right / self._size))

    def add(self, posts: Ints) -> None:
        self._right, self._size = self._with(posts)
        self.holds[posts] = True

    def _with(self, posts: Ints) -> tuple[float, float]:
        new = np.unique(posts[~self.holds[posts]])
        return self._right + self._probabilities[new].sum(), self._size + len(new)


def _drop_overlaps(likely: Bools, vocabulary: Vocabulary, beliefs: Beliefs, incumbent: Bools) -> Bools:
    """One keyword for one feature: "hard drive" and not "hard"; "battery" and not "battery life"."""
    single = beliefs.mention_words == 1
    word_at = dict(zip(beliefs.mention_start[single].tolist(), beliefs.mention_row[single].tolist(), strict=True))
    at = ~single & likely[beliefs.mention_row]
    inside = Counter(
        (phrase, word_at[token])
        for phrase, start in zip(beliefs.mention_row[at].tolist(), beliefs.mention_start[at].tolist(), strict=True)
        for token in (start, start + 1)
        if word_at.get(token, phrase) != phrase
    )
    mentions = np.bincount(beliefs.mention_row, minlength=len(likely))
    kept = likely.copy()
    for (phrase, word), together in inside.items():
        bound = together / mentions[word] > 0.5 + 0.25 * (int(incumbent[word]) - int(incumbent[phrase]))
        whole = together == mentions[word]
        kept[word] &= not whole and (not bound or vocabulary.priors[word] >= STANDS_ALONE)
    for phrase, word in inside:
        kept[phrase] &= not kept[word] or " " not in vocabulary.name(phrase)  # "Key board" may be a variant.
    return kept
