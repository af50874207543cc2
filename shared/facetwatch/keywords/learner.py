"""One learning, from a sample of posts to a model."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from facetwatch.arrays import Bools, Floats, Ints
from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.keywords.assembly import assemble, keywords_alone, with_words
from facetwatch.keywords.beliefs import weigh
from facetwatch.keywords.doubts import find_doubts
from facetwatch.keywords.encoder import Encoder
from facetwatch.keywords.judges import SURE, English, TermJudge
from facetwatch.keywords.lookup import keys_of
from facetwatch.keywords.model import Model
from facetwatch.keywords.odds import log_odds, probability
from facetwatch.keywords.paper import sample_keywords
from facetwatch.keywords.reader import Reader, Readings
from facetwatch.keywords.sample import Sample
from facetwatch.keywords.sampler import choose_keywords
from facetwatch.keywords.sources import sources_of
from facetwatch.keywords.student import teach_complaints, teach_features
from facetwatch.keywords.vague import is_vague
from facetwatch.keywords.vocabulary import PROMISING, Vocabulary, gather_vocabulary
from facetwatch.keywords.wishes import given_terms, masked_terms
from facetwatch.records import Keyword
from facetwatch.text import term_key

POSTS_A_TERM = 4  # Read before the rest of the sample, so that a new term is judged at once.
QUIET_POSTS = 1000  # In a smaller sample, that a keyword has become rare says little.


class Learner:
    """Keep one for as long as the feed runs: it remembers the encoder's work, so relearning is cheap."""

    def __init__(self, encoder: Encoder, settings: LearningSettings) -> None:
        self.encoder, self.settings = encoder, settings
        self._reader = Reader(encoder)

    def learn(
        self, texts: pl.Series, product: Product, documents: Documents, previous: Model | None, rng: np.random.Generator
    ) -> Model:
        """`texts` are a uniform sample of counted posts. Earlier ones are read first, so keep their order stable."""
        with threadpool_limits(1):  # The matrices are small, and idle threads spin.
            sample = Sample(texts, self.settings.min_share)
            if self.settings.method == "paper":
                terms = sample_keywords(sample.terms, product, documents, self.settings, rng)
                model = keywords_alone(terms, product, English.load())
                readings = self._read(sample, np.empty(0, np.int64), product)
            else:
                model, readings = self._learn_features(sample, product, documents, previous, rng)
            return _counted(teach_complaints(model, readings), sample)

    def judge_terms(self, terms: list[str], product: Product) -> tuple[Floats, Floats]:
        """From each term alone, the probability that it names a feature, and that it names a fault."""
        feature, fault, _ = TermJudge.load().judge(self._reader.place_terms(terms)).T
        keys = keys_of(terms)
        masked = np.isin(keys, keys_of(masked_terms(product)))
        feature[np.isin(keys, keys_of(given_terms(product)))] = SURE
        return probability(feature) * ~masked, probability(fault) * ~masked

    def judge_posts(self, texts: pl.Series | Sequence[str], product: Product) -> tuple[Floats, Floats]:
        """From each post alone, the probability that it is about a feature, and that it is a complaint."""
        readings = self._reader.read_all(texts, product.names)
        return probability(readings.feature), probability(readings.complaint)

    def _learn_features(
        self, sample: Sample, product: Product, documents: Documents, previous: Model | None, rng: np.random.Generator
    ) -> tuple[Model, Readings]:
        english, sources = English.load(), sources_of(documents)
        earlier = _earned(previous, product)
        vocabulary = gather_vocabulary(sample, product, earlier, self._reader)
        incumbent = np.isin(vocabulary.keys, keys_of(earlier))
        candidates = _candidates(vocabulary, incumbent, sample)
        readings = self._read(sample, _witnesses(vocabulary, candidates, sample), product)
        beliefs = weigh(vocabulary, readings, sources, int(sample.english.sum()))
        keywords = [
            Keyword(
                term=vocabulary.name(row),
                variants=vocabulary.spellings[row],
                probability=round(float(beliefs.terms[row]), 3),
                posts=0,
                origin=sources.origin(vocabulary.keys[row]),
            )
            for row in choose_keywords(vocabulary, beliefs, sources, incumbent, candidates, self.settings, rng)
        ]
        names = [spellings[0] for spellings in vocabulary.spellings]
        model = assemble(keywords, product, english)
        model = with_words(model, english, names, vocabulary.keys, log_odds(beliefs.terms), vocabulary.service)
        model = replace(model, masks=vocabulary.masks, doubts=find_doubts(vocabulary, beliefs, candidates))
        return teach_features(model, readings, beliefs, self.settings.recall_weight), readings

    def _read(self, sample: Sample, first: Ints, product: Product) -> Readings:
        rest = np.flatnonzero(sample.english)
        order = np.concatenate([first, rest[~np.isin(rest, first)]])
        return self._reader.read_sample(sample.texts, sample.terms.tokens, order, product.names)


def _earned(previous: Model | None, product: Product) -> list[str]:
    """The previous keywords that posts had earned, and that the user has not blocked since."""
    learned = [k for k in (previous.keywords if previous else []) if k.origin not in ("seed", "pin")]
    masked = set(map(term_key, masked_terms(product)))
    heads = [k.variants[0] for k in learned if k.posts or k.origin == "posts"]
    return [head for head in heads if term_key(head) not in masked]


def _candidates(vocabulary: Vocabulary, incumbent: Bools, sample: Sample) -> Bools:
    to_stay = 0 if sample.english.sum() < QUIET_POSTS else sample.fewest_posts / 3
    return (vocabulary.posts >= np.where(incumbent, to_stay, sample.fewest_posts)) & ~is_vague(vocabulary.keys)


def _witnesses(vocabulary: Vocabulary, candidates: Bools, sample: Sample) -> Ints:
    """The first few posts of each term that could become a keyword, commonest term first."""
    rows = np.flatnonzero(candidates & ((vocabulary.priors > PROMISING) | ~English.load().has(vocabulary.keys)))
    keys = vocabulary.keys[rows[np.argsort(-vocabulary.posts[rows], kind="stable")]]
    posts = (post for key in keys for post in sample.index.posts(key)[:POSTS_A_TERM].tolist())
    return np.array(list(dict.fromkeys(posts)), np.int64)


def _counted(model: Model, sample: Sample) -> Model:
    posts = np.bincount(model.mentions(sample.terms.tokens)[1], minlength=len(model.keywords)).tolist()
    keywords = [msgspec.structs.replace(k, posts=count) for k, count in zip(model.keywords, posts, strict=True)]
    keywords.sort(key=lambda keyword: (-keyword.posts, keyword.term))
    return replace(model, keywords=keywords, known_keys=sample.common_keys.astype("<u8").tobytes())
