"""Distils the judges and the examples into weights on words, which need no encoder."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer  # type: ignore[import-untyped]

from facetwatch.arrays import Floats, Keys
from facetwatch.config import Product
from facetwatch.keywords.assembly import assemble
from facetwatch.keywords.cues import COLUMNS, COMPLAINT, FEATURE, SENSE, SLOTS, Surroundings, add_weights
from facetwatch.keywords.encoder import Encoder
from facetwatch.keywords.judges import English, TermJudge
from facetwatch.keywords.model import best_of_each
from facetwatch.keywords.reader import term_vectors
from facetwatch.keywords.student import adapt
from facetwatch.keywords.wording import NAME
from facetwatch.text import Kind, tokenize
from training.examples import Post, Role, read_other_senses

VALENCE_WEIGHT, OTHER_SENSE_WEIGHT = -1.0, -3.5
FREEDOM = {SENSE: 2.0, FEATURE: 1.0, COMPLAINT: 5.0}


def fit_english(posts: Sequence[Post], lists: dict[str, list[str]], judge: TermJudge, encoder: Encoder) -> English:
    listed = [term for name, terms in lists.items() if name != "foreign" for term in terms]
    common = [word for word in encoder.vocabulary() if word.isascii() and word.isalpha()]
    words, keys = _one_to_a_stem([*lists["features"], *listed, *common])
    places = judge.place(term_vectors(words, encoder))
    table = np.zeros((len(COLUMNS), SLOTS), np.int8)
    add_weights(table, COMPLAINT, VALENCE_WEIGHT * _valences())
    add_weights(table, SENSE, OTHER_SENSE_WEIGHT * _other_senses(read_other_senses()))
    priors = judge.judge(places)[:, [0, 2]].astype(np.float32)
    english = English(np.array(words), keys, priors, table, np.zeros(2, np.float32))

    tokens = tokenize([post.text for post in posts])
    mentions, surroundings = assemble([], Product(name=NAME), english).read(tokens)
    marked = np.array([role is Role.FEATURE for post in posts for role in post.roles()], float)
    beside = surroundings.of_mentions(mentions.start, mentions.length)
    adapt(table, SENSE, beside, marked[mentions.start], mentions.strength, FREEDOM[SENSE])
    best = best_of_each(len(posts), mentions.post, mentions.strength + beside.weigh(table, SENSE))

    cues, biases = surroundings.of_posts(), []
    answers = np.array([(post.about_feature, post.complaint) for post in posts], float).T
    for column, offset in ((FEATURE, best), (COMPLAINT, np.zeros(len(posts)))):
        biases.append(adapt(table, column, cues, answers[column], offset, FREEDOM[column]))
    return replace(english, biases=np.array(biases, np.float32))


def _other_senses(pairs: Sequence[str]) -> Floats:
    """One at the slot of each pair, such as "keynote [speaker]"."""
    tokens = tokenize([pair.replace("[", "").replace("]", "") for pair in pairs])
    leads = np.array([pair.startswith("[") for pair in pairs])
    word = np.arange(len(pairs)) * 2 + ~leads
    if len(tokens.key) != 2 * len(pairs):
        raise ValueError("other-senses.txt: each entry must be two words")
    surroundings = Surroundings.of(tokens, np.zeros(len(tokens.key), bool))
    with_before, with_after = surroundings.of_pairs(word, np.ones_like(word)).slots
    return np.bincount(np.where(leads, with_after, with_before), minlength=SLOTS).clip(max=1).astype(np.float64)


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
    slot = tokens.key[alone].view(np.int64) & (SLOTS - 1)
    ratings = np.array(list(rated.values()))[tokens.post[alone]]
    return np.bincount(slot, ratings, SLOTS) / np.bincount(slot, minlength=SLOTS).clip(min=1)
