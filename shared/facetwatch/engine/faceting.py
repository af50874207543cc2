"""Which faceted models to build, and from which posts."""

from collections.abc import Sequence

import polars as pl

from facetwatch.config import Product
from facetwatch.counts.window import Window
from facetwatch.facets import FacetIndex
from facetwatch.minutes import DAY, to_minute
from facetwatch.records import FacetModel, Incident, Indicator, Keyword
from facetwatch.text import mentions, term_key, tokenize

TOP_FEATURES, TRENDING_FEATURES = 20, 10
INCIDENT_POSTS, INCIDENT_FACETS = 2000, 5
SEARCHED_POSTS = 50_000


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
        if incident.feature not in models and len(own := _own_posts(incident, window)):
            during = FacetIndex(pl.concat([own, _usual_posts(incident, window)]), ignore=product.names)
            models[incident.feature] = facet_model(during, incident.feature, product, keywords)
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
    index = FacetIndex(_own_posts(incident, window), ignore=product.names)
    return index.indicators(incident.terms[0], background=_usual_posts(incident, window))[:INCIDENT_FACETS]


def _own_posts(incident: Incident, window: Window) -> pl.DataFrame:
    start, end = to_minute(incident.started_at), to_minute(incident.updated_at)
    during = window.sample.filter(pl.col("minute").is_between(start, end, "left")).head(SEARCHED_POSTS)
    return during.filter(mentions(tokenize(during["text"]), incident.tracked)).head(INCIDENT_POSTS)


def _usual_posts(incident: Incident, window: Window) -> pl.DataFrame:
    """Posts of the week up to the incident's end that are about other things."""
    start, end = to_minute(incident.started_at) - 7 * DAY, to_minute(incident.updated_at)
    usual = window.sample.filter(pl.col("minute").is_between(start, end, "left")).head(INCIDENT_POSTS)
    return usual.filter(~mentions(tokenize(usual["text"]), [*incident.tracked, incident.feature]))
