"""The comparison in Lim and Tucker's Table 6: random keywords, an expert's keywords, and their Algorithm 1."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean, pstdev
from typing import Self

import numpy as np
import polars as pl
from msgspec import Struct

from facetwatch.config import Product
from facetwatch.config.learning import LearningSettings
from facetwatch.documents import Documents
from facetwatch.evaluation.scores import Scores
from facetwatch.keywords.paper import first_terms, sample_keywords
from facetwatch.posts.intake import OnProgress
from facetwatch.text import Kind, Terms, find_terms, mentions, term_key, tokenize

RUNS = 30
SIZES = (1, 2, 3, 4)  # The paper's j. The seeds together are the first keyword.

Choose = Callable[[np.random.Generator], list[str]]  # The keywords that one run adds to the seeds.


class Row(Struct, frozen=True, kw_only=True):
    """Means over a method's runs."""

    method: str
    runs: int
    keywords: float
    precision: float
    recall: float
    f1: float
    f1_deviation: float
    mcc: float

    @classmethod
    def of(cls, method: str, runs: Sequence[tuple[int, Scores]]) -> Self:
        """Each run is its number of keywords and its scores."""
        return cls(
            method=method,
            runs=len(runs),
            keywords=fmean(keywords for keywords, _ in runs),
            precision=fmean(scores.precision for _, scores in runs),
            recall=fmean(scores.recall for _, scores in runs),
            f1=fmean(scores.f1 for _, scores in runs),
            f1_deviation=pstdev(scores.f1 for _, scores in runs),
            mcc=fmean(scores.mcc for _, scores in runs),
        )


def compare(
    texts: pl.Series,
    labels: pl.Series,
    product: Product,
    documents: Documents,
    settings: LearningSettings,
    experts: Sequence[str],
    on_progress: OnProgress,
) -> list[Row]:
    """Each method tags the posts that hold one of its keywords. Expert(j) needs `experts`; S and PS need documents."""
    terms, seeds = find_terms(tokenize(texts)), first_terms(product)
    labelled, truth = labels.is_not_null().to_numpy(), labels.drop_nulls().to_numpy()

    def run(choose: Choose, number: int) -> tuple[int, Scores]:
        keywords = [*seeds, *choose(np.random.default_rng(number))]
        return len(keywords), Scores.of(mentions(terms.tokens, keywords)[labelled], truth)

    rows = []
    for method, choose in _methods(terms, product, documents, settings, experts):
        on_progress(f"Comparing with {method}", 0, None)
        rows.append(Row.of(method, [run(choose, number) for number in range(RUNS)]))
    return rows


def _methods(
    terms: Terms, product: Product, documents: Documents, settings: LearningSettings, experts: Sequence[str]
) -> Iterator[tuple[str, Choose]]:
    taken = {term_key(term) for term in (*first_terms(product), *product.names)}
    words = terms.names(np.unique(terms.tokens.key[terms.tokens.kind == Kind.CONTENT]).tolist()).values()
    for name, listed in {"Baseline": words, "Expert": experts}.items():
        pool = [term for key, term in {term_key(term): term for term in listed}.items() if key not in taken]
        for size in SIZES if listed else ():
            if size - 1 <= len(pool):
                yield f"{name}({size})", partial(_draw, pool, size - 1)
    for pools in ("P", "S", "PS") if documents.specs or documents.about else ("P",):
        chosen = settings.model_copy(update={"paper": settings.paper.model_copy(update={"pools": pools})})
        yield pools, partial(sample_keywords, terms, product, documents, chosen)


def _draw(pool: list[str], count: int, rng: np.random.Generator) -> list[str]:
    return [pool[place] for place in rng.permutation(len(pool))[:count]]
