"""A generated feed about a made-up phone, for trying Facetwatch with no data of one's own."""

from facetwatch.demo.feed import PRODUCT, generate_posts, more_posts

__all__ = ["PRODUCT", "generate_posts", "more_posts"]
