"""Learn a product's features from posts about it, and explain what is going wrong with them. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from facetwatch.analysis import Analysis
    from facetwatch.config import Product, Settings, load_settings
    from facetwatch.errors import FacetwatchError
    from facetwatch.facets import key_terms
    from facetwatch.pipeline import analyze

__all__ = ["Analysis", "FacetwatchError", "Product", "Settings", "analyze", "key_terms", "load_settings"]

_HOMES = {
    "Analysis": "analysis",
    "FacetwatchError": "errors",
    "Product": "config",
    "Settings": "config",
    "analyze": "pipeline",
    "key_terms": "facets",
    "load_settings": "config",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `facetwatch --help` does not wait for the numerical libraries."""
    if name not in _HOMES:
        raise AttributeError(f"module 'facetwatch' has no attribute {name!r}")
    return getattr(import_module(f"facetwatch.{_HOMES[name]}"), name)
