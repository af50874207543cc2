"""Teaching cheap weights on words to say what the judges said, so that taggers need no encoder."""

from dataclasses import replace

import numpy as np

from facetwatch.arrays import Floats
from facetwatch.keywords.beliefs import Beliefs
from facetwatch.keywords.cues import COMPLAINT, FEATURE, SENSE, SLOTS, Cues, Table, add_weights, pack_table
from facetwatch.keywords.logistic import fit_logistic
from facetwatch.keywords.model import Model, best_of_each
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.keywords.reader import Readings

SENSE_FREEDOM, FEATURE_FREEDOM, COMPLAINT_FREEDOM = 0.1, 6.0, 15.0
EXAMPLES_COMPLAINING = 0.4  # The share among the examples that the post judge was fitted to.


def teach_features(model: Model, readings: Readings, beliefs: Beliefs, recall_weight: float) -> Model:
    tokens, table = readings.terms.tokens, model.table.copy()
    mentions, surroundings = model.read(tokens)
    cues = surroundings.of_mentions(mentions.start, mentions.length)
    believed = np.full(len(tokens.key), np.nan)
    np.fmax.at(believed, beliefs.mention_start, beliefs.mentions)
    targets = np.where(np.isnan(believed[mentions.start]), probability(mentions.strength), believed[mentions.start])
    adapt(table, SENSE, cues, targets, mentions.strength, SENSE_FREEDOM)
    best = best_of_each(tokens.posts, mentions.post, mentions.strength + cues.weigh(table, SENSE))
    bias = adapt(table, FEATURE, surroundings.of_posts(), beliefs.posts, best + model.feature_bias, FEATURE_FREEDOM)
    bias += model.feature_bias + 2 * float(np.log(recall_weight))
    return replace(model, cue_table=pack_table(table), feature_bias=round(bias, 3))


def teach_complaints(model: Model, readings: Readings) -> Model:
    cues = model.read(readings.terms.tokens)[1].of_posts()
    table = model.table.copy()
    offset = np.full(len(readings.complaint), model.complaint_bias)
    by_words = offset + cues.weigh(table, COMPLAINT)
    odds = readings.complaint + 0.15 * by_words
    # Where most posts complain, a doubtful one probably does too. A hundred imagined posts steady a small sample.
    share = (probability(odds).sum() + 100 * EXAMPLES_COMPLAINING) / (len(odds) + 100)
    targets = probability(odds + (log_odds(share) - log_odds(EXAMPLES_COMPLAINING)) / 2)
    bias = model.complaint_bias + adapt(table, COMPLAINT, cues, targets, offset, COMPLAINT_FREEDOM)
    return replace(model, cue_table=pack_table(table), complaint_bias=round(bias, 3))


def adapt(table: Table, column: int, cues: Cues, targets: Floats, offset: Floats, freedom: float) -> float:
    """Move one column of the table so that `offset` plus its weights nears the targets. Returns a bias to add too."""
    from scipy.sparse import csr_array

    slots, place = np.unique(np.concatenate(cues.slots), return_inverse=True)
    row = np.tile(cues.row, len(cues.slots))
    matrix = csr_array((cues.scale[row], (row, place)), shape=(len(targets), len(slots)))
    change = np.zeros(SLOTS)
    change[slots], bias = fit_logistic(matrix, targets, offset + cues.weigh(table, column), freedom)
    add_weights(table, column, change)
    return bias
