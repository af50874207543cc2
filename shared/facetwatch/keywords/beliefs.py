"""From the judges' separate opinions to a probability for each term and each post. Every sum here is in log-odds."""

from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Floats, Ints, Keys, join_keys
from facetwatch.keywords.cues import SENSE, Surroundings
from facetwatch.keywords.judges import English
from facetwatch.keywords.logistic import fit_logistic
from facetwatch.keywords.lookup import Phrases, outside
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.keywords.reader import Readings
from facetwatch.keywords.sources import Sources
from facetwatch.keywords.vocabulary import Vocabulary
from facetwatch.text import Kind, Tokens

# The opinions come from one encoder and are far from independent, so each counts for well under one.
PRIOR = 0.6  # The term on its own.
USAGE = 0.3  # Its mentions, on average, read in context.
COMPANY = 0.3  # The posts that hold it, on average.
MENTION = 0.3  # This mention.
KINSHIP = 0.45  # Its likeness to the feed's other features: "lounge" suits an airline better than a laptop.
HABIT = 0.45  # How many posts use it as a feature.
POST = 0.2  # This post.
TOPIC = 0.6  # Posts like this one.
BASE = -1.5
GIVEN, IN_SPECS, IN_ABOUT = 1.0, 0.3, 0.15
TOPIC_FREEDOM = 10.0
USUAL_SAMPLE = 2000
COINED, COINED_PRIOR, COINED_USAGE = 0.7, 0.25, 0.6  # A coined word's spelling says little, so its contexts say more.
IDIOM_FROM, IDIOM = 1.5, 1.5  # Neighbours that weigh this much against a mention make a set phrase: "share price".
ODD_BY, ODDITY = 3.5, 2.0  # A mention that reads this much worse than is usual for its term is in another sense.


@dataclass(frozen=True)
class Beliefs:
    terms: Floats  # For each row of the vocabulary, the probability that a mention of it is of a feature.
    posts: Floats  # For each post that was read, the probability that it is about a feature.
    voices: Floats  # For each row, the differently worded mentions that were read.
    mentions: Floats  # For each mention that was read, the probability that it is of a feature.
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
    voice = _voices(readings.terms.tokens, row.astype(np.uint64), start, words)
    voices = np.bincount(row, voice, terms).astype(np.float64)

    def mean_by_term(values: Floats, otherwise: Floats | float, weight: float) -> Floats:
        return (np.bincount(row, voice * values, terms) + weight * otherwise) / (voices + weight)

    about_feature = probability(readings.feature)
    usage = log_odds(mean_by_term(probability(mention), 0.1, 0.01))
    company = log_odds(mean_by_term(about_feature[post], (about_feature.sum() + 0.5) / (posts + 1), 1))
    coined = COINED_PRIOR * vocabulary.priors + COINED_USAGE * usage + COINED
    term = np.where(vocabulary.coined, coined, PRIOR * vocabulary.priors + USAGE * usage) + COMPANY * company
    term += IN_SPECS * sources.in_specs(vocabulary.keys) + IN_ABOUT * sources.in_about(vocabulary.keys)
    term += GIVEN * vocabulary.given
    first_opinion = term[row] + MENTION * mention

    voice_share = (voices + 1) / (np.bincount(row, minlength=terms) + 1)
    mentions = vocabulary.posts * voice_share * min(1, USUAL_SAMPLE / max(sample_posts, 1))
    sure_mentions = mentions * mean_by_term(probability(2 * first_opinion - 2), 0, 0.01)
    habit = np.log(mentions * mean_by_term(probability(first_opinion / 1.5), 0, 0.01) + 0.5)
    term = HABIT * habit + KINSHIP * _kinship(vocabulary, sure_mentions)

    first_verdict = _any(first_opinion, post, posts) + 2 * POST * readings.feature + 0.75
    setting = BASE + POST * readings.feature + TOPIC * _topic(readings, probability(2 * first_verdict))
    odds = first_opinion + term[row] + setting[post]
    reading = mention + readings.feature[post] / 2
    odds += ODDITY * np.minimum(0, reading - mean_by_term(reading, 0, 0.01)[row] + ODD_BY)
    return Beliefs(
        mean_by_term(probability(odds), probability(unread_strength(vocabulary.priors)), 0.5),
        probability(_any(odds, post, posts)),
        voices,
        probability(odds),
        post,
        row,
        start,
        words,
    )


def _mentions(vocabulary: Vocabulary, readings: Readings) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """The post, row, first token, length and log-odds of each mention that the encoder read and that no mask covers."""
    terms = readings.terms
    covered = Phrases(vocabulary.masks).cover(terms.tokens)
    at = outside(covered, terms.start, terms.words)
    row, start, words = vocabulary.rows(terms.key[at]), terms.start[at], terms.words[at]
    odds = (readings.mentions[start] + readings.mentions[start + words - 1]) / 2
    pairs = Surroundings.of(terms.tokens, covered > 0).of_pairs(start, words)
    odds += IDIOM * np.minimum(0, pairs.weigh(English.load().cue_table, SENSE) + IDIOM_FROM)
    kept = (row >= 0) & ~np.isnan(odds)
    return terms.post[at][kept], row[kept], start[kept], words[kept], odds[kept]


def _voices(tokens: Tokens, term: Keys, start: Ints, words: Ints) -> Floats:
    """Each mention's weight. Those of one term amid the same four tokens, as a bot's are, weigh one together."""
    key = np.pad(tokens.key * (tokens.kind != Kind.NUMBER), (0, 2))
    post = np.pad(tokens.post, (0, 2), constant_values=-1)
    for beside in (start - 2, start - 1, start + words, start + words + 1):
        term = join_keys(term, key[beside] * (post[beside] == post[start]))
    _, wording, count = np.unique(term, return_inverse=True, return_counts=True)
    return 1 / count[wording]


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
