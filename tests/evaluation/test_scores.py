import numpy as np
import pytest

from facetwatch.evaluation.scores import Scores


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_their_definitions(seed):
    tags, labels = np.random.default_rng(seed).random((2, 200)) < [[0.3], [0.6]]
    scores = Scores.of(tags, labels)
    assert (scores.precision, scores.recall) == pytest.approx((labels[tags].mean(), tags[labels].mean()))
    assert scores.f1 == pytest.approx(2 / (1 / scores.precision + 1 / scores.recall))
    assert scores.mcc == pytest.approx(np.corrcoef(tags, labels)[0, 1])


def test_tagging_nothing_scores_nothing():
    scores = Scores.of(np.zeros(3, bool), np.array([True, False, True]))
    assert (scores.precision, scores.recall, scores.f1, scores.mcc) == (0, 0, 0, 0)


def test_the_interval_holds_the_true_f1_about_95_times_in_100():
    rng = np.random.default_rng(0)
    labels = rng.random((200, 400)) < 0.5
    tags = labels ^ (rng.random(labels.shape) < 0.2)  # So precision, recall and F1 are 0.8.
    intervals = [Scores.of(*sample).f1_interval(rng) for sample in zip(tags, labels, strict=True)]
    assert 0.9 < np.mean([low <= 0.8 <= high for low, high in intervals]) < 0.99
