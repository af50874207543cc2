"""One encoder for all these tests. It remembers what it read, so only the first learning is slow."""

from functools import cache

import numpy as np
import pytest

from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from tests.keywords.phone_feed import PIPIT, feed


@pytest.fixture(scope="session")
def encoder():
    encoder = load_encoder()
    read = cache(encoder.read)
    encoder.read = lambda words: read(tuple(words))
    return encoder


@pytest.fixture(scope="session")
def learn(encoder):
    """Each call starts afresh, so no test sees the posts of another."""

    def learn(texts=None, product=PIPIT, documents=None, previous=None, seed=0, **settings):
        texts = feed() if texts is None else texts
        learner = Learner(encoder, LearningSettings(**settings))
        return learner.learn(texts, product, documents or Documents(), previous, np.random.default_rng(seed))

    return learn


@pytest.fixture(scope="session")
def model(learn):
    return learn()
