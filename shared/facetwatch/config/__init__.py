"""Settings: one file to a section of facetwatch.toml."""

from facetwatch.config.product import Product
from facetwatch.config.settings import Settings, load_settings

__all__ = ["Product", "Settings", "load_settings"]
