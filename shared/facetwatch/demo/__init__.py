"""A generated feed about a made-up phone, for trying Facetwatch with no data of one's own."""

from facetwatch.demo.feed import FIELDS, PRODUCT, generate_posts, more_posts

__all__ = ["FIELDS", "PRODUCT", "generate_posts", "more_posts"]
