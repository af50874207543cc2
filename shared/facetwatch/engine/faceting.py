"""Which faceted models to build, and from which posts."""

from collections.abc import Sequence

import polars as pl

from facetwatch.config import Product
from facetwatch.counts.window import Window
from facetwatch.facets import FacetIndex
from facetwatch.minutes import to_minute
from facetwatch.records import FacetModel, Incident, Indicator, Keyword
from facetwatch.text import mentions, term_key, tokenize

TOP_FEATURES, TRENDING_FEATURES = 20, 10
INCIDENT_POSTS, INCIDENT_FACETS = 2000, 5


def facet_models(
    product: Product,
    window: Window,
    sample_posts: int,
    keywords: Sequence[Keyword],
    incidents: Sequence[Incident],
    requested: Sequence[str],
) -> list[FacetModel]:
    """Models for the terms asked for, for the latest incidents from their own posts, and for the top features."""
    index = FacetIndex(window.newest(sample_posts), ignore=product.names)
    models = {term: facet_model(index, term, product, keywords) for term in requested}
    for incident in reversed(incidents[-TRENDING_FEATURES:]):
        if incident.feature not in models and len(posts := _posts_during(incident, window)):
            own = FacetIndex(posts, ignore=product.names)
            models[incident.feature] = facet_model(own, incident.feature, product, keywords)
    top = [keyword.term for keyword in keywords[:TOP_FEATURES] if keyword.term not in models]
    return [*models.values(), *(facet_model(index, term, product, keywords) for term in top)]


def facet_model(index: FacetIndex, term: str, product: Product, keywords: Sequence[Keyword]) -> FacetModel:
    """A term that names a known feature takes in all of that feature's spellings."""
    keyword = find_keyword(term, keywords)
    among = [keyword.term for keyword in keywords]
    return index.model(term, variants=keyword.variants if keyword else (), categories=product.categories, among=among)


def find_keyword(term: str, keywords: Sequence[Keyword]) -> Keyword | None:
    key = term_key(term)
    return next((k for k in keywords if key in map(term_key, [k.term, *k.variants])), None)


def incident_facets(incident: Incident, window: Window, product: Product) -> list[Indicator]:
    index = FacetIndex(_posts_during(incident, window), ignore=product.names)
    return index.indicators(incident.terms[0])[:INCIDENT_FACETS]


def _posts_during(incident: Incident, window: Window) -> pl.DataFrame:
    """The incident's posts, and as background some others of their time."""
    start, end = to_minute(incident.started_at), to_minute(incident.updated_at)
    during = window.sample.filter(pl.col("minute").is_between(start, end, closed="left"))
    own = mentions(tokenize(during["text"]), incident.terms[:1])
    before = window.sample.filter(pl.col("minute") < start).head(INCIDENT_POSTS)
    others = pl.concat(
        [
            during.filter(~own).head(INCIDENT_POSTS),
            before.filter(~mentions(tokenize(before["text"]), [incident.terms[0], incident.feature])),
        ]
    )
    return (
        pl.concat([during.filter(own).head(INCIDENT_POSTS), others.head(INCIDENT_POSTS)])
        if own.any()
        else during.clear()
    )
