"""From a batch of texts to arrays of words, and from words to terms."""

from facetwatch.text.terms import Terms, find_terms, mentions, term_key
from facetwatch.text.tokens import Tokens, tokenize
from facetwatch.text.words import Kind

__all__ = ["Kind", "Terms", "Tokens", "find_terms", "mentions", "term_key", "tokenize"]
