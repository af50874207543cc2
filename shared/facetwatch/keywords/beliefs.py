"""From the judges' separate opinions to a probability for each term and each post. Every sum here is in log-odds."""

from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Floats, Ints
from facetwatch.keywords.logistic import fit_logistic
from facetwatch.keywords.lookup import Phrases, outside
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.keywords.reader import Readings
from facetwatch.keywords.sources import Sources
from facetwatch.keywords.vocabulary import Vocabulary

# The opinions come from one encoder and are far from independent, so each counts for well under one.
PRIOR = 0.6  # The term on its own.
USAGE = 0.3  # Its mentions, on average, read in context.
COMPANY = 0.3  # The posts that hold it, on average.
MENTION = 0.3  # This mention.
KINSHIP = 0.45  # Its likeness to the feed's other features: "lounge" suits an airline better than a laptop.
HABIT = 0.45  # How many posts use it as a feature.
POST = 0.2  # This post.
TOPIC = 0.45  # Posts like this one.
BASE = -1.5
GIVEN, IN_SPECS, IN_ABOUT = 1.0, 0.3, 0.15
TOPIC_FREEDOM = 10.0
USUAL_SAMPLE = 2000


@dataclass(frozen=True)
class Beliefs:
    terms: Floats  # For each row of the vocabulary, the probability that a mention of it is of a feature.
    posts: Floats  # For each post that was read, the probability that it is about a feature.
    mention_post: Ints
    mention_row: Ints
    mention_start: Ints
    mention_words: Ints


def unread_strength(priors: Floats) -> Floats:
    """The log-odds of a mention when there is only the term's prior to go by."""
    return 0.7 * priors - 1.5


def weigh(vocabulary: Vocabulary, readings: Readings, sources: Sources, sample_posts: int) -> Beliefs:
    post, row, start, words, mention = _mentions(vocabulary, readings)
    terms, posts = len(vocabulary.keys), len(readings.feature)

    def mean_by_term(values: Floats, otherwise: Floats | float, weight: float) -> Floats:
        return (np.bincount(row, values, terms) + weight * otherwise) / (np.bincount(row, minlength=terms) + weight)

    about_feature = probability(readings.feature)
    usage = log_odds(mean_by_term(probability(mention), 0.1, 0.01))
    company = log_odds(mean_by_term(about_feature[post], (about_feature.sum() + 0.5) / (posts + 1), 1))
    term = PRIOR * vocabulary.priors + USAGE * usage + COMPANY * company
    term += IN_SPECS * sources.in_specs(vocabulary.keys) + IN_ABOUT * sources.in_about(vocabulary.keys)
    term += GIVEN * vocabulary.given
    first_opinion = term[row] + MENTION * mention

    mentions = vocabulary.posts * min(1, USUAL_SAMPLE / max(sample_posts, 1))
    sure_mentions = mentions * mean_by_term(probability(2 * first_opinion - 2), 0, 0.01)
    habit = np.log(mentions * mean_by_term(probability(first_opinion / 1.5), 0, 0.01) + 0.5)
    term = HABIT * habit + KINSHIP * _kinship(vocabulary, sure_mentions)

    first_verdict = _any(first_opinion, post, posts) + 2 * POST * readings.feature + 0.75
    setting = BASE + POST * readings.feature + TOPIC * _topic(readings, probability(2 * first_verdict))
    odds = first_opinion + term[row] + setting[post]
    return Beliefs(
        mean_by_term(probability(odds), probability(unread_strength(vocabulary.priors)), 0.5),
        probability(_any(odds, post, posts)),
        post,
        row,
        start,
        words,
    )


def _mentions(vocabulary: Vocabulary, readings: Readings) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """The post, row, first token, length and log-odds of each mention that the encoder read and that no mask covers."""
    terms = readings.terms
    at = outside(Phrases(vocabulary.masks).cover(terms.tokens), terms.start, terms.words)
    row, start, words = vocabulary.rows(terms.key[at]), terms.start[at], terms.words[at]
    odds = (readings.mentions[start] + readings.mentions[start + words - 1]) / 2
    kept = (row >= 0) & ~np.isnan(odds)
    return terms.post[at][kept], row[kept], start[kept], words[kept], odds[kept]


def _any(odds: Floats, post: Ints, posts: int) -> Floats:
    """Log-odds that any mention in each post is of a feature: the highest, and a little for each near it."""
    return np.asarray(np.log(np.bincount(post, np.exp(1.5 * odds), posts) + 1e-6) / 1.5)


def _kinship(vocabulary: Vocabulary, sure_mentions: Floats) -> Floats:
    """How like each term is to the other terms that this feed surely uses as features. Zero with no such terms."""
    anchors = np.argsort(-sure_mentions, kind="stable")[:200]
    likeness = np.exp(6 * vocabulary.places @ vocabulary.places[anchors].T)
    likeness[anchors, np.arange(len(anchors))] = 1
    return np.asarray(np.log((likeness @ sure_mentions[anchors] + 5) / (sure_mentions[anchors].sum() + 5)))


def _topic(readings: Readings, verdicts: Floats) -> Floats:
    """Smooth the verdicts over posts of like meaning. This also brings in how common feature posts are in this feed."""
    gists = readings.gists - readings.gists.sum(axis=0) / max(len(verdicts), 1)
    weights, bias = fit_logistic(gists, verdicts, np.zeros(len(verdicts)), TOPIC_FREEDOM)
    return np.asarray(gists @ weights + bias)
