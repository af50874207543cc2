"""Which posts of a shared feed are about a product."""

from collections.abc import Iterable
from unicodedata import normalize

import polars as pl

from facetwatch.config import Product
from facetwatch.text.tokens import LINK_PATTERN


def matches(texts: pl.Series, product: Product) -> pl.Series:
    """Whether each text names the product, outside its links, and holds nothing that the product excludes."""
    texts = texts.str.replace_all(LINK_PATTERN, " ")
    return _holds(texts, product.search_terms) & ~_holds(texts, product.exclude)


def about(texts: pl.Series, product: Product, *, shared_feed: bool) -> pl.Series:
    """A product that has the feed to itself takes every post, unless it has a `match` rule."""
    return matches(texts, product) if shared_feed or product.match else ~_holds(texts, product.exclude)


def _holds(texts: pl.Series, names: Iterable[str]) -> pl.Series:
    # "Galaxy S8" is also #GalaxyS8, "iPhone" is also iPhones and iPhone12, and some scripts put no space around a name.
    patterns = [
        r"[\s_-]*".join("".join(map(_spellings, word)) for word in normalize("NFC", name).split())
        + (r"(?:$|[^\p{Latin}\d])" if name[-1].isdigit() else r"(?:e?s)?(?:$|\P{Latin})")
        for name in names
    ]
    if not patterns:
        return pl.repeat(False, len(texts), eager=True)
    return texts.str.contains(rf"(?i)(?:^|[^\p{{Latin}}\d])(?:{'|'.join(patterns)})")


def _spellings(letter: str) -> str:
    """Phones curl apostrophes and people drop them. An accent may be a character of its own."""
    if letter in "'’":
        return "['’]?"
    return pl.escape_regex(letter) if (apart := normalize("NFD", letter)) == letter else f"(?:{letter}|{apart})"
