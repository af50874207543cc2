"""Distils the judges and the examples into weights on words, which need no encoder."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer  # type: ignore[import-untyped]

from facetwatch.arrays import Floats, Keys
from facetwatch.config import Product
from facetwatch.keywords.assembly import assemble
from facetwatch.keywords.cues import COMPLAINT, FEATURE, SLOTS, Cues, to_steps
from facetwatch.keywords.encoder import Encoder
from facetwatch.keywords.judges import English, TermJudge
from facetwatch.keywords.reader import term_vectors
from facetwatch.keywords.student import adapt
from facetwatch.keywords.wording import NAME
from facetwatch.text import Kind, tokenize
from training.examples import Post

VALENCE_WEIGHT = -1.0
FREEDOM = {FEATURE: 1.0, COMPLAINT: 5.0}


def fit_english(posts: Sequence[Post], lists: dict[str, list[str]], judge: TermJudge, encoder: Encoder) -> English:
    listed = [term for name, terms in lists.items() if name != "foreign" for term in terms]
    common = [word for word in encoder.vocabulary() if word.isascii() and word.isalpha()]
    words, keys = _one_to_a_stem([*lists["features"], *listed, *common])
    priors = judge.judge(judge.place(term_vectors(words, encoder)))[:, FEATURE]
    table = np.zeros((2, SLOTS), np.int8)
    table[COMPLAINT] = to_steps(VALENCE_WEIGHT * _valences())
    english = English(keys, priors.astype(np.float32), table, np.zeros(2, np.float32))

    strongest, cues = assemble([], Product(name=NAME), english).parts(tokenize([post.text for post in posts]))
    about_feature, complaint = np.array([(post.about_feature, post.complaint) for post in posts], float).T
    feature_bias = adapt(table, FEATURE, cues, about_feature, strongest, FREEDOM[FEATURE])
    complaint_bias = adapt(table, COMPLAINT, cues, complaint, np.zeros(len(posts)), FREEDOM[COMPLAINT])
    return replace(english, biases=np.array([feature_bias, complaint_bias], np.float32))


def _one_to_a_stem(terms: list[str]) -> tuple[list[str], Keys]:
    """The first single word with each stem, and its key."""
    tokens = tokenize(terms)
    alone = np.flatnonzero((np.bincount(tokens.post)[tokens.post] == 1) & (tokens.kind == Kind.CONTENT))
    keys, first = np.unique(tokens.key[alone], return_index=True)
    return [terms[post] for post in tokens.post[alone[first]]], keys


def _valences() -> Floats:
    """VADER's rating of each slot's word or emoji, from -4 to 4 (Hutto and Gilbert 2014, MIT licence)."""
    vader = SentimentIntensityAnalyzer()
    rated = dict(vader.lexicon)
    for emoji, meaning in vader.emojis.items():
        rated[emoji] = sum(vader.lexicon.get(word, 0) for word in meaning.split())
    tokens = tokenize(list(rated))
    alone = (np.bincount(tokens.post)[tokens.post] == 1) & (tokens.kind != Kind.NUMBER)
    slot = Cues.of(tokens, np.zeros(len(alone), bool)).single[alone]
    ratings = np.array(list(rated.values()))[tokens.post[alone]]
    return np.bincount(slot, ratings, SLOTS) / np.bincount(slot, minlength=SLOTS).clip(min=1)
