"""Algorithm 1 of Lim and Tucker, as printed, for comparison. docs/keywords.md says why it is not the default."""

from collections.abc import Sequence

import numpy as np

from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.errors import FacetwatchError
from facetwatch.keywords.lookup import keys_of
from facetwatch.keywords.sources import sources_of
from facetwatch.keywords.wishes import given_terms, masked_terms
from facetwatch.text import Kind, Terms, mentions


def first_terms(product: Product) -> Sequence[str]:
    if not (given := given_terms(product)):
        raise FacetwatchError(
            f"The paper's method starts from a seed, and {product.name} has none. Name one feature with --seed, or "
            "in the product's `seeds`."
        )
    return given


def sample_keywords(
    terms: Terms, product: Product, documents: Documents, settings: LearningSettings, rng: np.random.Generator
) -> list[str]:
    """The keywords t₂ … tₖ, in the order in which they were accepted. The seeds and pins together are t₁."""
    keys, matrix = terms.matrix()
    posts, paper, beta = max(terms.tokens.posts, 1), settings.paper, settings.recall_weight
    sources = sources_of(documents)
    # A document's term that is in no post would fail the test of ε₂, so only the posts' words are drawn.
    undrawn = np.isin(keys, terms.tokens.key[terms.tokens.kind == Kind.CONTENT])
    undrawn &= ~np.isin(keys, keys_of([*given_terms(product), *masked_terms(product)]))
    secondary = [sources.in_specs(keys), sources.in_about(keys)] if "S" in paper.pools else []
    share = np.diff(matrix.indptr) / posts  # Eq. 1

    def f_beta(true: float, retrieved: float) -> float:  # Eq. 12, where `retrieved` is P(true) + P(type I).
        return (1 + beta**2) * true / (retrieved + beta**2 * paper.feature_share)

    matched = mentions(terms.tokens, first_terms(product))  # Step 1
    retrieved = matched.sum() / posts
    true = paper.seed_precision * retrieved
    # Eq. 5 reduces to P(Rₖ) = P(S), so a term's part of Eq. 9 is the share of posts with it and an earlier keyword.
    shared = matched @ matrix / posts
    chosen = []
    for _ in range(settings.rounds):
        primary = [undrawn, shared > 0] if "P" in paper.pools else []
        drawn = []
        for pool in (*primary, *secondary):  # Step 2
            if len(left := np.flatnonzero(pool & undrawn)):
                drawn.append(int(rng.choice(left)))
                undrawn[drawn[-1]] = False
        if not drawn:
            break
        score, term = max((f_beta(true + shared[t], retrieved + share[t]), t) for t in drawn)  # Step 3
        if score > f_beta(true, retrieved) + paper.min_gain and share[term] > settings.min_share:  # Steps 4 and 5
            chosen.append(int(keys[term]))
            true, retrieved = true + shared[term], retrieved + share[term]
            matched[matrix.indices[matrix.indptr[term] : matrix.indptr[term + 1]]] = True
            shared = matched @ matrix / posts
    names = terms.names(chosen)
    return [names[key] for key in chosen]
