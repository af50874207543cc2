"""The model that taggers start with, before there are posts to learn from. It needs no encoder."""

import numpy as np

from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.keywords.assembly import assemble, keywords_alone
from facetwatch.keywords.beliefs import unread_strength
from facetwatch.keywords.judges import English
from facetwatch.keywords.model import Model
from facetwatch.keywords.odds import probability
from facetwatch.keywords.paper import first_terms
from facetwatch.keywords.sampler import TO_ENTER
from facetwatch.keywords.sources import sources_of
from facetwatch.records import Keyword
from facetwatch.text import find_terms, tokenize

MOST_KEYWORDS = 200


def first_model(product: Product, documents: Documents, settings: LearningSettings) -> Model:
    """The seeds and pins, and the words of the documents that name features in general English."""
    english = English.load()
    if settings.method == "paper":
        return keywords_alone(first_terms(product), product, english)
    terms = find_terms(tokenize([*documents.specs, *documents.about]))
    keys, counts = np.unique(terms.key, return_counts=True)
    keys = keys[np.argsort(-counts, kind="stable")]
    likely = dict(zip(keys.tolist(), probability(unread_strength(english.prior(keys))).round(3).tolist(), strict=True))
    names = terms.names([key for key, chance in likely.items() if chance >= TO_ENTER][:MOST_KEYWORDS])
    origin = sources_of(documents).origin
    found = [
        Keyword(term=name, variants=[name], probability=likely[key], posts=0, origin=origin(key))
        for key, name in names.items()
    ]
    return assemble(found, product, english)
