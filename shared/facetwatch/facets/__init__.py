"""Faceted models: what people say about a term, by FacetRank (Lim, Wang and Liu, 2014)."""

from facetwatch.facets.index import FacetIndex
from facetwatch.facets.keyterms import key_terms
from facetwatch.facets.ontology import feature_map

__all__ = ["FacetIndex", "feature_map", "key_terms"]
