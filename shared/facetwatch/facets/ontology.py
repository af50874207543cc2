"""The feature map: the paper's product ontology, drawn from faceted models."""

from collections.abc import Sequence
from typing import Any

import msgspec

from facetwatch.facets.corpus import Phrase, phrase_of
from facetwatch.records import FacetModel


def feature_map(models: Sequence[FacetModel]) -> dict[str, Any]:
    """Features with their facets, a link for each similar pair of them, and the features in each category.

    The result is ready for JSON. Of two models of one term, however inflected, the first stands.
    """
    features: dict[Phrase, FacetModel] = {}
    for model in models:
        features.setdefault(phrase_of(model.term), model)
    links: dict[tuple[str, str], float] = {}
    categories: dict[str, list[str]] = {}
    for model in features.values():
        for similar in model.similar:
            if other := features.get(phrase_of(similar.term)):
                links.setdefault((min(model.term, other.term), max(model.term, other.term)), similar.distance)
        for label in model.categories:
            categories.setdefault(label, []).append(model.term)
    return {
        "features": [
            {
                "term": model.term,
                "posts": model.posts,
                "categories": model.categories,
                "facets": msgspec.to_builtins(model.indicators),
            }
            for model in features.values()
        ],
        "links": [
            {"source": source, "target": target, "distance": distance}
            for (source, target), distance in sorted(links.items(), key=lambda link: link[1])
        ],
        "categories": [{"label": label, "features": terms} for label, terms in sorted(categories.items())],
    }
